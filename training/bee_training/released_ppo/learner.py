"""MaskablePPO against its own past and a search agent, after a warm start by imitation."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from pydantic import Field
from stable_baselines3.common.logger import Logger

from bee_agents.networks.weights import Tensors
from bee_envs.engine import Game, make_agent
from bee_training.learner import Resources, Update
from bee_training.ppo.self_play import open_tables, summarise_rollout
from bee_training.ppo.settings import PpoSettings
from bee_training.released_ppo.advised import AdvisedEnv
from bee_training.released_ppo.pool import Rivals, Snapshot, Snapshots
from bee_training.released_ppo.shaping import Shaping
from bee_training.released_ppo.update import GuidedPPO
from bee_training.tensors import load_state, save_state

#: The teacher's first weight in the loss. A network that looks ahead begins as the teacher, and only needs
#: holding near it until its value head can tell good changes from noise.
TEACHING, TEACHING_WITH_LOOKAHEAD = 3.0, 0.1


class ReleasedSettings(PpoSettings):
    #: The pool's search agent. By default it is `greedy` with the narrow beam that `mcts` simulates with.
    searcher: str | None = None
    search_share: float = Field(0.5, ge=0, le=1)
    #: The share of the run over which the pull towards the teacher fades.
    warm_start: float = Field(1.0, ge=0, le=1)
    shaping: Shaping = "estimate"
    #: Whether the player also weighs each legal step's gap. Otherwise it only observes.
    lookahead: bool = True
    width: int = Field(128, ge=1, le=4096)
    depth: int = Field(2, ge=1, le=16)
    # The first release's defaults, where today's differ.
    batch_size: int = Field(2048, ge=2)
    learning_rate: float = Field(0.004, gt=0, le=1)
    gamma: float = Field(0.99, ge=0, le=1)
    gae_lambda: float = Field(0.7, ge=0, le=1)
    ent_coef: float = Field(0.01, ge=0)


_NETWORK_SETTINGS = {"width", "depth", "lookahead"}


class ReleasedLearner:
    agent = "ppo"
    settings_type = ReleasedSettings
    quick_settings = "sample=false"

    def __init__(self, game: Game, settings: ReleasedSettings, seed: int, resources: Resources) -> None:
        self._settings = settings
        self.search: dict[str, Any] = {}
        self._rng = np.random.default_rng(seed)
        self.env = AdvisedEnv(open_tables(game, settings, seed), settings.shaping)
        self.model = GuidedPPO(
            self.env,
            **settings.for_sb3(),
            policy_kwargs={"inputs": game.observation_size, **settings.model_dump(include=_NETWORK_SETTINGS)},
            seed=seed % 2**32,  # all that NumPy's global generator takes
            device=resources.device,
        )
        self.model.set_logger(Logger(None, []))
        self._updates = torch.zeros(())
        #: The share of the warm start that is still to come. Extending a run does not bring it back.
        self._warmth = torch.tensor(float(settings.warm_start > 0))
        self._pool = Snapshots(self.weights())
        self._snapshots = [Snapshot(self._pool.draw(self._rng), seed) for _ in self.env.tables]
        self._seat_opponents(game, seed)

    def _seat_opponents(self, game: Game, seed: int) -> None:
        settings = self._settings
        searcher = settings.searcher or f"greedy:beam={game.spec.search.rollout_beam}"
        for table, snapshot in zip(self.env.tables, self._snapshots, strict=True):
            agent = make_agent(searcher if settings.opponent is None else settings.opponent, seed)
            if hasattr(agent, "reset"):
                agent.reset(table.game, 0, seed)  # one that cannot play this game is refused now
            table.set_opponent(settings.opponent or Rivals(snapshot, agent, settings.search_share))

    def begin(self) -> None:
        pass

    def warm_up(self) -> None:
        pass

    def _follow_schedule(self, elapsed: float) -> None:
        if self._warmth:
            self._warmth.clamp_(max=max(0.0, 1 - elapsed / self._settings.warm_start))
        first = TEACHING_WITH_LOOKAHEAD if self._settings.lookahead else TEACHING
        self.model.teaching = first * self._warmth.item() ** 2
        self.model.rate = self._settings.learning_rate * (1 - elapsed)
        self.env.advises = self._settings.lookahead or self.model.teaching > 0

    def update(self, stopped: Callable[[], bool], elapsed: float) -> Update | None:
        """One rollout, and the gradient steps over it."""
        model, steps = self.model, self._settings.n_envs * self._settings.n_steps
        self._follow_schedule(elapsed)
        for snapshot in self._snapshots:
            snapshot.replace(self._pool.draw(self._rng))
        model.figures, self.env.endings = {}, []
        # SB3 would write its log at a second iteration, which never comes.
        model.learn(steps, lambda *_: not stopped(), log_interval=2, reset_num_timesteps=False)
        if not model.figures:
            return None
        self._updates += 1
        self._pool.take(self.weights(), int(self._updates))
        return summarise_rollout(self.env, model.rollout_buffer.actions, model.figures)

    def weights(self) -> Tensors:
        return self.model.policy.weights()

    def _live_state(self) -> Iterator[tuple[str, torch.Tensor]]:
        yield from ((name, part.detach()) for name, part in self.model.policy.named_parameters("network"))
        yield from self.model.optimiser.live_state()
        yield from {"updates": self._updates, "warmth": self._warmth}.items()

    def state(self) -> Tensors:
        return save_state(self._live_state()) | self._pool.state()

    def restore(self, state: Tensors) -> None:
        load_state(self._live_state(), state)
        self._pool.restore(state)

    def close(self) -> None:
        pass
