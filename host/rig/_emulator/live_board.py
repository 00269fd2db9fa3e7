"""The virtual board with its time tied to the wall clock, for several threads to use."""

import threading
import time

from rig._benches.virtual.board import VirtualBoard
from rig._benches.virtual.design import Design
from rig._benches.virtual.model import DeviceModel
from rig._rail.rail import Rail, RailModel


class LiveBoard:
    """Also the rail that an emulated instrument watches."""

    def __init__(self, design: Design, model: DeviceModel, rail: RailModel, seed: int) -> None:
        self.supply_v = rail.nominal_v
        self._rail = Rail(rail, seed)
        self._board = VirtualBoard(design, model, self._rail)
        self._lock = threading.Lock()
        self._origin_s = time.monotonic()

    def keep_up(self) -> None:
        with self._lock:
            self._advance(time.monotonic())

    def exchange(self, data: bytes) -> bytes:
        arrived_s = time.monotonic()
        with self._lock:
            self._advance(arrived_s)
            return self._board.exchange(data)

    def mean_amps(self, start_s: float, end_s: float) -> float:
        with self._lock:
            self._advance(end_s)
            ago_s = self._origin_s + self._board.now() - end_s
            return self._rail.mean_amps([ago_s], end_s - start_s)[0]

    def _advance(self, until_s: float) -> None:
        self._board.wait(max(until_s - self._origin_s - self._board.now(), 0.0))
