"""Many games at once: stepping them, searching from them, and reading each seat's trajectory."""

from bee_envs.engine.batch.core import Batch, Seeds
from bee_envs.engine.batch.search import Successors
from bee_envs.engine.batch.trajectories import SeatTrajectories, seat_trajectories

__all__ = ["Batch", "SeatTrajectories", "Seeds", "Successors", "seat_trajectories"]
