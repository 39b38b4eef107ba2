"""Sequential halving: how the whole-turn searches share a budget among the player's own candidates."""

from collections.abc import Callable

import numpy as np

from bee_agents.search.budget import Budget
from bee_envs.engine import Array

#: A candidate's own lead counts as this many simulations.
PRIOR_VISITS = 1.0


def rank_by_halving(
    leads: Array,
    scale: float,
    budget: Budget,
    simulate: Callable[[Array, int], tuple[Array, Array]],
    is_settled: Callable[[Array], bool],
) -> tuple[Array, Array]:
    """The candidates, best first, and their values. The worse half is dropped after each share of the budget.

    `leads` are in points, and `scale` points squash to one half. `simulate(alive, laps)` simulates each of
    the `alive` candidates `laps` times, and gives every candidate's total and visits so far.
    `is_settled(alive)` ends the search early.
    """
    priors = leads / (np.abs(leads) + scale)
    alive, dropped, values = np.arange(len(priors)), np.zeros(0, np.int64), priors

    def run_laps(laps: int) -> bool:
        nonlocal values
        totals, visits = simulate(alive, laps)
        values = (totals + PRIOR_VISITS * priors) / (visits + PRIOR_VISITS)
        return False

    for rounds_left in range(max((len(priors) - 1).bit_length(), 1), 0, -1):
        if is_settled(alive):
            break
        budget.share(rounds_left).spend(run_laps, cost=len(alive))
        ranked = alive[np.argsort(-values[alive], kind="stable")]
        half = (len(ranked) + 1) // 2
        alive, dropped = ranked[:half], np.concatenate([ranked[half:], dropped])
    order = np.concatenate([alive, dropped])
    return order, values[order]
