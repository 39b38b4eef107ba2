"""Step many games at once. One policy plays every seat, as in self-play."""

import numpy as np

import bee_envs

game = bee_envs.load("queenz", players=3)
batch = game.batch(256, seed=0)  # a slot deals its next game as soon as one ends
dice = np.random.default_rng(0)
weights = dice.standard_normal((game.observation_size, game.num_actions), np.float32)  # your network here
results: list[np.ndarray] = []

while len(results) < 256:
    # These arrays are for each slot's mover, `batch.players`. The next step overwrites them.
    preferences = batch.observations @ weights
    actions = np.where(batch.masks, preferences, -np.inf).argmax(axis=1)
    returns, done = batch.step(actions)
    results.extend(returns[done])

print(f"{len(results)} games; mean return by seat: {np.mean(results, axis=0).round(2)}")
