"""How much of PPO's time the environment takes, for `bee bench --full`."""

import time
from collections.abc import Callable
from typing import Any

import torch
from sb3_contrib import MaskablePPO

from bee_benchmarks.speed import Fact
from bee_benchmarks.speed.plan import label
from bee_envs import Game
from bee_training.vec_env import make_vec_env

ENVS, STEPS = 256, 16


def environment_share(game: Game) -> list[Fact]:
    """Stock MaskablePPO on one thread (2 layers of 256, minibatches of 1,024, 4 epochs) against `random`."""
    torch.set_num_threads(1)
    env, spent = make_vec_env(game, ENVS, "random", seed=0), 0.0
    layers = {"net_arch": [256, 256]}
    model = MaskablePPO("MlpPolicy", env, n_steps=STEPS, batch_size=1024, n_epochs=4, policy_kwargs=layers)
    model.learn(0)
    env.step(env.action_masks().argmax(axis=1))  # compiles, or loads, the last kernels

    def timed(method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **keywords: Any) -> Any:
            nonlocal spent
            started = time.perf_counter()
            result = method(*arguments, **keywords)
            spent += time.perf_counter() - started
            return result

        return call

    for name in ("step", "env_method"):
        setattr(env, name, timed(getattr(env, name)))
    started = time.perf_counter()
    model.learn(2 * ENVS * STEPS)
    return [Fact("share of PPO's time", label(game), 100 * spent / (time.perf_counter() - started), "%")]
