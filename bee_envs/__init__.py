"""Five bee board games as reinforcement-learning environments.

Importing this package registers every installed game with Gymnasium and PettingZoo.
"""

import importlib
import importlib.metadata
from typing import Any

from bee_envs import adapters
from bee_envs.adapters.aec import env, parallel_env
from bee_envs.adapters.registration import register_games as _register_games
from bee_envs.engine import (
    BadInputError,
    Batch,
    Game,
    IllegalActionError,
    State,
    available_games,
    load,
    seat_trajectories,
)
from bee_envs.engine.replay import Replay

__all__ = [
    "BadInputError",
    "Batch",
    "Game",
    "IllegalActionError",
    "Replay",
    "State",
    "adapters",
    "available_games",
    "env",
    "load",
    "parallel_env",
    "seat_trajectories",
]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.metadata.version("bee-envs")
    if name in ("placement", "testing"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


_register_games()
