"""A stable-baselines3 `VecEnv` over one `Batch`."""

import abc
import time
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from bee_envs.adapters.one_seat import OneSeatBatch, SlotAccess
from bee_envs.adapters.opponents import OpponentLike
from bee_envs.adapters.screen import Screen
from bee_envs.adapters.spaces import Actions, unit_box
from bee_envs.engine import Array, Game, Purpose, derive_seed, load, require
from bee_envs.engine.batch import Seeds
from bee_envs.engine.toolkit.seeds import check_seed


class SharedVecEnv(VecEnv):
    """A `VecEnv` whose slots are rows of arrays, and not environments of their own."""

    def __init__(
        self, slots: int, inputs: gymnasium.Space[Any], actions: int, render_mode: str | None
    ) -> None:
        self.render_mode = render_mode
        self._actions: Any = None
        super().__init__(slots, inputs, Actions(actions))

    @abc.abstractmethod
    def action_masks(self) -> Array:
        """One row of bools a slot."""

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """The slots share their attributes."""
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self._require_every_slot(attr_name, indices)
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        """`action_masks` and `game_state` answer for each slot. Any other method is called once, for all."""
        if method_name == "action_masks":
            masks = self.action_masks()
            return [masks[slot] for slot in self._get_indices(indices)]
        method = getattr(self, method_name)
        if method_name == "game_state":
            return [method(slot) for slot in self._get_indices(indices)]
        self._require_every_slot(method_name, indices)
        return [method(*method_args, **method_kwargs)] * self.num_envs

    def _require_every_slot(self, name: str, indices: VecEnvIndices) -> None:
        everywhere = set(self._get_indices(indices)) == set(range(self.num_envs))
        require(everywhere, f"the slots share {name!r}, so it cannot apply to only some of them")

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper], indices: VecEnvIndices = None
    ) -> list[bool]:
        """True for `Monitor` alone, since these environments report their episodes themselves."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]


class BatchVecEnv(SlotAccess, SharedVecEnv):
    """One learner a slot, against opponents that move inside `step`. Make one with `make_vec_env`."""

    def __init__(self, games: OneSeatBatch, seed: Seeds, purpose: Purpose, render_mode: str | None) -> None:
        self.game = games.game
        self._games = games
        self._purpose = Purpose(purpose)
        self._screen = Screen(self.game, render_mode)
        self._lengths = np.zeros(games.size, np.int64)
        self._started = time.time()
        self._next_seeds: Seeds = None
        super().__init__(games.size, unit_box(self.game.observation_size), self.game.num_actions, render_mode)
        self.seed(seed)

    def seed(self, seed: Seeds = None) -> Sequence[int]:
        """Seed the next `reset`, with one seed or with one a slot. Returns the seeds of the first deals."""
        seeds = self._games.check_seeds(seed)
        if isinstance(seeds, list):
            self._next_seeds = [check_seed(each) for each in seeds]
            return list(self._next_seeds)
        self._next_seeds = origin = check_seed(seeds)
        return [derive_seed(origin, self._purpose, slot) for slot in range(self.num_envs)]

    def reset(self) -> Array:
        seeds, self._next_seeds = self._next_seeds, None
        if seeds is not None:
            # A slot with a seed of its own plays the episodes that the Gymnasium environment plays from it.
            self._games.batch.purpose = Purpose.PLAY if isinstance(seeds, list) else self._purpose
        self._games.reset(seeds=seeds)
        self._lengths[:] = 0
        self._reset_options()
        return self._games.observe()

    def step_wait(self) -> VecEnvStepReturn:
        games = self._games
        rewards = games.step(self._actions).astype(np.float32)
        self._lengths += 1
        dones = games.done.copy()
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if dones.any():
            self._report_endings(infos)
            self._lengths[dones] = 0
            games.reset(dones)
        return games.observe(), rewards, dones, infos

    def _report_endings(self, infos: list[dict[str, Any]]) -> None:
        games, elapsed = self._games, round(time.time() - self._started, 6)
        observations = games.observe(games.done)
        for slot, ending in games.ending_infos().items():
            infos[slot] = ending | {
                "seat": int(games.seats[slot]),
                "terminal_observation": observations[slot].copy(),
                "TimeLimit.truncated": False,
                "episode": {"r": float(games.totals[slot]), "l": int(self._lengths[slot]), "t": elapsed},
            }

    def get_images(self) -> list[Array]:
        return [self._screen.pixels(*self._games.view(slot)) for slot in range(self.num_envs)]

    def render(self, mode: str | None = None) -> Any:
        """All slots tiled for "rgb_array"; otherwise the first slot."""
        if self.render_mode in ("ansi", "human") and mode in (None, self.render_mode):
            return self._screen.draw(*self._games.view(0))
        return super().render(mode)

    def close(self) -> None:
        self._screen.close()


def make_vec_env(
    game: str | Game,
    n_envs: int = 256,
    opponent: OpponentLike = "random",
    seat: int | None = None,
    reward: str = "win",
    illegal: str = "terminate",
    seed: Seeds = None,
    purpose: Purpose = Purpose.TRAINING,
    render_mode: str | None = None,
    **options: Any,
) -> BatchVecEnv:
    """`n_envs` games for `MaskablePPO`. Game k of slot i is dealt from `derive_seed(seed, purpose, i, k)`."""
    games = OneSeatBatch(load(game, **options), n_envs, opponent, seat, reward, illegal)
    return BatchVecEnv(games, seed, purpose, render_mode)
