"""`--algo ppo`: sb3-contrib's MaskablePPO as it comes, with `ChangesPolicy`, against the policy itself."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from bee_agents.networks import sparse
from bee_agents.networks.weights import Tensors
from bee_envs.engine import Game, make_agent
from bee_training.learner import Resources, Update
from bee_training.ppo.environment import PositionEnv, measure_scale
from bee_training.ppo.policy import ChangesPolicy
from bee_training.ppo.self_play import open_tables, summarise_rollout
from bee_training.ppo.settings import PpoSettings
from bee_training.tensors import live_state, load_state, save_state

_FIGURES = "policy_gradient_loss", "value_loss", "entropy_loss", "approx_kl", "clip_fraction"


class PpoLearner:
    agent = "ppo"
    settings_type = PpoSettings
    quick_settings = "sample=false"

    def __init__(self, game: Game, settings: PpoSettings, seed: int, resources: Resources) -> None:
        self._game, self._settings, self._seed = game, settings, seed
        self.search: dict[str, Any] = {}
        self._rate = settings.learning_rate
        self.env = PositionEnv(open_tables(game, settings, seed), measure_scale(game), seed)
        self.model = MaskablePPO(
            ChangesPolicy,
            self.env,
            learning_rate=lambda _: self._rate,
            **settings.for_sb3(),
            policy_kwargs={"game": game, "optimizer_kwargs": {"eps": 1e-8, "fused": True}},
            seed=seed % 2**32,  # all that NumPy's global generator takes
            device=resources.device,
        )
        assert isinstance(self.model.policy, ChangesPolicy)
        self.policy = self.model.policy
        if settings.opponent is not None:
            for table in self.env.tables:
                agent = make_agent(settings.opponent, seed)
                if hasattr(agent, "reset"):
                    agent.reset(table.game, 0, seed)  # one that cannot play this game is refused now
            self.env.set_opponent(settings.opponent)

    def begin(self) -> None:
        pass

    def warm_up(self) -> None:
        pass

    def update(self, stopped: Callable[[], bool], elapsed: float) -> Update | None:
        """One rollout, and the gradient steps over it."""
        model, settings, logger = self.model, self._settings, Logger(None, [])
        self._rate = settings.learning_rate * (1 - elapsed)
        if settings.opponent is None:
            for table in self.env.tables:
                table.set_opponent(self.policy.as_agent(sample=True, seed=self._seed))
        model.set_logger(logger)
        self.env.endings = []
        # SB3 would write its log at a second iteration, which never comes.
        steps = settings.n_envs * settings.n_steps
        model.learn(steps, lambda *_: not stopped(), log_interval=2, reset_num_timesteps=False)
        if not logger.name_to_value:
            return None
        figures = {name: float(logger.name_to_value[f"train/{name}"]) for name in _FIGURES}
        return summarise_rollout(self.env, model.rollout_buffer.actions, figures)

    def weights(self) -> Tensors:
        weights, scale, gain = self.policy.snapshot()
        numbers = {"scale": np.array([scale], np.float32), "gain": np.array([gain], np.float32)}
        return sparse.split(self._game, weights) | numbers

    def _live_state(self) -> Iterator[tuple[str, torch.Tensor]]:
        return live_state(self.policy, self.policy.optimizer)

    def state(self) -> Tensors:
        return save_state(self._live_state())

    def restore(self, state: Tensors) -> None:
        load_state(self._live_state(), state)

    def close(self) -> None:
        pass
