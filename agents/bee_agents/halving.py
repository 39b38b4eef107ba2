"""Sequential halving: how the whole-turn searches share a budget among the player's own candidates."""

from collections.abc import Callable

import numpy as np

from bee_agents.budget import Budget
from bee_envs.engine import Array


def rank_by_halving(
    priors: Array,
    budget: Budget,
    simulate: Callable[[Array, int], Array],
    is_settled: Callable[[Array], bool],
) -> tuple[Array, Array]:
    """The candidates, best first, and their values. The worse half is dropped after each share of the budget.

    `simulate(alive, laps)` simulates each of the `alive` candidates `laps` times, and gives every
    candidate's value so far. `is_settled(alive)` ends the search early.
    """
    alive, dropped, values = np.arange(len(priors)), np.zeros(0, np.int64), priors

    def run_laps(laps: int) -> bool:
        nonlocal values
        values = simulate(alive, laps)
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
