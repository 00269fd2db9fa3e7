"""An estimate of the highest clock, from the depth of the logic."""

import numpy as np

from rig._netlist.netlist import Kind, Netlist

# In levels of LUT and routing. A carry chain takes about 25 ps a bit where a level takes 0.8 ns.
_LEVELS = {Kind.LUT: 1.0, Kind.RAM_PIN: 1.0, Kind.CARRY: 1 / 32}


def logic_depth(netlist: Netlist, clock_port: str) -> list[float]:
    """By net, the levels since a register on that clock; minus infinity if none reaches it."""
    depth: list[float] = np.where(netlist.clocked_by(clock_port), 0.0, -np.inf).tolist()
    kinds, pins = netlist.kinds.tolist(), netlist.pins.tolist()
    for net in range(netlist.sources, len(netlist)):
        depth[net] = max(depth[pin] for pin in pins[net]) + _LEVELS.get(kinds[net], 0.0)
    return depth


def critical_depth(netlist: Netlist, clock_port: str) -> float:
    """The deepest path from one register on that clock to another."""
    depth = np.array(logic_depth(netlist, clock_port))
    return float(depth[netlist.pins[netlist.clocked_by(clock_port)]].max())
