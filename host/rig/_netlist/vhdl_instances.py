"""Replacing VHDL by Verilog, for each entity that a Verilog file instantiates."""

import re
from collections.abc import Mapping

from rig._base import hdl
from rig._base.errors import UsageError
from rig._netlist import ghdl

TRANSLATED_FILE = "rig_vhdl.v"
_GROUP = r"\((?:\"[^\"\n]*\"|[^;\"])*?\)"
_GENERIC = re.compile(r"""\s*\.(\w+)\s*\(\s*(?:(-?\d+)|1'b([01])|"([ !#-\[\]-~]+)")\s*\)\s*,?""")


def without_vhdl(sources: Mapping[str, bytes]) -> dict[str, bytes]:
    vhdl = {name: text for name, text in sources.items() if hdl.language(name) == "vhdl"}
    rest = {name: text for name, text in sources.items() if name not in vhdl}
    if not vhdl:
        return rest
    known = "|".join(sorted(ghdl.entities(vhdl)))
    instance = re.compile(
        rf"(?<![\w.$`])({known})\b\s*(#\s*{_GROUP})?\s*\b(\w+\s*{_GROUP})\s*;", re.I | re.A
    )
    made: dict[str, tuple[str, str]] = {}

    def replaced(file: str, found: re.Match[str]) -> str:
        entity, generics = found[1].lower(), _generics(file, found)
        key = repr((entity, generics))
        if key not in made:
            prefix = f"rig_vhdl{len(made)}_"
            made[key] = prefix + entity, ghdl.translate(vhdl, entity, generics, prefix)
        module, verilog = made[key]
        header = verilog.partition(f"module {module}\n")[2].partition(";")[0]
        # VHDL ignores case, and Verilog does not.
        ports = {port.lower(): port for port in re.findall(r"(\w+)(?:,|\)$)", header)}
        tail = re.sub(r"\.(\w+)(?=\s*\()", lambda m: "." + ports.get(m[1].lower(), m[1]), found[3])
        lost_lines = "\n" * (found[0].count("\n") - tail.count("\n"))
        return f"{module} {lost_lines}{tail};"

    for name, content in rest.items():
        for found in reversed(list(instance.finditer(hdl.code(name, content))) if known else []):
            new = replaced(name, found).encode("latin-1")
            rest[name] = rest[name][: found.start()] + new + rest[name][found.end() :]
    return rest | {TRANSLATED_FILE: "".join(v for _, v in made.values()).encode("latin-1")}


def _generics(file: str, instance: re.Match[str]) -> dict[str, str]:
    """As GHDL's command line spells them."""
    listed = (instance[2] or "#()").partition("(")[2][:-1]
    if _GENERIC.sub("", listed).strip():
        line = instance.string.count("\n", 0, instance.start()) + 1
        raise UsageError(
            f"{file}:{line}: the generics of VHDL entity {instance[1]} must be literals given by "
            "name, as in #(.WIDTH(8)). Write them so, or set them in a VHDL wrapper."
        )
    booleans = {"0": "false", "1": "true"}
    return {n: number or text or booleans[bit] for n, number, bit, text in _GENERIC.findall(listed)}
