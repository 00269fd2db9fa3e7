"""A bench file (docs/benches.md), read and checked before any equipment is touched."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from rig._base.errors import UsageError, unknown_name
from rig._base.toml_files import read_toml, validated
from rig._boards.board import Board
from rig._boards.catalogue import find_board
from rig._links.discovery import board_names
from rig._links.settings import LinkSettings
from rig._meters.driver import MeterDriver, RailSetup
from rig._meters.registry import drivers
from rig._programmers.registry import programmers

EMULATED_BOARD = "virtual"
_EMULATED_RAIL = (1.2, (1.14, 1.26))
_NEED_NO_SHUNT = ("adept", "xadc")
_METER_NAMES = ("resource", "usb_serial", "device")
_NO_BEARING = {*_METER_NAMES, "visa_library", "library_folder", "timeout_s", "expect_termination"}


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class RailSettings(_Table):
    name: Literal["core", "board-input"] = Field(
        description="`core`, or `board-input`, whose figures include the regulator's loss."
    )
    shunt_ohm: float | None = Field(
        None,
        ge=0,
        le=1000,
        strict=True,
        description="The shunt, in ohms. Behind a supply that measures: all resistance up to the "
        "FPGA, leads too, or 0.",
    )
    shunt_tolerance: float = Field(
        0.01, ge=0, le=0.2, strict=True, description="Of that resistance, as a fraction."
    )


class ProgrammerSettings(_Table):
    name: str | None = Field(default=None, description="`none` for a board that is already loaded.")
    usb_serial: str | None = Field(
        default=None, description="The cable's, if it is not the link's."
    )
    options: dict[str, str] = Field(default={}, description="In place of the board's own.")


class _File(_Table):
    board: str
    link: LinkSettings
    programmer: ProgrammerSettings = ProgrammerSettings()
    rail: RailSettings
    meter: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class BenchFile:
    name: str
    path: Path
    board: Board | None  # None for the board of `rig emulate`
    link: LinkSettings
    programmer: ProgrammerSettings  # with its name filled in
    rail: RailSetup
    meter_model: str
    meter: BaseModel

    @property
    def driver(self) -> MeterDriver:
        return drivers()[self.meter_model]

    @property
    def equipment(self) -> list[str]:
        """Names for the board and the meter that do not depend on this file."""
        usb = self.board.usb if self.board else None
        names = [f"board {name}" for name in board_names(self.link, usb)]
        fields = self.meter.model_dump()
        return names + [
            f"meter {str(fields[key]).upper()}" for key in _METER_NAMES if fields.get(key)
        ]

    @property
    def conditions(self) -> str:
        """The settings that bear on a reading, since the file may change after a measurement."""
        own = self.meter.model_dump(mode="json", exclude=_NO_BEARING, exclude_none=True)
        settings = {"shunt_ohm": self.rail.shunt_ohm} | own
        return ", ".join(f"{name}={value}" for name, value in settings.items())


def read_bench_file(path: Path) -> BenchFile:
    where = f"bench file {str(path)!r}"
    file = validated(_File, read_toml(path, "bench file"), where, "docs/benches.md")
    beside = path.parent / file.board
    board = None
    if file.board != EMULATED_BOARD:
        board = find_board(beside if "/" in file.board or beside.is_dir() else file.board)
    settings = dict(file.meter)
    model = str(settings.pop("model", "")).strip().lower()
    if model not in drivers():
        known = sorted(drivers())
        raise unknown_name("meter", model, known, f"{where} needs a `model` of {', '.join(known)}.")
    return BenchFile(
        name=path.stem,
        path=path,
        board=board,
        link=file.link,
        programmer=_programmer(file.programmer, board, where),
        rail=_rail(file.rail, board, model, where),
        meter_model=model,
        meter=validated(drivers()[model].settings, settings, f"{where}, [meter]", "docs/meters.md"),
    )


def _programmer(given: ProgrammerSettings, board: Board | None, where: str) -> ProgrammerSettings:
    offered = board.programmers if board else {}
    name = (given.name or next(iter(offered), "none")).strip().lower()
    known = sorted(programmers()) if board else ["none"]
    if name not in known:
        raise unknown_name("programmer", name, known, f"{where} may name {', '.join(known)}.")
    return given.model_copy(update={"name": name, "options": offered.get(name, {}) | given.options})


def own_shunt_ohm(board: Board, meter_model: str) -> float | None:
    """Known only for the board's own meter: another may sit on any shunt."""
    if board.meter_model != meter_model:
        return None
    return board.shunt_ohm or (0.0 if meter_model in _NEED_NO_SHUNT else None)


def _rail(given: RailSettings, board: Board | None, meter_model: str, where: str) -> RailSetup:
    rails = {"core": _EMULATED_RAIL}
    shunt_ohm = given.shunt_ohm
    if board:
        rails = {name: (rail.nominal_v, rail.limits_v) for name, rail in board.rails.items()}
        own_ohm = own_shunt_ohm(board, meter_model) if given.name == "core" else None
        if shunt_ohm is None:
            shunt_ohm = own_ohm
        if own_ohm and shunt_ohm != own_ohm and drivers()[meter_model].on_chip:
            raise UsageError(
                f"{where}: `shunt_ohm` does not scale the {meter_model}'s readings; leave it out, "
                "and set `volts_per_amp` under [meter]."
            )
    if given.name not in rails:
        raise UsageError(
            f"{where}: the board has no rail {given.name!r}; it has {', '.join(rails)}."
        )
    if shunt_ohm is None:
        raise UsageError(
            f"{where}: [rail] needs `shunt_ohm`, in ohms; give 0 only for a supply that "
            "measures with nothing between it and the FPGA."
        )
    nominal_v, limits_v = rails[given.name]
    return RailSetup(
        name=given.name,
        nominal_v=nominal_v,
        limits_v=limits_v,
        shunt_ohm=shunt_ohm,
        shunt_tolerance=given.shunt_tolerance,
    )
