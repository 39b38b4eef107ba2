"""`greedy`: plays the whole turn that the game's estimate likes best, and looks no further."""

import time
from typing import Any

import numpy as np

from bee_agents.base import SeededAgent, choice_seed
from bee_agents.search.barring import barred_bits, split_kinds
from bee_agents.search.beam import MAX_BEAM, MAX_CANDIDATES, best_first_actions, find_turns, new_beam, redraw
from bee_agents.search.budget import CHUNK_SECONDS
from bee_envs.engine import Array, Game, State, count_legal, kernel
from bee_envs.engine.stepping import nth_legal
from bee_envs.support.checks import check_integer


@kernel
def _choose_each(
    states: Array,
    rules: Array,
    slots: Array,
    seed: int,
    chosen: Array,
    worlds: Array,
    beams: Array,
    pool: Array,
    wanted: int,
    actions: Array,
) -> None:
    world, beam = worlds[0], beams[0]
    for i in chosen:
        if wanted == 1 and count_legal(states[i]) == 1:
            actions[i] = nth_legal(states[i], 0)
            continue
        redraw(world, states[i], rules[0], beam, choice_seed(seed, slots[i]))
        find_turns(world, rules[0], beams, pool, len(pool) // 2 - 1, wanted, False)
        actions[i] = beam.best[0].actions[0]


class GreedyAgent(SeededAgent):
    """`beam` half-made turns are kept at each step; the default is the game's. Ties go by the seed.

    `barred` names kinds of action, joined by +, that it plays only at a step where nothing else is legal.
    """

    def __init__(self, beam: int | None = None, barred: str = "", seed: int | None = None) -> None:
        super().__init__(seed)
        self.barred = split_kinds(barred)
        self.beam = None if beam is None else check_integer("beam", beam, 1, MAX_BEAM)

    def _new_workspace(self, game: Game) -> Any:
        beams, pool = new_beam(game, self.beam or min(game.spec.search.beam, MAX_BEAM))
        bits = barred_bits(game, self.barred)
        beams["barred"][0, : len(bits)] = bits
        return game.new_records(), beams, pool

    def _search(
        self, game: Game, states: Array, slots: Array, chosen: Array, wanted: int, actions: Array
    ) -> None:
        worlds, beams, pool = self._workspace_for(game)
        choose_each = game.compile(_choose_each)
        choose_each(states, game.rules, slots, self._seed, chosen, worlds, beams, pool, wanted, actions)

    def _choose(self, game: Game, states: Array, slots: Array, where: Array, actions: Array) -> None:
        left, chunk = np.flatnonzero(where), 4
        while len(left):
            started = time.perf_counter()
            self._search(game, states, slots, left[:chunk], 1, actions)
            left = left[chunk:]
            chunk = chunk * 2 if time.perf_counter() - started < CHUNK_SECONDS / 2 else max(chunk // 2, 1)

    def analyse(self, state: State) -> list[tuple[int, float]]:
        """The first steps of the best turns, best first, each with the lead in points that it should give."""
        first, actions = np.zeros((2, 1), np.int64)
        self._search(state.game, state.records, self._slot_for(state), first, MAX_CANDIDATES, actions)
        beam = self._workspace_for(state.game)[1][0]
        lines = beam["best"][: beam["found"]]
        return best_first_actions(lines, lines["value"])
