"""Gymnasium's vector environment, over one `Batch`."""

import warnings
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from bee_envs.adapters.episodes import given_state
from bee_envs.adapters.one_seat import OneSeatBatch, SlotAccess
from bee_envs.adapters.opponents import OpponentLike
from bee_envs.adapters.screen import Screen, render_metadata
from bee_envs.adapters.spaces import Actions, observation_box
from bee_envs.engine import Array, Game, load, unknown

Infos = dict[str, Any]


def _autoreset_mode(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        raise unknown("autoreset_mode", mode, [known.value for known in AutoresetMode]) from None


def _warn_of_miscounted_episodes() -> None:
    """These releases are allowed all the same, because RLlib requires one of them."""
    if gymnasium.__version__.startswith(("1.2.", "1.3.")):
        warnings.warn(
            f"in SameStep mode, the RecordEpisodeStatistics of Gymnasium {gymnasium.__version__} leaves out "
            "the first step of every episode but the first. If you use it, install Gymnasium 1.4 or later",
            stacklevel=3,
        )


def _entry(key: str, values: Array, where: Array) -> Infos:
    """One key of vector infos: a copy of the chosen slots' values, zeros elsewhere, and its presence mask."""
    if not where.any():
        return {}
    shown = values.copy()
    shown[~where] = 0
    return {key: shown, f"_{key}": where.copy()}


class OneSeatVectorEnv(SlotAccess, VectorEnv):
    """`num_envs` one-seat environments that step in jitted calls.

    Make one with `gymnasium.make_vec("bee_envs:bee_envs/queenz-v0", num_envs=256)`. It takes the arguments of
    `OneSeatEnv`, and these.

    Args:
        autoreset_mode: When a slot whose episode has ended is reset, as an `AutoresetMode` or its value.
        max_episode_steps: Truncates an episode after that many of the learner's steps.
        disable_env_checker: Taken because `gymnasium.make` takes it. There is no checker to disable.
    """

    metadata = render_metadata() | {"autoreset_mode": AutoresetMode.NEXT_STEP}
    #: Until it is made. Gymnasium 1.2 closes what is deleted, even if its arguments were refused.
    closed = True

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
        observation: str = "flat",
        max_episode_steps: int | None = None,
        disable_env_checker: bool | None = None,
        **options: Any,
    ) -> None:
        self.game = game = load(game, **options)
        self.autoreset_mode = _autoreset_mode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        if self.autoreset_mode == AutoresetMode.SAME_STEP:
            _warn_of_miscounted_episodes()
        self.render_mode = render_mode
        self._screen = Screen(game, render_mode)
        self._games = OneSeatBatch(
            game, num_envs, opponent, seat, reward, illegal, observation, max_episode_steps
        )
        self.num_envs = self._games.size
        self.single_observation_space = observation_box(game, observation)
        self.single_action_space = Actions(game.num_actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        #: The slots that the next step resets instead of stepping.
        self._resting = np.zeros(self.num_envs, np.bool_)
        self.closed = False

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Array, Infos]:
        """Begin new episodes.

        Args:
            seed: One for all, from which each slot's is derived, or a list with a seed or None for each slot.
            options: "reset_mask" chooses the slots. "state" is a `State` to go on from instead of dealing, or
                a list with one or None for each slot.
        """
        games = self._games
        chosen = games.batch.select((options or {}).get("reset_mask"))
        seeds, states = games.check_seeds(seed), games.check_states(given_state(options))
        if isinstance(seeds, list):
            seeded = np.array([each is not None for each in seeds])
            games.reset(chosen & seeded, [each or 0 for each in seeds], states)
            games.reset(chosen & ~seeded, None, states)
        else:
            super().reset(seed=seeds)
            games.reset(chosen, seeds, states)
        self._resting &= ~chosen
        return self._observe(), self._infos(chosen)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Infos]:
        """Play each learner's action, and the other seats' replies."""
        games, resting = self._games, self._resting
        rewards = games.step(actions, ~resting)
        terminated, truncated = games.done & ~resting, games.truncated & ~resting
        ended = terminated | truncated
        finals = {}
        if self.autoreset_mode == AutoresetMode.NEXT_STEP:
            games.reset(resting)
            self._resting = ended
        elif self.autoreset_mode == AutoresetMode.SAME_STEP and ended.any():
            finals = self._final_infos(ended)
            games.reset(ended)
        infos = self._infos(games.batch.select(None)) | finals
        return self._observe(), rewards, terminated, truncated, infos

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
        """Close the window, if there is one."""
        self._screen.close()
