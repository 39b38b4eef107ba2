"""The numbers and examples that the Radioactive Bees rulebook prints."""

import random

import pytest

from tests.games.radioactive_bees.positions import (
    ANGLE,
    TRIANGLE,
    build,
    floor,
    load,
    offered,
    play,
    strip_game,
    tile,
)

# A whole round with the counts of the rulebook's figures 4 and 5, as (seat, tile, layer, rotation, anchor).
ROUND = [
    (0, 17, 1, 0, (1, -2)), (1, 0, 1, 1, (-2, 0)), (0, 7, 1, 3, (0, 1)), (1, 4, 1, 4, (-1, 0)),
    (0, 16, 1, 2, (2, -1)), (1, 6, 1, 5, (-2, 2)), (0, 3, 1, 2, (-1, 3)), (1, 3, 1, 4, (-1, -2)),
    (0, 2, 1, 0, (2, 0)), (1, 12, 1, 0, (2, -3)), (0, 0, 2, 1, (0, 1)), (1, 2, 2, 0, (-1, -1)),
    (0, 12, 2, 0, (1, -3)), (1, 11, 2, 1, (-2, 1)), (0, 14, 2, 0, (-2, 3)), (1, 7, 2, 0, (2, -2)),
    (0, 8, 2, 0, (1, 0)), (1, 5, 3, 0, (2, -3)), (0, 11, 3, 2, (0, 2)), (1, 14, 3, 0, (0, 0)),
    (0, 13, 3, 2, (-1, 2)), (1, 8, 3, 4, (-2, 0)), (0, 10, 4, 1, (0, 1)), (1, 1, 4, 0, (-2, 0)),
    (0, 1, 4, 1, (-1, 2)), (1, 10, 5, 0, (-1, 0)), (0, 6, 5, 2, (-1, 3)),
]  # fmt: skip


def play_round(moves):
    state = load().new_state(0)
    for seat, number, _, rotation, anchor in moves:
        assert state.player == seat
        play(state, number, rotation, anchor)
    return state


def all_levels(data):
    return [level for tiles in data["rings"] for levels in tiles for level in levels]


