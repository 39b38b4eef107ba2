"""A game in RLlib's PettingZoo wrapper, put through RLlib's checker and then played once at random.

Usage: `python rllib_wrapper.py [GAME [PLAYERS]]`. It trains nothing, and does not start Ray.
"""

import sys

import numpy as np
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv
from ray.rllib.utils.pre_checks.env import check_multiagent_environments

import bee_envs

DEFAULTS = ["queenz", "3"]

name, players = sys.argv[1:] + DEFAULTS[len(sys.argv) - 1 :]
game = bee_envs.load(name, players=int(players))

# The checker ignores the mask, so here an illegal action must end the game and not raise.
check_multiagent_environments(PettingZooEnv(bee_envs.env(game, illegal="terminate")))
print("RLlib's checker found no fault")

env = PettingZooEnv(bee_envs.env(game, illegal="raise"))
rng = np.random.default_rng(0)
observations, _ = env.reset(seed=7)
terminated = {"__all__": False}
while not terminated["__all__"]:
    # Until the end, the mover is the only agent that has an observation.
    actions = {agent: rng.choice(np.flatnonzero(seen["action_mask"])) for agent, seen in observations.items()}
    observations, rewards, terminated, _, _ = env.step(actions)

for agent, reward in sorted(rewards.items()):
    print(f"{agent} gets {reward:+.2f}")
