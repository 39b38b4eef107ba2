"""The forms in which a seat's knowledge is observed: one row of float32 each."""

from typing import TYPE_CHECKING

import numpy as np

from bee_envs.engine import kernels
from bee_envs.engine.toolkit.records import Array
from bee_envs.support.errors import require, unknown

if TYPE_CHECKING:
    from bee_envs.engine.game import Game

FLAT, FEATURES = "flat", "features"
FORMS = (FLAT, FEATURES)


def observation_size(game: "Game", form: str) -> int:
    """The length of a row. One of features has the ids in its first half and the amounts in its second."""
    if form not in FORMS:
        raise unknown("observation", form, FORMS)
    return game.observation_size if form == FLAT else 2 * game.feature_set.most_active


def write_observations(
    game: "Game", form: str, records: Array, seats: Array, where: Array, rows: Array
) -> None:
    """Overwrite the chosen rows with what each record shows to its seat."""
    if form == FLAT:
        views = np.frombuffer(rows, game.observation_dtype)
        game.compile(kernels.observe_each)(records, game.rules, seats, where, views)
    else:
        features_each = game.compile(kernels.features_each)
        check_features_fit(game, features_each(records, game.rules, seats, where, game.new_features(), rows))


def check_features_fit(game: "Game", overflowed: bool) -> None:
    require(not overflowed, f"{game.name} has more active features than its most_active allows")
