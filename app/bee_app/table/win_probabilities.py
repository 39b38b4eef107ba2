"""Each seat's chance of winning from a position, estimated by playing on."""

import numpy as np

from bee_agents.greedy import GreedyAgent
from bee_envs.engine import State

#: With this many games, a chance has a standard error of at most 0.08.
GAMES = 40
#: A narrow beam plays a whole game in milliseconds, and still far better than chance.
BEAM = 4


def win_probabilities(state: State) -> list[float]:
    """Each seat's share of the wins in `GAMES` games that a hasty `greedy` finishes in every seat.

    The games take turns to redraw what each seat cannot know. The same position gives the same figures.
    """
    game, seats = state.game, state.game.num_players
    returns = state.returns
    if not state.is_over:
        batch, agent = game.batch(GAMES, seed=0, autoreset=False, observe=False), GreedyAgent(BEAM, seed=0)
        for slot in range(GAMES):
            batch.records[slot] = state.resample(slot % seats, slot).records[0]
        while not batch.done.all():
            returns += batch.step(agent.act_batch(batch), where=~batch.done)[0].sum(axis=0) / GAMES
    rivals = max(seats - 1, 1)  # a solo game pays as a duel does
    return np.clip((returns * rivals + 1) / (rivals + 1), 0, 1).round(3).tolist()
