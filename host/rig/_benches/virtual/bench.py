"""The virtual bench, put together."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rig._base.progress import Progress
from rig._base.records import Mode
from rig._base.results import Build, Prediction, Provenance
from rig._base.units import format_si
from rig._benches.virtual.board import VirtualBoard
from rig._benches.virtual.design import Design, map_design
from rig._benches.virtual.device import PS_PER_S
from rig._benches.virtual.model import DeviceModel
from rig._benches.virtual.port import VirtualPort
from rig._benches.virtual.prediction import predict
from rig._cores.core import Core
from rig._harness.driver import Harness
from rig._harness.link import Link
from rig._harness.registers import Window
from rig._rail.meter import MeterModel, SimulatedMeter
from rig._rail.rail import Rail, RailModel

LOWEST_HZ = 10e3


class VirtualSession:
    def __init__(self, design: Design, model: DeviceModel, seed: int) -> None:
        fmax_hz = model.fmax_hz(design.critical_ticks(model.delays.ticks_per_site))
        self.build = Build(
            id=design.digest[:16],
            device=model.device,
            fmax_hz=1e5 * math.floor(fmax_hz / 1e5),
            area=design.area,
            sources=design.sources,
            tools=design.tools,
        )
        self._design = design
        self._model = model
        rail = Rail(RailModel(), seed)
        self.timer = self.board = VirtualBoard(design, model, rail)
        self.meter = SimulatedMeter(rail, self.board, MeterModel(), seed)
        self.port = VirtualPort(self.board)
        # A random session word would change the length of frames, and so the times of samples.
        self.harness = Harness(Link(self.port), self.board, design.identity, session=1)

    def prediction(self, modes: Sequence[Mode]) -> Prediction:
        return predict(self._model, self._design, modes)

    def refusal(self, hertz: float) -> str | None:
        if hertz > self.build.fmax_hz:
            return f"above the core's estimated Fmax of {format_si(self.build.fmax_hz, 'Hz', 4)}"
        if hertz < LOWEST_HZ:
            return f"below the board's slowest clock, {format_si(LOWEST_HZ, 'Hz')}"
        return None

    def set_clock(self, hertz: float) -> float:
        period_ps = math.ceil(PS_PER_S / hertz)
        self.harness.link.write(Window.BOARD, [period_ps])
        return PS_PER_S / period_ps

    def harness_share(self) -> float | None:
        return self.board.harness_share


class VirtualBench:
    provenance: Provenance = "simulated"

    def __init__(self, name: str, model: DeviceModel) -> None:
        self.name = name
        self._model = model

    @contextmanager
    def open(
        self, core: Core, *, copies: int, seed: int, progress: Progress
    ) -> Iterator[VirtualSession]:
        progress(f"mapping {core.name}", 0, None)
        design = map_design(core, copies)
        progress(f"placing {core.name}", 0, None)
        session = VirtualSession(design, self._model, seed)
        with session.port:
            yield session
