"""The constants of the simulated device. None belongs to a core."""

from dataclasses import dataclass

from rig._base.results import Prediction
from rig._sim.delays import DelayModel


@dataclass(frozen=True, kw_only=True)
class DeviceModel:
    device: str
    delays: DelayModel
    event_j: dict[str, float]  # for each of `energy.EVENTS`
    clock_sink_j: float  # for each register and cycle, running or idle
    register_s: float  # clock to output, and set-up
    level_s: float  # one LUT and its routing

    def fmax_hz(self, depth: float) -> float:
        return 1 / (self.register_s + depth * self.level_s)

    def prediction(self) -> Prediction:
        return Prediction(
            name="toggle counts with glitches",
            error_factor=3.0,
            basis="The constants are round figures for the device, not fitted to measurements.",
            caveats=(),
            constants={f"{event}_j": value for event, value in self.event_j.items()}
            | {"clock_sink_j": self.clock_sink_j},
        )


SPARTAN6 = DeviceModel(
    device="Spartan-6 (xc6slx45-3)",
    delays=DelayModel(least=5, spread=35, narrowest_pulse=2),
    event_j={"lut_toggle": 0.1e-12, "register_toggle": 0.3e-12, "pin_toggle": 0.1e-12},
    clock_sink_j=0.1e-12,
    register_s=1.0e-9,
    level_s=1.0e-9,
)
