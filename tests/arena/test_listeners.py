"""Agents with `on_events`, wherever they play, and the arena's count of a text agent's replies."""

import json

import numpy as np
import pytest

import bee_envs
from bee_app.table.session import Session
from bee_benchmarks.arena import run_arena
from bee_envs import Replay, State
from tests.adapters.tables import pick, vector
from tests.app.test_cli import bee
from tests.arena.helpers import read_rows
from tests.arena.user_agents import First, Listening, ListeningPolicy, Mumbling, named

POLLEN = bee_envs.load("pollen", rounds=1)


@pytest.fixture
def heard(tmp_path, monkeypatch):
    """Gives the seat and the calls of each game that a `Listening` has finished."""
    monkeypatch.setenv("EVENT_LOG", str(tmp_path / "events"))
    return lambda: [json.loads(line) for line in (tmp_path / "events").read_text().splitlines()]


def calls_due(replay, seat, opening_turns=0):
    calls = []
    for state, action in zip(replay, replay.actions, strict=False):
        if state.player == seat and state.turn >= opening_turns:
            calls.append(None)
        calls.append(state.explain(action, seat))
    return [seat, calls]


def replays_in(folder):
    return [Replay.load(path) for path in sorted((folder / "replays").iterdir())]


@pytest.mark.parametrize("agent", [named("Listening"), ListeningPolicy()], ids=["isolated", "policy"])
def test_the_arena_tells_each_step_as_the_seat_may_know_it(agent, heard, tmp_path):
    run_arena(POLLEN, [agent, "random"], 2, out=tmp_path / "out", opening_turns=2)
    first, second = replays_in(tmp_path / "out")
    assert heard() == [calls_due(first, 0, 2), calls_due(second, 1, 2)]
    secrets = [state.explain(action) for state, action in zip(first, first.actions, strict=False)]
    assert secrets != list(filter(None, heard()[0][1]))


def test_each_seat_of_one_agent_hears_its_own_events(heard, tmp_path):
    run_arena(POLLEN, [Listening()], 2, out=tmp_path / "out")
    assert heard() == [calls_due(each, seat) for each in replays_in(tmp_path / "out") for seat in (0, 1)]


def test_listening_changes_no_game_and_others_pay_nothing_for_it(heard, tmp_path, monkeypatch):
    run_arena(POLLEN, {"mine": Listening(), "random": "random"}, 2, out=tmp_path / "told")
    monkeypatch.setattr(State, "explain", lambda *_: pytest.fail("nobody listens"))
    run_arena(POLLEN, {"mine": First(), "random": "random"}, 2, out=tmp_path / "untold")
    assert read_rows(tmp_path / "told") == read_rows(tmp_path / "untold")
    env = vector(POLLEN, 2, opponent=First())
    env.step(env.reset(seed=0)[1]["action_mask"].argmax(axis=1))


def test_the_listener_that_fails_forfeits_whoever_is_to_move(tmp_path):
    class Deaf(First):
        def on_events(self, events):
            raise RuntimeError("pardon?")

    result = run_arena(POLLEN, [Deaf(), "random"], 2, out=tmp_path)
    assert [agent.forfeits for agent in result.agents] == [2, 0]
    assert result.agents[0].first_forfeit == "raised RuntimeError: pardon?"
    assert [replay.check() for replay in replays_in(tmp_path)] == [None, None]


def test_an_environments_opponent_hears_its_own_game_in_each_slot(heard, monkeypatch):
    env, rng = vector(POLLEN, 2, opponent=Listening()), np.random.default_rng(0)
    batch, played = env.unwrapped._games.batch, {0: [], 1: []}
    step = batch.step

    def record(actions, where):
        for slot in np.flatnonzero(where):
            played[slot].append(int(actions[slot]))
        return step(actions, where)

    monkeypatch.setattr(batch, "step", record)
    env.reset(seed=[3, 4])
    games, due = env.unwrapped._games, []
    while not games.done.all():
        games.step(pick(games.masks(), rng), ~games.done)
    for slot, seed in enumerate([3, 4]):
        due.append(calls_due(Replay.record(POLLEN, seed, played[slot]), 1 - int(games.seats[slot])))
    assert sorted(heard(), key=str) == sorted(due, key=str)


def test_at_the_table_a_listener_forgets_what_was_undone(heard):
    session = Session(bee_envs.load("connect_four"), ["person", named("Listening")], 1, 2)
    session.move(6, None)
    session.advance()
    session.undo()
    for _ in range(3):
        session.move(3, None)
        session.advance()
    session.move(3, None)
    assert heard() == [calls_due(session.replay(), 1)]


def counts(agent):
    return agent.replies, agent.bad_replies, agent.random_moves


def test_replies_are_counted_and_kept_with_their_games(tmp_path, capsys):
    command = (
        "arena",
        "connect_four",
        named("Mumbling"),
        "random",
        "--games",
        4,
        "--workers",
        1,
        "--out",
        tmp_path,
    )
    status, output, _ = bee(capsys, *command)
    first = json.loads((tmp_path / "results.json").read_text())["agents"]
    moves = first[0]["moves"]
    assert (first[0]["replies"], first[0]["bad_replies"], first[0]["random_moves"]) == (2 * moves, moves, 0)
    assert status == 0 and f"{moves} of {2 * moves} (50.0%)" in output and first[1]["replies"] == 0
    rows = tmp_path / "games.csv"
    rows.write_bytes(rows.read_bytes()[:-9])  # as after a kill: two games are kept, and two played again
    again = json.loads(bee(capsys, *command, "--json")[1])["agents"]
    assert (again[0]["replies"], again[0]["bad_replies"]) == (2 * moves, moves)


def test_bad_replies_forfeit_only_if_the_agent_says_so():
    game = bee_envs.load("connect_four")
    lenient, strict = (
        run_arena(game, [Mumbling(retries=0, forfeit=forfeit), "random"], 2).agents[0]
        for forfeit in (False, True)
    )
    assert counts(lenient) == (lenient.moves,) * 3 and lenient.forfeits == 0
    assert counts(strict) == (2, 2, 0) and strict.forfeits == 2 and "'Hm.'" in strict.first_forfeit
