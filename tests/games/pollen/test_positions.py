"""Positions and boxes that Pollen refuses."""

import pytest

import bee_envs
from bee_envs.engine import BadInputError
from tests.games.pollen.positions import build, side

HANDS = ("b1 b2 b3", "u0 u1 u2")
SNEAKY = {"gifts": ("b0", "u4")}
HOLE = [{**entry, "depth": 1} for entry in side(0, "b4")]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"sides": ("bm", "")}, "never placed"),
        ({"sides": ("b5 b5", "")}, "more of 'bee 5'"),
        ({"sides": ("b4 b4", ""), "components": {"side_depth": 1}}, "depth is at most 0"),
        ({"keys": {"board": HOLE}}, "a hole lies only"),
        ({"keys": {"round": 2}}, "one round"),
        ({"keys": {"action_points": 0}}, "action_points in phase act"),
        ({"keys": {"phase": "spend", "action_points": 1}}, "belong to Old Sneaky Bee"),
        ({"keys": {"objectives": [[0, 1, 2], [0, 1, 2]]}}, "two cards of the box"),
        ({"keys": {"hands": [["bee 1"], ["bumblebee 1"]]}}, "hand must be full"),
        ({"keys": {"hands": [["wasp 1"], []]}}, "wasp 1"),
        ({**SNEAKY, "keys": {"phase": "spend", "action_points": 1}}, "a Move card to spend"),
        ({**SNEAKY, "keys": {"known": [["foreign move"], []]}}, "known is untrue"),
        ({**SNEAKY, "keys": {"known": [["foreign card"], []]}}, "whose side has room"),
        ({**SNEAKY, "keys": {"discards": [["bumblebee 4"], []]}}, "never discarded"),
        ({**SNEAKY, "keys": {"gifts": [["bee 0"], []]}}, "must have given 1"),
        ({**SNEAKY, "keys": {"hand_shown": [False, True]}}, "cannot be out"),
    ],
)
def test_impossible_positions_are_refused(table, message):
    with pytest.raises(BadInputError, match=message):
        build(HANDS, **table)


def test_a_hole_that_the_hand_cannot_repair_is_refused():
    keys = {"board": HOLE, "phase": "spend", "action_points": 1}
    assert build(("b1 bm", HANDS[1]), keys=keys, **SNEAKY).legal_names() == ["spend move"]
    with pytest.raises(BadInputError, match="repair any hole"):
        build(("bm", HANDS[1]), keys=keys, **SNEAKY)


@pytest.mark.parametrize(
    ("components", "message"),
    [
        ({"move_cards": 10}, "give 25 cards"),
        ({"insect_cards": [0] * 6, "move_cards": 0}, "give 0 cards"),
        ({"gift_count": 18}, "only 17 cards"),
        ({"objectives": [[0, 1], [0, 1]]}, "no two may be alike"),
        ({"objectives": [[1, 0], [2]]}, "rising"),
    ],
)
def test_impossible_boxes_are_refused(components, message):
    with pytest.raises(BadInputError, match=message):
        bee_envs.load("pollen", old_sneaky_bee=True, components=components)
