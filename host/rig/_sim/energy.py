"""From toggles to joules."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from rig._base.records import Floats
from rig._netlist.netlist import Kind, Netlist
from rig._sim.timed import Counts

# What costs energy. The model is one constant for each, in joules.
EVENTS = ("lut_toggle", "register_toggle", "pin_toggle")


def routed_pins(netlist: Netlist) -> NDArray[np.bool_]:
    """The pins that are reached through the general routing, by net and pin."""
    routed = np.isin(netlist.kinds, (Kind.LUT, Kind.RAM_PIN, Kind.REGISTER))[:, None]
    routed = routed & (netlist.pins > 1) & (netlist.pins != np.arange(len(netlist))[:, None])
    # A register sits beside the cell that feeds its data pin.
    local = (netlist.kinds == Kind.REGISTER) & (netlist.kinds[netlist.pins[:, 0]] > Kind.RAM_BIT)
    routed[local, 0] = False
    return np.asarray(routed)


def count_events(netlist: Netlist, toggles: Counts) -> Floats:
    """By net and event. A pin's toggles are charged to the cell that has the pin."""
    return np.column_stack(
        [
            toggles * np.isin(netlist.kinds, (Kind.LUT, Kind.RAM_OUTPUT)),
            toggles * (netlist.kinds == Kind.REGISTER),
            (toggles[netlist.pins] * routed_pins(netlist)).sum(axis=1),
        ]
    ).astype(np.float64)


def joules(events: Floats, constants: Mapping[str, float]) -> Floats:
    return np.asarray(events @ np.array([constants[event] for event in EVENTS]))


def clock_sinks(netlist: Netlist, clock_port: str) -> float:
    """The loads on a clock tree. The 32 bits of a distributed RAM share one."""
    kinds = netlist.kinds[netlist.clocked_by(clock_port)]
    return float(np.sum(kinds == Kind.REGISTER) + np.sum(kinds == Kind.RAM_BIT) / 32)
