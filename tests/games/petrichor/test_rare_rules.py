"""Ties, shortages, the Anthill and the Lake: what random play seldom reaches."""

import pytest

import bee_envs
from tests.games.petrichor.positions import (
    build,
    end_round,
    finish,
    get,
    harvest,
    legal,
    pass_round,
    play,
    points,
    second_action,
    tile,
    tile_names,
)

SEATS = [2, 3, 4, 5]
FEW_DROPS = {"drops": 4}

# Ties


@pytest.mark.parametrize(
    ("drops", "expected"),
    [
        ([2, 2], [3, 3]),
        ([3, 3, 1], [3, 3, 2]),
        ([2, 2, 2], [3, 3, 3]),
        ([4, 2, 2, 1], [5, 2, 2, 1]),
        ([2, 2, 1, 1], [3, 3, 1, 1]),
        ([3, 3, 2, 2, 1], [3, 3, 1, 1, 0]),
    ],
)
def test_a_tie_on_a_crop_slips_everyone_from_there_down(drops, expected):
    assert points(harvest(len(drops), {"1,1": {"crop": "cotton", "drops": drops}}), "crops") == expected


def test_a_tied_lead_earns_no_wheat_token_and_less_blueberry_honey():
    tiles = {
        "0,1": {"crop": "wheat", "drops": [2, 2]},
        "1,1": {"crop": "blueberry", "drops": [1, 1], "germinated": 1},
    }
    state = harvest(2, tiles)
    assert (get(state, "wheat"), get(state, "honey"), list(state.scores)) == ([0, 0], [4, 4], [9, 9])


@pytest.mark.parametrize("players", [1, *SEATS])
@pytest.mark.parametrize(
    ("votes", "offers"),
    [
        ({}, [{"frost", "sun", "wind", "rain"}, {"sun", "wind", "rain"}]),
        ({"sun": [1]}, [{"frost", "wind", "rain"}]),
        ({"frost": [1], "sun": [0, 1], "rain": [1]}, [{"frost", "sun", "rain"}, {"sun", "rain"}]),
        ({"frost": [1], "sun": [0, 1]}, []),
    ],
)
def test_the_first_player_settles_ties_between_weathers(players, votes, offers):
    state = pass_round(build(players, votes=votes))
    for offer in offers:
        assert (state.player, legal(state)) == (0, {f"select {weather}" for weather in offer})
        state.apply(min(legal(state)))
    assert get(state, "round") == 3


@pytest.mark.parametrize(
    ("markers", "wins"),
    [
        *(([2, 2, 1, 1, 0][:n], [1, 1, 0, 0, 0][:n]) for n in SEATS),
        ([3, 2, 2, 1], [1, 0, 0, 0]),
        ([3, 2, 2, 1, 0], [2, 1, 1, 0, 0]),
        ([0, 0, 1, 0, 0], [0, 0, 2, 0, 0]),
        ([0, 0, 0], [0, 0, 0]),
    ],
)
def test_voting_wins_with_ties_and_runners_up(markers, wins):
    assert get(end_round(build(len(markers), votes={"frost": markers})), "voting_wins") == wins


@pytest.mark.parametrize(
    ("honey", "expected"),
    [
        ([3, 3], [0, 0]),
        ([3, 3, 1], [0, 0, 0]),
        ([3, 3, 1, 0], [6, 6, 0, 0]),
        ([1, 0, 0, 0, 0], [15, 4, 4, 4, 4]),
        ([3, 3, 2, 1, 0], [9, 9, 4, 0, 0]),
    ],
)
def test_ties_for_honey(honey, expected):
    assert points(finish(len(honey), honey=honey), "honey") == expected


@pytest.mark.parametrize("players", SEATS)
def test_tied_wheat_leaders_all_score_and_it_takes_a_token(players):
    assert points(finish(players, wheat=[1, 1]), "wheat") == [12, 12, 0, 0, 0][:players]
    assert points(finish(players), "wheat") == [0] * players


@pytest.mark.parametrize("players", SEATS)
def test_a_tied_game_goes_to_voting_wins_and_is_then_shared(players):
    state = finish(players, voting_wins=[1, 2], options={"head_start": [2] + [0] * (players - 1)})
    assert (state.scores[0], get(state, "winners")) == (state.scores[1], [1])
    assert get(finish(players, voting_wins=[2, 2]), "winners") == [0, 1]


