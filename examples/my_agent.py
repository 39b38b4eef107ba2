"""Your own agent. Run this file, or: `bee arena queenz my_agent.py:MyAgent random`."""

import random

import bee_envs
from bee_benchmarks.arena import run_arena


class MyAgent:
    """Tries each legal action on a copy, finishes the turn at random, and takes what scored most."""

    def __init__(self) -> None:
        self.dice = random.Random()

    def reset(self, game: bee_envs.Game, seat: int, seed: int) -> None:
        """Optional. It is called before each game, and its seed makes results repeat."""
        self.dice.seed(seed)

    def act(self, state: bee_envs.State) -> int:
        # Whatever the mover cannot know has been drawn afresh in `state`, so looking ahead is fair.
        return max(
            state.legal_actions(), key=lambda action: (self.try_out(state, action), self.dice.random())
        )

    def try_out(self, state: bee_envs.State, action: int) -> float:
        after = state.copy()
        after.apply(action)
        while after.turn == state.turn:
            after.apply(self.dice.choice(after.legal_actions()))
        return after.scores[state.player]


if __name__ == "__main__":
    result = run_arena(bee_envs.load("queenz"), {"mine": MyAgent(), "random": "random"}, games=40, seed=0)
    for agent in result.agents:
        print(f"{agent.name} wins {agent.win_rate:.0%} ({agent.ci_low:.0%} to {agent.ci_high:.0%})")
