"""Compiles the games before the tests, two at a time, so that no two workers compile the same kernel."""

from concurrent.futures import ProcessPoolExecutor

from numba import config

import bee_agents
import bee_envs
from bee_agents.networks.weights import shipped_file


def compile_game(name):
    game = bee_envs.load(name)
    state, batch = game.new_state(0).resample(0, 0), game.batch(1, seed=0)
    state.observe()
    game.playouts(1, seed=0)
    batch.step(bee_agents.make("random", 0).act_batch(batch))
    learners = [agent for agent in ("ppo", "champion") if shipped_file(agent, name).exists()]
    for agent in ("greedy:beam=1", "mcts:simulations=1,beam=1", *([] if config.BOUNDSCHECK else learners)):
        state.apply(bee_agents.make(agent, 0).act(state))


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(compile_game, bee_envs.available_games()))