def test_wins_past_the_track_pay_its_last_entry():
    state = finish(voting_wins=[4, 2], components={"voting": {"points": [0, 1, 7]}})
    assert points(state, "voting_wins") == [7, 7]


# Running out


@pytest.mark.parametrize(("dice", "after"), [([0, 2, 2], [0, 1, 2]), ([0, 0, 0], [0, 0, 0])])
def test_with_no_marker_the_vote_must_be_a_die_or_is_skipped(dice, after):
    state = play(build(hand=["frost"], votes={"sun": [12]}, dice=dice), "frost", "pay no pair", "tile 1,1")
    assert (state.player, get(state, "dice"), get(state, "votes")["frost"]) == (1, after, [0, 0])


def test_frost_joins_a_rival_cloud_when_five_players_have_all_twelve_out():
    tiles = {f"{r},{c}": {"cloud": [int(r > 0), 1]} for r in range(3) for c in range(4)}
    state = play(build(5, tiles, hand=["frost"]), "frost", "pay no pair")
    assert legal(state) == tile_names("0,0", "0,1", "0,2", "0,3")
    assert tile(play(state, "tile 0,2"), "0,2")["cloud"] == [1, 1, 0, 0, 0]
    assert "frost" not in legal(build(4, tiles, hand=["frost"]))


def test_with_an_empty_supply_one_lift_is_compulsory_and_the_next_optional():
    tiles = {"0,1": {"drops": [1]}, "1,1": {"cloud": [1], "drops": [2, 1]}}
    state = play(build(2, tiles, ["sun"], components=FEW_DROPS), "sun", "pay no pair")
    assert legal(state) == tile_names("0,1", "1,1")
    assert legal(play(state, "tile 0,1")) == {"tile 1,1", "done"}
    assert tile(play(state, "done"), "1,1")["cloud"] == [2, 0]


def test_drops_are_never_lifted_from_clouds():
    state = build(2, {"1,1": {"cloud": [4]}}, ["frost", "sun"], components=FEW_DROPS)
    assert legal(state) == {"wind", "rain", "pass"}


def test_a_lift_can_undo_a_developed_crop():
    tiles = {"1,1": {"crop": "coffee", "drops": [4], "developed": True}}
    state = play(build(2, tiles, ["frost"], components=FEW_DROPS), "frost", "pay no pair", "tile 0,1")
    assert (tile(state, "1,1")["drops"], tile(state, "1,1")["developed"]) == ([3, 0], False)


def test_doubling_adds_what_the_supply_and_lifts_allow():
    tiles = {"0,1": {"drops": [1]}, "1,1": {"cloud": [3]}}
    state = end_round(build(2, tiles, components={"drops": 5}), ("frost", "sun"))
    assert legal(play(state, "tile 1,1")) == {"tile 0,1", "done"}
    assert tile(play(state, "tile 0,1"), "1,1")["cloud"] == [5, 0]


def test_the_bee_lifts_only_from_other_tiles_and_spends_one_pollen_a_drop():
    tiles = {"0,1": {"drops": [1]}, "1,1": {"crop": "watermelon", "drops": [3]}}
    state = second_action(2, tiles, pollen=[2], components=FEW_DROPS)
    assert legal(play(state, "bee step", "card frost", "tile 1,1")) == {"collect honey", "place 1 drop"}
    placed = tile(play(state, "place 1 drop"), "1,1")
    assert (placed["drops"], placed["germinated"], get(state, "pollen")) == ([4, 0], 1, [1, 0])


def test_a_bee_move_is_legal_with_nothing_to_do():
    state = play(second_action(2, {"1,1": {"crop": "grass"}}), "bee step", "card frost", "tile 1,1")
    assert (get(state, "bee"), state.player) == ("1,1", 1)


