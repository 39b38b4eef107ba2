"""Compiles by Numba's public interface alone, on a release that the shortcuts were not tested with.

The results are the same. A first start is slower, processes do not share a compile, and a damaged cache
must be deleted by hand.
"""

import contextlib
from typing import Any

import numba

#: No source of ours decides what machine code comes out.
CODE_GENERATORS = ()


def compile_as_kernel(function: Any, options: dict[str, Any]) -> Any:
    """A dispatcher for a function that Python calls, cached on disk wherever a folder is writable."""
    dispatcher = numba.njit(**options)(function)
    with contextlib.suppress(RuntimeError):
        dispatcher.enable_caching()
    return dispatcher


def compile_as_callee(function: Any, options: dict[str, Any]) -> Any:
    """What jitted code calls in place of `function`."""
    return numba.njit(**options)(function)
