"""The checks of the "planes" observation. A game without one passes them."""

import math

import numpy as np

from bee_envs.engine import Game, State
from bee_envs.testing.faults import ConformanceError, expect


def check_symmetries(game: Game) -> None:
    """Hold that each symmetry takes an action to the one that has the image of its cell."""
    if not game.spec.plane_layout:
        return
    cells, area = game.planes.action_cells, math.prod(game.planes.shape[1:])
    for symmetry in game.planes.symmetries:
        origins = np.append(symmetry.observation[:area] % area, -1)  # so that no cell stays no cell
        strays = np.flatnonzero(origins[cells[symmetry.images]] != cells)
        names = [game.action_name(action) for action in strays[:5]]
        expect(not names, f"the symmetry {symmetry.name!r} parts the actions {names} from their cells")


def check_bounds(state: State, seat: int) -> None:
    """Hold that the planes have only 0 and 1. `write_planes` runs uncompiled, so that indices are checked."""
    game = state.game
    if not game.spec.write_planes:
        return
    view = np.frombuffer(state.observe(seat), game.observation_dtype)[0]
    planes = np.zeros(game.planes.shape, np.uint8)
    try:
        game.spec.write_planes(view, game.wide_rules, planes)
    except IndexError as error:
        raise ConformanceError(f"write_planes goes out of bounds: {error}") from None
    loud = [name for name, plane in zip(game.planes.names, planes, strict=True) if plane.max() > 1]
    expect(not loud, f"the planes {loud[:5]} hold more than 0 and 1")
