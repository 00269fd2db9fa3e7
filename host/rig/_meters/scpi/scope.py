"""Oscilloscopes, with a differential probe across the shunt. A reading is the mean of a trace."""

from dataclasses import dataclass

from pydantic import Field

from rig._base.errors import RigError
from rig._base.records import Floats
from rig._meters.scpi.session import Session
from rig._meters.scpi.settings import DerivedVoltsSettings, Latency

TRACE_S = 0.1  # whole cycles of 50 Hz and of 60 Hz
POINTS = 1000
_LEVELS = 256
_USABLE = 0.98  # of the screen's height


class ScopeSettings(DerivedVoltsSettings):
    latency_s: Latency = 0.6
    channel: int = Field(default=1, ge=1, le=4, description="The channel that has the probe.")
    range_v: float = Field(
        default=0.1,
        gt=0,
        le=10,
        description="The most across the shunt, peaks included, in volts at the probe's tip.",
    )
    probe_tolerance: float = Field(
        default=0.02, ge=0, lt=1, description="The probe's gain tolerance, as a fraction."
    )
    expect_termination: bool = Field(
        default=True, description="Whether a line feed follows a binary block."
    )


@dataclass(frozen=True)
class Screen:
    centre_v: float
    height_v: float

    @classmethod
    def holding(cls, range_v: float) -> "Screen":
        return cls(range_v / 2, 1.25 * range_v)

    @property
    def step_v(self) -> float:
        return self.height_v / _LEVELS

    def mean(self, session: Session, volts: Floats, step_s: float) -> float:
        if not 0.9 * TRACE_S <= len(volts) * step_s <= 1.1 * TRACE_S:
            raise session.fault(
                "gave a trace of another length than was set: leave its controls alone."
            )
        reach_v = _USABLE * self.height_v / 2
        if not volts.max() < self.centre_v + reach_v:
            raise clipped(session, at_top=True)
        if not volts.min() > self.centre_v - reach_v:
            raise clipped(session, at_top=False)
        return float(volts.mean())


def clipped(session: Session, *, at_top: bool) -> RigError:
    if at_top:
        return session.fault("is overloaded, with its trace clipped: raise `range_v`.")
    return session.fault(
        "has its trace clipped below zero: swap the probe's leads if the trace is negative, "
        "or raise `range_v`."
    )
