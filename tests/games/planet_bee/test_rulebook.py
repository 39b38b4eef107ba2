"""Planet Bee's printed rules, tables and examples."""

from collections import Counter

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
    play,
    points,
    ring,
    scatter,
    within,
)

RIM = [cell for cell in within(4) if ring(cell) == 4]
TRIANGLE = [(0, 0), (1, 0), (0, 1)]

# Card: its points for a count of 0, 1, 2..., and a dome with a given count.
CARDS = {
    1: ([-2, -2, -2, 1, 3, 6, 10, 15, 21], lambda n: dome(wheat=across(n))),
    2: ([-2, 6, 13, 21], lambda n: dome(wheat=scatter(SHAPES["triangle"], n))),
    3: ([-2, 3, 8, 14, 21], lambda n: dome(wheat=scatter(SHAPES["domino"], n))),
    4: ([-2, -2, 1, 3, 6, 10, 15, 21], lambda n: dome(berries=across(n))),
    5: ([-2, 6, 13, 21], lambda n: dome(berries=scatter(SHAPES["angle"], n))),
    6: ([-2, -2, 3, 6, 10, 15, 21], lambda n: dome(berries=across(n))),
    7: ([-2, -2, 1, 3, 6, 10, 15, 21], lambda n: dome(apple=scatter(SHAPES["single"], n))),
    8: ([-2, 6, 13, 21], lambda n: dome(apple=scatter(SHAPES["line"], n))),
    9: ([-2, -2, 3, 6, 10, 15, 21], lambda n: dome(apple=[(0, 0), *RIM[:n]])),
    10: ([-2, 1, 3, 5, 8, 11, 15], lambda n: dome(birds=across(n))),
    11: ([-2, 1, 4, 6, 10, 15], lambda n: dome(birds=scatter(SHAPES["single"], n))),
    12: ([-2, 1, 3, 5, 8, 11, 15], lambda n: dome(birds=[(0, 0), *RIM[:n]])),
}


@pytest.mark.parametrize("card", CARDS)
def test_every_column_of_an_objective_and_one_beyond(card):
    table, dome_with = CARDS[card]
    assert [objective_points(card, dome_with(n)) for n in range(len(table) + 1)] == [*table, table[-1]]


def test_ariadne_scores_38_for_objectives_and_90_in_all():
    ariadne = dome(
        wheat=[(-2, 0), (-1, 0), (1, 0), (2, 0), (0, 2), (1, 2)],
        berries=[(0, -2), (1, -2), (1, -1)],
        apple=[(0, 0), (-2, 2), (3, -2), (-2, -1), (2, 1)],
        birds=[(4, 0), (-4, 0), (0, 4), (0, -4)],
    )
    so_far = [points(bees=44), points()]  # the final harvest adds 8 for her birds
    state = fill_track(ariadne, harvests=[], options={"objectives": [3, 5, 7, 12]}, points=so_far)
    assert state.to_dict()["points"][0] == points(
        bees=44, birds=8, wheat_objective=14, berries_objective=6, apple_objective=10, animal_objective=8
    )
    assert state.scores[0] == 90


