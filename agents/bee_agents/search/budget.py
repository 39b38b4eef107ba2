"""A search's budget, spent in short kernel calls so that Ctrl-C and deadlines are noticed."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bee_envs.engine import Array

#: Each call aims to take at most this long.
CHUNK_SECONDS = 0.03
MAX_SIMULATIONS = 10**9


@dataclass
class Budget:
    """Simulations, time, or both; whichever runs out first ends the search."""

    simulations: int | None
    deadline: float | None  # on the clock of `time.perf_counter`

    @classmethod
    def from_now(cls, simulations: int | None, ms: float | None) -> "Budget":
        return cls(simulations, None if ms is None else time.perf_counter() + ms / 1000)

    def share(self, parts: int) -> "Budget":
        """Take one of `parts` equal shares of what is left."""
        simulations = deadline = None
        if self.simulations is not None:
            simulations = self.simulations // parts
            self.simulations -= simulations
        if self.deadline is not None:
            now = time.perf_counter()
            deadline = now + (self.deadline - now) / parts
        return Budget(simulations, deadline)

    def spend(self, run: Callable[[int], bool], cost: int = 1, first_chunk: int = 1) -> None:
        """Call `run(count)`, which makes `count * cost` simulations, once at least, until it gives True."""
        left = float("inf") if self.simulations is None else max(self.simulations // cost, 1)
        count = int(min(first_chunk, left))
        while count:
            started = time.perf_counter()
            if run(count):
                return
            now = time.perf_counter()
            left -= count
            seconds = (
                CHUNK_SECONDS if self.deadline is None else min(CHUNK_SECONDS, (self.deadline - now) * 0.7)
            )
            affordable = seconds / max(now - started, 1e-6) * count
            count = int(max(min(affordable, 16 * count, left), min(left, self.deadline is None)))


def in_chunks(slots: Array) -> Iterator[Array]:
    """The slots, as many at a time as the caller deals with in a short call."""
    size = 4
    while len(slots):
        started = time.perf_counter()
        yield slots[:size]
        slots = slots[size:]
        is_quick = time.perf_counter() - started < CHUNK_SECONDS / 2
        size = 2 * size if is_quick else max(size // 2, 1)
