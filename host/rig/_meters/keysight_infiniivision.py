"""Keysight's and Agilent's InfiniiVision oscilloscopes."""

import numpy as np

from rig._meters.scpi.scope import POINTS, TRACE_S, ScopeSettings, Screen, clipped
from rig._meters.scpi.session import Dialect, Session
from rig._meters.scpi.shunt import Voltmeter, shunt_driver

_DIALECT = Dialect("InfiniiVision", r"[DM]SO([567]|[- ]?X ?[1-6])\d{3}[A-Z]")
_GAIN_TOLERANCE = 0.04
_WORD_FORMAT, _PEAK_DETECT = 1, 1
_HOLE, _CLIPPED_LOW, _CLIPPED_HIGH = 0, 0x0100, 0xFF00


def _set_up(session: Session, settings: ScopeSettings) -> Voltmeter:
    channel = f"CHAN{settings.channel}"
    wanted = Screen.holding(settings.range_v)
    # No reset, which would forget the probe. The mains is a trigger that always comes.
    session.send(
        f":{channel}:DISP 1",
        f":{channel}:UNIT VOLT",
        f":{channel}:COUP DC",
        f":{channel}:INV 0",
        f":{channel}:RANG {wanted.height_v:g}",
        f":{channel}:OFFS {wanted.centre_v:g}",
        ":TIM:MODE MAIN",
        f":TIM:RANG {TRACE_S}",
        ":TIM:POS 0",
        ":TRIG:MODE EDGE",
        ":TRIG:EDGE:SOUR LINE",
        ":ACQ:TYPE HRES",  # each point is a mean, so the kernel's clock cannot alias
        f":WAV:SOUR {channel}",
        ":WAV:FORM WORD",
        ":WAV:UNS 1",
        ":WAV:BYT LSBF",
        ":WAV:POIN:MODE NORM",
        f":WAV:POIN {POINTS}",
    )
    session.confirm(":TIM:RANG?", TRACE_S)
    screen = Screen(session.number(f":{channel}:OFFS?"), session.number(f":{channel}:RANG?"))

    def read() -> float:
        if session.number(f":DIG {channel};*OPC?", TRACE_S) != 1:
            raise session.garbled("*OPC?", "not 1")
        preamble = session.numbers(":WAV:PRE?", 10)
        form, kind, points, _, step_s, _, _, step_v, origin_v, reference = preamble
        if form != _WORD_FORMAT or kind == _PEAK_DETECT or not 0 < points <= 100 * POINTS:
            raise session.garbled(":WAV:PRE?", f"{form:g},{kind:g},{points:g}")
        size = 2 * int(points)
        data = session.block(":WAV:DATA?", size, terminated=settings.expect_termination)
        codes = np.frombuffer(data, "<u2").astype(np.float64)
        if codes.min() == _HOLE:
            raise session.fault("gave a trace with holes in it: leave its controls alone.")
        if codes.max() >= _CLIPPED_HIGH or codes.min() <= _CLIPPED_LOW:
            raise clipped(session, at_top=bool(codes.max() >= _CLIPPED_HIGH))
        return screen.mean(session, (codes - reference) * step_v + origin_v, step_s)

    return Voltmeter(
        read=read,
        period_s=2 * TRACE_S,
        step_v=screen.step_v,
        gain_tolerance=_GAIN_TOLERANCE + settings.probe_tolerance,
    )


DRIVERS = (shunt_driver("infiniivision", _DIALECT, ScopeSettings, _set_up),)
