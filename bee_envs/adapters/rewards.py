"""What an environment pays, and what it does about an illegal move."""

from typing import Any

import numpy as np

from bee_envs.engine import Game, require, unknown

REWARDS = ("win", "score")
ILLEGAL = ("terminate", "raise")


class Terms:
    """An environment's checked `reward` and `illegal` arguments."""

    def __init__(self, game: Game, reward: str, illegal: str) -> None:
        if reward not in REWARDS:
            raise unknown("reward", reward, REWARDS)
        if illegal not in ILLEGAL:
            raise unknown("value of illegal", illegal, ILLEGAL)
        self.pays_score = reward == "score"
        self.raises = illegal == "raise"
        has_points = bool(game.spec.score_sources)
        require(has_points or not self.pays_score, f"{game.name} has no points, so reward must be 'win'")
        lowest_score = game.spec.lowest_score(game.config) + min(0.0, *game.head_start)
        self._lowest = lowest_score if self.pays_score else 0.0

    def forfeit_total(self, paid: Any) -> Any:
        """The total for an episode that an illegal move ends, given what it has `paid` so far."""
        return np.minimum(paid, self._lowest) - 1
