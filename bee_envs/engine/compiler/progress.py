"""Tells on standard error how compiling goes, and counts its time. A warm start says nothing."""

import contextlib
import dataclasses
import functools
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any

from numba.core import event

SECONDS_BETWEEN_LINES = 5.0


@dataclasses.dataclass(frozen=True)
class Origin:
    """What the linker notes on each function that it hands to Numba."""

    game: str
    is_kernel: bool
    reaches: frozenset[str]  # the names of itself and of all the functions below it


class _Clock:
    """Runs while at least one thread is compiling, or waiting for a compile."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users, self._since, self._total = 0, 0.0, 0.0

    def _tick(self, users: int) -> float:
        with self._lock:
            now = time.perf_counter()
            if self._users:
                self._total += now - self._since
            self._users += users
            self._since = now
            return self._total

    def start(self) -> None:
        self._tick(1)

    def stop(self) -> None:
        self._tick(-1)

    def read(self) -> float:
        return self._tick(0)


_CLOCK = _Clock()


def compile_seconds() -> float:
    """The seconds that this process has spent compiling kernels, or waiting for another process to do so.

    Loading a kernel from the cache does not count. Take the difference of two readings to keep a first
    compile out of a timing or a time budget.

    Returns:
        Seconds by the wall clock since the process began.
    """
    return _CLOCK.read()


@contextlib.contextmanager
def clock() -> Iterator[None]:
    """Count the time inside as compiling."""
    _CLOCK.start()
    try:
        yield
    finally:
        _CLOCK.stop()


def _say(text: str) -> None:
    print(f"bee-envs: {text}", file=sys.stderr, flush=True)


@functools.cache
def say_once(text: str) -> None:
    """Write a line, unless this process has written it before."""
    _say(text)


class _Reporter(event.Listener):
    """Hears of each function that Numba compiles. Numba compiles in one thread at a time."""

    def __init__(self) -> None:
        self._kernel: Any = None
        self._done: set[str] = set()
        self._last_line = 0.0  # by the clock of compiling

    def on_start(self, compilation: Any) -> None:
        dispatcher = compilation.data["dispatcher"]
        origin = getattr(dispatcher.py_func, "origin", None)
        if isinstance(origin, Origin) and origin.is_kernel:
            _CLOCK.start()
            self._kernel = dispatcher.py_func
            cached = dispatcher.stats.cache_path
            later = "later runs load it from the cache" if cached else "no cache is writable"
            say_once(f"compiling {origin.game} for this machine; {later}")

    def on_end(self, compilation: Any) -> None:
        origin = getattr(compilation.data["dispatcher"].py_func, "origin", None)
        if not isinstance(origin, Origin):
            return
        self._done |= origin.reaches
        if self._kernel and _CLOCK.read() - self._last_line >= SECONDS_BETWEEN_LINES:
            self._report()
        if origin.is_kernel:
            _CLOCK.stop()
            self._kernel = None

    def _report(self) -> None:
        self._last_line = _CLOCK.read()
        origin, name = self._kernel.origin, self._kernel.__name__.strip("_")
        count = f"{len(origin.reaches & self._done)} of {len(origin.reaches)} functions"
        _say(f"compiling {origin.game}: {name}, {count} ({self._last_line:.0f} s so far)")


event.register("numba:compile", _Reporter())
