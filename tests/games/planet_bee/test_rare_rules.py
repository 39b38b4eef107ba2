"""Planet Bee's rulings, and the rules that random play seldom reaches."""

import pytest

import bee_envs
from tests.games.planet_bee.positions import (
    SHAPES,
    across,
    build,
    dome,
    fill_track,
    lay_single,
    legal,
    neighbours,
    objective_points,
    only_spaces,
    play,
    points,
    within,
)

CENTRE = [(0, 0)]
TRIANGLE = [(0, 0), (1, 0), (0, 1)]
CORRIDOR = [(q, 0) for q in range(5)]


# The look-ahead


def test_a_group_is_refused_if_its_tiles_fit_only_one_at_a_time():
    row = [["domino: log log", "domino: log log"], ["domino: log log", "single: log"]]
    state = build(dome(wheat=CENTRE), row=row, components=only_spaces(CORRIDOR[:4]))
    assert legal(state) == {"take group 2", "take spring"}


def test_a_tile_may_be_the_bridge_to_the_only_room_for_another():
    spaces = only_spaces([(0, 0), (1, 0), (2, 0), (3, 0), (2, 1)])
    state = build(dome(wheat=CENTRE), row=[["triangle: log log log", "single: apple"]], components=spaces)
    hexes = play(state, "take group 1")["domes"][0]["hexes"]
    assert hexes == [[0, 0, "wheat"], [1, 0, "apple"], [2, 0, "log"], [2, 1, "log"], [3, 0, "log"]]


def test_no_placement_may_strand_the_rest():
    spaces = only_spaces([(0, 0), (1, 0), (2, 0), (-1, 1), (0, -1)])
    state = build(dome(wheat=CENTRE), row=[["single: apple", "domino: log log"]], components=spaces)
    play(state, "take group 1", "piece 1")
    assert legal(state) == {"place at -1,1", "place at 0,-1"}


@pytest.mark.parametrize(("tip", "fits"), [((2, 1), True), ((3, -1), False)])
def test_tiles_are_never_mirrored(tip, fits):
    state = build(row=[["hook: log log log log"]], components=only_spaces([*CORRIDOR[:3], tip]))
    assert ("take group 1" in legal(state)) == fits


@pytest.mark.parametrize(
    ("tile", "count"),
    [
        ("domino: fence fence", 3),
        ("domino: fence log", 6),
        ("line: log tree log", 3),
        ("triangle: log log log", 2),
        ("triangle: fence fence tree", 6),
        ("angle: log log log", 6),
    ],
)
def test_rotations_with_the_same_effect_are_offered_once(tile, count):
    state = build(row=[[tile]])
    state.apply("take group 1")
    assert legal(state) == {f"rotation {k}" for k in range(count)}


def test_equal_pieces_are_offered_once():
    state = build(row=[["single: log", "single: log", "single: red"]])
    state.apply("take group 1")
    assert legal(state) == {"piece 1", "piece 3"}


# Income and bees


def test_a_tree_joins_two_groups():
    state = lay_single("tree", (1, 0), dome(tree=[(-1, 0), (0, 0), (2, 0)], wheat=[(0, 1), (1, 1)]))
    assert state.to_dict()["domes"][0]["oxygen"] == 4


def test_two_trees_on_one_tile_each_count_the_other():
    state = build(dome(tree=CENTRE), row=[["domino: tree tree"]], components=only_spaces(CORRIDOR))
    assert play(state, "take group 1")["domes"][0]["oxygen"] == 6


def test_a_spring_may_be_the_first_tile_and_collects_icons():
    assert play(build(), "take spring")["domes"][0] == dome(water=6, spring=CENTRE)
    assert play(build(dome(log=CORRIDOR[:2])), "take spring", "place at 2,0")["domes"][0]["water"] == 7


def test_the_player_chooses_between_two_partners():
    state = lay_single("red", (0, 1), dome(red=[(1, 0), (-1, 1)]))
    assert legal(state) == {"pair north-east", "pair west"}
    assert play(state, "pair west")["domes"][0]["bees"] == [[[-1, 1], [0, 1]]]
    assert state.player == 1


def test_a_flower_carries_one_bee():
    before = dome(red=TRIANGLE[:2], bees=[TRIANGLE[:2]])
    assert lay_single("red", (0, 1), before).to_dict()["domes"][0]["bees"] == before["bees"]


@pytest.mark.parametrize(("choice", "bees"), [("pair east", 1), ("pair west", 2)])
def test_flowers_on_one_tile_pair_in_cell_order(choice, bees):
    before = dome(red=[(0, 0), (3, 0)], log=[(0, 1), (1, 1), (2, 1)])
    state = build(before, row=[["domino: red red"]])
    position = play(state, "take group 1", "rotation 0", "place at 1,0")
    assert position["flowers"] == [[1, 0], [2, 0]]
    assert len(play(state, choice)["domes"][0]["bees"]) == bees


