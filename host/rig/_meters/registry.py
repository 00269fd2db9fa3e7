"""The meter drivers, by model."""

import importlib
import pkgutil

from rig import _meters
from rig._meters.driver import MeterDriver


def drivers() -> dict[str, MeterDriver]:
    """What the modules of this package list in `DRIVERS`. None imports its library until opened."""
    found: dict[str, MeterDriver] = {}
    for entry in pkgutil.iter_modules(_meters.__path__):
        module = importlib.import_module(f"{_meters.__name__}.{entry.name}")
        for driver in getattr(module, "DRIVERS", ()):
            found.update(dict.fromkeys(driver.models, driver))
    return dict(sorted(found.items()))
