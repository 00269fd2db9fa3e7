"""Reading stored measurements back."""

import os
import reprlib
from itertools import islice
from numbers import Integral
from pathlib import Path
from typing import TextIO

from rig._base.errors import UsageError
from rig._base.results import Measurement
from rig._export.files import replacing
from rig._export.formats import format_of, writer
from rig._store.store import open_store

_MOST = 2**31 - 1  # the most that `islice` takes on every platform


def results(*, last: int | None = None) -> list[Measurement]:
    """The stored measurements, oldest first: all of them, or the `last` few."""
    last = None if last is None else _whole(last, "the number of measurements")
    if last is not None and last < 1:
        raise UsageError(f"cannot list the last {last} measurements: give 1 or more")
    with open_store() as store:
        newest = islice(store.measurements(newest_first=True), last and min(last, _MOST))
        return list(newest)[::-1]


def load(measurement_id: int) -> Measurement:
    """The stored measurement with this id."""
    measurement_id = _whole(measurement_id, "a measurement's id")
    with open_store() as store:
        return store.load(measurement_id)


def export(output: str | os.PathLike[str] | TextIO, *, format: str | None = None) -> int:
    """Write every stored measurement to a file or an open stream, and return how many.

    `format` is `csv` or `json`; by default what the file's name ends in, or else CSV.
    A file is replaced whole or not at all.
    """
    if not isinstance(output, str | os.PathLike):
        write = writer("csv" if format is None else format)
        with open_store() as store:
            return write(store.measurements(), output)
    path = Path(output)
    with open_store() as store:
        if store.owns(path):
            raise UsageError(f"{path} is the database itself: export to another file")
        write = writer(format_of(path) if format is None else format)
        with replacing(path) as stream:
            return write(store.measurements(), stream)


def _whole(value: object, what: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise UsageError(f"{what} must be an integer, not {reprlib.repr(value)}")
    return int(value)