# Shortages


@pytest.mark.parametrize(("colour", "bees"), [("red", 0), ("purple", 1)])
def test_the_seven_bees_of_a_colour_are_shared(colour, bees):
    pairs = [[(q, 0), (q, 1)] for q in range(-3, 4)]
    rival = dome(red=[cell for pair in pairs for cell in pair], bees=pairs)
    state = build(dome(**{colour: CENTRE}), rival, row=[[f"single: {colour}"]])
    assert len(play(state, "take group 1", "place at 1,0")["domes"][0]["bees"]) == bees


@pytest.mark.parametrize("supply", [1, 2])
@pytest.mark.parametrize("species", ["sheep", "rabbit", "bird"])
def test_animals_are_shared(species, supply):
    pair = [(-1, 0), (-2, 0)]
    mine = dome(oxygen=9, fence=TRIANGLE, log=pair, birdhouse=[(0, -1)])
    rival = dome(sheep=[TRIANGLE], rabbits=[pair], birds=[(0, -1)])
    state = build(mine, rival, components={"animals": {species: {"supply": supply}}})
    play(state, "take spring", "place at 1,1")
    assert (f"buy {species}" in legal(state)) == (supply == 2)


def test_a_sheep_needs_a_triangle_and_a_hex_holds_one_animal():
    before = dome(oxygen=9, fence=CORRIDOR[:3], rabbits=[[(-1, 0), (-2, 0)]], log=[(-3, 0)])
    assert lay_single("wheat", (0, 1), before).player == 1


def test_several_animals_in_one_turn():
    state = lay_single("wheat", (0, 1), dome(oxygen=4, log=CORRIDOR[:4]))
    state.apply("buy rabbit")
    assert legal(state) == {"place at 0,0", "place at 1,0", "place at 2,0"}
    assert len(play(state, "place at 0,0", "buy rabbit")["domes"][0]["animals"]) == 2


def test_springs_run_out():
    state = build(dome(), dome(spring=CORRIDOR[:4]))
    state.apply("take spring")
    assert "take spring" not in legal(state)


def test_short_piles():
    row = [["single:"], ["single:", "domino: log log"], ["domino: red tree"]]
    state = build(dome(log=CENTRE), row=row, costs=[0, 2, 3], spare=0)
    assert legal(state) == {"take group 2", "take group 3", "take spring"}
    position = play(state, "take group 2")
    assert position["hand"] == [{"shape": "domino", "tile": "log log"}]
    assert position["domes"][0]["water"] == 1
    assert position["row"][2] == [{"shape": "single", "tile": None}, {"shape": "domino", "tile": None}]


def test_the_last_tile_of_a_pile_goes_to_the_first_space():
    position = play(build(row=[["single: red", "single: tree"]], spare=1), "take group 1")
    assert [space["tile"] for space in position["row"][0]] == ["log", None]


# Passing and endings


def broke(*domes, players=2, **keys):
    """No springs, and nothing in the row is free."""
    return build(*domes, costs=[1, 1, 2, 3], components={"springs": 0}, options={"players": players}, **keys)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_round_of_passes_ends_the_game_with_the_visible_harvest(players):
    domes = [dome(water=0, oxygen=1, birdhouse=CENTRE)] + [dome(water=0)] * (players - 1)
    state = broke(*domes, players=players, harvests=["animals", "bees"])
    assert legal(state) == {"pass"}
    position = play(state, "pass", "buy bird", *["pass"] * (players - 1))
    assert (position["ending"], position["harvests"]) == ("stuck", ["bees"])
    assert position["points"][0]["birds"] == 2


def test_passes_in_different_rounds_do_not_add_up():
    state = broke(dome(water=1), dome(water=0))
    assert play(state, "take group 1", "pass", "pass")["ending"] is None
    assert play(state, "pass")["ending"] == "stuck"


def test_a_full_dome_has_no_room_for_a_spring():
    state = build(dome(), dome(log=CENTRE), player=1, components=only_spaces(CENTRE))
    assert legal(state) == {"pass"}


@pytest.mark.parametrize(
    ("harvests", "track", "ending", "birds"),
    [
        (["bees", "both"], 0, "dome", 0),
        (["animals", "both"], 0, "dome", 2),
        (["animals", "both"], 8, "dome", 2),
        (["animals"], 8, "dome", 2),
        ([], 0, "dome", 2),
        ([], 8, "track", 2),
    ],
)
def test_a_filled_dome_brings_the_visible_harvest_once(harvests, track, ending, birds):
    spaces = only_spaces(CORRIDOR, dark=CORRIDOR[:2])
    state = build(dome(birds=CENTRE), components=spaces, harvests=harvests, track=track)
    position = play(state, "take group 2", "take group 1")
    assert (position["ending"], position["harvests"]) == (ending, harvests[1:])
    assert position["points"][0]["birds"] == birds


