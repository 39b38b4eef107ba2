"""The environment that PPO learns in: a table for each player count, side by side in one `VecEnv`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from bee_agents.random import RandomAgent
from bee_envs.adapters.one_seat import OneSeatBatch
from bee_envs.engine import Array, Game, Purpose, derive_seed, require
from bee_training.ppo.imitation import Teacher
from bee_training.ppo.shaping import Shaping, find_leads
from bee_training.vec_env import SharedVecEnv


class Ending(NamedTuple):
    """How a game ended for the learner."""

    payoff: float
    score: float


def share_slots(games: Sequence[Game], main: Game, slots: int, main_share: float) -> list[int]:
    """The slots of each player count: about `main_share` for `main`'s, and equal parts of the rest."""
    others = len(games) - 1
    require(slots > others, f"n_envs must be at least {len(games)}, one for each player count")
    each = max(1, int(slots * (1 - main_share) / max(others, 1)))
    each = min(each, (slots - 1) // max(others, 1))
    return [slots - each * others if game.num_players == main.num_players else each for game in games]


def open_table(game: Game, slots: int, seed: int) -> OneSeatBatch:
    """Games that random play has taken to all stages. Otherwise a rollout would hold one stage only."""
    table = OneSeatBatch(game, slots, "random", seat=None, reward="win", illegal="raise")
    batch, mover = table.batch, RandomAgent(seed)
    batch.purpose = Purpose.TRAINING
    table.reset(seeds=derive_seed(seed, Purpose.TRAINING, game.num_players))
    stages = np.random.default_rng(seed).random(slots) * game.playouts(8, seed).steps.mean()
    while (early := ~batch.done & ((batch.slots["steps"] < stages) | (batch.players != table.seats))).any():
        batch.step(mover.act_batch(batch, early), early)
    table.reset(batch.done)
    return table


class SelfPlayEnv(SharedVecEnv):
    """Each slot is one seat's trajectory. Its reward is the game's return, plus each change in its lead.

    An observation is the game's, followed by the teacher's advice on each action.
    """

    def __init__(self, tables: Sequence[OneSeatBatch], shaping: Shaping) -> None:
        self.tables = tables
        #: The games that have ended. Whoever reads them clears them.
        self.endings: list[Ending] = []
        #: Once nothing reads the advice, it can be left at zero.
        self.advises = True
        self._teachers = [Teacher(table.batch) for table in tables]
        self._shaping = shaping
        self._leads = self._find_leads()
        self._splits = np.cumsum([table.size for table in tables])
        game = tables[0].game
        inputs = gymnasium.spaces.Box(-np.inf, np.inf, (game.observation_size + game.num_actions,))
        super().__init__(int(self._splits[-1]), inputs, game.num_actions, None)

    def _find_leads(self) -> Array:
        return np.concatenate([find_leads(table.batch, table.seats, self._shaping) for table in self.tables])

    def action_masks(self) -> Array:
        return np.concatenate([table.batch.masks for table in self.tables]).view(np.bool_)

    def reset(self) -> Array:
        """The games go on: the tables come ready dealt."""
        observations = np.zeros((self.num_envs, *(self.observation_space.shape or ())), np.float32)
        parts = np.split(observations, self._splits[:-1])
        for table, teacher, rows in zip(self.tables, self._teachers, parts, strict=True):
            rows[:, : table.game.observation_size] = table.batch.observations
            if self.advises:
                teacher.advise(rows)
        return observations

    def step_wait(self) -> VecEnvStepReturn:
        moves = zip(self.tables, np.split(self._actions, self._splits[:-1]), strict=True)
        returns = np.concatenate([table.step(actions) for table, actions in moves])
        rewards = returns + self._find_leads() - self._leads
        dones = np.concatenate([table.done for table in self.tables])
        for table in self.tables:
            if len(ended := np.flatnonzero(table.done)):
                scores = table.batch.final_scores[ended, table.seats[ended]]
                self.endings += map(Ending, table.payoffs[ended], scores)
                table.reset(ended)
        self._leads = self._find_leads()
        infos: list[dict[str, Any]] = [{}] * self.num_envs
        return self.reset(), rewards.astype(np.float32), dones, infos

    def close(self) -> None:
        pass
