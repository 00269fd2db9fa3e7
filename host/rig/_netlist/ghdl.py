"""One VHDL entity, with all below it, as Verilog."""

import contextlib
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from rig._base import hdl
from rig._base.errors import RigError
from rig._netlist.ghdl_constants import marked, recovered
from rig._netlist.ghdl_repair import repaired

_TIME_LIMIT_S = 600
_OPTIONS = ("-fsynopsys", "-frelaxed", "--mb-comments", "--no-formal", "-fno-caret-diagnostics")
# Verilog's keywords, but for those that VHDL reserves too or that name its standard types.
_KEYWORDS = """
    always assign automatic buf bufif0 bufif1 casex casez cell cmos config deassign defparam design
    disable edge endcase endconfig endfunction endgenerate endmodule endprimitive endspecify
    endtable endtask event forever fork genvar highz0 highz1 ifnone incdir include initial input
    instance join large liblist localparam macromodule medium module negedge nmos noshowcancelled
    notif0 notif1 output pmos posedge primitive pull0 pull1 pulldown pullup rcmos realtime reg
    repeat rnmos rpmos rtran rtranif0 rtranif1 scalared showcancelled small specify specparam
    strong0 strong1 supply0 supply1 table task tran tranif0 tranif1 tri tri0 tri1 triand trior
    trireg uwire vectored wand weak0 weak1 wire wor
"""
_RESERVED_SINCE_93 = "default force parameter release"
_NAME = re.compile(r"""'.'|"[^"\n]*"|--[^\n]*|(?<!')\b([A-Za-z]\w*)""")
_NO_ERROR = r"(?:warning|note):|^\s"
_MODULE = re.compile(r"^module (\w+)\n.*?^endmodule\n", re.M | re.S)
_NET = re.compile(r"^ +\(?(?:wire|reg|localparam|input|output) +(?:\[\d+:0\] )?(\w+)", re.M)


def ghdl_version() -> str:
    said = _ghdl(["--version"], None).stdout
    if found := re.match(r"GHDL (\S+)", said):
        return found[1]
    raise RigError(f"`ghdl --version` gives no version, but {said[:80]!r}. Reinstall GHDL.")


def entities(sources: Mapping[str, bytes]) -> set[str]:
    text = "\n".join(hdl.code(name, content) for name, content in sources.items()).lower()
    return set(re.findall(r"\bentity\s+(\w+)\s+is\b", text, re.A))


def translate(
    sources: Mapping[str, bytes], entity: str, generics: Mapping[str, str], prefix: str
) -> str:
    """Every module's name is `prefix` and that of its entity, which for `entity` is as given."""
    text = "\n".join(hdl.code(name, content) for name, content in sources.items()).lower()
    lists = re.findall(r"((?:\b\w+\s*,\s*){0,64}\b\w+)\s*:(?!=)", text)
    declared = set(re.findall(r"\w+", " ".join(lists)))
    renamed = declared & set(_KEYWORDS.split())
    if re.search(rf"\b(?:signal|variable)\s+(?:{'|'.join(_RESERVED_SINCE_93.split())})\b", text):
        renamed |= declared & set(_RESERVED_SINCE_93.split())
    modules, as_vhdl = _synthesise(sources, entity, generics, renamed)
    # GHDL names the net at port `y` of instance `u` `u_y`, even if a signal has that name.
    if clashes := _declared_twice(modules):
        modules, as_vhdl = _synthesise(sources, entity, generics, renamed | clashes)
        if clashes := _declared_twice(modules):
            raise RigError(f"GHDL gives two nets the name {min(clashes)}; rename that signal.")
    # A component with no entity comes out empty. Left so, it would hide the Verilog module
    # that it stands for, or the lack of one.
    own = entities(sources)
    bodies = dict(
        re.findall(r"^architecture rtl of (\w+) is\n(.*?)^end rtl;", as_vhdl, re.M | re.S)
    )
    bodies = {name.lower(): body for name, body in bodies.items()}
    names = {
        name: prefix + (entity if name.lower() == entity else name)
        for name, module in modules.items()
        if name.lower() == entity or (_has_body(module) and name.lower().startswith(tuple(own)))
    }
    verilog = "".join(repaired(modules[name], bodies.get(name.lower(), "")) for name in names)
    verilog = re.sub(
        r"^(module |  )(\w+)(?=\n| \w+ \($)",
        lambda m: m[1] + names.get(m[2], m[2]),
        verilog,
        flags=re.M,
    )
    # So that errors and the split of energy by file name the user's files.
    return re.sub(r"^ */\* (\S+):(\d+):\d+ +\*/$", r'`line \2 "src/\1" 0', verilog, flags=re.M)


