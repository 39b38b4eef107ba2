"""Positions and components that Planet Bee refuses, each with a line that names the cause."""

import pytest

import bee_envs
from bee_envs.engine import BadInputError
from tests.games.planet_bee.positions import build, dome, only_spaces

LOG = {"shape": "single", "tile": "log"}
DOMINO = {"shape": "domino", "tile": "log log"}
CENTRE, PAIR = [(0, 0)], [(0, 0), (1, 0)]


@pytest.mark.parametrize(
    ("mine", "keys", "cause"),
    [
        (dome(), {"objectives": [1, 2, 7, 10]}, "one card from each deck"),
        (dome(), {"track": 9}, "track must be from 0 to 8"),
        (dome(), {"harvests_due": 5}, "stops at 4"),
        (dome(), {"passes": 1}, "passes cannot"),
        (dome(), {"row": [["single:"]]}, "empty, but its pile is not"),
        (dome(), {"phase": "piece"}, "hand does not suit"),
        (dome(), {"phase": "rotation", "hand": [LOG], "piece": 1}, "index in hand"),
        (dome(), {"phase": "cell", "hand": [LOG], "piece": 0}, "rotation is set exactly"),
        (dome(), {"phase": "piece", "hand": [{"shape": "single", "tile": "tree"}]}, "not in the box"),
        (dome(birdhouse=CENTRE), {"phase": "rotation", "animal": "bird"}, "cannot be paid for"),
        (dome(oxygen=5, log=CENTRE), {"phase": "rotation", "animal": "rabbit"}, "no legal action"),
        (dome(red=CENTRE), {"phase": "partner", "flowers": [[0, 0]]}, "no legal action"),
        (dome(log=PAIR), {"phase": "partner", "flowers": [[0, 0]]}, "the mover's flowers"),
        (dome() | {"hexes": [[1, 0, "log"]]}, {}, "covers the centre"),
        (dome(log=[(5, 0)]), {}, "outside the dome"),
        (dome(log=PAIR, bees=[PAIR]), {}, "two flowers of one colour"),
        (dome(sheep=[[(0, 0), (1, 0), (2, 0)]]), {}, "wrong shape"),
        (dome(rabbits=[PAIR, [(1, 0), (2, 0)]]), {}, "one bee or animal at most"),
        (dome(spring=PAIR), {"components": {"springs": 1}}, "the box holds 1"),
        (
            dome(log=CENTRE),
            {
                "row": [["domino: log log"]],
                "phase": "piece",
                "hand": [DOMINO],
                "components": only_spaces([(-1, 0), *PAIR]),
            },
            "cannot all be laid",
        ),
    ],
)
def test_a_broken_position_is_refused(mine, keys, cause):
    with pytest.raises(BadInputError, match=cause):
        build(mine, **keys)


@pytest.mark.parametrize(
    ("components", "cause"),
    [
        ({"dome": {"four_players": ["d d", "d d", "d d"]}}, "row 2 needs 3 marks"),
        ({"dome": {"four_players": ["d d", "d x d", "d d"]}}, "centre must be a space"),
        ({"dome": {"four_players": ["l l", "l l l", "l l"]}}, "must be dark"),
        ({"dome": {"four_players": ["d d", "d dq d", "d d"]}}, "mark"),
        ({"animals": {"rabbit": {"cells": [[0, 0], [2, 0]]}}}, "different and joined"),
        ({"shapes": [{"name": "one", "cells": [[0, 0]], "tiles": ["log log"]}]}, "needs 1 words"),
        ({"shapes": [{"name": "spring", "cells": [[0, 0]], "tiles": []}]}, "none may be spring"),
        ({"development_tiles": [["square"]]}, "square"),
        ({"slot_costs": [0]}, "needs 6 numbers"),
        ({"water_track": {"spaces": 5}}, "must stay open"),
    ],
)
def test_impossible_components_are_refused(components, cause):
    with pytest.raises(BadInputError, match=cause):
        bee_envs.load("planet_bee", components=components)


def test_spaces_cut_off_from_the_centre_are_no_room():
    spaces = only_spaces([*PAIR, (3, 0), (4, 0)])
    state = build(
        dome(log=CENTRE), row=[["single: log", "single: log"], ["domino: log log"]], components=spaces
    )
    assert state.legal_names() == ["take spring"]
