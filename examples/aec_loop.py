"""Play one random game through PettingZoo's turn-by-turn interface."""

import numpy as np

import bee_envs

env = bee_envs.env("queenz", players=3, illegal="raise", render_mode="ansi")
env.reset(seed=7)
dice = np.random.default_rng(0)

for agent in env.agent_iter():
    observation, reward, terminated, truncated, info = env.last()
    if terminated or truncated:
        print(f"{agent} gets {reward:+.2f}")
        env.step(None)
    else:
        env.step(dice.choice(np.flatnonzero(observation["action_mask"])))

print(env.render())
