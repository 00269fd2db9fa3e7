"""Oscilloscopes, with a differential probe across the shunt on every channel."""

import numpy as np

from rig._base.records import Floats
from rig._emulator.scpi.device import Desk, Device
from rig._emulator.scpi.grammar import (
    ScpiError,
    boolean,
    counted_block,
    keyword,
    number,
    rounded_up,
)

_PARTS = 10  # the rail is asked this often in a trace
_NOISE = 0.004  # of the screen's height
_CHANNELS = "[1][2][3][4]"


class _Scope(Device):
    def __init__(self, desk: Desk, maker: str, model: str, firmware: str) -> None:
        super().__init__(desk, maker, model, firmware)
        self._trace: Floats | None = None

    def acquire(self, seconds: float, points: int, height_v: float) -> None:
        drops_v = self.desk.shunt_ohm * np.array(self.integrate(seconds, _PARTS))
        if self.state["coupling"] == "AC":
            drops_v -= drops_v.mean()
        volts = drops_v[np.arange(points) * _PARTS // points]
        noise = _NOISE * self.desk.rng.standard_normal(points)
        self._trace = (volts - self.value("offset")) / height_v + noise

    @property
    def trace(self) -> Floats:
        """In screen heights from the centre."""
        if self._trace is None:
            raise ScpiError(-230, "Data corrupt or stale")
        return self._trace


class InfiniiVision(_Scope):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "AGILENT TECHNOLOGIES", "MSO6034A", "06.20.0000")
        channel = f"CHANnel{_CHANNELS}"
        self.setting(f"{channel}:DISPlay", "display", "1", boolean)
        self.setting(f"{channel}:UNITs", "unit", "VOLT", keyword("VOLT", "AMPere"))
        self.setting(f"{channel}:COUPling", "coupling", "DC", keyword("AC", "DC"))
        self.setting(f"{channel}:INVert", "invert", "0", boolean)
        self.setting(f"{channel}:RANGe", "height", 40.0, number(0.016, 40))
        self.setting(f"{channel}:OFFSet", "offset", 0.0, number(-20, 20))
        self.setting("TIMebase:MODE", "timebase", "MAIN", keyword("MAIN", "WINDow", "XY", "ROLL"))
        self.setting("TIMebase:RANGe", "seconds", 1e-3, number(5e-9, 500))
        self.setting("TIMebase:POSition", "position", 0.0, number(-500, 500))
        self.setting("TRIGger:MODE", "trigger", "EDGE", keyword("EDGE", "GLITch", "PATTern"))
        self.setting("TRIGger[:EDGE]:SOURce", "edge", "CHAN", keyword(channel, "EXTernal", "LINE"))
        self.setting("ACQuire:TYPE", "type", "NORM", keyword("NORMal", "PEAK", "HRESolution"))
        self.setting("WAVeform:SOURce", "source", "CHAN", keyword(channel))
        self.setting("WAVeform:FORMat", "format", "BYTE", keyword("BYTE", "WORD"))
        self.setting("WAVeform:UNSigned", "unsigned", "1", boolean)
        self.setting("WAVeform:BYTeorder", "order", "MSBF", keyword("LSBFirst", "MSBFirst"))
        self.setting("WAVeform:POINts:MODE", "mode", "NORM", keyword("NORMal", "MAXimum", "RAW"))
        self.setting("WAVeform:POINts", "points", 1000.0, number(100, 1000))
        self.command("DIGitize", self._digitise)
        self.command("WAVeform:PREamble?", self._preamble)
        self.command("WAVeform:DATA?", self._data)

    @property
    def _levels(self) -> int:
        return 65536 if self.state["format"] == "WORD" else 256

    def _digitise(self, _: list[str]) -> None:
        self.acquire(self.value("seconds"), round(self.value("points")), self.value("height"))

    def _preamble(self, _: list[str]) -> str:
        kind = {"NORM": 0, "PEAK": 1, "HRES": 3}[str(self.state["type"])]
        points, seconds = len(self.trace), self.value("seconds")
        return (
            f"{int(self._levels > 256):+d},{kind:+d},{points:+d},+1,{seconds / points:+.8E},"
            f"{-seconds / 2:+.8E},+0,{self.value('height') / self._levels:+.8E},"
            f"{self.value('offset'):+.8E},{self._levels // 2 * int(self.state['unsigned']):+d}"
        )

    def _data(self, _: list[str]) -> bytes:
        levels = self._levels
        edge = levels // 256  # code 0 is kept for holes
        codes = np.clip(np.rint((self.trace + 0.5) * levels), edge, levels - edge).astype(int)
        if self.state["unsigned"] == "0":
            codes = (codes - levels // 2) % levels
        word = "<u2" if self.state["order"] == "LSBF" else ">u2"
        return counted_block(codes.astype(word if levels > 256 else "u1").tobytes(), 8)


class Dpo7000(_Scope):
    _CODES_PER_DIVISION = 25

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "TEKTRONIX", "DPO7104C", "CF:91.1CT FV:10.8.3 Build 3")
        channel = f"CH{_CHANNELS}"
        self.setting("HEADer", "header", "1", boolean)
        self.setting(f"SELect:{channel}", "display", "1", boolean)
        self.setting(f"{channel}:COUPling", "coupling", "DC", keyword("AC", "DC"))
        self.setting(f"{channel}:SCAle", "scale", 0.1, number(1e-3, 10))
        self.setting(f"{channel}:POSition", "position", 0.0, number(-8, 8))
        self.setting(f"{channel}:OFFSet", "offset", 0.0, number(-100, 100))
        self.setting("HORizontal:MODE", "timebase", "AUTO", keyword("AUTO", "CONStant", "MANual"))
        self.setting("HORizontal:MODE:SAMPLERate", "rate", 5e9, number(1, 2e10))
        self.setting("HORizontal:MODE:RECOrdlength", "points", 1000.0, number(500, 1e6))
        self.setting("TRIGger:A:TYPe", "trigger", "EDGE", keyword("EDGE", "LOGIc", "PULse"))
        self.setting("TRIGger:A:EDGE:SOUrce", "edge", "CH", keyword(channel, "AUXiliary", "LINE"))
        self.setting("ACQuire:MODe", "mode", "SAM", keyword("SAMple", "PEAKdetect", "HIRes"))
        self.setting("ACQuire:STOPAfter", "stop", "RUNST", keyword("RUNSTop", "SEQuence"))
        self.setting("DATa:SOUrce", "source", "CH", keyword(channel))
        self.setting("DATa:ENCdg", "encoding", "RIB", keyword("RIBinary", "SRIbinary"))
        self.setting("DATa:STARt", "first", 1.0, number(1, 1e9))
        self.setting("DATa:STOP", "last", 500.0, number(1, 1e9))
        self.setting("WFMOutpre:BYT_Nr", "width", 1.0, rounded_up(1, 2))
        self.command("ACQuire:STATE", self._run)
        self.command("WFMOutpre:YMUlt?", lambda _: f"{self.value('scale') / self._division:.4E}")
        self.command("WFMOutpre:YOFf?", lambda _: f"{self.value('position') * self._division:.4E}")
        self.command("WFMOutpre:YZEro?", lambda _: f"{self.value('offset'):.4E}")
        self.command("WFMOutpre:XINcr?", lambda _: f"{1 / self.value('rate'):.4E}")
        self.command("WFMOutpre:NR_Pt?", lambda _: str(len(self._chosen)))
        self.command("CURVe?", self._curve)

    def add_error_queries(self) -> None:
        self.command("*ESR?", lambda _: "32" if self.errors else "0")
        self.command("ALLEv?", self._all_events)

    def execute(self, header: str, parameters: list[str]) -> str | bytes | None:
        reply = super().execute(header, parameters)
        if reply is None or header.startswith("*") or self.state["header"] == "0":
            return reply
        data = reply.encode() if isinstance(reply, str) else reply
        return f":{header.upper().rstrip('?')} ".encode("latin-1") + data

    @property
    def _division(self) -> int:
        return self._CODES_PER_DIVISION * (256 if self.value("width") == 2 else 1)

    @property
    def _chosen(self) -> Floats:
        return self.trace[round(self.value("first")) - 1 : round(self.value("last"))]

    def _all_events(self, _: list[str]) -> str:
        events = ",".join(str(error).lstrip("+-") for error in self.errors)
        self.errors.clear()
        return events or '0,"No events to report - queue empty"'

    def _run(self, parameters: list[str]) -> None:
        if keyword("0", "OFF", "STOP", "1", "ON", "RUN")("".join(parameters)) in ("1", "ON", "RUN"):
            points = round(self.value("points"))
            self.acquire(points / self.value("rate"), points, 10 * self.value("scale"))

    def _curve(self, _: list[str]) -> bytes:
        width = round(self.value("width"))
        top = 1 << 8 * width - 1
        divisions = 10 * self._chosen + self.value("position")
        codes = np.clip(np.rint(divisions * self._division), -top, top - 1)
        order = "<" if self.state["encoding"] == "SRI" else ">"
        return counted_block(codes.astype(f"{order}i{width}").tobytes())
