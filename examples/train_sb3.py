"""Train a stock MaskablePPO against `random`: `python train_sb3.py [STEPS]`. Needs the `train` extra."""

import sys
from typing import Any

import numpy as np
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.evaluation import evaluate_policy  # SB3's own would ignore the masks

import bee_training
from bee_benchmarks.arena import rate_interval
from bee_envs.engine import Purpose

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 200_000
settings: dict[str, Any] = {"n_envs": 32, "opponent": "random", "illegal": "raise", "seed": 0}

env = bee_training.make_vec_env("queenz", **settings)
model = MaskablePPO("MlpPolicy", env, n_steps=64, batch_size=512, n_epochs=4, gamma=1.0, seed=0)
model.learn(steps)

unseen_deals = bee_training.make_vec_env("queenz", purpose=Purpose.EVALUATION, **settings)
returns, _ = evaluate_policy(model, unseen_deals, n_eval_episodes=256, return_episode_rewards=True)
rate, low, high = rate_interval((np.array(returns) + 1) / 2, np.ones(256))  # a return is +1, 0 or -1
print(f"wins in 256 games: {rate:.1%} ({low:.1%} to {high:.1%})")
