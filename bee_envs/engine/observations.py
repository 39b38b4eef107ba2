"""The forms in which a seat's knowledge is observed: one row each, of float32 or of bytes."""

from typing import TYPE_CHECKING, Any

import numpy as np

from bee_envs.engine import kernels
from bee_envs.engine.planes.writing import write_plane_rows
from bee_envs.engine.toolkit.records import Array
from bee_envs.support.errors import require, unknown

if TYPE_CHECKING:
    from bee_envs.engine.game import Game

FLAT, FEATURES, PLANES = "flat", "features", "planes"
FORMS = (FLAT, FEATURES, PLANES)


def observation_size(game: "Game", form: str) -> int:
    """The length of a row. One of features has the ids in its first half and the amounts in its second."""
    if form not in FORMS:
        raise unknown("observation", form, FORMS)
    if form == PLANES:
        return game.planes.size
    return game.observation_size if form == FLAT else 2 * game.feature_set.most_active


def observation_type(form: str) -> np.dtype[Any]:
    """The type of a row's numbers."""
    return np.dtype(np.uint8 if form == PLANES else np.float32)


def write_observations(
    game: "Game", form: str, records: Array, seats: Array, where: Array, rows: Array
) -> None:
    """Overwrite the chosen rows with what each record shows to its seat."""
    if form == FLAT:
        views = np.frombuffer(rows, game.observation_dtype)
        game.compile(kernels.observe_each)(records, game.rules, seats, where, views)
    elif form == PLANES:
        write_plane_rows(game, records, seats, where, rows)
    else:
        features_each = game.compile(kernels.features_each)
        check_features_fit(game, features_each(records, game.rules, seats, where, game.new_features(), rows))


def check_features_fit(game: "Game", overflowed: bool) -> None:
    require(not overflowed, f"{game.name} has more active features than its most_active allows")
