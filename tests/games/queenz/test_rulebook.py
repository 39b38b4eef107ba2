"""The rulebook's counts and worked examples."""

from collections import Counter

import pytest

import bee_envs
from tests.games.queenz.positions import COLOURS, bloom, count_orchids, offered, play, position, seat, tokens


@pytest.fixture(scope="module")
def game():
    return bee_envs.load("queenz", players=2)


def test_the_box_and_the_deal():
    game = bee_envs.load("queenz", players=4)
    data = game.new_state(1).to_dict()
    orchids = data["bag"] + [token for row in data["garden"] for token in row]
    assert Counter(token.partition("+")[0] for token in orchids) == dict.fromkeys(COLOURS, 25)
    assert Counter(data["display"] + data["field_pile"]) == dict.fromkeys("filnptuvwxyz", 2)
    assert (len(data["bag"]), len(data["field_pile"]), len(data["display"])) == (89, 19, 5)
    assert sum(one["hives"] for one in data["seats"]) == 12
    assert len(data["seats"]) * len(game.components.data["colours"]) == 20  # honey pots


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_last_seat_places_the_gardener(players):
    state = bee_envs.load("queenz", players=players).new_state(1)
    assert state.player == players - 1
    assert set(state.legal_names()) == {f"start gardener at {p}" for p in range(24)}
    data = play(state, "start gardener at 23")
    assert (data["gardener"], data["player"], data["phase"]) == (23, 0, "turn")
    assert not state.scores.any()


def test_lucy_takes_any_one_or_two_without_bees_or_three_colours_without_bees(game):
    state = position(game, garden="Y P2 Y B R1 W")
    singles = {"0", "1", "2", "3", "4", "5"}
    pairs = {"0+2", "0+3", "0+5", "2+3", "2+5", "3+5"}
    assert offered(state, "take") == singles | pairs | {"0+3+5", "2+3+5"}


def test_lucy_takes_two_yellows_and_the_gardener_walks_two_steps(game):
    data = play(position(game, garden="Y P2 Y B R1 W / W / W"), "take 0+2")
    assert data["seats"][0]["supply"] == ["yellow", "yellow"]
    assert data["garden"][0] == tokens(". P2 . B R1 W")
    assert (data["gardener"], data["player"]) == (8, 1)


def test_marys_first_field(game):
    state = position(game, seat("W W Y Y P"))
    data = bloom(state, "i", "W W Y Y P")
    assert list(state.scores) == [4, 0]
    assert data["seats"][0]["pots"] == ["white", "yellow"]


def test_marys_second_field(game):
    state = position(game, seat("W Y B B", "aaaaa", "W W Y Y P", pots="W Y"), honey=[4])
    data = bloom(state, "i", "W H Y B B", at="0,1")
    assert list(state.scores) == [4 + 8, 0]
    assert data["seats"][0]["pots"] == ["white", "yellow", "blue"]
    assert data["seats"][0]["diversity"] is None


def test_marys_third_field(game):
    mary = seat("P P B R R", "aaaaa/bbbbb", "W W Y Y P / W H Y B B", pots="W Y B")
    state = position(game, mary, honey=[12], display=["f", "x", "y"])
    data = bloom(state, "y", "P P B R R", orientation=5, at="4,0")
    assert [square[:2] for square in data["seats"][0]["squares"][10:]] == [
        [5, 0],
        [5, 1],
        [4, 2],
        [5, 2],
        [5, 3],
    ]
    assert list(state.scores) == [12 + 8, 0]
    assert data["seats"][0]["pots"] == COLOURS
    assert game.components.data["diversity_points"][data["seats"][0]["diversity"]] == 10


def test_jerome_swaps_a_queen_and_scores_nothing(game):
    state = position(game, seat("", "aaaaa", "P B W Y R"), garden="P1 / W")
    assert play(state, "take 0")["queens"] == ["pink+1"]
    data = play(state, "swap queen with 1")
    assert data["seats"][0] == seat("B", "aaaaa", "P P1 W Y R")
    assert list(state.scores) == [0, 0]
    assert (data["gardener"], data["player"]) == (7, 1)


def test_three_hives_score_22():
    game = bee_envs.load("queenz", players=2, components={"fields_to_end": 4})
    planted = "W2 Y P3 B R2 / Y H W1 H B / P B Y2 R B2 / R W P H Y"
    state = position(
        game, seat("", "aaaaa/bbbbb/ccccd/cdddd", planted), player=1, ender=0, display=["f", "x"]
    )
    assert state.scores[0] == 0
    data = play(state, "take 0")
    assert data["points"][0]["hives"] == 8 + 10 + 4
    assert (data["ending"], data["winners"]) == ("last_field", [0])


def test_stopping_at_an_empty_line_pays_and_refills_only_that_line(game):
    data = play(position(game, garden="W", bag="R R1 B B2 Y P3", display=["f"]), "take 0")
    assert [points["refresh"] for points in data["points"]] == [1, 0]
    assert data["garden"][1] == tokens("R R1 B B2 Y P3")
    assert (count_orchids(data), data["display"]) == (6, ["f"])


def test_the_last_field_on_display_pays_and_brings_five_more(game):
    state = position(game, seat("W Y P B R"), display=["x"])
    pile = state.to_dict()["field_pile"]
    data = bloom(state, "x", "W Y P B R")
    assert [points["refresh"] for points in data["points"]] == [1, 0]
    assert (data["display"], data["field_pile"]) == (sorted(pile[:5]), pile[5:])


def test_crossing_the_arrow_pays_and_refills_the_garden_and_the_display(game):
    state = position(game, garden="W Y / B", bag="R3 P2", gardener=23, display=["f", "x"])
    pile = state.to_dict()["field_pile"]
    data = play(state, "take 0")
    assert [points["refresh"] for points in data["points"]] == [1, 0]
    assert (data["gardener"], count_orchids(data)) == (0, 36)
    assert data["garden"][0][:3] == tokens("R3 Y P2")
    assert data["display"] == sorted(["f", "x", *pile[:3]])
