"""Finding a bench by name."""

from rig._base.errors import unknown_name
from rig._benches.bench import Bench
from rig._benches.virtual.bench import VirtualBench


def find_bench(name: str) -> Bench:
    if name == "virtual":
        return VirtualBench()
    raise unknown_name("bench", name, ["virtual"], "The only bench is 'virtual'.")
