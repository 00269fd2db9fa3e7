"""Making the Verilog that GHDL writes mean what the VHDL did.

GHDL 2.0 writes wide constants as text strings, drops `when others`, ignores signs, and leaves
`abs` in VHDL. Much of that is legal Verilog for another circuit.
"""

import re

from rig._base.errors import RigError

_SIGNED = r"(?:\$signed\()?([\w']+)\)?"
_REPAIRS = [
    (re.compile(pattern, re.M), replacement)
    for pattern, replacement in (
        (r"(= \$signed\(\S+\)) >> ", r"\1 >>> "),
        (r"= (\S+) ([/%]) (\S+); // s(?:div|rem)$", r"= $signed(\1) \2 $signed(\3);"),
        (
            r"= (\S+) % (\S+); // smod$",
            r"= $signed(\1) % $signed(\2) + ($signed(\1) % $signed(\2) != 0"
            r" && ($signed(\1) < 0) != ($signed(\2) < 0) ? $signed(\2) : $signed(1'b0));",
        ),
        (
            rf"^  (\w+) <= std_logic_vector\(abs {_SIGNED}\);",
            r"  assign \1 = $signed(\2) < 0 ? -\2 : \2;",
        ),
    )
]
_CHOICE = re.compile(r"(    case \((\S+)\)\n(?:      \S+: (\w+) <= \S+;\n)+)(    endcase)")
_OTHERS = re.compile(r"with .+ select (\w+) <=\n(?:.+,\n)*\s*(.+) when others;")
_INITIALISED = re.compile(
    r"  always @\*\n    (\w+) = (\S+); // \(isignal\)\n  initial\n    \1 <= \S+;\n"
)


def repaired(module: str, as_vhdl: str) -> str:
    """One module. `as_vhdl` is GHDL's VHDL for the same netlist, whose nets have the same names."""
    module = re.sub(r'"([01XZ]+)"', lambda m: f"{len(m[1])}'b{m[1]}", module)
    if " -: " in module:  # its offset is that of the slice's low end, which would need `+:`
        raise RigError(
            "GHDL's translation of a variable slice cannot be trusted; write it with `case`."
        )
    others = dict(_OTHERS.findall(as_vhdl))

    def width(net: str) -> int:
        declared = re.search(rf"^  (?:wire|reg) \[(\d+):0\] {net};", module, re.M)
        return int(declared[1]) + 1 if declared else 1

    def with_default(choice: re.Match[str]) -> str:
        lines, _, net, end = choice.groups()
        if "2'b00:" in lines:  # a full four-way multiplexer; the others have a one-hot select
            return choice[0]
        return f"{lines}      default: {net} <= {_value(others.get(net, ''), width(net))};\n{end}"

    module = _CHOICE.sub(with_default, module)
    for pattern, replacement in _REPAIRS:
        module = pattern.sub(replacement, module)
    # The register that drives such a signal has the initial value too.
    signals = {net for net, _ in _INITIALISED.findall(module)}
    module = _INITIALISED.sub(r"  assign \1 = \2;\n", module)
    return re.sub(
        r"^  reg( (?:\[\d+:0\] )?(\w+);)",
        lambda m: f"  wire{m[1]}" if m[2] in signals else m[0],
        module,
        flags=re.M,
    )


def _value(vhdl: str, bits: int) -> str:
    if literal := re.fullmatch(r"""["']([01XZ]+)["']""", vhdl):
        return f"{bits}'b{literal[1]}"
    if filled := re.fullmatch(r"\((?:others|\d+ downto 0) => '([01XZ])'\)", vhdl):
        return f"{bits}'b{filled[1] * bits}"
    if re.fullmatch(r"\w+", vhdl):
        return vhdl.removeprefix("wrap_")  # GHDL's VHDL has the top's ports under such names
    raise RigError(
        f"GHDL's translation of a `when others` ({vhdl!r}) is not understood. "
        "Use GHDL 2.0, or write that choice with `if`."
    )
