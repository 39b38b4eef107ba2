"""Constructed cases for the Radioactive Bees rules and ties that random play seldom reaches."""

from itertools import combinations

import pytest

from tests.games.radioactive_bees.positions import (
    ANGLE,
    LINE,
    POWERS,
    STRIP,
    TRIANGLE,
    build,
    floor,
    load,
    offered,
    play,
    strip_game,
    tile,
)
from tests.reference.chance import shuffle

# A triangular hollow apart from the strip, so that a low gap can stay open while the strip grows.
HOLLOW = {"board": {"cells": [*STRIP, [0, -3], [1, -3], [0, -2]]}}
TWO_TRIANGLES = [tile(0, 0, 2, 0, (-1, 0)), tile(1, 0, 2, 1, (1, 0))]


def deal_of(triangles, angles, lines):
    return {"deals": {"two_colours": [triangles, angles, lines]}}


def test_a_low_gap_must_be_filled_after_an_opponent_has_gone_up():
    game = strip_game(components=HOLLOW | deal_of(1, 1, 2))
    board = [*floor((0, 2), (1, 2)), *TWO_TRIANGLES[:1]]
    state = build(game, board, player=1)
    data = play(state, 0, 0, (0, -3))  # seat 0 has built upwards, yet seat 1 must fill the hollow
    assert data["rings"][1][0] == [1, 1, 1]
    assert data["rings"][1][2] == [1]  # still uncovered


def test_a_player_builds_upwards_while_an_opponent_could_still_fill_a_gap():
    game = strip_game(components=HOLLOW | deal_of(2, 1, 2))
    board = [tile(0, 0, 1, 0, (-1, 0)), tile(0, 1, 1, 1, (1, 0))]
    state = build(game, board)
    assert offered(state) == {"tile 2", "tile 3", "tile 4"}
    assert tile(0, 3, 2, 0, (0, 0)) in play(state, 3, 0, (0, 0))["board"]
    assert offered(state) == {"tile 0", "tile 1"}
    assert tile(1, 0, 1, 0, (0, -3)) in play(state, 0, 0, (0, -3))["board"]


def test_a_single_choice_of_tile_is_asked_and_the_forced_rest_is_taken():
    game = strip_game(components=deal_of(1, 0, 3))
    board = [tile(0, 0, 1, 0, (-1, 0))]
    state = build(game, board, player=1)
    assert offered(state) == {"tile 0"}
    assert offered(state, "tile 0") == {"tile 1", "tile 2", "tile 3"}
    assert state.player == 0


def test_seats_without_a_fit_are_skipped_and_tested_again():
    game = strip_game(3, components={"deals": {"three_colours": [2, 0, 2]}})
    board = [tile(1, 0, 1, 0, (-1, 0)), tile(1, 1, 1, 1, (1, 0))]
    board += [tile(0, 2, 2, 0, (0, 0)), tile(2, 2, 2, 0, (0, 1))]
    state = build(game, board)
    data = play(state, 0, 0, (-1, 0))
    assert (data["player"], data["passes"]) == (2, 1)  # seat 1 has only lines
    play(state, 0, 1, (1, 0))
    data = play(state, 3, 0, (0, 0))
    assert (data["player"], data["passes"]) == (1, 0)
    assert tile(1, 2, 4, 0, (0, 1)) in play(state, 2, 0, (0, 1))["board"]


def test_the_round_ends_when_all_tiles_are_placed():
    state = load(components=deal_of(0, 0, 1)).new_state(0)
    play(state, 0, 0, (0, 0))
    data = play(state, 0, 0, (0, 2))
    assert (data["round"], data["player"], data["rings"]) == (2, 1, [[[1]], [[1]]])


def test_a_fourth_layer_pays_only_for_the_bees_directly_beneath():
    board = [*floor((1, 9), (1, 10)), *TWO_TRIANGLES, tile(1, 11, 3, 0, (0, 0)), tile(1, 12, 3, 0, (0, 1))]
    state = build(strip_game(), board, {(1, 9): [3], (1, 11): [1]})
    assert tile(0, 1, 4, 0, (-1, 0)) in play(state, 1, 0, (-1, 0))["board"]
    assert list(state.scores) == [0, 2]


@pytest.mark.parametrize(
    ("rotation", "anchor", "value"), [(0, (-1, 0), 3), (2, (0, 0), 2), (4, (-1, 1), 1)], ids=str
)
def test_rotation_decides_which_bee_lies_where(rotation, anchor, value):
    board = [tile(1, 0, 1, rotation, anchor), tile(1, 1, 1, 1, (1, 0))]
    state = build(strip_game(), board, {(1, 0): [0, 1, 2]})
    play(state, 9, 0, (0, 1))  # covers (-1,1) of the first triangle, and two ringless bees of the second
    assert list(state.scores) == [0, value + 2]


