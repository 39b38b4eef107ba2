"""Positions and components that Radioactive Bees must refuse, and its largest ones."""

import pytest

from bee_envs.engine import BadInputError
from bee_envs.testing import check_game
from tests.games.radioactive_bees.positions import build, floor, load, offered, strip_game, tile

FLOOR = floor((0, 9), (1, 9))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"round": 31}, "round must be"),
        ({"passes": 2}, "passes must be"),
        ({"action_tiles": ["thief", "thief"]}, "different names"),
        ({"rings": {(0, 0): [0, 0]}}, "3 levels"),
        ({"rings": {(0, 9): [5]}}, "from 0 to 4"),
        ({"rings": {(0, 9): [4]}, "board": FLOOR}, "has a queen"),
        ({"points": {0: {"covered": -1}}}, "below 0"),
        ({"board": floor((0, 9), (0, 9))}, "placed twice"),
        ({"board": [tile(0, 18, 1, 0, (0, 0))]}, "not in play"),
        ({"board": [tile(1, "thief", 1, 0, (0, 0))]}, "not in play"),
        ({"board": [tile(0, 9, 1, 0, (1, 0))]}, "off the board"),
        ({"board": [tile(0, 9, 1, 0, (9, 0))]}, "more than 5 steps"),
        ({"board": [tile(0, 9, 2, 0, (0, 0))]}, "level on layer 2"),
        ({"board": [*FLOOR, tile(0, 10, 2, 0, (0, 0))]}, "single tile"),
        ({"chosen_rotation": 0}, "needs a chosen_tile"),
        ({"chosen_tile": 18}, "does not hold"),
        ({"chosen_tile": -1}, "does not hold"),
        ({"chosen_tile": "freezer"}, "does not hold"),
        ({"chosen_tile": 9, "board": FLOOR}, "does not hold"),
        ({"chosen_tile": 10, "board": FLOOR}, "no legal action"),
        ({"board": [*FLOOR, tile(0, 0, 2, 0, (0, 0))]}, "no legal action"),
    ],
)
def test_refused_positions(keys, cause):
    with pytest.raises(BadInputError, match=cause):
        build(strip_game(action_tiles=True), **{"action_tiles": ["thief", "freezer"]} | keys)


def test_a_solo_game_cannot_go_on_without_points():
    with pytest.raises(BadInputError, match="out_of_points"):
        build(load(1), points={0: {"losses": -80}})


@pytest.mark.parametrize(
    ("components", "cause"),
    [
        ({"board.radius": 6}, "less than or equal to 5"),
        ({"board.radius": 0}, "triangle fits nowhere"),
        ({"board.cells": [[0, 0], [0, 0]]}, "listed twice"),
        ({"board.cells": [[5, 1]]}, "more than 5 steps"),
        ({"action_tile.cells": [[0, 0], [2, 0]]}, "connected"),
        ({"action_tile.cells": [[q, 0] for q in range(5)]}, "at most 4"),
        ({"shapes.line.bees": [True]}, "one entry for each"),
        ({"deals.three_colours": [17, 0, 0]}, "1 to 16 tiles"),
        ({"deals.two_colours": [0, 0, 0]}, "1 to 24 tiles"),
        ({"values.final": [0]}, "equally long"),
    ],
)
def test_refused_components(components, cause):
    with pytest.raises(BadInputError, match=cause):
        load(components=components)


def test_the_largest_box_keeps_the_contract():
    propeller = [[0, 0], [1, 0], [-1, 1], [0, -1]]
    box = {"board.radius": 5, "deals.two_colours": [24, 0, 0], "round_cap": 2, "action_tile.cells": [[0, 0]]}
    box |= {"shapes.triangle.cells": propeller, "shapes.triangle.bees": [True] * 4}
    box |= {"values.covered": [1000] * 6, "values.final": [1000] * 6}
    game = load(components=box, action_tiles=True)
    check_game(game, games=1, seed=0)
    for levels, rotations in (([5, 1, 1, 1], 2), ([1, 5, 1, 1], 6)):
        assert len(offered(build(game, rings={(0, 0): levels}, round=1), "tile 0")) == rotations
