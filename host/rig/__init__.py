"""Measure what a cipher costs in energy per bit.

Everything public is here; a module whose name starts with an underscore may change freely.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rig._base.errors import RigError, UsageError
    from rig._base.fpga import BuildOptions
    from rig._base.records import Instrument
    from rig._base.results import (
        Build,
        CoreInfo,
        Measurement,
        ModeResult,
        Point,
        Prediction,
        Settings,
        SkippedFrequency,
        Verification,
    )
    from rig._workflows.catalogue import cores
    from rig._workflows.measure import measure
    from rig._workflows.stored import export, load, results
    from rig._workflows.verify import verify

    __version__: str

__all__ = [
    "Build",
    "BuildOptions",
    "CoreInfo",
    "Instrument",
    "Measurement",
    "ModeResult",
    "Point",
    "Prediction",
    "RigError",
    "Settings",
    "SkippedFrequency",
    "UsageError",
    "Verification",
    "__version__",
    "cores",
    "export",
    "load",
    "measure",
    "results",
    "verify",
]

# Every command imports this file, so each name is loaded on first use.
_MODULES = {
    "_base.errors": ["RigError", "UsageError"],
    "_base.fpga": ["BuildOptions"],
    "_base.records": ["Instrument"],
    "_base.results": [
        "Build",
        "CoreInfo",
        "Measurement",
        "ModeResult",
        "Point",
        "Prediction",
        "Settings",
        "SkippedFrequency",
        "Verification",
    ],
    "_workflows.catalogue": ["cores"],
    "_workflows.measure": ["measure"],
    "_workflows.stored": ["export", "load", "results"],
    "_workflows.verify": ["verify"],
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version("cipher-rig")
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"rig.{module}"), name)
        raise AttributeError(f"module 'rig' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return list(__all__)
