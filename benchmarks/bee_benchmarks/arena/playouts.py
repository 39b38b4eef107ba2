"""A short cut for tables of `random` agents, whose moves cost less than a step through Python does."""

import time
from collections.abc import Sequence

import numpy as np

from bee_agents.base import choice_seed
from bee_agents.random import RandomAgent
from bee_benchmarks.arena.players import BuiltinPlayer, Player, Sitting
from bee_benchmarks.arena.repeats import TRAIL_FACTOR
from bee_envs.engine import Array, kernel, scratch
from bee_envs.engine.stepping import random_action, step


@kernel
def _finish_each(
    states: Array, rules: Array, slots: Array, seating: Array, seeds: Array, moves: Array, trails: Array
) -> None:
    rule_set, rng = rules[0], scratch(1)
    for i in range(len(states)):
        state, slot = states[i], slots[i]
        while not state.is_over:
            entrant = seating[i, state.player]
            rng[0] = choice_seed(seeds[entrant], slot)
            action = random_action(state, rng, 0)
            trails[i] = trails[i] * TRAIL_FACTOR + np.uint64(action + 1)
            step(state, rule_set, action)
            slot.steps += 1
            moves[entrant] += 1


def finish_if_random(sitting: Sitting, players: Sequence[Player], clock: Array) -> None:
    """If every player is `random`, play the games out with the very moves that asking them would give."""
    agents = [player.agents[sitting.turn] for player in players if isinstance(player, BuiltinPlayer)]
    seeds = np.array([a.derived_seed for a in agents if type(a) is RandomAgent and not a.barred], np.int64)
    if len(seeds) == len(players):
        batch, moves = sitting.batch, np.zeros(len(players), np.int64)
        finish = batch.game.compile(_finish_each)
        arguments = batch.game.rules, batch.slots, sitting.seating, seeds, moves, sitting.trails
        finish(batch.records[:0], *arguments)  # load it
        started = time.perf_counter()
        finish(batch.records, *arguments)
        clock[:, 0] += (time.perf_counter() - started) * moves / moves.sum()
        clock[:, 1] += moves
