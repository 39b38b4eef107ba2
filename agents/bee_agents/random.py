"""`random`: each legal action is equally likely."""

from bee_agents.base import SeededAgent, choice_seed
from bee_envs.engine import Array, Game, kernel, scratch
from bee_envs.engine.stepping import random_action


@kernel
def _choose_each(states: Array, slots: Array, seed: int, where: Array, actions: Array) -> None:
    dice = scratch(1)
    for i in range(len(states)):
        if where[i]:
            dice[0] = choice_seed(seed, slots[i])
            actions[i] = random_action(states[i], dice, 0)


class RandomAgent(SeededAgent):
    def _choose(self, game: Game, states: Array, slots: Array, where: Array, actions: Array) -> None:
        game.compile(_choose_each)(states, slots, self._seed, where, actions)
