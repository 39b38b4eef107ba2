"""Five bee board games as reinforcement-learning environments."""

from bee_envs import placement
from bee_envs.engine import BadInputError, Batch, Game, IllegalActionError, State, available_games, load

__all__ = [
    "BadInputError",
    "Batch",
    "Game",
    "IllegalActionError",
    "State",
    "available_games",
    "load",
    "placement",
]
