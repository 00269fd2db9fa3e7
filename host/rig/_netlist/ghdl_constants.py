"""Recovering the literals that GHDL 2.0 turns into zero.

It loses a constant of two or more whole 32-bit words of which only the first is not zero, such as
Ascon's x"80400c0600000000". With a 'Z' for its last bit the constant survives. So the design is
also translated with such marks, and a zero is put right where that translation has a marked
constant on an otherwise equal line.
"""

import re

_LITERAL = re.compile(r'(?<!\w)(?:[xX]"([0-9A-Fa-f_]+)"|[bB]?"([01_]+)")')
_MARKED = r'"([01]{32}0{31}(?:0{32})*)Z"'
_UNMARKED = r'"\g<1>0"'
_ZERO = r"""\d+'b0{64,}\b|"0{64,}"|\(\d+ downto 0 => '0'\)"""


def marked(vhdl: str) -> str:
    def mark(literal: re.Match[str]) -> str:
        digits = (literal[1] or literal[2]).replace("_", "")
        bits = "".join(f"{int(digit, 16):04b}" for digit in digits) if literal[1] else digits
        lost = len(bits) > 32 and len(bits) % 32 == 0 and "1" in bits[:32] and "1" not in bits[32:]
        return f'"{bits[:-1]}Z"' if lost else literal[0]

    return _LITERAL.sub(mark, vhdl)


def recovered(plain: str, with_marks: str) -> str:
    """From GHDL's output, in either language, for the sources as they are and as marked."""

    def shape(line: str) -> str:
        return re.sub(f"{_MARKED}|{_ZERO}", "?", line)

    lines, others = plain.splitlines(), with_marks.splitlines()
    if len(lines) != len(others):
        return plain
    return "".join(
        f"{re.sub(_MARKED, _UNMARKED, other) if shape(line) == shape(other) else line}\n"
        for line, other in zip(lines, others, strict=True)
    )
