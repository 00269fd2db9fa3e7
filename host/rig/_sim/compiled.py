"""Compiling with Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from rig._base.paths import home

F = TypeVar("F", bound=Callable[..., Any])

# Without reference counting, which costs more than the work of a quiet cycle.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_jit: Any = numba.njit


def compiled(function: F) -> F:
    """Compile on first call, and keep the code under `RIG_HOME` unless Numba is told otherwise."""
    config: Any = numba.config
    chosen = config.CACHE_DIR
    config.CACHE_DIR = chosen or str(home("cache", "numba"))
    try:
        return cast(F, _jit(cache=True, **_OPTIONS)(function))
    finally:
        config.CACHE_DIR = chosen


def inlined(function: F) -> F:
    """For what only compiled code calls. A real call would copy each array's descriptor."""
    return cast(F, _jit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))
