"""The Gymnasium environment: one seat, with the others played inside."""

from typing import Any

import gymnasium
import numpy as np

from bee_envs.adapters.episodes import CopiesWhole, given_state
from bee_envs.adapters.one_seat import OneSeatBatch
from bee_envs.adapters.opponents import OpponentLike
from bee_envs.adapters.screen import Screen, render_metadata
from bee_envs.adapters.spaces import Actions, observation_box
from bee_envs.engine import Array, Game, State, load
from bee_envs.engine.toolkit.seeds import check_seed


class OneSeatEnv(CopiesWhole, gymnasium.Env[Array, Any]):
    """You play one seat. The mask is in `info["action_mask"]` and in `action_masks()`.

    Make one with `gymnasium.make("bee_envs:bee_envs/queenz-v0")`.

    Args:
        game: A game's name, or a `Game`.
        opponent: An agent or its name for all the other seats, or a list with one for each.
        seat: The learner's. None draws it from each deal's seed.
        reward: "win" pays the seat's return at the end, and "score" its points as they are scored.
        illegal: "terminate" ends the episode at an illegal action, and "raise" raises.
        render_mode: "ansi", "rgb_array" or "human".
        observation: "flat", "features" or "planes", as in `State.observe`.
        **options: The game's own options.
    """

    metadata = render_metadata()

    def __init__(
        self,
        game: str | Game,
        opponent: OpponentLike = "random",
        seat: int | None = None,
        reward: str = "win",
        illegal: str = "terminate",
        render_mode: str | None = None,
        observation: str = "flat",
        **options: Any,
    ) -> None:
        self.game = game = load(game, **options)
        self.metadata = render_metadata()  # its own, because vector environments write into it
        self.render_mode = render_mode
        self.observation_space = observation_box(game, observation)
        self.action_space = Actions(game.num_actions)
        self._screen = Screen(game, render_mode)
        self._games = OneSeatBatch(game, 1, opponent, seat, reward, illegal, observation)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Begin an episode.

        Args:
            seed: Deals `game.new_state(seed)`. Without one, the next game that the last seed leads to.
            options: With a `State` under "state", the episode goes on from a copy of that instead. Unless the
                environment has a fixed `seat`, the learner is that state's mover.
        """
        seed = None if seed is None else check_seed(seed)
        states = self._games.check_states([given_state(options)])
        super().reset(seed=seed)
        self._games.reset(seeds=None if seed is None else [seed], states=states)
        return self._show()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Play the learner's action, by id or by name, and the other seats' replies."""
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
        """Close the window, if there is one."""
        self._screen.close()
