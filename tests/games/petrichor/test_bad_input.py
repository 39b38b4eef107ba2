"""Options, components and half-made turns that the rules could not finish are refused."""

import pytest

import bee_envs
from bee_envs.engine import BadInputError
from tests.games.petrichor.positions import build

CLOUD = {"1,1": {"cloud": [1]}}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"players": 1, "rounds": 6}, "4 rounds"),
        ({"players": 1, "lake": True}, "no Lake"),
        ({"taste_of_honey": True}, "solo only"),
        ({"bees_power": 2}, "seat from 0 to 1"),
        ({"components": {"fields.two.shape": ["##.#", "##.#"]}}, "connected"),
        ({"components": {"fields.two.bee": [0, 0]}}, "on a tile"),
        ({"components": {"fields.two.honey_tiles": 5}}, "at most 4"),
        ({"components": {"pollen.tokens": 6}}, "one to each crop"),
        ({"players": 5, "components": {"clouds.count": 4}}, "opening cloud"),
    ],
)
def test_a_game_that_cannot_be_set_up(options, cause):
    with pytest.raises(BadInputError, match=cause):
        bee_envs.load("petrichor", **options)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"tiles": {"1,1": {"drops": [21]}}}, "20 drops"),
        ({"tiles": {"1,1": {"cloud": [8]}}}, "overflows"),
        ({"tiles": {"1,1": {"carried": [1]}}}, "0 ants"),
        ({"tiles": {"1,1": {"crop": "coffee", "developed": True}}}, "not growing"),
        ({"phase": "pay", "action": "frost", "hand": ["sun"]}, "cannot pay"),
        ({"phase": "pay", "action": "wind", "hand": ["wind"]}, "no target"),
        ({"phase": "card", "action": "frost", "count": 2, "hand": ["sun"]}, "owed"),
        ({"phase": "target", "action": "wind", "tiles": CLOUD}, "source does not go"),
        ({"phase": "target", "action": "wind", "source": "0,1", "tiles": CLOUD}, "nothing that"),
        ({"phase": "lift", "action": "sun", "target": "0,1", "count": 2, "tiles": CLOUD}, "that target"),
        ({"phase": "target", "action": "double", "part": None, "tiles": CLOUD}, "two weathers"),
        ({"phase": "shortage", "part": None, "waiting": ["1,1"]}, "not enough"),
        ({"passer": 0}, "no more turns"),
    ],
)
def test_a_position_that_play_could_not_reach(keys, cause):
    with pytest.raises(BadInputError, match=cause):
        build(**keys)