@pytest.mark.parametrize("players", [2, 3, 4])
def test_set_up(players):
    state = bee_envs.load("planet_bee", players=players).new_state(5)
    position = state.to_dict()
    assert position["domes"] == [dome(water=3)] * players
    assert [(card - 1) // 3 for card in position["objectives"]] == [0, 1, 2, 3]
    assert sorted(position["harvests"]) == ["animals", "bees", "both"]
    assert sum(map(len, position["piles"].values())) + sum(map(len, position["row"])) == 112
    assert legal(state) == {"take spring", *(f"take group {slot}" for slot in range(1, 7))}


def test_the_stand_in_tiles_treat_the_colours_alike():
    shapes = bee_envs.load("planet_bee").components.data["shapes"]
    words = Counter(word for shape in shapes for tile in shape["tiles"] for word in tile.split())
    plants = dict.fromkeys(["wheat", "apple", "berries"], 18)
    flowers = dict.fromkeys(["yellow", "red", "purple"], 16)
    assert words == {"tree": 21, "puddle": 21, "fence": 30, "log": 22, "birdhouse": 12, **plants, **flowers}


def test_a_group_must_be_paid_for_before_it_earns():
    state = build(dome(water=1), row=[["single: log"], ["single: puddle"]], costs=[1, 2])
    assert legal(state) == {"take group 1", "take spring"}


def test_the_taken_tile_goes_to_the_right_end_and_is_refilled():
    row = [["single: tree"], ["domino: wheat tree", "single: red"], ["single: apple"]]
    position = play(build(row=row, costs=[0, 2, 3]), "take group 2")
    assert [[space["tile"] for space in slot] for slot in position["row"]] == [
        ["tree"],
        ["apple"],
        ["log log", "log"],
    ]
    assert position["hand"] == [{"shape": "domino", "tile": "wheat tree"}, {"shape": "single", "tile": "red"}]
    assert (position["domes"][0]["water"], position["track"]) == (1, 2)


def test_any_hex_of_the_first_tile_may_cover_the_centre():
    state = build(row=[["line: wheat tree red"]])
    play(state, "take group 1", "rotation 1")
    assert legal(state) == {"place at 0,0", "place at 0,-1", "place at 0,-2"}
    hexes = play(state, "place at 0,-1")["domes"][0]["hexes"]
    assert hexes == [[0, -1, "wheat"], [0, 0, "tree"], [0, 1, "red"]]


def test_a_later_tile_touches_an_earlier_one():
    state = build(dome(wheat=[(0, 0)]))
    state.apply("take group 1")
    assert legal(state) == {f"place at {q},{r}" for q, r in neighbours((0, 0))}


@pytest.mark.parametrize(("word", "token", "start"), [("tree", "oxygen", 0), ("puddle", "water", 3)])
def test_a_growing_group_pays_1_2_3(word, token, start):
    cells = [(-1, 0), (0, 0), (1, 0)]
    first = lay_single(word, cells[0], dome(wheat=[(0, 0)]))
    second = lay_single(word, cells[0], dome(**{word: cells[1:2]}))
    third = lay_single(word, cells[0], dome(**{word: cells[1:]}))
    assert [state.to_dict()["domes"][0][token] - start for state in (first, second, third)] == [1, 2, 3]


def test_a_spring_pays_3_even_beside_a_puddle():
    position = play(build(dome(puddle=[(0, 0)])), "take spring", "place at 1,0")
    assert (position["domes"][0]["water"], position["track"]) == (6, 0)


def test_a_spring_does_not_join_puddles():
    state = lay_single("puddle", (1, 0), dome(spring=[(0, 0)], puddle=[(-1, 0)]))
    assert state.to_dict()["domes"][0]["water"] == 4


@pytest.mark.parametrize(("cell", "tokens"), [((2, 0), (4, 0)), ((-2, 0), (3, 1)), ((0, 1), (3, 0))])
def test_an_icon_pays_1(cell, tokens):
    after = lay_single("apple", cell, dome(wheat=[(-1, 0), (0, 0), (1, 0)])).to_dict()["domes"][0]
    assert (after["water"], after["oxygen"]) == tokens


@pytest.mark.parametrize(("word", "bees"), [("red", [[[0, 0], [1, 0]]]), ("yellow", [])])
def test_two_flowers_of_one_colour_get_a_bee(word, bees):
    assert lay_single(word, (1, 0), dome(red=[(0, 0)])).to_dict()["domes"][0]["bees"] == bees


@pytest.mark.parametrize(
    ("species", "habitat", "cells", "cost"),
    [("sheep", "fence", TRIANGLE, 3), ("rabbit", "log", TRIANGLE[:2], 2), ("bird", "birdhouse", [(0, 0)], 1)],
)
def test_an_animal_costs_oxygen_and_needs_its_habitat(species, habitat, cells, cost):
    assert lay_single("wheat", (-1, 0), dome(oxygen=cost - 1, **{habitat: cells})).player == 1
    state = lay_single("wheat", (-1, 0), dome(oxygen=cost, **{habitat: cells}))
    assert legal(state) == {f"buy {species}", "end turn"}
    after = play(state, f"buy {species}")["domes"][0]
    assert after["oxygen"] == 0
    assert after["animals"] == [{"species": species, "cells": sorted(map(list, cells))}]


@pytest.mark.parametrize(
    ("harvests", "scored"),
    [
        (["bees", "both"], points(bees=6)),
        (["animals", "both"], points(sheep=8, rabbits=5, birds=2)),
        (["both", "bees"], points(bees=6, sheep=8, rabbits=5, birds=2)),
    ],
)
def test_harvests(harvests, scored):
    """Two red bees and three apples make 6. A bee with no plants, or a plant with no bees, makes nothing."""
    garden = dome(
        red=across(4),
        yellow=[(0, -1), (0, -2)],
        bees=[across(4)[:2], across(4)[2:], [(0, -1), (0, -2)]],
        apple=[(2, 0), (3, 0), (-2, 2)],
        berries=[(1, -1)],
        sheep=[TRIANGLE],
        rabbits=[[(0, 2), (0, 3)]],
        birds=[(-1, 1)],
    )
    position = fill_track(garden, harvests=harvests).to_dict()
    assert position["points"] == [scored, points()]
    assert (position["harvests"], position["player"], position["ending"]) == (harvests[1:], 0, None)


@pytest.mark.parametrize(("players", "length"), [(2, 9), (3, 12), (4, 14)])
def test_paying_3_with_one_space_left_carries_2_and_harvests_after_the_round(players, length):
    state = build(options={"players": players}, track=length - 1)
    position = play(state, "take group 4")
    assert (position["track"], position["harvests_due"], len(position["harvests"])) == (2, 1, 3)
    position = play(state, *["take group 2"] * (players - 1))
    assert (position["track"], position["harvests_due"], len(position["harvests"])) == (players + 1, 0, 2)


def test_the_third_fill_does_not_end_the_game_and_the_fourth_does():
    assert not fill_track(harvests=["bees"]).is_over
    position = fill_track(dome(birds=[(0, 0)]), harvests=[]).to_dict()
    assert (position["ending"], position["points"][0]["birds"]) == ("track", 2)


@pytest.mark.parametrize(("players", "ending"), [(2, None), (3, None), (4, "dome")])
def test_four_players_have_fewer_dark_spaces(players, ending):
    state = lay_single("wheat", (3, 0), dome(wheat=within(3)[:-1]), options={"players": players})
    assert not state.is_over
    assert play(state, *["take group 1"] * (players - 1))["ending"] == ending


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(("oxygen", "bees", "winners"), [(1, 0, "first"), (0, 0, "all"), (9, 1, "last")])
def test_points_then_tokens_then_a_shared_win(players, oxygen, bees, winners):
    domes = [dome(water=2, oxygen=oxygen)] + [dome(water=0, oxygen=2)] * (players - 2)
    so_far = [points()] * (players - 1) + [points(bees=bees)]
    state = fill_track(*domes, harvests=[], players=players, points=so_far)  # leaves the last seat 2 water
    seats = {"first": [0], "all": list(range(players)), "last": [players - 1]}[winners]
    assert state.to_dict()["winners"] == seats
    assert state.scores[0] == -8
    assert state.returns[seats[0]] == pytest.approx(0 if winners == "all" else 1)
