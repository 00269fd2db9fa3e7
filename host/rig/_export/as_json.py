"""Results as strict JSON, under the names of their fields."""

import json
import math
import textwrap
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from datetime import datetime
from typing import TextIO

from rig._base.results import Measurement, Verification


def dumps(value: object) -> str:
    """A result, or a list of results, as JSON text."""
    return json.dumps(_plain(value), indent=2, allow_nan=False)


def write(measurements: Iterable[Measurement], stream: TextIO) -> int:
    count = 0
    stream.write("[")
    for count, measurement in enumerate(measurements, start=1):
        stream.write(",\n" if count > 1 else "\n")
        stream.write(textwrap.indent(dumps(measurement), "  "))
    stream.write("\n]\n" if count else "]\n")
    return count


def _plain(value: object) -> object:
    if is_dataclass(value):
        named = {field.name: getattr(value, field.name) for field in fields(value)}
        return _plain(named | _derived(value))
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value


def _derived(value: object) -> dict[str, object]:
    if isinstance(value, Measurement):
        return {"energy_kind": "dynamic"}
    if isinstance(value, Verification):
        return {"passed": value.passed}
    return {}
