"""Starting a bench file."""

from pathlib import Path

from rig._base.errors import UsageError, unknown_name
from rig._benches.lab.template import commented_bench
from rig._benches.names import new_bench_path
from rig._boards.catalogue import boards, find_board
from rig._export.files import replacing
from rig._meters.registry import drivers


def new_bench(name: str, *, board: str, meter: str | None) -> Path:
    """Without `meter`, the board's own."""
    path = new_bench_path(name)
    if path.exists():
        raise UsageError(f"bench {name!r} exists already; edit or remove {path}.")
    found = find_board(board)
    known = sorted(drivers())
    remedy = f"Give --meter one of {', '.join(known)}."
    if meter is None and not found.meter_model:
        raise UsageError(f"{found.name} has no meter of its own. {remedy}")
    model = (meter or found.meter_model).strip().lower()
    if model not in known:
        raise unknown_name("meter", model, known, remedy)
    built_in = board in (each.name for each in boards())
    where = board if built_in else Path(board).absolute().as_posix()
    with replacing(path) as file:
        file.write(commented_bench(name, found, where, model))
    return path
