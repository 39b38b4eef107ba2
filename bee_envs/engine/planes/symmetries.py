"""A game's symmetries: as the game declares them, and as permutations of observations and actions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from bee_envs.engine.toolkit.records import Array
from bee_envs.support.errors import require

if TYPE_CHECKING:
    from bee_envs.engine.planes.layout import Planes


@dataclass(frozen=True)
class Relabelling:
    """A symmetry as a game declares it: what each thing becomes. All that it leaves out stays as it is.

    It must turn every game that can be played into another such game, move for move, with the same scores.

    Attributes:
        name: A few words that say what it does.
        cells: The (row, column) that each one becomes, on every plane.
        planes: The plane that each one becomes, by name.
        actions: The action that each one becomes, by id.
        parts: For a part of the vector, one of its axes and the place that each place on that axis becomes.
    """

    name: str
    cells: Mapping[tuple[int, int], tuple[int, int]] = field(default_factory=dict)
    planes: Mapping[str, str] = field(default_factory=dict)
    actions: Mapping[int, int] = field(default_factory=dict)
    parts: Mapping[str, tuple[int, Sequence[int]]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Symmetry:
    """One of `Planes.symmetries`. It turns a game into its *image*, which is another game just like it.

    Attributes:
        name: A few words that say what it does.
        observation: `rows[..., observation]` are the images of "planes" observations.
        actions: `masks[..., actions]` are the images of masks, or of a policy's probabilities.
        images: Where a game has the action `a`, its image has `images[a]`.
    """

    name: str
    observation: Array
    actions: Array
    images: Array


def _destinations(count: int, moves: Mapping[int, int]) -> Array:
    return np.array([moves.get(index, index) for index in range(count)], np.int64)


def as_permutations(relabelling: Relabelling, planes: "Planes") -> Symmetry:
    depth, rows, columns = planes.shape
    number = {name: index for index, name in enumerate(planes.names)}
    plane_moves = {number[old]: number[new] for old, new in relabelling.planes.items()}
    cell_moves = {
        old[0] * columns + old[1]: new[0] * columns + new[1] for old, new in relabelling.cells.items()
    }

    goes_to = np.arange(planes.size)
    board, vector = planes.split(goes_to)
    first_cells = _destinations(depth, plane_moves)[:, None, None] * rows * columns
    board[:] = first_cells + _destinations(rows * columns, cell_moves).reshape(rows, columns)
    parts = planes.split_vector(vector)
    for name, (axis, order) in relabelling.parts.items():
        parts[name][:] = np.take(parts[name], order, axis)
    images = _destinations(len(planes.action_cells), relabelling.actions)

    for what, table in {"planes": goes_to, "actions": images}.items():
        is_permutation = np.array_equal(np.sort(table), np.arange(len(table)))
        require(is_permutation, f"the symmetry {relabelling.name!r} is no permutation of the {what}")
    symmetry = Symmetry(relabelling.name, np.argsort(goes_to), np.argsort(images), images)
    for table in (symmetry.observation, symmetry.actions, symmetry.images):
        table.flags.writeable = False
    return symmetry
