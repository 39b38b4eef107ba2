"""Rules and ties that random play seldom reaches."""

import pytest

from tests.games.pollen.positions import build, cards, layout, offered, play, scored

OTHER_HAND = "u0 u1 u2"
SHALLOW = {"side_depth": 1}


def test_a_hole_must_be_repaired_by_the_second_action():
    state = build(("b3 bm bm", OTHER_HAND), ("b1 b2", ""))
    state.apply("move near 0,0 to 1,0")
    assert set(state.legal_names()) == {
        "place 3 in near column 0",
        "move near 0,1 to 0,0",
        "move near 0,1 to 1,1",
        "move near 1,0 to 0,0",
    }
    position = play(state, "place 3 in near column 0")
    assert layout(position, 0) == {(0, 0): "bee 3", (0, 1): "bee 2", (1, 0): "bee 1"}


@pytest.mark.parametrize(("hand", "legal"), [("bm", False), ("b3 bm", True), ("bm bm", True)])
def test_a_hole_may_be_left_only_if_the_hand_can_repair_it(hand, legal):
    state = build((hand, OTHER_HAND), ("b1 b2", ""), decks=("", None))
    assert ("move near 0,0 to 1,0" in state.legal_names()) == legal


@pytest.mark.parametrize(("hand", "legal"), [("b3 b4 bm", False), ("b3 bm bm", True)])
def test_two_holes_need_a_second_move_card(hand, legal):
    state = build((hand, OTHER_HAND), ("b1 b2", ""))
    assert ("move near 0,0 to 1,1" in state.legal_names()) == legal


def test_a_lone_repair_is_still_asked():
    state = build(("b3 bm", OTHER_HAND), ("b1 b2", ""), decks=("", None))
    state.apply("move near 0,0 to 1,0")
    assert (state.player, state.legal_names()) == (0, ["place 3 in near column 0"])


def test_a_far_move_never_leaves_a_hole():
    assert not offered(build(("b3 bm bm", OTHER_HAND), ("", "b1 u3")), "move far")


@pytest.mark.parametrize("vertical", [True, False])
def test_vertical_swap_of_equal_cards(vertical):
    state = build(("b3 b4 bm", OTHER_HAND), ("b1 b1", ""), components={"vertical_moves": vertical})
    assert ("move near 0,0 to 0,1" in state.legal_names()) == vertical


def test_swapped_cards_keep_their_faces():
    position = play(build(("b3 b4 bm", OTHER_HAND), ("b1? | b2", "")), "move near 1,0 to 0,0")
    assert [(e["card"], e["face_down"]) for e in position["board"]] == [("bee 2", False), ("bee 1", True)]


def test_a_reveal_shows_the_card_and_draws_nothing():
    state = build(("b3 b4 bm", OTHER_HAND), ("b1?", "u5? u4"))
    before = state.to_dict()
    assert [e["card"] for e in state.to_dict(player=0)["board"]] == ["bee 1", None, "bumblebee 4"]
    assert offered(state, "reveal") == {"reveal 0,0"}
    assert play(state, "reveal 0,0")["decks"] == before["decks"]
    assert [e["card"] for e in state.to_dict(player=0)["board"]] == cards("b1 u5 u4")


def test_move_cards_are_never_placed_and_no_action_point_is_saved():
    state = build(("bm bm", OTHER_HAND), decks=("", None))
    assert state.legal_names() == ["discard move"]
    state.apply("discard move")
    assert (state.player, state.legal_names()) == (0, ["discard move"])


def test_an_empty_hand_is_tested_after_the_refill():
    state = build(("b1", "u1"), decks=(None, "u2"), components={"hand_size": 1}, keys={"player": 1})
    position = play(state, "discard 1")
    assert (state.is_over, state.player, position["hands"][1]) == (False, 0, ["bumblebee 2"])


@pytest.mark.parametrize(
    ("sides", "scores"),
    [
        (("b4", "u3 u1"), [0, 1]),
        (("b4 b0", "u4"), [1, 0]),
        (("b4", "u4"), [0, 0]),
        (("b0", ""), [1, 0]),
        (("b0", "u0"), [0, 0]),
        (("b1 u5", "b2 b2"), [1, 0]),
        (("", ""), [0, 0]),
    ],
)
def test_ties_on_a_flower(sides, scores):
    assert list(scored(sides, young_osmia=True).scores) == scores


