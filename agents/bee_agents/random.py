"""`random`: each legal action is equally likely."""

import numpy as np

from bee_agents.base import SeededAgent, choice_seed
from bee_agents.search.barring import barred_bits
from bee_agents.settings import AgentSettings, Kinds
from bee_envs.engine import Array, Game, kernel, scratch
from bee_envs.engine.stepping import random_action


@kernel
def _choose_each(states: Array, slots: Array, seed: int, where: Array, actions: Array) -> None:
    rng = scratch(1)
    for i in range(len(states)):
        if where[i]:
            rng[0] = choice_seed(seed, slots[i])
            actions[i] = random_action(states[i], rng, 0)


def choose_at_random(
    game: Game, states: Array, slots: Array, seed: int, barred: Array, where: Array, actions: Array
) -> None:
    """Draw an action for each state in `where`. Those with a bit in `barred` are drawn only if all have."""
    if barred.any():
        allowed, every = states["legal"] & ~barred, states["legal"]
        states = game.new_records(len(states))
        states["legal"] = np.where(allowed.any(axis=1, keepdims=True), allowed, every)
    game.compile(_choose_each)(states, slots, seed, where, actions)


class RandomSettings(AgentSettings):
    #: Kinds of action, joined by +, that it plays only where nothing else is legal.
    barred: Kinds


class RandomAgent(SeededAgent):
    """Plays any legal move, by chance.

    Its settings are those of `RandomSettings`.
    """

    def __init__(self, seed: int | None = None, barred: str = "") -> None:
        super().__init__(seed)
        self.barred = RandomSettings.checked("random", barred=barred).barred

    def _new_workspace(self, game: Game) -> Array:
        return barred_bits(game, self.barred)

    def _choose(self, game: Game, states: Array, slots: Array, where: Array, actions: Array) -> None:
        choose_at_random(game, states, slots, self._seed, self._workspace_for(game), where, actions)
