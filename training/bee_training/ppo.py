"""`--algo ppo`: sb3-contrib's MaskablePPO in one seat of each game, against a fixed opponent."""

from collections.abc import Callable, Iterator
from typing import Any, Self, cast

import numpy as np
import torch
from pydantic import Field, model_validator
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env import VecEnv

from bee_agents.random import RandomAgent
from bee_agents.weights import Tensors
from bee_envs.engine import Array, Game, Purpose
from bee_training.learner import Resources, Settings, Update
from bee_training.policy import Policy
from bee_training.shaping import GainRewards, Shaping
from bee_training.vec_env import make_vec_env


class PpoSettings(Settings):
    """The defaults come from short two-player Queenz runs, compared at about equal processor time."""

    #: The quickest opponent by far. A search would cost more than the learning does.
    opponent: str = "random"
    #: The estimate also values what has not scored yet, and gave higher scores than the points alone.
    shaping: Shaping = "estimate"
    #: The first layer is most of the arithmetic. Half the width, with other changes, was no stronger.
    width: int = Field(128, ge=1, le=4096)
    depth: int = Field(2, ge=1, le=16)
    #: Many games at once spread Python's cost. Short rollouts mean frequent updates, and they keep SB3's
    #: buffer, which holds a float32 for each input and each action of every step, to some 20 MB.
    n_envs: int = Field(128, ge=2, le=4096)
    n_steps: int = Field(16, ge=1, le=1024)
    batch_size: int = Field(256, ge=2)
    #: New steps cost less than a second pass over old ones, and teach more.
    n_epochs: int = Field(1, ge=1, le=100)
    #: High, since a run of minutes has only thousands of gradient steps. Constant, so a run can be extended.
    learning_rate: float = Field(2e-3, gt=0, le=1)
    #: Shaped rewards come at once, so a short horizon loses little and removes much noise.
    gamma: float = Field(0.95, ge=0, le=1)
    gae_lambda: float = Field(0.5, ge=0, le=1)
    #: At 0.01 the policy had all but stopped exploring within seconds.
    ent_coef: float = Field(0.03, ge=0)

    @model_validator(mode="after")
    def _check_batches(self) -> Self:
        if self.n_envs * self.n_steps % self.batch_size:
            raise ValueError(
                f"batch_size must divide n_envs × n_steps, which is {self.n_envs * self.n_steps}"
            )
        return self


def _typical_observation(game: Game, seed: int) -> Array:
    """The mean over some random play."""
    batch, mover = game.batch(32, seed, purpose=Purpose.TRAINING), RandomAgent(seed)
    means = []
    for _ in range(200):
        means.append(batch.observations.mean(axis=0))
        batch.step(mover.act_batch(batch))
    return np.mean(means, axis=0)


class PpoLearner:
    agent = "ppo"
    settings_type = PpoSettings

    def __init__(self, game: Game, settings: PpoSettings, seed: int, resources: Resources) -> None:
        games = make_vec_env(game, settings.n_envs, settings.opponent, illegal="raise")
        env: VecEnv = (
            games if settings.shaping == "none" else GainRewards(games, settings.shaping == "estimate")
        )
        self.model = MaskablePPO(
            Policy,
            env,
            learning_rate=settings.learning_rate,
            n_steps=settings.n_steps,
            batch_size=settings.batch_size,
            n_epochs=settings.n_epochs,
            gamma=settings.gamma,
            gae_lambda=settings.gae_lambda,
            ent_coef=settings.ent_coef,
            policy_kwargs={"width": settings.width, "depth": settings.depth},
            seed=seed % 2**32,  # all that NumPy's global generator takes
            device=resources.device,
        )
        self.policy = cast(Policy, self.model.policy)
        self.policy.centre_on(_typical_observation(game, seed))
        self.model.set_logger(Logger(None, []))
        env.seed(seed)
        self.model.learn(0)  # deals the first games, so an opponent that cannot play them is refused now
        self._rollout = settings.n_envs * settings.n_steps

    def update(self, stopped: Callable[[], bool], elapsed: float) -> Update | None:
        """One rollout, and the gradient steps over it."""
        endings: list[dict[str, Any]] = []

        def after_step(rollout: dict[str, Any], _: object) -> bool:
            endings.extend(info for info in rollout["infos"] if "payoff" in info)
            return not stopped()

        # SB3 would empty its logger at a second iteration, which never comes.
        self.model.learn(self._rollout, after_step, log_interval=2, reset_num_timesteps=False)
        figures = dict(self.model.logger.name_to_value)
        self.model.logger.dump()
        if not figures:
            return None
        del figures["train/n_updates"], figures["train/clip_range"]
        if endings:
            figures["games/return"] = np.mean([info["payoff"] for info in endings])
            figures["games/score"] = np.mean([info["scores"][info["seat"]] for info in endings])
            figures["games/steps"] = np.mean([info["episode"]["l"] for info in endings])
        return Update(self._rollout, len(endings), {name: float(value) for name, value in figures.items()})

    def weights(self) -> Tensors:
        return self.policy.weights()

    def _live_state(self) -> Iterator[tuple[str, torch.Tensor]]:
        """The network, and what Adam keeps for it. Adam itself makes that only at its first step."""
        yield from self.policy.named_buffers("network")
        for name, parameter in self.policy.named_parameters():
            adam = self.policy.optimizer.state[parameter]
            if not adam:
                moments = {key: torch.zeros_like(parameter) for key in ("exp_avg", "exp_avg_sq")}
                adam.update(moments, step=parameter.new_zeros(()))
            yield f"network.{name}", parameter.detach()
            yield from ((f"adam.{name}.{key}", tensor) for key, tensor in adam.items())

    def state(self) -> Tensors:
        return {name: tensor.cpu().numpy().copy() for name, tensor in self._live_state()}

    def restore(self, state: Tensors) -> None:
        for name, tensor in self._live_state():
            tensor.copy_(torch.from_numpy(state[name]))

    def close(self) -> None:
        pass
