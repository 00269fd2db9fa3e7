"""The switching in a stretch of the kernel's work, from the timed engine, cached by content."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rig._base.cache import cached, digest
from rig._base.records import Floats
from rig._benches.virtual.design import Design
from rig._benches.virtual.lookahead import Lookahead, Stride
from rig._sim.delays import DelayModel, draw_delays
from rig._sim.energy import count_events
from rig._sim.timed import TimedEngine


@dataclass(frozen=True, eq=False)
class Activity:
    """The mean count of each of `energy.EVENTS` in a cycle."""

    kernel: Floats
    harness: Floats


class ActivityProbe:
    def __init__(self, design: Design, lookahead: Lookahead, delays: DelayModel) -> None:
        self._design = design
        self._lookahead = lookahead
        self._delays = delays

    @cached_property
    def _engine(self) -> TimedEngine:
        netlist = self._design.netlist
        return TimedEngine(netlist, draw_delays(netlist, self._delays))

    def activity(self, strides: Sequence[Stride]) -> Activity:
        key = digest(self._design.digest, repr(self._delays), *sorted(s.start for s in strides))
        kernel, harness = np.array(json.loads(cached("activity", key, lambda: self._run(strides))))
        return Activity(kernel, harness)

    def _run(self, strides: Sequence[Stride]) -> bytes:
        netlist = self._design.netlist
        toggles = np.sum([self._engine.replay(self._lookahead.trace(s)).total for s in strides], 0)
        events = count_events(netlist, toggles) / sum(stride.cycles for stride in strides)
        parts = (events[netlist.in_kernel], events[~netlist.in_kernel])
        return json.dumps([part.sum(axis=0).tolist() for part in parts]).encode()
