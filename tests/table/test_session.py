"""Turning, undo, hints and secrets, without a server."""

import dataclasses
import random

import pytest

import bee_envs
from bee_agents import champion
from bee_app.table import foresight
from bee_app.table.players import adviser_for
from bee_app.table.win_probabilities import win_probabilities
from bee_envs.engine import BadInputError
from tests.table.support import play, session_of


def lines(session):
    return [line["text"] for line in session.view()["log"]]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("queenz", {"black_orchids": True}),
        ("radioactive_bees", {"action_tiles": True}),
        ("planet_bee", {}),
        ("pollen", {"old_sneaky_bee": True}),
        ("petrichor", {"players": 1}),
    ],
)
def test_a_step_that_reveals_nothing_ends_alike_in_every_world(name, options):
    state, dice, kinds = bee_envs.load(name, **options).new_state(3), random.Random(3), set()
    while not state.is_over:
        mover, action = state.player, dice.choice(state.legal_actions())
        world, reveals = state.resample(mover, state.turn), foresight.reveals(state, action)
        state.apply(action)
        world.apply(action)
        kinds.add(reveals)
        assert reveals or state.to_dict(mover) == world.to_dict(mover)
    assert kinds == {True, False}


def test_turning_a_piece_that_fits_in_one_place_does_not_place_it():
    session, dice = session_of("radioactive_bees", ["person", "person"]), random.Random(0)
    while not ((view := session.view())["ways"] and len(view["moves"]) == 1):
        session.move(dice.choice(view["moves"])["action"], view["way"])
    assert "to place the tile" in view["picture"]
    play(session, "place")
    assert lines(session)[-1].endswith(session.game.action_name(view["way"]))  # the engine took the last step
    assert session.view()["mover"] != view["mover"]
    session.undo()
    assert session.view() | {"revision": 0} == view | {"revision": 0}


def test_undo_takes_back_the_agents_reply_where_nothing_is_hidden():
    session = session_of("connect_four", ["person", "random"])
    opening = session.view()
    play(session, "column 3")
    session.advance()
    session.undo()
    assert session.view() | {"revision": 0} == opening | {"revision": 0}
    with pytest.raises(BadInputError, match="no move to undo"):
        session.undo()


def test_undo_stops_at_a_draw():
    session = session_of("pollen", ["person", "random"])
    play(session, "discard")
    session.undo()
    play(session, "discard")
    play(session, "discard")
    with pytest.raises(BadInputError, match="something hidden has been shown"):
        session.undo()


def test_undo_stops_at_the_move_of_a_player_with_secrets():
    session = session_of("petrichor", ["person", "random"])
    session.advance()
    play(session, "tile")
    play(session, "pass")
    while session.view()["moves"]:
        play(session, "")
    assert session.view()["no_undo"] is None
    session.advance()
    with pytest.raises(BadInputError, match="a player with secrets"):
        session.undo()


def test_people_with_secrets_hand_the_screen_over():
    session = session_of("pollen", ["person", "person"])
    play(session, "face down")
    view = session.view()
    assert (view["viewer"], view["picture"], view["moves"]) == (None, None, [])
    for refused in (session.hint, lambda: session.move(0, None)):
        with pytest.raises(BadInputError, match=r"player 1's move, not yours$"):
            refused()
    session.take_seat()
    assert session.view()["viewer"] == 1 and lines(session) == ["place a card face down in column 0"]


def test_hints_and_agents_are_given_nothing_hidden(monkeypatch):
    session, seen = session_of("pollen", ["person", "random"]), []
    hints = session.hint()
    session._state = session._state.resample(0, 9)
    assert session.hint() == hints and len(hints) == 3
    play(session, "face down")
    true = session._state.to_dict()
    monkeypatch.setattr(
        session._agents[1], "act", lambda state: seen.append(state.to_dict()) or state.legal_actions()[0]
    )
    session.advance()
    assert seen[0]["hands"][1] == true["hands"][1]
    assert seen[0]["decks"] != true["decks"] and seen[0]["streams"] != true["streams"]


def test_a_hint_for_a_piece_in_hand_is_a_whole_move():
    session = session_of("radioactive_bees", ["person", "random"])
    play(session, "tile")
    best = session.hint()[0]
    session.move(best["action"], best["way"])
    assert lines(session) == [f"tile 0 · {best['name']}"]


def test_hints_come_from_the_strongest_agent_that_has_learned_the_game(monkeypatch):
    assert adviser_for(bee_envs.load("pollen", old_sneaky_bee=True)) == "champion"
    assert session_of("connect_four", ["person", "random"]).hint()[0]["by"] == "mcts"
    weights = champion.shipped_weights("champion", bee_envs.load("queenz"))
    for_two = dataclasses.replace(weights, options=weights.options | {"players": [2]})
    monkeypatch.setattr(champion, "shipped_weights", lambda agent, game: for_two)
    assert [adviser_for(bee_envs.load("queenz", players=n)) for n in (2, 3)] == ["champion", "mcts"]


def test_a_failing_agent_tells_the_page_nothing(monkeypatch, capsys):
    session = session_of("pollen", ["random", "person"])
    monkeypatch.setattr(session._agents[0], "act", lambda state: "pass")
    with pytest.raises(BadInputError, match=r"^random failed to move; the terminal says why$"):
        session.advance()
    assert "who may: place" in capsys.readouterr().err and lines(session) == []


def test_win_probabilities_see_a_won_position():
    state = bee_envs.load("connect_four").new_state(0)
    assert 0.2 < win_probabilities(state)[0] < 0.8 and sum(win_probabilities(state)) == pytest.approx(1)
    for column in (0, 1, 0, 1, 0, 1):
        state.apply(column)
    assert win_probabilities(state) == [1, 0]
    state.apply(6)
    assert win_probabilities(state) == [0, 1]
    state.apply(1)
    assert win_probabilities(state) == [0, 1]
