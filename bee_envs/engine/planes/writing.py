"""Writes "planes" observations. They are made from the flat ones alone, so they can show nothing more."""

from typing import TYPE_CHECKING

from bee_envs.engine import hooks
from bee_envs.engine.compiler.marks import kernel
from bee_envs.engine.compiler.sparse import record_floats
from bee_envs.engine.kernels import prefetch_next
from bee_envs.engine.planes.vector import Readings, write_vector
from bee_envs.engine.stepping import write_observation
from bee_envs.engine.toolkit.records import Array, Bools, Int64s, new_records

if TYPE_CHECKING:
    from bee_envs.engine.game import Game


@kernel
def _planes_each(
    states: Array,
    rules: Array,
    seats: Int64s,
    where: Bools,
    views: Array,
    shape: tuple[int, int, int],
    readings: Readings,
    rows: Array,
) -> None:
    view, end = views[0], shape[0] * shape[1] * shape[2]
    for i in range(len(states)):
        if where[i]:
            prefetch_next(states, i)
            row = rows[i]
            for place in range(len(row)):
                row[place] = 0
            write_observation(states[i], rules[0], seats[i], view)
            hooks.write_planes(view, rules[0], row[:end].reshape(shape))
            write_vector(record_floats(view), readings, row[end:])


def write_plane_rows(game: "Game", records: Array, seats: Array, where: Array, rows: Array) -> None:
    """Overwrite the chosen rows with the planes and the vector that each record shows to its seat."""
    planes, views = game.planes, new_records(game.spec.observation)
    game.compile(_planes_each)(records, game.rules, seats, where, views, planes.shape, planes.readings, rows)
