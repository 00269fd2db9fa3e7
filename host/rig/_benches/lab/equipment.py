"""Opening what a bench file names."""

from contextlib import AbstractContextManager
from pathlib import Path

from rig._benches.lab.bench_file import BenchFile
from rig._harness.link import Link, Port
from rig._links.ports import open_port
from rig._measuring.interfaces import Timer
from rig._meters.driver import OpenMeter
from rig._programmers.programmer import Programmer, Target
from rig._programmers.registry import programmers

_EMULATED_BAUD = 115_200


def programmer_of(file: BenchFile) -> Programmer:
    return programmers()[file.programmer.name or "none"]


def program(file: BenchFile, bitstream: Path | None) -> None:
    if file.board and bitstream:
        # Where one USB chip carries both, the link's serial number also picks the cable.
        shared = file.board.usb and file.programmer.name in ("openfpgaloader", "vivado")
        target = Target(
            part=file.board.part,
            clock_hz=file.board.clock_hz,
            usb_serial=file.programmer.usb_serial or (file.link.usb_serial if shared else None),
            options=file.programmer.options,
        )
        programmer_of(file).program(bitstream, target)


def open_link_port(file: BenchFile) -> AbstractContextManager[Port]:
    if file.board is None:
        return open_port(file.link, baud=_EMULATED_BAUD, usb=None)
    return open_port(file.link, baud=file.board.baud, usb=file.board.usb)


def open_meter(
    file: BenchFile, timer: Timer, link: Link | None
) -> AbstractContextManager[OpenMeter]:
    return file.driver.open(file.meter, file.rail, timer, link)
