"""The command that repeats a measurement."""

import shlex
from decimal import Decimal

from rig._base.results import Measurement


def command_line(measurement: Measurement) -> str:
    settings = measurement.settings
    options = {
        "--core": measurement.manifest or measurement.core,
        "--bench": measurement.bench,
        "--freq": ",".join(_exactly(hertz, -6) for hertz in settings.frequencies_hz),
        "--mode": ",".join(settings.modes),
        "--precision": f"{_exactly(settings.precision, 2)}%",
        "--seed": str(settings.seed),
        "--copies": str(settings.copies),
        "--time-limit": _exactly(settings.time_limit_s, 0),
    }
    return shlex.join(["rig", "measure", *(word for option in options.items() for word in option)])


def _exactly(value: float, power_of_ten: int) -> str:
    """Scaled in decimal, so that reading it back gives the same float."""
    return f"{Decimal(repr(float(value))).scaleb(power_of_ten).normalize():f}"
