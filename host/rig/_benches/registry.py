"""Finding a bench by name."""

from rig._base.errors import unknown_name
from rig._benches.bench import Bench
from rig._benches.virtual.bench import VirtualBench
from rig._benches.virtual.model import DeviceModel, read_model, spartan6
from rig._benches.virtual.twins import BUILT_IN, twin_paths


def find_model(name: str) -> DeviceModel:
    """The model behind a virtual bench."""
    if name == BUILT_IN:
        return spartan6()
    twins = twin_paths()
    if name in twins:
        return read_model(twins[name])
    known = [BUILT_IN, *twins]
    raise unknown_name("bench", name, known, f"The benches are: {', '.join(known)}.")


def find_bench(name: str) -> Bench:
    return VirtualBench(name, find_model(name))
