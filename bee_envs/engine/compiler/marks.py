"""The marks `jit`, `inline`, `hook` and `kernel`. A marked function stays callable as plain Python."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

#: Without reference counting an array argument costs nothing, but no array can be allocated: see `scratch`.
_SHARED = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
OPTIONS: dict[str, dict[str, Any]] = {
    "jit": {**_SHARED, "no_cpython_wrapper": True},
    "inline": {**_SHARED, "no_cpython_wrapper": True, "forceinline": True},
    "kernel": {**_SHARED, "nogil": True},
}


def _marker(role: str) -> Callable[[F], F]:
    def mark(function: F) -> F:
        function.__dict__["numba_options"] = OPTIONS[role]
        return function

    return mark


def jit(function: F) -> F:
    """Mark a function that jitted code calls. It may not allocate arrays or call itself."""
    return _marker("jit")(function)


def inline(function: F) -> F:
    """Like `jit`, for a small hot function that should always be merged into its callers."""
    return _marker("inline")(function)


def hook(function: F) -> F:
    """Mark a function of the game contract. A game replaces it; the body is the default."""
    function.__dict__["hook_name"] = function.__name__
    return inline(function)


def kernel(function: F) -> F:
    """Mark an entry point from Python, to be run as `game.compile(function)(...)`, without the GIL."""
    return _marker("kernel")(function)
