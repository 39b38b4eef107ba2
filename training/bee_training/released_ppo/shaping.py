"""Rewards that come at every step. One win or loss says little about each of a game's dozens of steps."""

from typing import Literal

import numpy as np

from bee_envs.engine import Array, Batch, Float64s, Int64s, hooks, kernel
from bee_envs.engine.toolkit.header import lead_of

#: What a lead is judged by: the estimate that the search agents use, or the points scored so far.
Shaping = Literal["estimate", "score", "none"]


@kernel
def _find_leads(states: Array, rules: Array, seats: Int64s, by_estimate: bool, leads: Float64s) -> None:
    for i in range(len(states)):
        if by_estimate and not states[i].is_over:
            leads[i] = hooks.estimate(states[i], rules[0], seats[i])
        else:
            leads[i] = lead_of(states[i], rules[0], seats[i])


def find_leads(batch: Batch, seats: Array, shaping: Shaping) -> Array:
    """The lead of one seat in each slot, in units of the game's `lead_scale`.

    Its changes over a game add up to the final lead, so an estimate's mistakes are all paid back.
    """
    game, leads = batch.game, np.zeros(batch.size)
    if shaping != "none":
        game.compile(_find_leads)(batch.records, game.rules, seats, shaping == "estimate", leads)
    return leads / game.spec.search.lead_scale
