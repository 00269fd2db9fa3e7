"""Compiling with Numba, and the machine instructions that it does not offer."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import intrinsic

from rig._base.paths import home

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """Compile on first call, and keep the code under `RIG_HOME` unless Numba is told otherwise."""
    config: Any = numba.config
    chosen = config.CACHE_DIR
    config.CACHE_DIR = chosen or str(home("cache", "numba"))
    try:
        # Without reference counting, which costs more than the work of a quiet cycle.
        jit: Any = numba.njit
        return cast(F, jit(cache=True, nogil=True, _nrt=False, error_model="numpy")(function))
    finally:
        config.CACHE_DIR = chosen


def _count_ones(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.uint64), generate


def _lowest_one(typing_context: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(numba.boolean, True))

    return numba.uint64(numba.uint64), generate


count_ones = cast(Callable[[Any], int], intrinsic(_count_ones))
lowest_one = cast(Callable[[Any], Any], intrinsic(_lowest_one))
