"""A state as a dict, and back: the keys that every game has, and those of a game that describes none."""

from bee_envs.engine.positions.defaults import SEAL_KEYS
from bee_envs.engine.positions.dicts import MAX_COUNT, read_position, write_position

__all__ = ["MAX_COUNT", "SEAL_KEYS", "read_position", "write_position"]
