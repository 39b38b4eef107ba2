"""Rewards that come at every step. One win or loss says little about each of a game's dozens of steps."""

from typing import Any, Literal

import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn, VecEnvWrapper

from bee_envs.engine import Array, Float64s, GameRules, GameState, Int64s, copy_record, hooks, jit, kernel
from bee_envs.engine.header import lead_of
from bee_envs.engine.stepping import step
from bee_training.vec_env import BatchVecEnv

#: What a lead is judged by: the estimate that the search agents use, or the points scored so far.
Shaping = Literal["estimate", "score", "none"]


@jit
def _lead(state: GameState, rules: GameRules, seat: int, by_estimate: bool) -> float:
    if by_estimate and not state.is_over:
        return hooks.estimate(state, rules, seat)
    return lead_of(state, rules, seat)


@kernel
def _find_gains(
    states: Array, rules: Array, actions: Int64s, by_estimate: bool, spares: Array, gains: Float64s
) -> None:
    """What each action adds to its mover's lead, tried on a copy."""
    after = spares[0]
    for i in range(len(states)):
        before, seat = states[i], states[i].player
        copy_record(after, before)
        step(after, rules[0], actions[i])
        gains[i] = _lead(after, rules[0], seat, by_estimate) - _lead(before, rules[0], seat, by_estimate)


class GainRewards(VecEnvWrapper):
    """Adds to the reward what each action does for the learner's lead, in units of the game's `lead_scale`.

    The opponents' replies are left out. They are mostly noise, and a learner that is charged for them learns
    to end the game early.
    """

    def __init__(self, env: BatchVecEnv, by_estimate: bool) -> None:
        super().__init__(env)
        self._batch = env._games.batch
        self._by_estimate = by_estimate
        self._spares = env.game.new_records()
        self._gains = np.zeros(self.num_envs)

    def reset(self) -> Any:
        return self.venv.reset()

    def step_async(self, actions: Array) -> None:
        batch, game = self._batch, self._batch.game
        legal = batch.check_actions(actions)
        find_gains = game.compile(_find_gains)
        find_gains(batch.records, game.rules, legal, self._by_estimate, self._spares, self._gains)
        self.venv.step_async(actions)

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, dones, infos = self.venv.step_wait()
        spec = self._batch.game.spec
        gains = self._gains / spec.search.lead_scale
        return observations, (rewards + gains).astype(np.float32), dones, infos
