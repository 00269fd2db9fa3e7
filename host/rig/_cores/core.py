"""A core, and reading one from its manifest (docs/cores.md)."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt

from rig._base.errors import UsageError, unknown_name
from rig._base.files import read_limited
from rig._base.records import Mode
from rig._base.toml_files import read_toml, validated
from rig._ciphers.kinds import Aead, Algorithm, BlockCipher, StreamCipher
from rig._ciphers.registry import algorithms

MANIFEST_NAME = "core.toml"
MOST_SOURCE_BYTES = 4 * 1024 * 1024
MOST_SOURCES = 500

Interface = Literal["block", "pipelined", "aead", "stream"]
_KINDS: dict[Interface, type] = {
    "block": BlockCipher,
    "pipelined": BlockCipher,
    "aead": Aead,
    "stream": StreamCipher,
}
# These reach Verilog and Yosys scripts as they are.
_Identifier = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
_Text = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_ .+-]*$")]
_Word = Annotated[str, Field(pattern=r"^[A-Za-z0-9_]+$")]


class _Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    description: str = ""
    algorithm: str
    interface: Interface
    top: _Identifier
    sources: list[str] = Field(min_length=1, max_length=MOST_SOURCES)
    parameters: dict[_Identifier, StrictInt | StrictBool | _Text] = {}
    defines: dict[_Identifier, StrictInt | StrictBool | _Word] = {}
    modes: list[Mode] | None = Field(None, min_length=1)


@dataclass(frozen=True)
class Core:
    name: str
    description: str
    algorithm: Algorithm
    interface: Interface
    top: str
    sources: tuple[Path, ...]
    parameters: dict[str, int | bool | str]
    modes: tuple[Mode, ...]
    manifest: str | None = None  # its absolute path, if the core was not found by name
    defines: dict[str, str] = field(default_factory=dict)

    def bits_per_op(self, mode: Mode) -> int | None:
        return None if mode == "empty" else 8 * self.algorithm.block_bytes

    def message_bytes(self, mode: Mode) -> int | None:
        """None where an operation is one block of a long message."""
        if mode == "empty":
            return 0
        return self.algorithm.block_bytes if self.interface == "stream" else None

    def read_sources(self) -> dict[str, bytes]:
        """The RTL by file name, the same whichever line ends the files were saved with."""
        return {
            path.name: read_limited(path, "source", MOST_SOURCE_BYTES)
            .removeprefix(b"\xef\xbb\xbf")
            .replace(b"\r\n", b"\n")
            for path in self.sources
        }


def read_core(path: Path) -> Core:
    """A `core.toml` gives a core named after its folder; any other, after the file."""
    where = f"manifest {str(path)!r}"
    manifest = validated(_Manifest, read_toml(path, "manifest"), where, "docs/cores.md")
    if manifest.algorithm not in algorithms():
        known = sorted(algorithms())
        remedy = f"{where} must name one of {', '.join(known)}."
        raise unknown_name("algorithm", manifest.algorithm, known, remedy)
    algorithm = algorithms()[manifest.algorithm]
    if not isinstance(algorithm, _KINDS[manifest.interface]):
        raise UsageError(
            f"{where}: {algorithm.name} does not fit the {manifest.interface!r} interface; "
            "see docs/cores.md for those that do."
        )
    if lacking := set(manifest.modes or ()) - set(algorithm.modes):
        raise UsageError(f"{where}: {algorithm.name} has no mode {min(lacking)!r}; remove it.")
    sources = tuple(path.parent / source for source in manifest.sources)
    if len({source.name for source in sources}) < len(sources):
        raise UsageError(f"{where}: two sources have the same file name; rename or drop one.")
    if taken := [source.name for source in sources if source.name.lower().startswith("rig_")]:
        raise UsageError(f"{where}: names that start with rig_ are rig's own; rename {taken[0]!r}.")
    return Core(
        name=path.parent.resolve().name if path.name == MANIFEST_NAME else path.stem,
        description=manifest.description,
        algorithm=algorithm,
        interface=manifest.interface,
        top=manifest.top,
        sources=sources,
        parameters=manifest.parameters,
        # `ifdef` would take a macro that is 0 for true, so false leaves it undefined.
        defines={
            name: "1" if value is True else str(value)
            for name, value in manifest.defines.items()
            if value is not False
        },
        modes=tuple(m for m in algorithm.modes if m in (manifest.modes or algorithm.modes)),
    )
