"""The export formats, by name."""

from collections.abc import Callable, Iterable
from typing import TextIO

from rig._base.errors import unknown_name
from rig._base.results import Measurement
from rig._export import as_csv, as_json

# Writes the measurements as they come, and returns how many there were.
Writer = Callable[[Iterable[Measurement], TextIO], int]

_WRITERS: dict[str, Writer] = {"csv": as_csv.write, "json": as_json.write}


def writer(name: str) -> Writer:
    if name.lower() not in _WRITERS:
        raise unknown_name("format", name, _WRITERS, f"choose from {', '.join(_WRITERS)}")
    return _WRITERS[name.lower()]
