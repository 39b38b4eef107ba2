"""The rulebook's counts, costs and worked examples."""

from itertools import combinations

import pytest

import bee_envs
from tests.games.pollen.positions import build, cards, full_set, layout, offered, play, scored

SCORING_EXAMPLE = ("b4 b3 | b1 | b5? | b2 | b2 b1 b1", "u2 u1 | u5? | u3 | u4 u0 | u3 u1")


def test_the_listed_contents():
    """The rulebook announces 55 cards, but its own list comes to 50."""
    game = bee_envs.load("pollen", players=2)
    values, position = game.components.data, game.new_state(0).to_dict()
    sets = [hand + deck for hand, deck in zip(position["hands"], position["decks"], strict=True)]
    assert sorted(sets[0]) == cards("b0 b0 b1 b1 b1 b2 b2 b2 b3 b3 b3 b4 b4 b4 b5 bm bm")
    assert sorted(sets[1]) == [card.replace("bee", "bumblebee") for card in sorted(sets[0])]
    assert [len(hand) for hand in position["hands"]] == [3, 3]
    first_player_card = 1
    assert sum(map(len, [*sets, values["flowers"], values["objectives"]])) + first_player_card == 50


def test_any_two_objectives_share_one_or_two_flowers():
    objectives = bee_envs.load("pollen", players=2).components.data["objectives"]
    assert [len(set(objective)) for objective in objectives] == [3] * 10
    assert {len(set(a) & set(b)) for a, b in combinations(objectives, 2)} == {1, 2}


@pytest.mark.parametrize(
    ("name", "cost"),
    [
        ("place 3 in near column 2", 1),
        ("discard 3", 1),
        ("move near 0,0 to 1,0", 1),
        ("move far 0,0 to 1,0", 2),
        ("place 3 face down in column 2", 2),
        ("place 3 in far column 2", 2),
        ("reveal 4,0", 2),
    ],
)
def test_action_point_costs(name, cost):
    table = (("b3 b4 bm", "u0 u1 u2"), ("b1", "b2 | | | | u5?"))
    after = play(build(*table), name)
    assert (after["player"], after["action_points"]) == ((0, 1) if cost == 1 else (1, 2))
    state = build(*table)
    state.apply("discard 4")
    assert (name in state.legal_names()) == (cost == 1)


def test_turn_example():
    state = build(("b0 b1 b4", "u2 u3 um"), ("", "| u1"), keys={"player": 1})
    before = play(state, "place 3 in near column 2")
    moves = offered(state, "move near 1,0")
    assert moves == {"move near 1,0 to 0,0", "move near 1,0 to 2,0", "move near 1,0 to 2,1"}
    after = play(state, "move near 1,0 to 2,0")
    assert layout(after, 1) == {(1, 0): "bumblebee 3", (2, 0): "bumblebee 1"}
    assert after["discards"] == [[], ["bumblebee move"]]
    assert after["hands"][1] == sorted(["bumblebee 2", *before["decks"][1][:2]])
    after = play(state, "place 4 in far column 0")
    assert layout(after, 1)[0, 0] == "bee 4"
    assert after["hands"][0] == sorted(["bee 0", "bee 1", before["decks"][0][0]])


def test_scoring_example():
    state = scored(SCORING_EXAMPLE)
    position = state.to_dict()
    assert list(state.scores) == [5, 4]
    assert position["points"] == [{"flowers": 3, "objectives": 2}, {"flowers": 2, "objectives": 2}]
    assert list(state.returns) == [1, -1]
    assert not any(entry["face_down"] for entry in position["board"])
    assert state.to_dict(player=0)["objectives"] == position["objectives"]


def test_scoring_example_in_young_osmia():
    assert list(scored(SCORING_EXAMPLE, young_osmia=True).scores) == [3, 2]


def test_a_round_scores_from_0_to_8():
    assert list(scored(("b1 | b1 | b1 | b2 | b2", "")).scores) == [8, 0]