def _has_body(module: str) -> bool:
    return not re.fullmatch(r"[^;]*;\s*endmodule\s*", module)


def _declared_twice(modules: Mapping[str, str]) -> set[str]:
    twice = set()
    for module in modules.values():
        nets = sorted(net.lower() for net in _NET.findall(module))
        twice |= {a for a, b in pairwise(nets) if a == b}
    return twice


def _synthesise(
    sources: Mapping[str, bytes], entity: str, generics: Mapping[str, str], renamed: set[str]
) -> tuple[dict[str, str], str]:
    def rename(name: str) -> str:
        return f"{name}_rig" if name.lower() in renamed else name

    arguments = [*_OPTIONS, *(f"-g{rename(name)}={value}" for name, value in generics.items())]
    arguments += [*(f"./{name}" for name in hdl.reading_order(sources)), "-e", entity]
    texts = {
        name: _NAME.sub(lambda m: rename(m[1]) if m[1] else m[0], content.decode("latin-1"))
        for name, content in sources.items()
    }
    verilog, vhdl = _netlists(texts, arguments)
    if (marks := {name: marked(text) for name, text in texts.items()}) != texts:
        with contextlib.suppress(RigError):  # a `bit_vector` cannot hold the mark
            verilog, vhdl = map(recovered, (verilog, vhdl), _netlists(marks, arguments))
    return {m[1]: m[0] for m in _MODULE.finditer(verilog.replace("/* ./", "/* "))}, vhdl


def _netlists(texts: Mapping[str, str], arguments: list[str]) -> tuple[str, str]:
    """The same netlist in Verilog and in VHDL."""
    failures = []
    with tempfile.TemporaryDirectory(prefix="rig-ghdl-") as folder:
        for name, text in texts.items():
            Path(folder, name).write_bytes(text.encode("latin-1"))
        for standard in ("--std=08", "--std=93c"):
            verilog = _ghdl(["--synth", standard, "--out=verilog", *arguments], folder)
            if verilog.returncode == 0:
                return verilog.stdout, _ghdl(["--synth", standard, *arguments], folder).stdout
            failures.append(verilog.stderr + verilog.stdout)
    if crash := re.search(r"^raised (.*)", failures[0], re.M):
        raise RigError(
            f"GHDL crashed on the design ({crash[1]}). Try another version of GHDL, or run "
            "`ghdl --synth` on its entities to find the construct, and write that another way."
        )
    lines = failures[0].splitlines()
    errors = [line for line in lines if line and not re.search(_NO_ERROR, line)]
    cause = (errors or ["no message"])[0].removeprefix("./")[:300]
    raise RigError(f"GHDL could not read the design: {cause}. Correct the source or the manifest.")


def _ghdl(arguments: list[str], folder: str | None) -> subprocess.CompletedProcess[str]:
    path = shutil.which("ghdl")
    if path is None:
        raise RigError(
            "VHDL needs GHDL, which is not on PATH. Install it (Debian: `apt install ghdl`)."
        )
    try:
        return subprocess.run(
            [Path(path).absolute(), *arguments],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="latin-1",
            timeout=_TIME_LIMIT_S,
            check=False,
        )
    except OSError as error:
        raise RigError(f"cannot start GHDL: {error.strerror}. Reinstall it.") from error
    except subprocess.TimeoutExpired:
        raise RigError(
            f"GHDL had not finished after {_TIME_LIMIT_S // 60} minutes; try a smaller design."
        ) from None
