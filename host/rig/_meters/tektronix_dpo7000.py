"""Tektronix's DPO7000 oscilloscopes."""

import numpy as np

from rig._meters.scpi.scope import POINTS, TRACE_S, ScopeSettings, Screen
from rig._meters.scpi.session import Dialect, Session
from rig._meters.scpi.shunt import Voltmeter, shunt_driver

_DIALECT = Dialect("Tektronix DPO7000", r"DPO7\d{3}C?", error_query=None)
_GAIN_TOLERANCE = 0.02
_DIVISIONS = 10
_SCALING = ("YMULT", "YOFF", "YZERO", "XINCR", "NR_PT")


def _set_up(session: Session, settings: ScopeSettings) -> Voltmeter:
    channel = f"CH{settings.channel}"
    wanted = Screen.holding(settings.range_v)
    # No reset, which would forget the probe. The mains is a trigger that always comes.
    session.send(
        "HEADER 0",
        "ACQ:STATE 0",
        f"SEL:{channel} ON",
        f"{channel}:COUP DC",
        f"{channel}:SCA {wanted.height_v / _DIVISIONS:g}",
        f"{channel}:POS 0",
        f"{channel}:OFFS {wanted.centre_v:g}",
        "HOR:MODE MANUAL",
        f"HOR:MODE:SAMPLER {POINTS / TRACE_S:g}",
        f"HOR:MODE:RECO {POINTS}",
        "TRIG:A:TYP EDGE",
        "TRIG:A:EDGE:SOU LINE",
        "ACQ:MOD HIRES",  # each point is a mean, so the kernel's clock cannot alias
        "ACQ:STOPA SEQUENCE",
        f"DAT:SOU {channel}",
        "DAT:ENC SRIBINARY",
        "WFMO:BYT_N 2",
        "DAT:STAR 1",
        f"DAT:STOP {POINTS}",
    )
    session.confirm("HOR:MODE:SAMPLER?", POINTS / TRACE_S)
    session.confirm("HOR:MODE:RECO?", POINTS)
    screen = Screen(
        session.number(f"{channel}:OFFS?"), _DIVISIONS * session.number(f"{channel}:SCA?")
    )

    def read() -> float:
        if session.number("ACQ:STATE 1;*OPC?", TRACE_S) != 1:
            raise session.garbled("*OPC?", "not 1")
        # One by one: the order of a whole preamble differs between families.
        step_v, reference, origin_v, step_s, points = (
            session.number(f"WFMO:{name}?") for name in _SCALING
        )
        if points != POINTS:
            raise session.garbled("WFMO:NR_PT?", f"{points:g}")
        data = session.block("CURV?", 2 * POINTS, terminated=settings.expect_termination)
        codes = np.frombuffer(data, "<i2").astype(np.float64)
        return screen.mean(session, (codes - reference) * step_v + origin_v, step_s)

    return Voltmeter(
        read=read,
        period_s=2 * TRACE_S,
        step_v=screen.step_v,
        gain_tolerance=_GAIN_TOLERANCE + settings.probe_tolerance,
    )


DRIVERS = (shunt_driver("dpo7000", _DIALECT, ScopeSettings, _set_up),)