def test_a_side_of_a_column_holds_three_cards_of_either_species():
    state = build(("b3 b3 b3", "u0 u1 u2"), ("b1 u4 b1", "| u3 b2 u3"))
    names = set(state.legal_names())
    assert {"place 3 in near column 1", "place 3 in far column 0"} <= names
    assert not names & {"place 3 in near column 0", "place 3 face down in column 0"}
    assert "place 3 in far column 1" not in names


def test_the_opponents_cards_cannot_be_moved_or_swapped():
    state = build(("b3 b4 bm", "u0 u1 u2"), ("b1 | u4", "u3? | b2"))
    assert offered(state, "move near") == {"move near 0,0 to 0,1", "move near 0,0 to 1,1"}
    assert offered(state, "move far") == {"move far 1,0 to 0,1", "move far 1,0 to 2,0"}


def test_the_second_player_has_a_last_turn_when_the_first_is_out():
    state = build(("b1", "u1 u2 u3"), decks=("", None))
    assert play(state, "place 1 in near column 0")["player"] == 1
    assert play(state, "discard 1", "discard 2")["ending"] == "first player out"


def test_the_round_stops_when_the_second_player_is_out():
    state = build(("b1 b2 b3", "u1"), decks=(None, ""), keys={"player": 1})
    assert play(state, "discard 1")["ending"] == "second player out"


def test_the_bumblebees_start_the_second_round_and_points_add_up():
    state = scored(SCORING_EXAMPLE, rounds=2)
    position = state.to_dict()
    assert (position["round"], state.player, list(state.scores)) == (2, 1, [5, 4])
    assert (position["board"], position["discards"]) == ([], [[], []])
    assert [len(pile) for pile in position["hands"] + position["decks"]] == [3, 3, 14, 14]
    keys = {"round": 2, "points": position["points"]}
    state = build(("b1", "u1"), decks=("", ""), rounds=2, keys={**keys, "player": 1})
    position = play(state, "place 1 in near column 2", "discard 1")
    assert (list(state.scores), position["ending"]) == ([5, 6], "first player out")


def test_old_sneaky_bee_exchanges_five_cards():
    game = bee_envs.load("pollen", players=2, old_sneaky_bee=True)
    state = game.new_state(0)
    play(state, "give 5", "give 0", "give 0")
    assert set(state.legal_names()) == {"give 1", "give 2", "give 3", "give 4", "give move"}
    assert play(state, "give move", "give 1")["player"] == 1
    assert state.to_dict(player=1)["gifts"] == [[None] * 5, []]
    position = play(state, "give 4", "give 4", "give 4", "give 3", "give 3")
    assert position["gifts"] == [cards("b0 b0 b1 b5 bm"), cards("u3 u3 u4 u4 u4")]
    assert (position["phase"], state.player) == ("act", 0)
    for seat in (0, 1):
        held = position["hands"][seat] + position["decks"][seat]
        own = full_set(game, seat).elements()
        assert sorted(held + position["gifts"][seat]) == sorted([*own, *position["gifts"][1 - seat]])


def test_a_foreign_card_is_played_but_never_discarded():
    state = build(("b1 u4 um", "u0 u1 u2"), gifts=("b0 b0", "u4 um"))
    assert offered(state, "discard") == {"discard 1"}
    assert layout(play(state, "place foreign 4 in near column 0"), 0) == {(0, 0): "bumblebee 4"}


def test_a_foreign_card_counts_for_its_species():
    assert list(scored(("u4*", "| | b1*"), gifts=("b1", "u4"), young_osmia=True).scores) == [1, 1]
    assert list(scored(("u4* b3", "b1*"), gifts=("b1", "u4"), young_osmia=True).scores) == [1, 0]
    assert list(scored(("u5? b3", "b1*"), gifts=("b1", "u5"), young_osmia=True).scores) == [0, 1]
