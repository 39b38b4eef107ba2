"""Spends spare time on a wider and deeper search, for a game where a repeated simulation shows nothing."""

import functools
import math
import time
from collections.abc import Callable

from bee_agents.search.beam import MAX_BEAM, MAX_CANDIDATES
from bee_agents.search.budget import Budget
from bee_agents.search.rollouts import Breadth, RolloutSearch
from bee_envs.engine import Array

#: The most that the width of a beam is multiplied by.
WIDEST = 16
#: The candidates grow as this power of the beams' factor, so that the cost grows more slowly than the factor.
CANDIDATES_POWER = 0.4


def widened(breadth: Breadth, factor: int) -> Breadth:
    """Both beams are `factor` times as wide, and a simulation gains a round with each doubling."""
    return breadth._replace(
        beam=min(breadth.beam * factor, MAX_BEAM),
        rollout_beam=min(breadth.rollout_beam * factor, MAX_BEAM),
        candidates=min(round(breadth.candidates * factor**CANDIDATES_POWER), MAX_CANDIDATES),
        rounds=breadth.rounds + int(math.log2(factor)),
    )


class WideningSearch:
    """Searches again and again, each time as many times wider as the last search fits in the time left.

    Each search simulates a line only once after each halving. `make` gives the search of a breadth.
    """

    def __init__(self, make: Callable[[Breadth], RolloutSearch], breadth: Breadth) -> None:
        self._search_of = functools.cache(lambda factor: make(widened(breadth, factor)))
        self._search_of(1)  # links the kernel now, and not in the first turn's time

    def run(self, roots: Array, seed: int, budget: Budget, thorough: bool) -> tuple[Array, Array]:
        """As `RolloutSearch.run`, for a budget that has a deadline."""
        factor = 1
        while True:
            search = self._search_of(factor)
            started = time.perf_counter()
            found = search.run(roots, seed, Budget(1, None), thorough)
            now = time.perf_counter()
            times_it_fits = ((budget.deadline or now) - now) / max(now - started, 1e-6)
            wider = int(min(factor * times_it_fits, WIDEST))
            if wider <= factor:
                return found
            factor = wider
