"""Where everything lies in a "planes" observation: as a game declares it, and as a learner reads it."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bee_envs.engine.planes.symmetries import Relabelling, Symmetry, as_permutations
from bee_envs.engine.planes.vector import VectorPart, plan_readings
from bee_envs.engine.toolkit.records import Array
from bee_envs.support.errors import require

#: In `Planes.action_cells`, for an action that concerns no fixed cell.
NO_CELL = -1


@dataclass(frozen=True, kw_only=True)
class PlaneLayout:
    """What `GameSpec.plane_layout` gives for one choice of players, options and components.

    Attributes:
        rows: The height of each plane.
        columns: Its width.
        planes: The name of each plane that `write_planes` fills, in order.
        vector: The named parts of the vector, in order. The engine fills them.
        action_cells: The (row, column) of each action that always concerns one cell, by its id.
        symmetries: A function that lists those that hold, without the identity. It is called only on demand.
    """

    rows: int
    columns: int
    planes: Sequence[str]
    vector: Mapping[str, VectorPart]
    action_cells: Mapping[int, tuple[int, int]]
    symmetries: Callable[[], Iterable[Relabelling]] = tuple


class Planes:
    """One game's "planes" observation, which is a row of bytes: the planes, and then the vector.

    It is `game.planes`. Its sizes depend on the number of players, the options and the components.

    Attributes:
        shape: The number of planes, and the rows and the columns of each. They hold only 0 and 1.
        names: The name of each plane.
        vector_fields: The shape of each named part of the vector, which holds flags and counts.
        vector_size: The length of the vector.
        size: The length of a whole observation.
        action_cells: Each action's cell as `row * columns + column`, or -1 if it has no fixed one.
        readings: How the vector is filled, for kernels.
    """

    def __init__(self, layout: PlaneLayout, actions: int, flat_size: int) -> None:
        self.shape = (len(layout.planes), layout.rows, layout.columns)
        self.names = tuple(layout.planes)
        self.vector_fields = {name: part.shape for name, part in layout.vector.items()}
        self.vector_size = sum(map(math.prod, self.vector_fields.values()))
        self.size = math.prod(self.shape) + self.vector_size
        self._relabellings = layout.symmetries
        require(len(set(self.names)) == len(self.names), "two planes have the same name")

        for name, part in layout.vector.items():  # the kernel trusts these
            is_inside = bool(np.all((part.places >= 0) & (part.places < flat_size)))
            require(is_inside, f"the vector's {name!r} has places outside the flat observation")
        self.readings = plan_readings(layout.vector.values())

        self.action_cells = np.full(actions, NO_CELL)
        for action, (row, column) in layout.action_cells.items():
            is_inside = 0 <= action < actions and 0 <= row < layout.rows and 0 <= column < layout.columns
            require(is_inside, f"action {action} does not exist, or its cell is outside the planes")
            self.action_cells[action] = row * layout.columns + column
        self.action_cells.flags.writeable = False

    @functools.cached_property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """The symmetries that hold with this game's options and components. The first is the identity."""
        return tuple(as_permutations(each, self) for each in (Relabelling("identity"), *self._relabellings()))

    def split(self, observation: Array) -> tuple[Array, Array]:
        """An observation, or a stack of them, as its planes and its vector, which are views of it.

        It takes a torch tensor too, and then gives tensors.
        """
        shape, end = tuple(np.shape(observation)), math.prod(self.shape)
        require(
            shape[-1:] == (self.size,), f"these planes are rows of {self.size} bytes, not of shape {shape}"
        )
        return observation[..., :end].reshape(*shape[:-1], *self.shape), observation[..., end:]

    def split_vector(self, vector: Array) -> dict[str, Array]:
        """A vector from `split`, or a stack of them, as its named parts, which are views of it."""
        shape = tuple(np.shape(vector))
        fits = shape[-1:] == (self.vector_size,)
        require(fits, f"this vector is a row of {self.vector_size} bytes, not of shape {shape}")
        parts, first = {}, 0
        for name, axes in self.vector_fields.items():
            parts[name] = vector[..., first : first + math.prod(axes)].reshape(*shape[:-1], *axes)
            first += math.prod(axes)
        return parts
