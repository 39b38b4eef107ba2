"""The "planes" observation: a board as planes of 0 and 1, and all else as a vector of counts, in bytes."""

from bee_envs.engine.planes.layout import PlaneLayout, Planes
from bee_envs.engine.planes.symmetries import Relabelling, Symmetry
from bee_envs.engine.planes.vector import VectorPart, unsquash

__all__ = ["PlaneLayout", "Planes", "Relabelling", "Symmetry", "VectorPart", "unsquash"]
