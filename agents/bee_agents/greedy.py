"""`greedy`: plays the whole turn that the game's estimate likes best, and looks no further."""

from typing import NamedTuple

import numpy as np
from pydantic import Field

from bee_agents.base import SeededAgent, choice_seed
from bee_agents.random import choose_at_random
from bee_agents.search.barring import barred_bits
from bee_agents.search.beam import (
    MAX_BEAM,
    MAX_CANDIDATES,
    Scope,
    TurnSpace,
    best_first_actions,
    find_turns,
    new_turn_space,
    redraw,
)
from bee_agents.search.budget import in_chunks
from bee_agents.settings import AgentSettings, Kinds, Width
from bee_envs.engine import Array, Bools, Game, State, combine, count_legal, kernel, scratch, uniform
from bee_envs.engine.stepping import nth_legal


class _Space(NamedTuple):
    worlds: Array
    turns: TurnSpace
    scope: Scope


@kernel
def _choose_each(
    states: Array, rules: Array, slots: Array, seed: int, chosen: Array, space: _Space, actions: Array
) -> None:
    world, beam = space.worlds[0], space.turns.beams[0]
    for i in chosen:
        if space.scope.wanted == 1 and count_legal(states[i]) == 1:
            actions[i] = nth_legal(states[i], 0)
            continue
        redraw(world, states[i], rules[0], beam, choice_seed(seed, slots[i]))
        find_turns(world, rules[0], space.turns, space.scope, None)
        actions[i] = beam.best[0].actions[0]


@kernel
def _draw_random_turns(states: Array, slots: Array, seed: int, epsilon: float, is_random: Bools) -> None:
    """Every step of one turn gets the same draw."""
    rng = scratch(1)
    for i in range(len(states)):
        rng[0] = combine(combine(combine(seed, -1), slots[i].seed), states[i].turn)
        is_random[i] = uniform(rng, 0) < epsilon


class GreedySettings(AgentSettings):
    #: The half-made turns that are kept at each step; the default is the game's.
    beam: Width
    #: Kinds of action, joined by +, that it plays only at a step where nothing else is legal.
    barred: Kinds
    #: The share of its turns that it plays at random.
    epsilon: float = Field(ge=0, le=1)


class GreedyAgent(SeededAgent):
    """Plays the turn that looks best now, and does not think ahead.

    Its settings are those of `GreedySettings`. Ties go by the seed.
    """

    def __init__(
        self, beam: int | None = None, barred: str = "", seed: int | None = None, epsilon: float = 0.0
    ) -> None:
        super().__init__(seed)
        settings = GreedySettings.checked("greedy", beam=beam, barred=barred, epsilon=epsilon)
        self.beam, self.barred, self.epsilon = settings.beam, settings.barred, settings.epsilon

    def _reseed(self, seed: int | None) -> None:
        super()._reseed(seed)
        self._games = self._last_turn = 0

    def _slot_for(self, state: State) -> Array:
        """A lone state has no seed of its game, so games are counted: each gets its own random turns."""
        slots = super()._slot_for(state)
        if self.epsilon:
            self._games += state.turn < self._last_turn
            self._last_turn = state.turn
            slots["seed"] = self._games
        return slots

    def _new_workspace(self, game: Game) -> tuple[_Space, Array]:
        width, barred = self.beam or min(game.spec.search.beam, MAX_BEAM), barred_bits(game, self.barred)
        turns = new_turn_space(game, width)
        turns.beams["walk"]["barred"][0, : len(barred)] = barred
        return _Space(game.new_records(), turns, Scope(width, 1, False)), barred

    def _choose(self, game: Game, states: Array, slots: Array, where: Array, actions: Array) -> None:
        space, barred = self._workspace_for(game)
        if self.epsilon:
            is_random = np.zeros(len(states), np.bool_)
            game.compile(_draw_random_turns)(states, slots, self._seed, self.epsilon, is_random)
            choose_at_random(game, states, slots, self._seed, barred, where & is_random, actions)
            where = where & ~is_random
        for chunk in in_chunks(where.nonzero()[0]):
            game.compile(_choose_each)(states, game.rules, slots, self._seed, chunk, space, actions)

    def analyse(self, state: State) -> list[tuple[int, float]]:
        """The first steps of the best turns, best first, each with the lead in points that it should give."""
        game, (first, actions) = state.game, np.zeros((2, 1), np.int64)
        with self._guard:
            space, slots = self._workspace_for(game)[0], self._slot_for(state)
            space = space._replace(scope=space.scope._replace(wanted=MAX_CANDIDATES))
            game.compile(_choose_each)(state.records, game.rules, slots, self._seed, first, space, actions)
            beam = space.turns.beams[0]
            lines = beam["best"][: beam["found"]]
            return best_first_actions(lines, lines["value"])
