"""Turns glitch-free clock gates into enables.

Such a gate ANDs a clock with an enable that can change only while that clock is low. It passes
exactly the rising edges before which the enable was high. Any other gate stays, and is refused.
"""

from collections import Counter
from collections.abc import Mapping

from rig._netlist.flip_flops import flip_flop
from rig._netlist.origins import Cell

Bit = int | str
CAVEAT = "gated clocks were simulated as enables, so what they save in the clock tree is left out"
# The clock and the enable of each cell that is not a flip-flop.
_MEMORIES = {"$__RIG_LUTRAM_": ("PORT_W_CLK", "PORT_W_WR_EN"), "RIG_SRL": ("C", "E")}
_HOLDS = {"$_DLATCH_N_": "E", "$_DFF_N_": "C"}
_AND = "1000"


def without_clock_gates(cells: list[Cell], outputs: list[Bit]) -> list[Cell] | None:
    """None if there are none. A gated flip-flop gets a port GATE."""
    gates = _gates(cells)
    result: list[Cell] = []
    write_enables: dict[Bit, Cell] = {}
    for cell in cells:
        ports = dict(cell["connections"])
        clock, enable = _MEMORIES.get(cell["type"], ("C", ""))
        if (enable or flip_flop(cell["type"])) and ports[clock][0] in gates:
            root, gate = gates[ports[clock][0]]
            ports[clock] = [root]
            if enable:
                both = f"{ports[enable][0]} and {gate}"
                write_enables[both] = _and(ports[enable][0], gate, both, cell)
                ports[enable] = [both]
            else:
                ports["GATE"] = [gate]
        result.append(cell | {"connections": ports})
    if result == cells:
        return None
    result += write_enables.values()
    result = _without_unread(result, outputs, {"$lut": "Y"})
    return _without_unread(result, outputs, dict.fromkeys(_HOLDS, "Q"))


def _gates(cells: list[Cell]) -> dict[Bit, tuple[Bit, Bit]]:
    """By gated clock: the free clock, and the enable."""
    held = {
        (ports["Q"][0], ports[_HOLDS[cell["type"]]][0]): ports["D"][0]
        for cell in cells
        if cell["type"] in _HOLDS
        for ports in [cell["connections"]]
    }
    gates = {}
    for cell in cells:
        if cell["type"] == "$lut" and cell["parameters"]["LUT"] == _AND:
            pins = cell["connections"]["A"]
            for hold, clock in (pins, pins[::-1]):
                if (hold, clock) in held:
                    gates[cell["connections"]["Y"][0]] = clock, held[hold, clock]
    return gates


def _and(first: Bit, second: Bit, output: Bit, beside: Cell) -> Cell:
    connections = {"A": [first, second], "Y": [output]}
    return beside | {"type": "$lut", "parameters": {"LUT": _AND}, "connections": connections}


def _without_unread(cells: list[Cell], outputs: list[Bit], types: Mapping[str, str]) -> list[Cell]:
    """`types` has the output port of each type of cell that may go."""
    uses = Counter(bit for cell in cells for bits in cell["connections"].values() for bit in bits)
    uses.update(outputs)
    return [
        cell
        for cell in cells
        if cell["type"] not in types or uses[cell["connections"][types[cell["type"]]][0]] > 1
    ]
