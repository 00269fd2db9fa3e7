"""Serving the virtual board and an instrument, with a bench file that points at them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rig._base.errors import UsageError
from rig._base.progress import Progress, silent
from rig._benches.bench import Request
from rig._benches.lab.bench_file import EMULATED_BOARD
from rig._benches.lab.template import toml_text
from rig._benches.names import new_bench_path
from rig._benches.registry import find_bench_file
from rig._benches.virtual.bench import map_request
from rig._benches.virtual.model import spartan6
from rig._benches.virtual.sampling import count_toggles, sample_operations
from rig._cores.catalogue import find_core
from rig._emulator.live_board import LiveBoard
from rig._emulator.scpi.server import models, serve
from rig._emulator.terminal import Terminal, serve_terminal
from rig._export.files import replacing
from rig._harness.registers import MOST_COPIES
from rig._rail.rail import RailModel
from rig._workflows.measure import whole_number

_HEADING = "# Written by `rig emulate`, and removed when it ends.\n"
_USUAL_METER, _USUAL_SHUNT_OHM = "34465a", 0.01
# The virtual board draws 0.16 A at rest, and its rail may droop by 0.06 V.
_MOST_SHUNT_OHM = 0.1
# These belong to the real bench's wiring, not to the emulated one's.
_NOT_COPIED = ("resource", "visa_library", "supply_v", "set_v")


@dataclass(frozen=True)
class Emulation:
    bench: str
    meter_model: str
    resource: str
    notes: tuple[str, ...]
    board: LiveBoard
    terminal: Terminal


@contextmanager
def emulate(
    core: str | Path,
    *,
    like: str | None = None,
    copies: int = 1,
    port: int = 0,
    progress: Progress = silent,
) -> Iterator[Emulation]:
    """`like` is a bench whose meter, with its settings and shunt, is to be rehearsed."""
    found = find_core(core)
    request = Request(copies=whole_number("number of copies", copies, 1, MOST_COPIES))
    whole_number("port", port, 0, 65535)
    name, meter, shunt_ohm, notes = _rehearsed(like)
    path = new_bench_path(name)
    if path.exists() and not path.read_bytes().startswith(_HEADING.encode()):
        raise UsageError(f"bench {name!r} exists and is your own; rename {path}.")

    design, model = map_request(found, request, progress), spartan6()
    progress("starting the simulator", 0, None)
    # Compiling the engines in the middle of a run would look like a dead link.
    count_toggles(design, sample_operations(design, found, found.modes[:1]), model.delays)
    board = LiveBoard(design, model, RailModel(shunt_ohm=shunt_ohm), seed=0)
    with (
        serve_terminal(board) as terminal,
        serve(meter["model"], board, shunt_ohm=shunt_ohm, port=port) as instrument,
    ):
        tables: dict[str, dict[str, Any]] = {
            "link": {"port": terminal.port},
            "rail": {"name": "core", "shunt_ohm": shunt_ohm},
            "meter": meter | {"resource": instrument.resource},
        }
        with replacing(path) as file:
            file.write(_HEADING + toml_text({"board": EMULATED_BOARD}, tables))
        try:
            yield Emulation(name, meter["model"], instrument.resource, notes, board, terminal)
        finally:
            path.unlink(missing_ok=True)


def _rehearsed(like: str | None) -> tuple[str, dict[str, Any], float, tuple[str, ...]]:
    if like is None:
        return "emulated", {"model": _USUAL_METER}, _USUAL_SHUNT_OHM, ()
    file = find_bench_file(like)
    name, shunt_ohm = f"{file.name}-emulated", file.rail.shunt_ohm
    notes: tuple[str, ...] = ("The board is the virtual one: nothing is built or programmed.",)
    if shunt_ohm > _MOST_SHUNT_OHM:
        shunt_ohm = _MOST_SHUNT_OHM
        notes += (f"It draws too much for your shunt, so one of {shunt_ohm:g} ohm stands in.",)
    if file.meter_model not in models():
        notes += (f"The {file.meter_model} is not emulated, so a {_USUAL_METER} stands in.",)
        return name, {"model": _USUAL_METER}, shunt_ohm or _USUAL_SHUNT_OHM, notes
    settings = file.meter.model_dump(mode="json", exclude_unset=True, exclude=set(_NOT_COPIED))
    return name, {"model": file.meter_model, **settings}, shunt_ohm, notes
