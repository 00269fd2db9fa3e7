"""Saving a figure, with no display."""

import io
from collections.abc import Callable
from pathlib import Path

from matplotlib import style
from matplotlib.figure import Figure

from rig._base.errors import UsageError
from rig._export.files import check_writable, replacing

_SUFFIXES = (".svg", ".pdf", ".png")


def check(path: Path) -> None:
    """Refuse a path that `save` would fail on."""
    if path.suffix.lower() not in _SUFFIXES:
        raise UsageError(f"cannot plot to {str(path)!r}: end the name in .svg, .pdf or .png")
    check_writable(path)


def save(draw: Callable[[], Figure], path: Path) -> None:
    image = io.BytesIO()
    # The user's matplotlibrc could ask for TeX. Publishers refuse PDF's default Type 3 fonts.
    with style.context(["default", {"pdf.fonttype": 42}]):
        draw().savefig(image, format=path.suffix.lower()[1:])
    with replacing(path) as stream:
        stream.buffer.write(image.getvalue())
