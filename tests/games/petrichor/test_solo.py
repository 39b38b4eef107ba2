"""Southern Winds, the solo opponent."""

import pytest

import bee_envs
from tests.games.petrichor.positions import HONEY_CROPS, build, end_round, finish, get, play, points, tile

# From worst to best: 0,0  0,1  0,2  1,0  1,1  1,2
CROPS = {"0,0": "grass", "0,1": "grass", "0,2": "potato", "1,0": "corn", "1,1": "apple", "1,2": "watermelon"}
LED = {"drops": [0, 4]}  # enough for the neutral to lead a growing tile


def solo(tiles=None, **keys):
    return build(
        1, {cell: {"crop": crop, **(tiles or {}).get(cell, {})} for cell, crop in CROPS.items()}, **keys
    )


def flip(card, tiles=None, **keys):
    """The neutral plays this card after a pass. With so few votes a tie then halts the round."""
    state = play(solo(tiles, neutral_card=card, **keys), "pass")
    assert get(state, "phase") == "select"
    return state


def neutral_points(state):
    return get(state, "neutral")["points"]


def neutral_votes(state):
    return [weather for weather, markers in get(state, "votes").items() for _ in range(markers[1])]


def test_the_neutral_starts_with_a_cloud_and_the_yields_as_honey():
    game = bee_envs.load("petrichor", players=1)
    for position in (game.new_state(seed).to_dict() for seed in range(8)):
        crops = [t["crop"] for t in position["tiles"] if t["crop"] in HONEY_CROPS]
        assert position["honey"] == [2, sum(2 if crop in ("apple", "blueberry") else 1 for crop in crops)]
        assert [t["cloud"] for t in position["tiles"] if any(t["cloud"])] == [[0, 1]]
        assert len(position["neutral"]["deck"]) == 11


def test_a_card_follows_each_turn_and_the_deck_is_hidden():
    state = play(solo(hand=["frost"]), "frost", "pay no pair", "tile 0,0", "vote sun")
    assert state.to_dict(player=0)["neutral"] == {"points": 1, "deck": [None] * 10, "discards": ["harvest"]}


def test_frost_goes_to_the_best_wanted_cloudless_tile():
    state = flip("frost next", {"1,2": LED, "1,1": {"cloud": [1]}})
    assert (tile(state, "1,0")["cloud"], neutral_votes(state)) == ([0, 1], ["sun"])


def test_frost_settles_for_an_unwanted_tile():
    state = flip("frost", {cell: LED if cell == "1,0" else {"cloud": [1]} for cell in CROPS})
    assert (tile(state, "1,0")["cloud"], neutral_votes(state)) == ([0, 1], ["frost"])


def test_equal_priorities_rise_in_reading_order():
    state = flip("sun", {"0,0": {"cloud": [0, 1]}, "0,1": {"cloud": [0, 1]}})
    assert (tile(state, "0,0")["cloud"], tile(state, "0,1")["cloud"]) == ([0, 1], [0, 3])


def test_wind_moves_the_lowest_cloud_to_its_best_wanted_neighbour():
    state = flip("wind", {"0,2": {"cloud": [0, 1]}, "1,0": {"cloud": [0, 2]}, "1,2": LED})
    assert (tile(state, "0,1")["cloud"], tile(state, "1,0")["cloud"]) == ([0, 1], [0, 2])


def test_rain_falls_from_the_two_best_clouds():
    state = flip("rain next", {cell: {"cloud": [1, 1]} for cell in ("0,0", "0,2", "1,1")})
    assert [t["drops"][1] for t in get(state, "tiles")] == [0, 0, 1, 0, 1, 0]
    assert neutral_votes(state) == ["frost"]


def test_harvest_lowers_the_die_nearest_the_icon():
    state = flip("harvest", dice=[0, 1, 4])
    assert (get(state, "dice"), neutral_points(state), neutral_votes(state)) == ([0, 0, 4], 2, [])


@pytest.mark.parametrize(
    ("card", "votes"),
    [
        *((weather, [weather]) for weather in ("frost", "sun", "wind", "rain")),
        *((card, []) for card in ("harvest", "bee honey", "bee vote")),
    ],
)
def test_a_blocked_card_scores_a_point_and_only_weather_cards_still_vote(card, votes):
    state = flip(card, {"0,0": {"drops": [0, 20]}}, dice=[0, 0, 0])
    assert (neutral_points(state), neutral_votes(state), get(state, "honey")) == (1, votes, [2, 2])
    assert (tile(state, "0,0")["drops"], get(state, "bee")) == ([0, 20], "0,1")


