"""Petrichor's ordinary rules: set-up, actions, passing, weather, harvest, the Bee and final scoring."""

import pytest

import bee_envs
from tests.games.petrichor.positions import (
    HONEY_CROPS,
    WEATHERS,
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

# Set-up


@pytest.mark.parametrize(
    ("players", "honey_tiles", "regular_tiles", "hands", "cards"),
    [
        (1, 2, 4, [7], 40),
        (2, 2, 5, [7, 8], 40),
        (3, 3, 6, [7] * 3, 40),
        (4, 4, 8, [6] * 4, 40),
        (5, 4, 12, [6] * 5, 48),
    ],
)
def test_set_up(players, honey_tiles, regular_tiles, hands, cards):
    position = bee_envs.load("petrichor", players=players).new_state(3).to_dict()
    is_honey = [t["crop"] in HONEY_CROPS for t in position["tiles"]]
    assert (is_honey.count(True), is_honey.count(False)) == (honey_tiles, regular_tiles)
    assert {t["dormant"] for t in position["tiles"]} == {1}
    assert [len(hand) for hand in position["hands"]] == hands
    assert len(position["deck"]) == cards - sum(hands)
    assert position["honey"][:players] == [2] * players
    assert position["bee"] == ("0,1" if players == 1 else "1,1")


def test_opening_clouds_go_in_reverse_order_on_cloudless_tiles():
    state = bee_envs.load("petrichor", players=3).new_state(0)
    for seat in (2, 1, 0):
        assert (state.player, len(legal(state))) == (seat, 7 + seat)
        state.apply(f"tile 0,{seat}")
    assert [tile(state, f"0,{seat}")["cloud"] for seat in range(3)] == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    assert (state.player, get(state, "part")) == (0, "first")


def test_a_view_hides_other_hands_and_the_deck_but_shows_discards():
    state = play(build(hands=[["frost", "sun"], ["rain"]]), "frost", "pay no pair")
    view = state.to_dict(player=1)
    assert view["hands"] == [[None], ["rain"]]
    assert view["discards"] == ["frost"]
    assert view["deck"] == [None] * 37


# Actions


def test_actions_need_a_target():
    assert legal(build(hand=WEATHERS)) == {"frost", "pass"}
    assert legal(build(tiles={"1,1": {"cloud": [0, 1]}}, hand=WEATHERS)) == {"frost", "pass"}
    assert legal(build(tiles={"1,1": {"cloud": [1, 1]}}, hand=WEATHERS)) == {*WEATHERS, "pass"}


def test_frost_makes_a_light_cloud_on_a_cloudless_tile():
    state = play(build(tiles={"1,1": {"cloud": [0, 1]}}, hand=["frost"]), "frost", "pay no pair")
    assert legal(state) == tile_names("0,1", "0,2", "1,0", "1,2", "2,0", "2,1")
    state.apply("tile 2,0")
    assert (tile(state, "2,0")["cloud"], tile(state, "2,0")["thunder"]) == ([1, 0], False)


@pytest.mark.parametrize(
    ("before", "cloud", "thunder", "drops"),
    [
        ([1, 0], [3, 0], False, [0, 0]),
        ([1, 1], [3, 1], True, [0, 0]),
        ([1, 4], [3, 4], True, [0, 0]),
        ([2, 4], [0, 0], False, [4, 4]),
        ([2, 5], [0, 0], False, [4, 5]),
    ],
)
def test_sun_adds_two_drops_before_the_cloud_is_checked(before, cloud, thunder, drops):
    after = tile(play(build(tiles={"1,1": {"cloud": before}}, hand=["sun"]), "sun", "pay no pair"), "1,1")
    assert (after["cloud"], after["thunder"], after["drops"]) == (cloud, thunder, drops)


def test_wind_merges_even_two_drops_into_a_thundercloud():
    state = build(tiles={"0,1": {"cloud": [1, 0]}, "1,1": {"cloud": [0, 1]}}, hand=["wind"])
    assert legal(play(state, "wind", "pay no pair")) == tile_names("0,2", "1,1")
    state.apply("tile 1,1")
    assert tile(state, "0,1")["cloud"] == [0, 0]
    assert (tile(state, "1,1")["cloud"], tile(state, "1,1")["thunder"]) == ([1, 1], True)


def test_rain_drops_any_colour_from_two_different_clouds():
    state = build(tiles={"0,1": {"cloud": [2, 2]}, "1,1": {"cloud": [1, 0]}}, hand=["rain"])
    assert legal(play(state, "rain", "pay no pair", "tile 0,1")) == {"colour +0", "colour +1"}
    assert legal(play(state, "colour +1")) == {"tile 1,1", "done"}
    state.apply("tile 1,1")
    first, second = tile(state, "0,1"), tile(state, "1,1")
    assert (first["cloud"], first["thunder"], first["drops"]) == ([2, 1], True, [0, 1])
    assert (second["cloud"], second["drops"]) == ([0, 0], [1, 0])
    assert get(state, "phase") == "vote"


def test_colours_are_named_from_the_deciding_seat():
    state = build(3, {"1,1": {"cloud": [1, 0, 1]}}, hands=[[], [], ["rain"]], player=2, actor=2)
    assert legal(play(state, "rain", "pay no pair")) == {"colour +0", "colour +1"}
    assert tile(play(state, "colour +1"), "1,1")["drops"] == [1, 0, 0]


@pytest.mark.parametrize(
    ("part", "hand", "payments"),
    [
        ("first", ["frost"], {"pay no pair"}),
        ("first", ["sun"], set()),
        ("first", ["sun", "rain"], {"pay one pair"}),
        ("first", ["frost", "sun"], {"pay no pair", "pay one pair"}),
        ("second", ["frost", "frost"], {"pay no pair"}),
        ("second", ["frost", "sun"], set()),
        ("second", ["frost", "sun", "wind"], {"pay one pair"}),
        ("second", ["sun", "wind", "rain"], set()),
        ("second", ["sun", "sun", "wind", "rain"], {"pay two pairs"}),
        ("second", ["frost", "frost", "sun", "rain"], {"pay no pair", "pay one pair", "pay two pairs"}),
    ],
)
def test_any_two_cards_stand_in_for_one(part, hand, payments):
    state = build(hand=hand, part=part)
    assert (legal(play(state, "frost")) if "frost" in legal(state) else set()) == payments


def test_the_vote_follows_the_action_and_not_the_cards():
    state = build(tiles={"1,1": {"cloud": [1, 0]}}, hand=["sun", "sun"], dice=[0, 1, 3])
    assert legal(play(state, "rain", "pay one pair", "card sun")) == {"card sun"}
    assert legal(play(state, "card sun")) == {"vote rain", "vote frost", "die 1", "die 3"}
    assert get(play(state, "vote frost"), "votes")["frost"] == [1, 0]


@pytest.mark.parametrize(("name", "dice", "score"), [("die 1", [0, 0, 3], 2), ("die 3", [0, 1, 2], 1)])
def test_lowering_a_die_scores(name, dice, score):
    state = play(build(hand=["frost"], dice=[0, 1, 3]), "frost", "pay no pair", "tile 1,1", name)
    assert (get(state, "dice"), points(state, "dice")) == (dice, [score, 0])


def test_a_second_action_votes_again_and_ends_the_turn():
    state = build(hand=["frost", "sun", "sun", "sun"])
    play(state, "frost", "pay no pair", "tile 1,1", "vote sun", "sun", "pay no pair", "vote sun")
    assert (get(state, "votes")["sun"], state.player) == ([2, 0], 1)


def test_declining_is_asked_while_any_card_is_held():
    opening = ("frost", "pay no pair", "tile 1,1", "vote sun")
    assert "done" in legal(play(build(hand=["frost", "sun"]), *opening))
    assert play(build(hand=["frost"]), *opening).player == 1


# Passing and clean-up


def test_the_first_to_pass_loses_the_hand_and_the_others_get_one_action():
    hands = [["sun"] * 6, ["wind", "rain"], ["frost"] * 6]
    state = play(build(3, hands=hands, player=1, actor=1), "pass")
    assert (get(state, "first_player"), get(state, "discards")) == (1, ["wind", "rain"])
    play(state, "frost", "pay no pair", "tile 1,1", "die 5")
    assert (state.player, legal(state)) == (2, {"card frost"})
    play(state, "card frost", "pass", "card sun", "card sun")
    assert get(state, "hands") == [["sun"] * 4, [], ["frost"] * 4]
    assert (get(state, "phase"), state.player) == ("select", 1)
    assert [len(hand) for hand in get(end_round(state), "hands")] == [11, 7, 11]
    assert (get(state, "discards"), get(state, "round"), state.player) == ([], 3, 1)


@pytest.mark.parametrize("passer", [0, 1])
def test_with_two_players_the_marker_alternates_whoever_passes(passer):
    state = pass_round(build(player=passer, actor=passer))
    assert get(state, "first_player") == state.player == 0
    end_round(state)
    assert get(state, "first_player") == state.player == 1
    assert [len(hand) for hand in get(state, "hands")] == [8, 7]


def test_dice_on_the_icon_stay_until_a_harvest():
    components = {"dice": {"faces": [0] + [5] * 5}}
    assert get(end_round(build(dice=[0, 0, 4], components=components)), "dice") in ([0, 0, 0], [0, 0, 5])
    rolls = {tuple(get(harvest(streams=[k] * 4), "dice")) for k in range(6)}
    assert len(rolls) > 1


def test_the_long_game_has_six_rounds():
    assert get(end_round(build(round=4, options={"rounds": 6})), "round") == 5
    assert end_round(build(round=6, options={"rounds": 6})).is_over


# Weather


def test_frost_comes_before_rain_and_so_empties_every_cloud():
    state = end_round(build(tiles={"1,1": {"cloud": [1, 1]}}, votes={"frost": [1], "rain": [2]}))
    assert (tile(state, "1,1")["cloud"], tile(state, "1,1")["drops"]) == ([0, 0], [1, 1])


def test_rain_weather_leaves_light_clouds():
    tiles = {"0,1": {"cloud": [1, 1]}, "1,1": {"cloud": [2, 2]}}
    state = end_round(build(tiles=tiles, votes={"wind": [1], "rain": [1]}))
    assert (tile(state, "0,1")["cloud"], tile(state, "1,1")["drops"]) == ([1, 1], [2, 2])


def test_sun_weather_doubles_in_turn_order_with_overflow_after_each():
    tiles = {"1,1": {"cloud": [3, 2, 0]}, "2,2": {"cloud": [0, 0, 1]}}
    state = pass_round(build(3, tiles, votes={"frost": [1], "sun": [1]}))
    assert (state.player, legal(state)) == (0, {"tile 1,1", "done"})
    assert tile(play(state, "tile 1,1"), "1,1")["drops"] == [6, 2, 0]
    assert state.player == 2  # seat 1's only cloud has gone
    assert tile(play(state, "done"), "2,2")["cloud"] == [0, 0, 1]


def test_wind_weather_shifts_in_reverse_order_and_is_compulsory():
    state = pass_round(build(3, {"0,0": {"drops": [0, 1, 0]}}, votes={"frost": [1], "wind": [1]}))
    for seat, source, target in [(2, "0,0", "0,1"), (1, "0,1", "1,1"), (0, "1,1", "2,1")]:
        assert (state.player, legal(state)) == (seat, tile_names(source))
        play(state, f"tile {source}", f"tile {target}")
    assert tile(state, "2,1")["drops"] == [0, 1, 0]


def test_selected_weathers_give_wins_and_the_other_markers_stay():
    state = end_round(build(votes={"frost": [2, 1], "sun": [0, 1], "rain": [0, 2]}))
    assert get(state, "voting_wins") == [1, 1]
    assert get(state, "votes") == {"frost": [0, 0], "sun": [0, 1], "wind": [0, 0], "rain": [0, 0]}


def test_the_last_round_resolves_all_four_weathers_but_counts_two_and_always_harvests():
    tiles = {"1,1": {"crop": "cotton", "cloud": [1, 0]}}
    state = build(tiles=tiles, round=4, votes={"frost": [0, 2], "sun": [1, 0], "wind": [0, 2]})
    play(pass_round(state), "tile 1,1")
    assert state.is_over and get(state, "ending") == "last_round"
    assert (get(state, "voting_wins"), points(state, "crops")) == ([0, 2], [5, 0])


# Harvest


@pytest.mark.parametrize(
    ("crop", "keys", "expected"),
    [
        ("grass", {}, [3, 2, 1, 0]),
        ("cotton", {}, [5, 3, 2, 1]),
        ("potato", {}, [3, 7, 2, 1]),
        ("wheat", {}, [2, 5, 3, 1]),
        ("corn", {}, [8, 5, 3, 1]),
        ("coffee", {}, [1, 1, 1, 1]),
        ("coffee", {"developed": True}, [10, 6, 3, 1]),
        ("rice", {}, [8, 6, 4, 2]),  # this round's Rain weather develops it
        ("blueberry", {"germinated": 1}, [5, 4, 3, 2]),
        ("apple", {"germinated": 1}, [1, 1, 1, 1]),
        ("apple", {"germinated": 1, "developed": True}, [8, 6, 4, 2]),
        ("passion_fruit", {"germinated": 2}, [12, 7, 4, 1]),
        *(("watermelon", {"germinated": n}, [4 * n, 2 * n, n, 0]) for n in range(5)),
    ],
)
def test_crops_pay_by_rank_and_are_cleared(crop, keys, expected):
    state = harvest(4, {"1,1": {"crop": crop, "drops": [4, 3, 2, 1], **keys}})
    assert points(state, "honey_crops" if crop in HONEY_CROPS else "crops") == expected == list(state.scores)
    assert get(state, "wheat") == [int(crop == "wheat"), 0, 0, 0]
    assert get(state, "honey") == ([5, 4, 3, 2] if crop == "blueberry" else [2] * 4)
    after = tile(state, "1,1")
    assert (after["drops"], after["germinated"], after["developed"]) == ([0] * 4, 0, False)


@pytest.mark.parametrize(
    ("crop", "drops", "germinated"),
    [
        ("cotton", 1, 0),
        ("potato", 2, 0),
        ("blueberry", 5, 0),
        ("apple", 1, 1),
        ("passion_fruit", 4, 1),
        ("watermelon", 3, 4),
    ],
)
def test_a_tile_that_is_not_growing_keeps_its_drops_and_pollen(crop, drops, germinated):
    state = harvest(2, {"1,1": {"crop": crop, "drops": [drops], "germinated": germinated}})
    after = tile(state, "1,1")
    assert (after["drops"], after["germinated"], list(state.scores)) == ([drops, 0], germinated, [0, 0])


def test_corn_pays_less_to_a_lone_player():
    assert points(harvest(2, {"1,1": {"crop": "corn", "drops": [4]}}), "crops") == [4, 0]


def test_sun_weather_develops_only_coffee_that_is_sprouting_and_not_rice():
    tiles = {
        "0,1": {"crop": "coffee", "drops": [4]},
        "1,1": {"crop": "coffee", "drops": [3]},
        "2,1": {"crop": "rice", "drops": [3]},
    }
    state = end_round(build(tiles=tiles), ("frost", "sun"))
    assert [tile(state, cell)["developed"] for cell in tiles] == [True, False, False]
    assert list(state.scores) == [0, 0]


def test_a_harvest_adds_dormant_pollen_except_on_the_promo_tiles():
    tiles = {"0,0": {"crop": "lake"}, "0,2": {"crop": "anthill"}, "1,1": {"dormant": 2}}
    assert [t["dormant"] for t in get(harvest(3, tiles), "tiles")] == [0, 1, 0, 1, 3, 1, 1, 1, 1]
    assert tile(end_round(build()), "1,1")["dormant"] == tile(finish(), "1,1")["dormant"] == 0


# The Bee


def test_the_bee_is_only_a_second_action_and_not_after_a_pass():
    state = build(hands=[["sun"], ["frost", "sun"]])
    assert legal(state) == {"pass"}
    play(state, "pass", "frost", "pay no pair", "tile 1,1", "vote sun")
    assert get(state, "phase") == "select"


def test_a_bee_step_costs_any_card_and_brings_no_vote():
    state = second_action(tiles={"1,1": {"crop": "grass", "dormant": 2}}, hand=["rain"], honey=[0, 2])
    assert legal(state) == {"bee step", "done"}
    assert legal(play(state, "bee step", "card rain")) == tile_names("0,2", "1,1")
    state.apply("tile 1,1")
    assert (get(state, "bee"), get(state, "pollen"), state.player) == ("1,1", [2, 0], 1)


@pytest.mark.parametrize(("crop", "honey"), list(zip(HONEY_CROPS, [2, 2, 1, 1], strict=True)))
def test_a_flight_costs_honey_and_may_stay_to_collect_the_yield(crop, honey):
    state = play(second_action(tiles={"0,1": {"crop": crop}}), "bee flight", "card frost")
    assert (len(legal(state)), get(state, "honey")) == (7, [1, 2])
    assert get(play(state, "tile 0,1"), "honey") == [1 + honey, 2]


def test_pollen_beyond_four_stays_on_the_tile():
    state = second_action(tiles={"1,1": {"crop": "apple", "dormant": 2}}, pollen=[3])
    play(state, "bee step", "card frost", "tile 1,1")
    assert legal(state) == {"collect pollen", "collect honey", "place 1 drop", "place 2 drops"}
    state.apply("collect pollen")
    assert (get(state, "pollen"), tile(state, "1,1")["dormant"]) == ([4, 0], 1)


@pytest.mark.parametrize(
    ("crop", "before", "after"),
    [
        ("grass", 0, 0),
        ("apple", 0, 1),
        ("blueberry", 1, 1),
        ("passion_fruit", 0, 2),
        ("watermelon", 1, 3),
        ("watermelon", 3, 4),
    ],
)
def test_spent_pollen_lands_drops_and_germinates_up_to_the_limit(crop, before, after):
    state = second_action(tiles={"1,1": {"crop": crop, "germinated": before}}, pollen=[3])
    placed = tile(play(state, "bee step", "card frost", "tile 1,1", "place 2 drops"), "1,1")
    assert (placed["drops"], placed["germinated"], get(state, "pollen")) == ([2, 0], after, [1, 0])


def test_the_bees_power_costs_a_honey_and_no_card():
    state = second_action(tiles={"2,0": {"crop": "apple"}}, hand=[], options={"bees_power": 0})
    assert legal(state) == {"bees power", "done"}
    assert get(play(state, "bees power", "tile 2,0"), "honey") == [3, 2]
    assert "bees power" not in legal(second_action(options={"bees_power": 1}))
    assert "bees power" not in legal(second_action(options={"bees_power": 0}, honey=[0, 2]))


@pytest.mark.parametrize(("name", "honey", "holder"), [("forecast 17", 6, None), ("done", 2, 1)])
@pytest.mark.parametrize("this_round", [2, 4])
def test_forecast_17_may_follow_any_harvest(name, honey, holder, this_round):
    state = harvest(options={"forecasts": True}, forecast_17=1, round=this_round)
    assert (state.player, legal(state)) == (1, {"forecast 17", "done"})
    state.apply(name)
    assert (get(state, "honey"), get(state, "forecast_17")) == ([2, honey], holder)
    assert state.is_over == (this_round == 4)


def test_forecast_18_is_a_whole_turn_of_two_free_bee_steps():
    tiles = {"1,1": {"crop": "grass", "dormant": 1}, "2,1": {"crop": "cotton"}}
    state = build(tiles=tiles, hand=["sun"], options={"forecasts": True}, forecast_18=0)
    assert legal(play(state, "forecast 18", "tile 1,1")) == {"forecast 18", "done"}
    play(state, "forecast 18", "tile 2,1")
    assert (tile(state, "2,1")["drops"], state.player) == ([1, 0], 1)
    assert (get(state, "forecast_18"), get(state, "hands")[0]) == (None, ["sun"])


# Final scoring


@pytest.mark.parametrize(
    ("players", "printed", "shifted"),
    [
        (1, [10], [10]),
        (2, [10, 0], [10, 0]),
        (3, [10, 0, 0], [12, 6, 0]),
        (4, [12, 6, 0, 0], [15, 9, 4, 0]),
        (5, [15, 9, 4, 0, 0], [15, 9, 4, 0, 0]),
    ],
)
def test_the_honey_table(players, printed, shifted):
    honey = [9, 4, 3, 2, 1]
    assert points(finish(players, honey=honey), "honey") == printed
    assert points(finish(players, honey=honey, options={"shifted_honey_table": True}), "honey") == shifted


def test_voting_wins_wheat_and_head_start_make_the_final_score():
    state = finish(3, voting_wins=[4, 2, 0], wheat=[1, 2, 0], options={"head_start": [0, 0, 15.5]})
    assert (points(state, "voting_wins"), points(state, "wheat")) == ([10, 3, 0], [0, 12, 0])
    assert (list(state.scores), get(state, "winners")) == ([10, 15, 15.5], [2])
