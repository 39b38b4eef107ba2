"""The marks `jit`, `inline`, `hook` and `kernel`. A marked function stays callable as plain Python."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

#: Without reference counting an array argument costs nothing, but no array can be allocated: see `scratch`.
_SHARED = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
OPTIONS: dict[str, dict[str, Any]] = {
    "jit": {**_SHARED, "no_cpython_wrapper": True, "forceinline": False},
    "inline": {**_SHARED, "no_cpython_wrapper": True, "forceinline": True},
    "kernel": {**_SHARED, "nogil": True},
}


def _marker(role: str) -> Callable[[F], F]:
    def mark(function: F) -> F:
        function.__dict__["numba_options"] = OPTIONS[role]
        return function

    return mark


def jit(function: F) -> F:
    """Mark a function that jitted code calls.

    It is compiled for each game whose kernels reach it. It may not call itself, and it may not allocate an
    array: see `scratch`. Every integer that it is given becomes a signed 64-bit one.

    Args:
        function: A function of numbers, tuples, records and arrays, in the Python that Numba compiles.

    Returns:
        The same function. Python can still call it, and then runs it uncompiled.
    """
    return _marker("jit")(function)


def inline(function: F) -> F:
    """Like `jit`, for a small hot function, which is merged into its callers unless it turns out large.

    Args:
        function: As for `jit`.

    Returns:
        The same function. Python can still call it, and then runs it uncompiled.
    """
    return _marker("inline")(function)


def hook(function: F) -> F:
    """Mark a function of the game contract. A game replaces it; the body is the default.

    Args:
        function: A function with the name of the `GameSpec` field that replaces it.

    Returns:
        The same function. Python can still call it, and then runs it uncompiled.
    """
    function.__dict__["hook_name"] = function.__name__
    return inline(function)


def kernel(function: F) -> F:
    """Mark an entry point from Python, to be run as `game.compile(function)(...)`, without the GIL.

    It is compiled at its first call, and cached on disk. Jitted code may not call it.

    Args:
        function: As for `jit`. Pass records as arrays of length one, which Numba takes far faster.

    Returns:
        The same function. Python can still call it, and then runs it uncompiled.
    """
    return _marker("kernel")(function)
