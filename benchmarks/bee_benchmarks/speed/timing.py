"""Times probes fairly: on one core, warmed up, in interleaved rounds."""

import contextlib
import os
import time
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import TypeVar

#: Does a little work (a few milliseconds at least) and returns how much.
Probe = Callable[[], float]
Key = TypeVar("Key", bound=Hashable)

_ALL_CORES = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()


@contextlib.contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Keep this thread, and the threads and processes that it starts, to `count` cores, if possible."""
    if not _ALL_CORES:
        yield
        return
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(_ALL_CORES)[-count:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def rate_of(probe: Probe, seconds: float) -> float:
    """Work a second of wall time."""
    started, work = time.perf_counter(), probe()
    while time.perf_counter() - started < seconds:
        work += probe()
    return work / (time.perf_counter() - started)


def interleave(
    probes: Mapping[Key, Probe], rounds: int, seconds: float, on_timed: Callable[[], None]
) -> dict[Key, list[float]]:
    """Each probe's rate in each round. A slow spell of the machine then falls on us and the peers alike."""
    for probe in probes.values():
        probe()
        on_timed()
    rates: dict[Key, list[float]] = {key: [] for key in probes}
    for _ in range(rounds):
        for key, probe in probes.items():
            rates[key].append(rate_of(probe, seconds))
            on_timed()
    return rates
