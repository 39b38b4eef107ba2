"""The Gymnasium environment: one seat, with the others played inside."""

from typing import Any

import gymnasium
import numpy as np

from bee_envs.adapters.one_seat import OneSeatBatch
from bee_envs.adapters.opponents import OpponentLike
from bee_envs.adapters.screen import Screen, render_metadata
from bee_envs.adapters.spaces import Actions, unit_box
from bee_envs.engine import Array, Game, State, load
from bee_envs.engine.toolkit.seeds import check_seed


class OneSeatEnv(gymnasium.Env[Array, Any]):
    """The observation is the flat box; the mask is in `info["action_mask"]` and `action_masks()`."""

    metadata = render_metadata()

    def __init__(
        self,
        game: str | Game,
        opponent: OpponentLike = "random",
        seat: int | None = None,
        reward: str = "win",
        illegal: str = "terminate",
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.game = game = load(game, **options)
        self.metadata = render_metadata()  # its own, because vector environments write into it
        self.render_mode = render_mode
        self.observation_space = unit_box(game.observation_size)
        self.action_space = Actions(game.num_actions)
        self._screen = Screen(game, render_mode)
        self._games = OneSeatBatch(game, 1, opponent, seat, reward, illegal)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Deal `game.new_state(seed)`. Without a seed, deal the next game that the last seed leads to."""
        seed = None if seed is None else check_seed(seed)
        super().reset(seed=seed)
        self._games.reset(seeds=None if seed is None else [seed])
        return self._show()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        reward = float(self._games.step([action])[0])
        observation, info = self._show()
        return observation, reward, bool(self._games.done[0]), False, info

    def _show(self) -> tuple[Array, dict[str, Any]]:
        games = self._games
        if self.render_mode == "human":
            self.render()
        ending = games.ending_infos()[0] if games.done[0] else {}
        return games.observe()[0], {"action_mask": games.masks()[0], "seat": self.seat, **ending}

    @property
    def seat(self) -> int:
        """The learner's seat in this episode."""
        return int(self._games.seats[0])

    def action_masks(self) -> Array:
        """A bool for each action, as `MaskablePPO` asks."""
        return self._games.masks()[0].view(np.bool_)

    def set_opponent(self, opponent: OpponentLike) -> None:
        """Replace the opponents from the next move on."""
        self._games.set_opponent(opponent)

    def game_state(self) -> State:
        """A copy of the game's state, hidden things included."""
        return self._games.batch.state(0)

    def render(self) -> Any:
        """What the learner can see."""
        return self._screen.draw(*self._games.view(0))

    def close(self) -> None:
        self._screen.close()
