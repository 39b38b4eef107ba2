"""`random`: each legal action is equally likely."""

import numpy as np

from bee_agents.base import SeededAgent, choice_seed
from bee_agents.search.barring import barred_bits, split_kinds
from bee_envs.engine import Array, Game, kernel, scratch
from bee_envs.engine.stepping import random_action


@kernel
def _choose_each(states: Array, slots: Array, seed: int, where: Array, actions: Array) -> None:
    rng = scratch(1)
    for i in range(len(states)):
        if where[i]:
            rng[0] = choice_seed(seed, slots[i])
            actions[i] = random_action(states[i], rng, 0)


class RandomAgent(SeededAgent):
    """`barred` names kinds of action, joined by +, that it plays only where nothing else is legal."""

    def __init__(self, seed: int | None = None, barred: str = "") -> None:
        super().__init__(seed)
        self.barred = split_kinds(barred)

    def _new_workspace(self, game: Game) -> Array:
        return barred_bits(game, self.barred)

    def _choose(self, game: Game, states: Array, slots: Array, where: Array, actions: Array) -> None:
        if self.barred:
            allowed, every = states["legal"] & ~self._workspace_for(game), states["legal"]
            states = game.new_records(len(states))
            states["legal"] = np.where(allowed.any(axis=1, keepdims=True), allowed, every)
        game.compile(_choose_each)(states, slots, self._seed, where, actions)
