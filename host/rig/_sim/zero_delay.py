"""The zero-delay engine. It visits only the cells and registers whose pins have changed."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rig._netlist.netlist import PINS, Netlist, Nets
from rig._sim.compiled import compiled, lowest_one

Bits = NDArray[np.uint8]
Words = NDArray[np.uint64]
_ONE, _SIX, _LOW_SIX = np.uint64(1), np.uint64(6), np.uint64(63)
_NO_TRACE = np.zeros((0, 0), dtype=np.uint64)


class _Machine(NamedTuple):
    tables: Words
    first_sink: NDArray[np.uint32]
    sinks: NDArray[np.uint32]  # the net of the cell or register << 6, and a bit for its pin
    members: Words  # as bit sets over nets: a row for each clock, then one for the cells
    spans: NDArray[np.uint64]  # the words that each row occupies
    gates: NDArray[np.uint32]
    values: Bits
    rows: Bits  # the table row that each net's pins select
    stale: Words  # the nets whose pins changed since they were last looked at
    packed: Words  # `values` as a bit set
    watched: Words
    changed: NDArray[np.uint32]


def pack(flags: NDArray[np.bool_] | Bits) -> Words:
    padded = np.zeros(-(-len(flags) // 64) * 64, dtype=np.uint8)
    padded[: len(flags)] = flags
    return np.packbits(padded, bitorder="little").view(np.uint64)


class ZeroDelayEngine:
    """Runs steps: a net's number flips that source, and `edge(clock)` is a rising edge."""

    def __init__(self, netlist: Netlist, gates: Mapping[int, int]) -> None:
        """`gates` has, for the net of each clock, the net that enables it (1 for always)."""
        self.netlist = netlist
        self._clocks = list(gates)
        self._sources = netlist.sources
        count = len(netlist)
        sinks, pins = np.nonzero(netlist.pins > 1)
        drivers = netlist.pins[sinks, pins]
        order = np.argsort(drivers, kind="stable")
        groups = [netlist.clocks == clock for clock in gates] + [np.arange(count) >= self._sources]
        members = np.array([pack(group) for group in groups])
        words = [np.flatnonzero(row) for row in members]
        values = netlist.initial.copy()
        self._machine = _Machine(
            tables=netlist.tables,
            first_sink=np.searchsorted(drivers[order], np.arange(count + 1)).astype(np.uint32),
            sinks=(sinks << 6 | 1 << pins)[order].astype(np.uint32),
            members=members,
            spans=np.array([(w[0], w[-1] + 1) if len(w) else (0, 0) for w in words], np.uint64),
            gates=np.array(list(gates.values()), dtype=np.uint32),
            values=values,
            rows=(values[netlist.pins] << np.arange(PINS)).sum(axis=1).astype(np.uint8),
            stale=np.bitwise_or.reduce(members),
            packed=pack(values),
            watched=np.zeros_like(members[0]),
            changed=np.zeros(count, dtype=np.uint32),
        )
        self.run(np.zeros(0, dtype=np.int32))

    @property
    def values(self) -> Bits:
        return self._machine.values

    def edge(self, clock: int) -> int:
        return -1 - self._clocks.index(clock)

    def number(self, nets: Nets) -> int:
        """The value of a bus whose lowest bit comes first."""
        return int.from_bytes(np.packbits(self.values[nets], bitorder="little").tobytes(), "little")

    def load(self, nets: Nets, values: Bits) -> None:
        self.run(nets[self.values[nets] != values])

    def load_number(self, nets: Nets, number: int) -> None:
        self.load(nets, np.array([number >> bit & 1 for bit in range(len(nets))], dtype=np.uint8))

    def at_rest(self, registers: Nets) -> bool:
        """Whether an edge of their clock would leave these registers as they are."""
        machine = self._machine
        following = machine.tables[registers] >> machine.rows[registers] & _ONE
        return bool(np.array_equal(following, machine.values[registers]))

    def run(self, steps: Nets, probe: int = 0) -> Bits:
        """Returns the value of the net `probe` after each step."""
        probed = np.zeros(len(steps), dtype=np.uint8)
        _run(self._machine, steps, probe, probed, _NO_TRACE, False)
        return probed

    def watch(self, registers: Nets) -> None:
        """Name the registers at whose change `run_until_watched` stops."""
        self._machine.watched[:] = pack(np.isin(np.arange(len(self.netlist)), registers))

    def run_until_watched(self, steps: Nets) -> int:
        """Returns the number of steps done."""
        probed = np.zeros(len(steps), dtype=np.uint8)
        return _run(self._machine, steps, 0, probed, _NO_TRACE, True)

    def trace(self, steps: Nets) -> Words:
        """The sources as bit sets, before the first step and after each."""
        trace = np.zeros((len(steps) + 1, -(-self._sources // 64)), dtype=np.uint64)
        trace[0] = self._machine.packed[: trace.shape[1]]
        _run(self._machine, steps, 0, np.zeros(len(steps), dtype=np.uint8), trace[1:], False)
        return trace


@compiled
def _flip(m: _Machine, net: np.uint64) -> None:
    m.values[net] ^= 1
    for position in range(m.first_sink[net], m.first_sink[net + _ONE]):
        entry = np.uint64(m.sinks[np.uint64(position)])
        sink = entry >> _SIX
        m.rows[sink] ^= np.uint8(entry & _LOW_SIX)
        m.stale[sink >> _SIX] |= _ONE << (sink & _LOW_SIX)


@compiled
def _flip_source(m: _Machine, net: np.uint64) -> bool:
    """True if the net is watched."""
    word, bit = net >> _SIX, _ONE << (net & _LOW_SIX)
    m.packed[word] ^= bit
    _flip(m, net)
    return bool(m.watched[word] & bit != 0)


@compiled
def _find_changes(m: _Machine, word: np.uint64, due: np.uint64, count: int) -> int:
    """Append to `changed` those of the nets `due` whose table disagrees with their value."""
    m.stale[word] ^= due
    while due:
        net = word << _SIX | lowest_one(due)
        due &= due - _ONE
        m.changed[np.uint64(count)] = net
        count += (m.tables[net] >> np.uint64(m.rows[net])) & _ONE != m.values[net]
    return count


@compiled
def _settle(m: _Machine) -> None:
    cells = len(m.gates)
    for word in range(m.spans[cells, 0], m.spans[cells, 1]):
        # Cells in one word seldom feed each other; if they do, the word comes round again.
        while m.stale[word] & m.members[cells, word]:
            due = m.stale[word] & m.members[cells, word]
            for position in range(_find_changes(m, np.uint64(word), due, 0)):
                _flip(m, np.uint64(m.changed[position]))


@compiled
def _clock(m: _Machine, clock: int) -> bool:
    """True if a watched register changed."""
    count = 0
    for word in range(m.spans[clock, 0], m.spans[clock, 1]):
        due = m.stale[word] & m.members[clock, word]
        if due:
            count = _find_changes(m, np.uint64(word), due, count)
    seen = False
    for position in range(count):
        seen |= _flip_source(m, np.uint64(m.changed[position]))
    if count:
        _settle(m)
    return seen


@compiled
def _run(m: _Machine, steps: Nets, probe: int, probed: Bits, trace: Words, watching: bool) -> int:
    unsettled = True
    for index in range(len(steps)):
        step, seen = steps[index], False
        if step >= 0:
            net = np.uint64(step)
            _flip_source(m, net)
            m.stale[net >> _SIX] |= _ONE << (net & _LOW_SIX)
            unsettled = True
        else:
            if unsettled:
                _settle(m)
                unsettled = False
            if m.values[m.gates[-1 - step]]:
                seen = _clock(m, -1 - step)
        probed[index] = m.values[probe]
        for word in range(trace.shape[1]):
            trace[index, word] = m.packed[word]
        if seen and watching:
            return index + 1
    _settle(m)
    return len(steps)