@pytest.mark.parametrize(
    ("number", "levels", "count"),
    [(TRIANGLE, [2, 2, 2], 2), (TRIANGLE, [2, 2, 1], 6), (ANGLE, [0, 0], 6), (9, [1], 3)],
)
def test_rotations_with_the_same_effect_are_offered_once(number, levels, count):
    state = build(load(), rings={(0, number): levels})
    assert offered(state, f"tile {number}") == {f"rotate {k}" for k in range(count)}


def test_a_forced_rotation_is_taken_and_the_anchor_asked():
    state = strip_game().new_state(0)
    assert offered(state, "tile 9") == {"place at 0,0", "place at 0,1"}
    data = state.to_dict()
    assert (data["chosen_tile"], data["chosen_rotation"]) == (9, 0)


def test_an_action_tile_may_not_go_above_the_duty_layer():
    game = strip_game(components=HOLLOW, action_tiles=True)
    state = build(game, floor((0, 9), (1, 9)), action_tiles=["thief", "freezer"])
    assert offered(state) == {"tile 0", "tile 1", "tile 2", "thief"}
    state.apply("thief")
    assert tile(0, "thief", 1, 0, (0, -3)) in state.to_dict()["board"]
    state = build(
        strip_game(action_tiles=True), [tile(1, 9, 1, 0, (0, 0))], action_tiles=["thief", "freezer"]
    )
    assert offered(state) == {f"tile {n}" for n in range(9, 18)}


def test_an_action_tile_may_go_on_the_duty_layer_or_below():
    game = strip_game(components=HOLLOW | deal_of(0, 2, 2), action_tiles=True)
    state = build(game, floor((0, 2), (1, 2)), action_tiles=["thief", "freezer"])
    assert offered(state) == {"tile 0", "tile 1", "thief"}
    assert offered(state, "thief", "rotate 0") == {"place at 0,-3", "place at -1,0", "place at 0,0"}


def only_action_tiles_fit(components=None):
    game = strip_game(components=deal_of(0, 0, 2) | (components or {}), action_tiles=True)
    return build(game, floor((0, 0), (1, 0)), action_tiles=["thief", "freezer"])


def test_without_a_regular_fit_the_action_tile_takes_its_own_lowest_layer():
    state = only_action_tiles_fit(HOLLOW)
    assert offered(state) == {"thief", "pass"}
    state.apply("thief")
    assert tile(0, "thief", 1, 0, (0, -3)) in state.to_dict()["board"]


def test_passing_all_round_ends_the_round_and_deals_afresh():
    state = only_action_tiles_fit()
    streams, powers = state.to_dict()["streams"], list(POWERS)
    shuffle(streams, 1, powers)
    assert offered(state, "pass") == {"freezer", "pass"}
    assert state.to_dict()["passes"] == 1
    state.apply("pass")
    data = state.to_dict()
    assert (data["round"], data["player"], data["passes"], data["board"]) == (5, 0, 0, [])
    assert (data["action_tiles"], data["streams"]) == (powers[:2], streams)


def test_a_placement_lets_a_passer_play_and_action_tiles_give_support_but_no_points():
    state = only_action_tiles_fit()
    state.apply("pass")
    assert play(state, "freezer", 0, (-1, 0))["passes"] == 0
    assert offered(state) == {"thief", "pass"}
    play(state, "thief", 1, (1, 0))
    assert offered(state) == {"tile 1"}  # the freezer is spent
    assert tile(1, 1, 3, 0, (0, 0)) in play(state, 1, 0, (0, 0))["board"]
    assert list(state.scores) == [1, 0]  # the thief's point alone


def test_the_downloader_stops_at_no_rings():
    state = build(strip_game(action_tiles=True), floor((1, 9), (0, 9)), action_tiles=["downloader", "thief"])
    assert play(state, "downloader", 0, (-1, 0))["rings"][1][9] == [0]


def test_the_uploader_makes_a_queen_and_the_round_is_played_out():
    game = strip_game(action_tiles=True)
    state = build(game, floor((1, 9), (0, 9)), {(1, 9): [3]}, action_tiles=["uploader", "freezer"])
    data = play(state, "uploader", 0, (-1, 0))
    assert (data["rings"][1][9], data["ending"]) == ([4], None)
    state = game.state_from_dict(data)
    play(state, "freezer", 1, (1, 0))
    assert not state.is_over
    while not state.is_over:
        state.apply(sorted(state.legal_names())[0])
    data = state.to_dict()
    assert (data["ending"], data["round"], data["rings"][1][9]) == ("queen", 4, [4])
    assert data["points"][1]["queens"] == 5


