"""The delays that a netlist would have once placed and routed, drawn from a seeded model."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rig._netlist.netlist import Kind, Netlist

Ticks = NDArray[np.int32]


@dataclass(frozen=True)
class DelayModel:
    """In ticks. Only their ratios matter for energy."""

    least: int  # on the route to a pin
    spread: int  # the most that is added to it at random
    narrowest_pulse: int  # a LUT swallows narrower ones
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Delays:
    """By net: a transport delay on each pin of its cell, and an inertial one on the output."""

    pins: Ticks
    outputs: Ticks


def draw_delays(netlist: Netlist, model: DelayModel) -> Delays:
    rng = np.random.default_rng(model.seed)
    routes = model.least + rng.integers(0, model.spread, netlist.pins.shape, endpoint=True)
    routed = np.isin(netlist.kinds, (Kind.LUT, Kind.RAM_PIN))[:, None]
    filtered = np.isin(netlist.kinds, (Kind.LUT, Kind.RAM_OUTPUT))
    return Delays(
        pins=np.where(routed, routes, 0).astype(np.int32),
        outputs=np.where(filtered, model.narrowest_pulse, 1).astype(np.int32),
    )
