"""`first_legal`: always the legal action with the lowest id."""

from bee_agents.base import SeededAgent
from bee_envs.engine import Array, Game, kernel
from bee_envs.engine.stepping import nth_legal


@kernel
def _choose_first(states: Array, where: Array, actions: Array) -> None:
    for i in range(len(states)):
        if where[i]:
            actions[i] = nth_legal(states[i], 0)


class FirstLegalAgent(SeededAgent):
    """Plays the first legal action. A learner that cannot beat it has learnt nothing."""

    def _choose(self, game: Game, states: Array, slots: Array, where: Array, actions: Array) -> None:
        game.compile(_choose_first)(states, where, actions)