def test_with_no_marker_the_neutral_does_not_vote():
    assert neutral_votes(flip("sun", votes={"rain": [0, 12]})) == ["rain"] * 12


@pytest.mark.parametrize(("taste", "honey"), [(False, 4), (True, 5)])
def test_a_bee_card_clears_dormant_pollen_germinates_and_places_drops(taste, honey):
    state = flip("bee honey", {"1,2": {"dormant": 2}}, options={"taste_of_honey": taste})
    melon = tile(state, "1,2")
    assert (melon["dormant"], melon["germinated"], melon["drops"]) == (0, 1, [0, 2])
    assert (get(state, "bee"), get(state, "honey")) == ("1,2", [2, honey])


def test_the_bee_leaves_its_tile_and_goes_where_the_neutral_leads_but_nothing_grows():
    state = flip(
        "bee honey", {"1,1": {"drops": [0, 1], "germinated": 1}, "0,0": {"drops": [0, 18]}}, bee="1,2"
    )
    assert (tile(state, "1,1")["drops"], tile(state, "1,1")["germinated"]) == ([0, 2], 1)


def test_a_bee_card_is_blocked_when_only_its_own_tile_is_wanted():
    tiles = {"0,0": {"drops": [0, 1]}, "0,2": LED, "1,0": LED, "1,1": {**LED, "germinated": 1}, "1,2": LED}
    state = flip("bee vote", tiles)
    assert (neutral_points(state), get(state, "dice"), neutral_votes(state)) == (1, [3, 4, 5], [])


def test_germinating_needs_a_token_in_the_box():
    state = flip("bee honey", {"0,0": {"dormant": 2}}, pollen=[4], components={"pollen": {"tokens": 6}})
    assert (tile(state, "1,2")["drops"], tile(state, "1,2")["germinated"]) == ([0, 2], 0)


@pytest.mark.parametrize(("dice", "score"), [([2, 3, 4], 1), ([0, 0, 0], 0)])
def test_the_other_bee_card_lowers_a_die_and_votes_for_the_first_emptiest_weather(dice, score):
    state = flip("bee vote", dice=dice, votes={"frost": [1], "wind": [1]})
    assert (neutral_points(state), neutral_votes(state)) == (score, ["sun"])


def test_an_empty_deck_is_reshuffled_when_a_card_is_needed():
    cards = sorted(get(solo(), "neutral")["deck"])
    state = solo(hand=["frost"], neutral={"points": 0, "deck": [], "discards": cards})
    neutral = get(play(state, "frost", "pay no pair", "tile 0,0", "vote sun"), "neutral")
    assert (len(neutral["deck"]), sorted(neutral["deck"] + neutral["discards"])) == (10, cards)


def test_in_sun_weather_the_neutral_doubles_where_it_has_most():
    tiles = {"0,0": {"cloud": [0, 2]}, "0,2": {"cloud": [0, 2]}, "1,2": {"cloud": [0, 1]}}
    state = end_round(solo(tiles), ("frost", "sun"))
    assert [t["cloud"][1] for t in get(state, "tiles")] == [2, 0, 4, 0, 0, 1]
    assert (get(state, "first_player"), get(state, "neutral")["discards"]) == (0, [])


def test_in_wind_weather_the_neutral_first_blows_a_drop_off_the_best_growing_tile():
    tiles = {"0,0": {"drops": [1]}, "0,2": {"drops": [2, 1]}, "1,2": {"drops": [3]}}
    state = end_round(solo(tiles), ("frost", "wind"))
    assert [t["drops"][0] for t in get(state, "tiles")] == [1, 1, 1, 0, 0, 3]
    assert get(state, "action") == "shift"


def test_the_neutral_ties_harvests_and_gains_blueberry_honey_like_a_player():
    tiles = {"1,1": {"crop": "blueberry", "drops": [1, 1], "germinated": 1}}
    state = end_round(solo(tiles, dice=[0, 0, 0], votes={"frost": [1, 1]}))
    assert (points(state, "honey_crops"), neutral_points(state)) == ([4], 1 + 4)
    assert (get(state, "honey"), get(state, "voting_wins")) == ([4, 4], [1, 1])


@pytest.mark.parametrize(("head_start", "winners"), [(0, []), (0.5, [0])])
def test_the_player_must_finish_strictly_ahead(head_start, winners):
    # The neutral's last card lowers a die for the point that levels the scores; honey and wheat are tied.
    state = finish(1, voting_wins=[1, 0], wheat=[1, 1], options={"head_start": [head_start]})
    assert (state.scores[0] - head_start, neutral_points(state), get(state, "winners")) == (13, 13, winners)