def test_an_action_tile_is_hidden_until_it_is_chosen():
    state = build(load(3, action_tiles=True), action_tiles=["thief", "uploader", "freezer"])
    assert state.to_dict(1)["action_tiles"] == [None, "uploader", None]
    state.apply("thief")
    assert state.to_dict(1)["action_tiles"] == ["thief", "uploader", None]
    state.apply("rotate 0")
    state.apply("place at 0,0")
    assert state.to_dict(2)["action_tiles"] == ["thief", None, "freezer"]


def last_move(players, covered, levels=(3, 0, 0), **keys):
    """Seat 0 ends the round on its own two lines. Its triangle is then worth 7 with a queen."""
    game = strip_game(players, head_start=keys.pop("head_start", [0.0] * players))
    lines = floor((0, LINE[players]), (0, LINE[players] + 1))
    points = {seat: {"covered": value} for seat, value in enumerate(covered)}
    state = build(game, lines, {(0, TRIANGLE): list(levels)}, points, **keys)
    play(state, TRIANGLE, 0, (0, 0))
    return state


@pytest.mark.parametrize(
    ("players", "tied"),
    [(n, tied) for n in (2, 3, 4) for size in range(2, n + 1) for tied in combinations(range(n), size)],
    ids=str,
)
def test_a_tie_is_a_shared_win(players, tied):
    covered = [10 + (seat in tied) - 7 * (seat == 0) for seat in range(players)]
    state = last_move(players, covered)
    assert state.to_dict()["winners"] == list(tied)
    shares = [(seat in tied) / len(tied) for seat in range(players)]
    assert list(state.returns) == pytest.approx([(players * w - 1) / (players - 1) for w in shares])


@pytest.mark.parametrize(("head_start", "winners"), [(0.5, [0]), (1.0, [0, 1]), (1.5, [1])])
def test_a_head_start_makes_and_breaks_ties(head_start, winners):
    state = last_move(2, [0, 6], head_start=[0.0, head_start])
    assert list(state.scores) == [7, 6 + head_start]
    assert state.to_dict()["winners"] == winners


def test_every_queen_scores():
    assert last_move(2, [0, 0], (3, 3, 3)).to_dict()["points"][0]["queens"] == 15


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(
    ("number", "levels", "ending", "score"),
    [(29, (2, 0, 0), None, 0), (30, (2, 0, 0), "round_cap", 5), (30, (3, 0, 0), "queen", 7)],
)
def test_the_round_cap_scores_as_usual_and_yields_to_a_queen(players, number, levels, ending, score):
    state = last_move(players, [0] * players, levels, round=number)
    data = state.to_dict()
    assert (data["ending"], data["round"], state.scores[0]) == (ending, 30, score)


def test_the_round_cap_loses_solo():
    state = build(strip_game(1), floor((1, 5), (2, 5)), round=30)
    data = play(state, TRIANGLE, 0, (0, 0))
    assert (data["ending"], data["winners"]) == ("round_cap", [])
    assert (list(state.scores), list(state.returns)) == ([78], [-1])


@pytest.mark.parametrize(
    ("start", "ending", "score", "levels"),
    [(2, "out_of_points", 0, [3, 0, 0]), (3, "out_of_points", 0, [3, 0, 0]), (4, "queen", 1, [4, 1, 1])],
)
def test_solo_is_lost_at_zero_even_on_the_move_that_would_bring_a_queen(start, ending, score, levels):
    state = build(strip_game(1, starting_score=start), floor((0, 5), (1, 5)), {(0, TRIANGLE): [3, 0, 0]})
    data = play(state, TRIANGLE, 0, (0, 0))
    assert (data["ending"], list(state.scores), data["rings"][0][TRIANGLE]) == (ending, [score], levels)
    assert list(state.returns) == [1 if score else -1]


def test_the_solo_duty_covers_every_colour():
    game = strip_game(1, HOLLOW | deal_of(1, 1, 2), colours=2)
    state = build(game, [*floor((0, 2), (1, 2)), tile(0, 0, 2, 0, (-1, 0))])
    assert offered(state) == {"tile 4"}
    state = build(game, floor((0, 2), (1, 2)))
    assert offered(state) == {"tile 0", "tile 4"}  # the angles would fit only on the second layer


@pytest.mark.parametrize(
    "options",
    [
        {"players": 1, "action_tiles": True},
        {"players": 1, "colours": 1},
        {"players": 1, "colours": 5},
        {"players": 1, "starting_score": 0},
        {"players": 1, "starting_score": 81},
        {"players": 2, "colours": 3},
        {"players": 2, "starting_score": 40},
        {"players": 2, "hard_losses": True},
    ],
    ids=str,
)
def test_refused_options(options):
    with pytest.raises(ValueError):
        load(**options)
