"""Laying a design out in a folder, under names that no tool can misread."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PurePath

from rig._base import hdl
from rig._base.errors import UsageError
from rig._base.fpga import BuildOptions, FlowName, FpgaDesign

_CONSTRAINT_SUFFIXES: dict[FlowName, tuple[str, ...]] = {
    "vivado": (".xdc",),
    "ise": (".ucf",),
    "quartus": (".sdc", ".qsf"),
    "ice40": (".pcf",),
    "ecp5": (".lpf",),
}
_PLAIN = re.compile(r"\w[\w.-]*", re.ASCII)


def tamed(design: FpgaDesign, options: BuildOptions) -> tuple[FpgaDesign, BuildOptions]:
    """The same build with plain file names, since tools read names as script or as options."""
    for what, word in (("part", design.part), ("top module", design.top)):
        if not _PLAIN.fullmatch(word):
            raise UsageError(f"{what} {word!r} is no name: use letters, digits, '-' and '_'.")
    if options.placement < 0:
        raise UsageError(f"placement {options.placement} is negative: count from 0.")
    suffixes = _CONSTRAINT_SUFFIXES[design.flow]
    for name in options.extra_constraints:
        if PurePath(name).suffix.lower() not in suffixes:
            raise UsageError(
                f"the {design.flow} flow cannot read the constraints in {name!r}: "
                f"give a {' or '.join(suffixes)} file."
            )
    # `include` finds a header by its own name, and no tool is told that name.
    flat = {name: hdl.with_flat_includes(text) for name, text in design.sources.items()}
    headers = {name: flat[name] for name in sorted(hdl.headers(flat))}
    for name in headers:
        if PurePath(name).name != name:
            raise UsageError(f"header {name!r} has a folder in its name: give the file alone.")
    modules = {n: text for n, text in flat.items() if n not in headers}
    sources = _renamed(modules, headers) | headers
    constraints = _renamed(design.constraints, ())
    return (
        replace(design, sources=sources, constraints=constraints),
        replace(options, extra_constraints=_renamed(options.extra_constraints, constraints)),
    )


def lay_out(design: FpgaDesign, options: BuildOptions, folder: Path) -> None:
    constraints = design.constraints | options.extra_constraints
    for subfolder, files in (("src", design.sources), ("constraints", constraints)):
        (folder / subfolder).mkdir()
        for name, content in files.items():
            (folder / subfolder / name).write_bytes(content)


def source_paths(design: FpgaDesign) -> list[str]:
    return [f"src/{name}" for name in hdl.reading_order(design.sources)]


def constraint_paths(design: FpgaDesign, options: BuildOptions, suffix: str) -> list[str]:
    """The board's first, so that the user's can refer to its clocks."""
    names = [*design.constraints, *options.extra_constraints]
    return [f"constraints/{name}" for name in names if name.endswith(suffix)]


def _renamed(files: dict[str, bytes], reserved: Iterable[str]) -> dict[str, bytes]:
    taken = {name.lower() for name in reserved}
    renamed = {}
    for name, content in files.items():
        path = PurePath(re.sub(r"^\W|[^\w.-]", "_", name, flags=re.ASCII))
        plain = path.stem + path.suffix.lower()
        while plain.lower() in taken:
            plain = f"_{plain}"
        taken.add(plain.lower())
        renamed[plain] = content
    return renamed