def test_only_the_winners_objective_pays():
    assert list(scored(("| | b1", "u1")).scores) == [1, 1]


def test_equal_totals_are_a_draw_unless_a_head_start_parts_them():
    state = scored(("b1", "| u1"))
    assert (state.to_dict()["winners"], list(state.returns)) == ([0, 1], [0, 0])
    state = scored(("b1", "| u1"), head_start=[0, 0.5])
    assert (state.to_dict()["winners"], list(state.scores)) == ([1], [2, 2.5])


def test_a_foreign_card_obeys_its_side_face_down_and_its_species_face_up():
    table = {"hands": ("b3 b4 bm", "u0 u1 um"), "gifts": ("b0", "u4")}
    assert "move near 0,0 to 1,0" in build(sides=("u4?", ""), **table).legal_names()
    assert not offered(build(sides=("u4?", ""), keys={"player": 1}, **table), "move")
    assert not offered(build(sides=("u4*", ""), **table), "move")
    assert "move far 0,0 to 1,0" in build(sides=("u4*", ""), keys={"player": 1}, **table).legal_names()


@pytest.mark.parametrize(
    ("hand", "names"),
    [("b3 bm um", {"spend move", "spend foreign move"}), ("b3 b4 um", {"spend foreign move"})],
)
def test_the_move_card_to_spend_is_always_asked(hand, names):
    state = build((hand, OTHER_HAND), ("b1", ""), gifts=("b0", "um"))
    state.apply("move near 0,0 to 1,0")
    assert set(state.legal_names()) == names
    position = play(state, "spend foreign move")
    assert (position["discards"][0], state.player, position["action_points"]) == (["bumblebee move"], 0, 1)


def test_a_pass_with_room_tells_of_foreign_move_cards_until_they_are_spent():
    state = build(("b1 um um", OTHER_HAND), decks=("b2 b3 b4", None), gifts=("b0 b0", "um um"))
    state.apply("discard 1")
    assert state.legal_names() == ["pass"]
    state.apply("pass")
    assert state.to_dict(player=1)["known"] == [["foreign move"] * 2, []]
    play(state, "discard 0", "discard 1", "place 2 in near column 0", "move near 0,0 to 1,0")
    assert play(state, "spend foreign move")["known"] == [["foreign move"], []]


@pytest.mark.parametrize(
    ("near", "fact"),
    [("b2 | b2 | b2 | b3 | b3", "foreign insect"), ("b2 | u3 | b2 | u3 | b2", "foreign card")],
)
def test_a_pass_on_a_full_side(near, fact):
    state = build(("b1 u4 u5", OTHER_HAND), (near, ""), gifts=("b0 b0", "u4 u5"), components=SHALLOW)
    assert play(state, "discard 1", "pass")["known"] == [[fact] * 2, []]
    position = play(state, "discard 0", "discard 1", "place foreign 4 in far column 0")
    assert position["known"] == [[fact], []]


def test_a_stuck_first_player_shows_the_hand_and_is_out():
    state = build(("um um", OTHER_HAND), decks=("", None), gifts=("b0 b0", "um um"))
    assert state.legal_names() == ["show hand"]
    assert state.to_dict(player=1)["hands"][0] == [None, None]
    state.apply("show hand")
    assert state.to_dict(player=1)["hands"][0] == cards("um um")
    assert play(state, "discard 0", "discard 1")["ending"] == "first player out"


def test_a_stuck_second_player_ends_the_round():
    state = build(("b1 b2 b3", "bm"), decks=(None, ""), gifts=("bm", "u0"), keys={"player": 1})
    assert play(state, "show hand")["ending"] == "second player out"


def test_a_stuck_player_is_out_even_with_cards_in_the_deck():
    state = build(("um um", "u0 u1"), gifts=("b0 b0", "um um"), components={"hand_size": 2})
    assert play(state, "show hand", "discard 0", "discard 1")["ending"] == "first player out"


def test_the_second_round_restores_the_sets_and_exchanges_again():
    state = scored(("u4*", "b1*"), gifts=("b1", "u4"), rounds=2)
    position = state.to_dict()
    assert (position["phase"], state.player, position["gifts"]) == ("give", 1, [[], []])
    assert [{card.split()[0] for card in deck} for deck in position["decks"]] == [{"bee"}, {"bumblebee"}]
    position = play(state, "give 5", "give 0")
    assert (position["phase"], state.player, position["gifts"]) == ("act", 1, [cards("b0"), cards("u5")])
