"""A stable-baselines3 `VecEnv` over one `Batch`."""

import abc
import functools
import time
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from bee_envs.adapters.episodes import given_state
from bee_envs.adapters.one_seat import OneSeatBatch, SlotAccess
from bee_envs.adapters.opponents import OpponentLike
from bee_envs.adapters.screen import FRAMES_PER_SECOND, Screen
from bee_envs.adapters.spaces import Actions, observation_box
from bee_envs.engine import Array, Game, Purpose, derive_seed, load, require
from bee_envs.engine.batch import Seeds


def _or_drawn(seed: int | None) -> int:
    return int(np.random.randint(2**64, dtype=np.uint64)) if seed is None else seed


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
        """What each slot would give if it were an environment of its own. Most attributes are shared."""
        return [self._slot_attribute(attr_name, slot) for slot in self._get_indices(indices)]

    def _slot_attribute(self, name: str, slot: int) -> Any:
        if name == "action_masks":
            return lambda: self.action_masks()[slot]
        return self.reset_infos[slot] if name == "reset_infos" else getattr(self, name)

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self._require_every_slot(attr_name, indices)
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        """`action_masks`, `game_state` and `render` answer for each slot. Others are called once, for all."""
        if method_name == "action_masks":
            masks = self.action_masks()
            return [masks[slot] for slot in self._get_indices(indices)]
        if method_name in ("game_state", "render"):
            return [method(*method_args, **method_kwargs) for method in self.get_attr(method_name, indices)]
        method = getattr(self, method_name)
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
        self._started = time.time()
        self._next_seeds: Seeds = None
        inputs = observation_box(self.game, games.batch.observation)
        super().__init__(games.size, inputs, self.game.num_actions, render_mode)
        self.metadata: dict[str, Any] = {**self.metadata, "render_fps": FRAMES_PER_SECOND}
        self.seed(seed)

    def _slot_attribute(self, name: str, slot: int) -> Any:
        if name in ("seat", "seats"):
            return int(self._games.seats[slot])
        if name == "game_state":
            return functools.partial(self.game_state, slot)
        if name == "render":
            return lambda: self._screen.draw(*self._games.view(slot))
        return super()._slot_attribute(name, slot)

    def seed(self, seed: Seeds = None) -> Sequence[int]:
        """Seed the next `reset`, with one seed or with one a slot. Returns the seeds of the first deals.

        A seed of None is drawn from numpy's global generator, which `set_random_seed` seeds.
        """
        seeds = self._games.check_seeds(seed)
        if isinstance(seeds, list):
            self._next_seeds = [_or_drawn(each) for each in seeds]
            return list(self._next_seeds)
        self._next_seeds = origin = _or_drawn(seeds)
        return [derive_seed(origin, self._purpose, slot) for slot in range(self.num_envs)]

    def reset(self) -> Array:
        """Begin new episodes. A slot for which `set_options` gave a "state" goes on from a copy of that."""
        states = self._games.check_states([given_state(options) for options in self._options])
        seeds, self._next_seeds = self._next_seeds, None
        if seeds is not None:
            # A slot with a seed of its own plays the episodes that the Gymnasium environment plays from it.
            self._games.batch.purpose = Purpose.PLAY if isinstance(seeds, list) else self._purpose
        self._games.reset(seeds=seeds, states=states)
        self._reset_options()
        return self._games.observe()

    def step_wait(self) -> VecEnvStepReturn:
        games = self._games
        rewards = games.step(self._actions).astype(np.float32)
        dones = games.done | games.truncated
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if dones.any():
            self._report_endings(infos, dones)
            games.reset(dones)
        return games.observe(), rewards, dones, infos

    def _report_endings(self, infos: list[dict[str, Any]], dones: Array) -> None:
        games, elapsed = self._games, round(time.time() - self._started, 6)
        observations, endings, paid = games.observe(dones), games.ending_infos(), games.totals - games.unpaid
        for slot in np.flatnonzero(dones).tolist():
            infos[slot] = endings.get(slot, {}) | {
                "seat": int(games.seats[slot]),
                "terminal_observation": observations[slot].copy(),
                "TimeLimit.truncated": slot not in endings,
                "episode": {"r": float(paid[slot]), "l": int(games.lengths[slot]), "t": elapsed},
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
    observation: str = "flat",
    max_episode_steps: int | None = None,
    **options: Any,
) -> BatchVecEnv:
    """A stable-baselines3 `VecEnv` for `MaskablePPO`, with one learner in each slot.

    Args:
        game: A game's name, or a `Game`.
        n_envs: The number of slots.
        opponent: An agent or its name for all the other seats, or a list with one for each.
        seat: The learner's. None draws it from each deal's seed.
        reward: "win" pays the seat's return at the end, and "score" its points as they are scored.
        illegal: "terminate" ends the episode at an illegal action, and "raise" raises. Train with "raise".
        seed: Game k of slot i is dealt from `derive_seed(seed, purpose, i, k)`. A list has one seed a slot.
        purpose: Give `Purpose.EVALUATION` for deals that training never meets.
        render_mode: "ansi", "rgb_array" or "human".
        observation: "flat", "features" or "planes", as in `State.observe`.
        max_episode_steps: Truncates an episode after that many of the learner's steps.
        **options: The game's own options.
    """
    games = OneSeatBatch(
        load(game, **options), n_envs, opponent, seat, reward, illegal, observation, max_episode_steps
    )
    return BatchVecEnv(games, seed, purpose, render_mode)
