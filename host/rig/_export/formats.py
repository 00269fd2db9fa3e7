"""The export formats, by name."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TextIO

from rig._base.errors import UsageError, unknown_name
from rig._base.results import Measurement
from rig._export import as_csv, as_json

# Writes the measurements as they come, and returns how many there were.
Writer = Callable[[Iterable[Measurement], TextIO], int]

_WRITERS: dict[str, Writer] = {"csv": as_csv.write, "json": as_json.write}
_NEUTRAL_SUFFIXES = ("txt", "dat", "out", "tmp")


def writer(name: str) -> Writer:
    if name.lower() not in _WRITERS:
        raise unknown_name("format", name, _WRITERS, f"choose from {', '.join(_WRITERS)}")
    return _WRITERS[name.lower()]


def format_of(path: Path) -> str:
    """The format that a file's name asks for; CSV if it asks for none."""
    suffix = path.suffix.lower().removeprefix(".")
    if suffix in _WRITERS:
        return suffix
    # A suffix without letters is a date or a count.
    if suffix in _NEUTRAL_SUFFIXES or not any(map(str.isalpha, suffix)):
        return "csv"
    raise UsageError(
        f"cannot export as {path.suffix!r}: end the name in "
        f"{' or '.join(f'.{name}' for name in _WRITERS)}, or give --format to keep this name"
    )
