"""The environment that PPO learns in: a table for each player count, side by side in one `VecEnv`."""

import abc
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from bee_agents.random import RandomAgent
from bee_envs.adapters.one_seat import OneSeatBatch
from bee_envs.engine import Array, Game, Purpose, derive_seed, require
from bee_training.learner import Update, player_counts
from bee_training.ppo.settings import PpoSettings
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


def open_tables(game: Game, settings: PpoSettings, seed: int) -> list[OneSeatBatch]:
    games = player_counts(game, settings)
    sizes = share_slots(games, game, settings.n_envs, settings.main_share)
    return [open_table(each, size, seed) for each, size in zip(games, sizes, strict=True)]


class SelfPlayEnv(SharedVecEnv):
    """Each slot is one seat's trajectory. Its reward is the game's return, plus each change in its lead."""

    def __init__(self, tables: Sequence[OneSeatBatch], inputs: gymnasium.spaces.Box) -> None:
        self.tables = tables
        #: Set it to a list, and it collects the games that end.
        self.endings: list[Ending] | None = None
        self._inputs = inputs
        self._leads = self._all_leads()
        self._splits = np.cumsum([table.size for table in tables])
        super().__init__(int(self._splits[-1]), inputs, tables[0].game.num_actions, None)
        self._totals = np.zeros(self.num_envs)
        self._lengths = np.zeros(self.num_envs, np.int64)
        self._started = time.time()

    @abc.abstractmethod
    def _find_leads(self, table: OneSeatBatch) -> Array:
        """The learner's lead in each slot, in the units of the reward."""

    @abc.abstractmethod
    def _observe(self, number: int, rows: Array) -> None:
        """Fill the zeroed observations of the table with that number."""

    def _all_leads(self) -> Array:
        return np.concatenate([self._find_leads(table) for table in self.tables])

    def action_masks(self) -> Array:
        return np.concatenate([table.batch.masks for table in self.tables]).view(np.bool_)

    def reset(self) -> Array:
        """The games go on: the tables come ready dealt."""
        observations = np.zeros((self.num_envs, *self._inputs.shape), self._inputs.dtype)
        for number, rows in enumerate(np.split(observations, self._splits[:-1])):
            self._observe(number, rows)
        return observations

    def step_wait(self) -> VecEnvStepReturn:
        moves = zip(self.tables, np.split(self._actions, self._splits[:-1]), strict=True)
        returns = np.concatenate([table.step(actions) for table, actions in moves])
        rewards = returns + self._all_leads() - self._leads
        dones = np.concatenate([table.done for table in self.tables])
        for table in self.tables:
            if len(ended := np.flatnonzero(table.done)):
                scores = table.batch.final_scores[ended, table.seats[ended]]
                if self.endings is not None:
                    self.endings += map(Ending, table.payoffs[ended], scores)
                table.reset(ended)
        self._leads = self._all_leads()
        return self.reset(), rewards.astype(np.float32), dones, self._report_episodes(rewards, dones)

    def _report_episodes(self, rewards: Array, dones: Array) -> list[dict[str, Any]]:
        """As SB3's `Monitor` would."""
        self._totals += rewards
        self._lengths += 1
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        elapsed = round(time.time() - self._started, 6)
        for slot in np.flatnonzero(dones).tolist():
            infos[slot]["episode"] = {
                "r": float(self._totals[slot]),
                "l": int(self._lengths[slot]),
                "t": elapsed,
            }
        self._totals[dones] = self._lengths[dones] = 0
        return infos

    def close(self) -> None:
        pass


def summarise_rollout(env: SelfPlayEnv, actions: Array, losses: dict[str, float]) -> Update:
    figures = {f"train/{name}": value for name, value in losses.items()}
    if env.endings:
        figures["games/return"], figures["games/score"] = np.mean(env.endings, axis=0).tolist()
    chosen = np.bincount(actions.astype(np.int64).ravel(), minlength=env.tables[0].game.num_actions)
    return Update(actions.size, len(env.endings or ()), figures, chosen)
