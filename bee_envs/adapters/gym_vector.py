"""Gymnasium's vector environment, over one `Batch`."""

from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from bee_envs.adapters.one_seat import OneSeatBatch, SlotAccess
from bee_envs.adapters.opponents import OpponentLike
from bee_envs.adapters.screen import Screen, render_metadata
from bee_envs.adapters.spaces import Actions, unit_box
from bee_envs.engine import Array, Game, load, unknown

Infos = dict[str, Any]


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        raise unknown("autoreset_mode", mode, [known.value for known in AutoresetMode]) from None


def _entry(key: str, values: Array, where: Array) -> Infos:
    """One key of vector infos: a copy of the chosen slots' values, zeros elsewhere, and its presence mask."""
    if not where.any():
        return {}
    shown = values.copy()
    shown[~where] = 0
    return {key: shown, f"_{key}": where.copy()}


class OneSeatVectorEnv(SlotAccess, VectorEnv):
    """`num_envs` one-seat environments that step in jitted calls."""

    metadata = render_metadata() | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        game: str | Game,
        num_envs: int = 1,
        opponent: OpponentLike = "random",
        seat: int | None = None,
        reward: str = "win",
        illegal: str = "terminate",
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        self.game = game = load(game, **options)
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.render_mode = render_mode
        self._screen = Screen(game, render_mode)
        self._games = OneSeatBatch(game, num_envs, opponent, seat, reward, illegal)
        self.num_envs = self._games.size
        self.single_observation_space = unit_box(game.observation_size)
        self.single_action_space = Actions(game.num_actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        #: The slots that the next step resets instead of stepping.
        self._resting = np.zeros(self.num_envs, np.bool_)

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Array, Infos]:
        """Deal new games, in the slots of `options["reset_mask"]` if that is given.

        `seed` is one for all, from which each slot's is derived, or a list with a seed or None for each slot.
        """
        games = self._games
        chosen = games.batch.select((options or {}).get("reset_mask"))
        seeds = games.check_seeds(seed)
        if isinstance(seeds, list):
            seeded = np.array([each is not None for each in seeds])
            games.reset(chosen & seeded, [each or 0 for each in seeds])
            games.reset(chosen & ~seeded)
        else:
            super().reset(seed=seeds)
            games.reset(chosen, seeds)
        self._resting &= ~chosen
        return self._observe(), self._infos(chosen)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Infos]:
        games, resting = self._games, self._resting
        rewards = games.step(actions, ~resting)
        ended = games.done & ~resting
        finals = {}
        if self.autoreset_mode == AutoresetMode.NEXT_STEP:
            games.reset(resting)
            self._resting = ended.copy()
        elif self.autoreset_mode == AutoresetMode.SAME_STEP and ended.any():
            finals = self._final_infos(ended)
            games.reset(ended)
        infos = self._infos(games.batch.select(None)) | finals
        return self._observe(), rewards, ended, np.zeros_like(ended), infos

    def _observe(self) -> Array:
        if self.render_mode == "human":
            self.render()
        return self._games.observe()

    def _infos(self, where: Array) -> Infos:
        games = self._games
        infos = _entry("action_mask", games.masks(), where) | _entry("seat", games.seats, where)
        if games.done.any():
            for key, (values, present) in games.endings().items():
                infos |= _entry(key, values, present & where)
        return infos

    def _final_infos(self, ended: Array) -> Infos:
        observations = np.full(self.num_envs, None, object)
        for slot, observation in zip(np.flatnonzero(ended), self._games.observe(ended)[ended], strict=True):
            observations[slot] = observation
        finals = {"final_obs": observations, "final_info": self._infos(ended)}
        return finals | {f"_{key}": ended.copy() for key in finals}

    def render(self) -> Any:
        """What each learner can see. A window shows the first slot only."""
        if self.render_mode in (None, "human"):
            return self._screen.draw(*self._games.view(0))
        return tuple(self._screen.draw(*self._games.view(slot)) for slot in range(self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        self._screen.close()