@pytest.mark.parametrize(
    ("harvests", "birds", "ending"),
    [(["animals", "both", "bees"], 4, None), (["animals"], 4, "track"), ([], 2, "track")],
)
def test_each_fill_of_a_short_track_earns_a_harvest(harvests, birds, ending):
    state = build(dome(birds=CENTRE), components={"water_track": {"spaces": 8}}, harvests=harvests)
    position = play(state, "take group 4", "place at 1,0", "take group 4")
    assert (position["points"][0]["birds"], position["ending"]) == (birds, ending)


@pytest.mark.parametrize("players", [3, 4])
def test_only_the_leaders_compare_tokens(players):
    domes = [dome(water=2)] + [dome(water=50)] * (players - 2)
    so_far = [points(bees=1)] + [points()] * (players - 2) + [points(bees=1)]
    state = fill_track(*domes, harvests=[], players=players, points=so_far)
    assert state.to_dict()["winners"] == [0, players - 1]


def test_a_head_start_counts_before_tokens():
    state = fill_track(dome(water=9), harvests=[], options={"head_start": [0, 0.5]})
    assert list(state.scores) == [-8, -7.5]
    assert state.to_dict()["winners"] == [1]


# Objectives


@pytest.mark.parametrize(
    ("card", "scored", "expected"),
    [
        pytest.param(1, dome(wheat=[*across(3), (1, 0), (2, 0)]), 1, id="only the largest group"),
        pytest.param(2, dome(wheat=[*TRIANGLE, (-1, 0)]), -2, id="a neighbour spoils a shape"),
        pytest.param(5, dome(berries=across(3)), -2, id="a line is not an angle"),
        pytest.param(4, dome(berries=TRIANGLE), 1, id="a triangle holds a chain of 2"),
        pytest.param(4, dome(berries=neighbours((0, 0))), 10, id="a ring holds a chain of 5"),
        pytest.param(4, dome(berries=[*across(4), (-3, 1)]), 6, id="a chain ignores other berries"),
        pytest.param(6, dome(berries=[(0, 0), (0, 1), (0, 2), (1, 0)]), 6, id="a line on the second axis"),
        pytest.param(6, dome(berries=[(-1, 1), (0, 0), (1, -1), (3, -3)]), 6, id="a gap ends a line"),
        pytest.param(7, dome(apple=[*TRIANGLE, (-2, 0)]), 1, id="a big group counts once"),
        pytest.param(10, dome(sheep=[TRIANGLE], birds=[(-1, 0), (-3, 0)]), 3, id="species mix"),
        pytest.param(11, dome(sheep=[TRIANGLE], birds=[(-1, 0), (-3, 0)]), 4, id="a mixed group is one"),
        pytest.param(11, dome(red=across(2), bees=[across(2)]), -2, id="bees are not animals"),
        pytest.param(12, dome(rabbits=[across(2), [(4, 0), (4, -1)]]), 3, id="each rabbit counts once"),
    ],
)
def test_what_an_objective_counts(card, scored, expected):
    assert objective_points(card, scored) == expected


@pytest.mark.parametrize(("tip", "expected"), [((2, 1), 6), ((3, -1), -2)])
def test_objective_shapes_are_never_mirrored(tip, expected):
    hook = {"objectives": {"wheat_shape": {"cells": SHAPES["hook"]}}}
    assert objective_points(2, dome(wheat=[*CORRIDOR[:3], tip]), components=hook) == expected


def test_a_hole_has_a_perimeter():
    spaces = only_spaces([cell for cell in within(4) if cell != (1, 0)])
    assert objective_points(9, dome(apple=[(0, 0), (0, 1), (-1, 0)]), components=spaces) == 3


def test_fixing_an_objective_leaves_the_rest_of_the_deal():
    free = bee_envs.load("planet_bee").new_state(3).to_dict()
    card = free["objectives"][0] % 3 + 1
    fixed = bee_envs.load("planet_bee", objectives=[card]).new_state(3).to_dict()
    assert fixed == {**free, "objectives": [card, *free["objectives"][1:]]}


@pytest.mark.parametrize("cards", [[0], [13], [1, 2]])
def test_impossible_objectives_are_refused(cards):
    with pytest.raises(ValueError, match="objective"):
        bee_envs.load("planet_bee", objectives=cards)


def test_a_view_hides_the_piles_and_all_but_the_top_harvest():
    state = bee_envs.load("planet_bee").new_state(1)
    view, full = state.to_dict(player=0), state.to_dict()
    assert view["harvests"] == [full["harvests"][0], None, None]
    assert view["piles"] == {shape: [None] * len(pile) for shape, pile in full["piles"].items()}