def test_short_pollen_goes_to_honey_tiles_then_emptier_tiles_then_by_choice():
    tiles = {
        "0,1": {"crop": "apple", "dormant": 2},
        "0,2": {"crop": "blueberry", "dormant": 2},
        **{cell: {"dormant": 1} for cell in ("1,0", "1,1", "1,2")},
        "2,0": {"dormant": 2},
    }
    state = harvest(2, tiles, pollen=[4, 4], components={"pollen": {"tokens": 22}})
    assert (state.player, legal(state)) == (1, tile_names("1,0", "1,1", "1,2"))
    assert legal(play(state, "tile 1,2")) == tile_names("1,0", "1,1")
    state.apply("tile 1,0")
    assert [t["dormant"] for t in get(state, "tiles")] == [3, 3, 2, 1, 2, 2, 1]
    assert get(state, "round") == 3


def test_harvested_pollen_is_spread_again_to_the_emptier_honey_tile():
    tiles = {
        "0,1": {"crop": "apple", "dormant": 2},
        "0,2": {"crop": "blueberry", "dormant": 1, "germinated": 1, "drops": [2]},
    }
    state = harvest(2, tiles, pollen=[4], components={"pollen": {"tokens": 8}})
    assert [t["dormant"] for t in get(state, "tiles")] == [2, 2, 0, 0, 0, 0, 0]


# The Anthill


def test_an_ant_moves_once_a_turn_for_free_and_may_make_a_crop_grow():
    tiles = {"1,1": {"crop": "anthill", "carried": [2, 1]}, "0,1": {"crop": "cotton", "drops": [0, 1]}}
    state = build(2, tiles, dice=[0, 0, 0])
    assert legal(play(state, "ant")) == tile_names("0,1", "1,0", "1,2", "2,1")
    assert (legal(play(state, "tile 0,1")), state.player) == ({"pass"}, 0)
    end_round(state)
    assert points(state, "crops") == [3, 3]
    assert (tile(state, "0,1")["carried"], tile(state, "1,1")["carried"]) == ([0, 0], [1, 1])


def test_an_ant_may_move_after_a_last_action():
    state = build(2, {"1,1": {"crop": "anthill", "carried": [0, 1]}}, hands=[[], ["frost"]])
    assert legal(play(state, "pass", "frost", "pay no pair", "tile 0,1", "vote sun")) == {"ant", "done"}


def test_an_ant_that_leaves_can_undo_a_developed_crop():
    tiles = {
        "1,1": {"crop": "anthill"},
        "0,1": {"crop": "rice", "drops": [2], "carried": [1], "developed": True},
    }
    state = play(build(2, tiles), "ant", "tile 1,1")
    assert (tile(state, "0,1")["developed"], tile(state, "1,1")["carried"]) == (False, [1, 0])


def test_the_first_player_picks_drops_for_ants_during_another_turn():
    tiles = {"1,1": {"crop": "anthill", "cloud": [1, 5, 1]}}
    state = build(3, tiles, hands=[[], ["sun"], []], player=1, actor=1, first_player=2)
    play(state, "sun", "pay no pair")
    assert (state.player, get(state, "actor")) == (2, 1)
    assert legal(state) == {"colour +0", "colour +1", "colour +2"}
    play(state, "colour +0", "colour +1")  # only one colour is left, so the other ants load unasked
    assert (tile(state, "1,1")["carried"], tile(state, "1,1")["drops"]) == ([1, 4, 1], [0, 3, 0])
    assert (state.player, get(state, "phase")) == (1, "vote")


def test_a_harvested_ant_goes_home_and_loads_before_pollen_is_spread():
    tiles = {
        "1,1": {"crop": "anthill", "carried": [5], "drops": [1, 1]},
        "0,1": {"crop": "grass", "carried": [1]},
    }
    state = harvest(2, tiles)
    assert (get(state, "phase"), state.player, tile(state, "0,1")["dormant"]) == ("load", 1, 0)
    state.apply("colour +0")
    assert (tile(state, "1,1")["carried"], tile(state, "0,1")["dormant"]) == ([5, 1], 1)
    assert list(state.scores) == [3, 0]


def test_rain_weather_on_the_anthill_is_loaded_before_voting_wins():
    state = end_round(build(2, {"1,1": {"crop": "anthill", "cloud": [6, 1]}}, votes={"rain": [1]}))
    assert (get(state, "action"), state.player, get(state, "voting_wins")) == ("downpour", 0, [0, 0])
    assert get(play(state, "colour +1"), "voting_wins") == [1, 0]