@pytest.mark.parametrize(("players", "counts"), [(2, (3, 6, 9)), (3, (2, 4, 6)), (4, (2, 3, 4))])
def test_every_deal_puts_36_tiles_in_play(players, counts):
    state = load(players).new_state(0)
    triangles, angles, lines = counts
    hand = [[0, 0, 0]] * triangles + [[0, 0]] * angles + [[0]] * lines
    assert state.to_dict()["rings"] == [hand] * players
    assert offered(state) == {f"tile {n}" for n in range(36 // players)}


def test_the_deals_need_the_57_tiles_of_the_box():
    deals = load().components.data["deals"]
    assert 2 * sum(deals["two_colours"]) + sum(deals["three_colours"]) + sum(deals["four_colours"]) == 57


def test_rings_do_not_run_out_at_the_120_of_the_box():
    rings = {(colour, n): [2] * (3 if n < 3 else 2 if n < 9 else 1) for colour in (0, 1) for n in range(18)}
    state = build(strip_game(), floor((1, 9), (1, 10)), rings)
    assert sum(all_levels(state.to_dict())) == 48 + 36 + 24 + 12
    assert sum(all_levels(play(state, TRIANGLE, 0, (0, 0)))) == 123


@pytest.mark.parametrize(
    ("number", "levels", "placements"),
    [(TRIANGLE, [0, 0, 0], 54), (TRIANGLE, [1, 0, 0], 162), (ANGLE, [0, 0], 144), (9, [0], 69)],
)
def test_placements_on_the_empty_board(number, levels, placements):
    game, rings = load(), {(0, number): levels}
    rotations = offered(build(game, rings=rings), f"tile {number}")
    anchors = [offered(build(game, rings=rings), f"tile {number}", rotation) for rotation in rotations]
    assert sum(map(len, anchors)) == placements


def test_first_layer_tiles_need_not_touch():
    state = build(load(), [tile(1, 9, 1, 0, (2, -3))])
    assert tile(0, 9, 1, 0, (-2, 3)) in play(state, 9, 0, (-2, 3))["board"]


@pytest.mark.parametrize("rings", [0, 1, 2, 3])
def test_a_covered_bee_pays_its_owner_one_more_than_its_rings(rings):
    state = build(strip_game(), floor((1, 9), (1, 10)), {(1, 9): [rings]})
    data = play(state, TRIANGLE, 0, (-1, 0))
    assert list(state.scores) == [0, rings + 1]
    assert data["points"][1]["covered"] == rings + 1
    assert data["rings"][1][9] == [rings]


def test_covering_your_own_bee_or_a_bare_cell_pays_nothing():
    state = build(strip_game(), floor((0, 9), (1, 10)), {(0, 9): [2], (1, 10): [2]})
    assert len(play(state, TRIANGLE, 0, (-1, 0))["board"]) == 3
    assert list(state.scores) == [0, 0]


def test_one_tile_can_pay_two_owners():
    state = build(strip_game(3), floor((1, 6), (2, 6)), {(2, 6): [2]})
    play(state, TRIANGLE, 0, (0, 0))
    assert list(state.scores) == [0, 1, 3]


@pytest.mark.parametrize("rings", [0, 1, 2, 3])
@pytest.mark.parametrize("number", [9, 11], ids=["covered", "unplaced"])
def test_final_scoring_pays_a_point_a_ring_and_five_for_a_queen(number, rings):
    state = build(strip_game(), floor((0, 9), (0, 10)), {(0, 0): [3, 0, 0], (0, number): [rings]})
    data = play(state, TRIANGLE, 0, (0, 0))
    assert (data["ending"], data["winners"], data["round"]) == ("queen", [0], 4)
    assert data["rings"][0][0] == [4, 1, 1]
    assert (data["points"][0]["queens"], data["points"][0]["rings"]) == (5, 2 + rings)
    assert list(state.scores) == [7 + rings, 0]
    assert list(state.returns) == [1, -1]


def test_figure_2_a_tile_may_not_lie_on_a_single_tile():
    state = build(strip_game(), floor((0, 9), (1, 9)))
    assert offered(state) == {f"tile {n}" for n in range(9)}  # a line could only lie along another


def test_figure_3_a_tile_may_not_overhang():
    state = build(strip_game(), [*floor((0, 9), (1, 9)), tile(1, TRIANGLE, 2, 0, (-1, 0))])
    assert offered(state) == {"tile 0", "tile 1", "tile 2"}  # only a triangle can lie level
    state = build(strip_game(), [tile(1, 9, 1, 0, (0, 0))])
    assert offered(state) == {f"tile {n}" for n in range(9, 18)}  # only a line avoids the step


def test_figure_4_ten_tiles_leave_seven_blanks_and_play_moves_up():
    board = play_round(ROUND[:-1]).to_dict()["board"]
    assert board == sorted((tile(*move) for move in ROUND[:-1]), key=lambda t: (t["layer"], t["anchor"]))
    assert 37 - 3 * sum(entry["layer"] == 1 for entry in board) == 7


def test_figure_5_each_uncovered_bee_gains_the_outer_ring():
    data = play_round(ROUND).to_dict()
    assert [sum(map(sum, tiles)) for tiles in data["rings"]] == [7, 10]
    assert all_levels(data).count(1) == 17
    assert (data["round"], data["player"], data["board"]) == (2, 1, [])


def test_figure_6_bare_cells_and_covered_bees_gain_nothing():
    data = play(build(strip_game(), floor((1, 9), (1, 10))), TRIANGLE, 0, (0, 0))
    assert data["rings"][0][TRIANGLE] == [1, 1, 1]
    assert sum(all_levels(data)) == 3


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("action_tiles", [False, True])
def test_one_ring_a_round_so_at_least_four_rounds_each_with_the_next_starter(players, action_tiles):
    state, chooser = load(players, action_tiles=action_tiles).new_state(5), random.Random(5)
    start = state.to_dict()
    while not state.is_over:
        state.apply(chooser.choice(sorted(state.legal_names())))
        data = state.to_dict()
        if state.is_over or data["round"] != start["round"]:
            assert max(new - old for old, new in zip(all_levels(start), all_levels(data), strict=True)) == 1
            assert state.is_over or state.player == start["round"] % players
            start = data
    assert start["round"] >= 4


@pytest.mark.parametrize(
    ("power", "scores", "levels"),
    [
        ("freezer", [0, 0], [2, 1]),
        ("thief", [3, 0], [2, 1]),
        ("uploader", [0, 0], [3, 2]),
        ("downloader", [0, 0], [1, 0]),
    ],
)
def test_each_power_on_an_opponents_bee_and_an_own_bee(power, scores, levels):
    dealt = [power, "thief" if power == "freezer" else "freezer"]
    rings = {(1, 9): [2], (0, 9): [1]}
    state = build(strip_game(action_tiles=True), floor((1, 9), (0, 9)), rings, action_tiles=dealt)
    data = play(state, power, 0, (0, 0))
    assert list(state.scores) == scores
    assert data["points"][0]["stolen"] == scores[0]
    assert data["rings"][1][9] + data["rings"][0][9] == levels


@pytest.mark.parametrize(("hard", "loss"), [(False, 2 + 1), (True, 2 * 3 + 1 * 2)])
def test_solo_pays_twice_under_the_same_colour_and_once_under_another(hard, loss):
    game = strip_game(1, colours=2, hard_losses=hard)
    state = build(game, floor((1, 9), (0, 9)), {(1, 9): [2], (0, 9): [1]})
    data = play(state, 18 + TRIANGLE, 0, (0, 0))
    assert (data["points"][0]["start"], data["points"][0]["losses"]) == (80, -loss)
    assert data["rings"][1][TRIANGLE] == [1, 1, 1]


@pytest.mark.parametrize("colours", [2, 3, 4])
def test_solo_picks_from_the_whole_pool(colours):
    state = load(1, colours=colours, starting_score=33).new_state(0)
    assert offered(state) == {f"tile {n}" for n in range(36)}
    assert list(state.scores) == [33]
    assert play(state, 35, 0, (0, 0))["board"] == [tile(colours - 1, 36 // colours - 1, 1, 0, (0, 0))]


def test_a_queen_wins_solo_and_rings_score_nothing():
    state = build(strip_game(1), floor((1, 5), (2, 5)), {(0, 0): [3, 2, 1]})
    data = play(state, TRIANGLE, 0, (0, 0))
    assert (data["ending"], data["winners"]) == ("queen", [0])
    assert (list(state.scores), list(state.returns)) == ([78], [1])