def test_wind_weather_blows_spare_drops_but_not_carried_ones():
    tiles = {"1,1": {"crop": "anthill", "carried": [5], "drops": [0, 1]}, "0,1": {"carried": [1]}}
    assert legal(end_round(build(2, tiles), ("frost", "wind"))) == {"tile 1,1"}


def test_a_lifted_ant_goes_home_and_loads_after_the_effect():
    tiles = {"1,1": {"crop": "anthill", "drops": [0, 1]}, "0,1": {"carried": [1], "drops": [3]}}
    state = build(2, tiles, ["frost"], components={"drops": 4, "ants": 1})
    assert legal(play(state, "frost", "pay no pair", "tile 2,0")) == {"tile 0,1", "ant at 0,1"}
    assert tile(play(state, "ant at 0,1"), "1,1")["carried"] == [0, 1]


def test_drops_that_the_bee_places_on_the_anthill_are_loaded():
    state = second_action(2, {"1,1": {"crop": "anthill"}}, pollen=[2])
    assert tile(play(state, "bee step", "card frost", "tile 1,1", "place 2 drops"), "1,1")["carried"] == [
        2,
        0,
    ]


# The Lake


def test_the_bee_never_starts_on_or_moves_to_the_lake():
    game = bee_envs.load("petrichor", players=2, lake=True)
    starts = {(tile(s, "1,1")["crop"] == "lake", get(s, "bee")) for s in map(game.new_state, range(80))}
    assert starts == {(False, "1,1"), (True, "1,2")}
    lake = {"1,1": {"crop": "lake"}}
    assert get(play(second_action(2, lake), "bee step", "card frost"), "bee") == "0,2"
    assert "tile 1,1" not in legal(play(second_action(2, lake), "bee flight", "card frost"))


@pytest.mark.parametrize(("waiting", "cloud"), [([0, 0], [4, 0]), ([0, 3], [4, 3]), ([0, 4], [0, 0])])
def test_a_cloud_blown_onto_the_lake_merges_takes_three_drops_and_may_overflow(waiting, cloud):
    state = build(2, {"0,1": {"cloud": [1]}, "1,1": {"crop": "lake", "cloud": waiting}}, ["wind"])
    lake = tile(play(state, "wind", "pay no pair", "tile 1,1"), "1,1")
    assert (lake["cloud"], lake["drops"]) == (cloud, [0, 0])


def test_the_lake_makes_a_player_with_no_supply_lift():
    tiles = {"0,1": {"cloud": [1]}, "1,1": {"crop": "lake"}, "2,0": {"drops": [3]}}
    state = play(build(2, tiles, ["wind"], components=FEW_DROPS), "wind", "pay no pair", "tile 1,1")
    assert legal(state) == {"tile 2,0", "done"}
    assert tile(play(state, "tile 2,0", "done"), "1,1")["cloud"] == [3, 0]


def test_a_cloud_leaves_the_lake_along_cloudless_tiles():
    tiles = {"0,0": {"crop": "lake", "cloud": [1]}, **{c: {"cloud": [0, 1]} for c in ("1,0", "1,1", "1,2")}}
    state = play(build(3, tiles, ["wind"]), "wind", "pay no pair")
    assert legal(state) == tile_names("0,1", "0,2", "1,0", "1,1", "1,2")
    assert tile(play(state, "tile 1,2"), "1,2")["cloud"] == [1, 1, 0]


def test_frost_on_the_lake_has_no_bonus():
    state = play(build(2, {"1,1": {"crop": "lake"}}, ["frost"]), "frost", "pay no pair", "tile 1,1")
    assert tile(state, "1,1")["cloud"] == [1, 0]


def test_an_ant_that_walks_into_the_lake_goes_home_for_a_spare_drop():
    tiles = {"0,1": {"crop": "anthill", "carried": [6], "drops": [0, 1]}, "1,1": {"crop": "lake"}}
    state = play(build(2, tiles), "ant", "tile 1,1")
    assert (tile(state, "0,1")["carried"], tile(state, "1,1")["carried"]) == ([5, 1], [0, 0])
