"""What the server refuses. Every request goes to the test's own table."""

import json
import mimetypes

import pytest

import bee_envs
from bee_app.table.history import Step
from bee_app.table.review import read_replay, replay_bytes
from bee_app.table.room import MAX_OPEN
from bee_app.table.session import Session
from bee_envs.engine import State
from tests.table.leaks import leaks

FORM = {"game": "pollen", "players": 2, "seats": ["person", "random"]}


def error(answer, status=400):
    assert answer.status_code == status
    return answer.json()["error"]


def start(api, **changes):
    return f"/games/{api.post('/games', json=FORM | changes).json()['key']}"


def upload(api, edit):
    game = bee_envs.load("connect_four")
    data = json.loads(replay_bytes(bee_envs.Replay.record(game, 5, [0, 1, 0, 1, 0, 1, 0])))
    return api.post("/replays", content=json.dumps(data | edit))


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "elsewhere.invalid"},
        {"host": "localhost.elsewhere.invalid"},
        {"origin": "http://elsewhere.invalid"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_other_hosts_and_origins_are_refused(api, headers):
    assert "answers only" in error(api.post("/games", json=FORM, headers=headers), 403)
    assert "answers only" in error(api.get("/menu", headers=headers), 403)
    assert (
        api.get("/menu", headers={"host": "localhost:9", "origin": "http://localhost:9"}).json()["open"] == []
    )


def test_the_page_names_no_code_and_no_path(api, tmp_path):
    agent, box = tmp_path / "agent.py", tmp_path / "box.toml"
    agent.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    box.write_text("hand_size = 2")
    for changes, cause in [
        ({"seats": ["person", f"{agent}:Agent"]}, "unknown player"),
        ({"seats": ["person", f"ppo:path={tmp_path}"]}, "unknown player"),
        ({"components": str(box)}, "unknown components"),
        ({"options": {"components": str(box)}}, "unknown pollen option"),
    ]:
        assert cause in error(api.post("/games", json=FORM | changes))
    assert "components: input should be a valid dict" in error(upload(api, {"components": str(box)}))
    assert upload(api, {"options": {"components": str(box)}}).is_success  # the file would have been refused
    assert upload(api, {"players": [f"{agent}:Agent"] * 2}).is_success
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"game": "chess"}, "unknown game"),
        ({"players": 3}, "from 2 to 2"),
        ({"players": "2"}, "players: input should be a valid integer"),
        ({"options": {"rounds": "7"}}, "rounds"),
        ({"seats": ["person"]}, "name 2 players"),
    ],
)
def test_a_bad_setup_is_refused_by_its_cause(api, changes, cause):
    assert cause in error(api.post("/games", json=FORM | changes))


def test_only_agents_that_can_play_are_offered(api):
    players = api.post("/players", json={"game": "connect_four", "players": 2}).json()
    assert {"person", "random", "greedy", "mcts"} <= set(players) and "ppo" not in players


@pytest.mark.parametrize(
    ("game", "players", "some"),
    [
        ("petrichor", 1, {"rounds": ["4"], "lake": [False], "bees_power": ["", "0"]}),
        ("petrichor", 2, {"rounds": ["4", "6"], "taste_of_honey": [False], "bees_power": ["", "0", "1"]}),
        (
            "radioactive_bees",
            1,
            {"action_tiles": [False], "colours": ["2", "3", "4"], "starting_score": None},
        ),
        ("radioactive_bees", 2, {"action_tiles": [False, True], "colours": ["4"], "starting_score": ["80"]}),
    ],
)
def test_only_values_that_the_game_takes_are_offered(api, game, players, some):
    choices = api.post("/choices", json={"game": game, "players": players}).json()
    assert {name: choices.get(name) for name in some} == some


def test_the_pages_files_have_their_own_types_whatever_the_system_says(api, table, monkeypatch):
    mimetypes.init()
    for ending, kind in {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}.items():
        monkeypatch.setitem(mimetypes.types_map, ending, "text/plain")
        assert mimetypes.guess_type(f"x{ending}")[0] == "text/plain"
        name = {".js": "main.js", ".css": "page.css", ".html": ""}[ending]
        assert api.get(f"{table[0]}/{name}").headers["content-type"] == f"{kind}; charset=utf-8"


def test_an_illegal_or_stale_move_changes_nothing(api):
    game = start(api)
    view = api.get(game).json()
    move = {"revision": view["revision"], "action": view["moves"][0]["action"]}
    assert "is not legal" in error(api.post(f"{game}/move", json=move | {"action": 363}))
    assert "an action is" in error(api.post(f"{game}/move", json=move | {"action": -1}))
    assert "turned that way" in error(api.post(f"{game}/move", json=move | {"way": 3}))
    assert "no agent" in error(api.post(f"{game}/advance", json={"revision": view["revision"]}))
    assert api.get(game).json() == view
    after = api.post(f"{game}/move", json=move).json()
    assert "has moved on" in error(api.post(f"{game}/move", json=move), 409)
    assert api.get(game).json() == after != view


def test_an_unfinished_game_keeps_its_deal(api):
    game = start(api)
    for answer in (api.get(f"{game}/download"), api.post(f"{game}/review")):
        assert "only once the game is over" in error(answer)
    for part in ("", "/download", "/chances?step=0"):
        assert "no longer open" in error(api.get(game.replace("games", "replays") + part), 404)


def test_agents_alone_play_to_the_end_and_are_reviewed(api):
    game = start(api, game="connect_four", seats=["random", "random"])
    view = api.get(game).json()
    while view["agent_moves"]:
        view = api.post(f"{game}/advance", json={"revision": view["revision"]}).json()
    replay = f"/replays/{api.post(f'{game}/review').json()['key']}"
    assert api.get(replay, params={"step": len(view["log"])}).json()["picture"] == view["picture"]
    assert "the step must be" in error(api.get(replay, params={"step": 99}))


@pytest.mark.parametrize("fault", ["seed", "log", "picture", "hands", "events"])
def test_the_search_for_leaks_finds_each_that_is_planted(api, monkeypatch, fault):
    view, to_dict, explain = Session.view, State.to_dict, State.explain
    planted = {
        "seed": (Session, "view", lambda self, *how: view(self, *how) | {"title": str(self._deal)}),
        "log": (Step, "name_for", lambda self, viewer: self.before.game.action_name(self.action)),
        "picture": (State, "to_dict", lambda self, player=None: to_dict(self)),
        "events": (State, "explain", lambda self, action, player: explain(self, action)),
        "hands": (
            Session,
            "view",
            lambda self, *how: view(self, *how) | {"hands": self._state.to_dict()["hands"]},
        ),
    }
    game = start(api, options={"rounds": "1", "old_sneaky_bee": "true"})
    with monkeypatch.context() as patch:
        patch.setattr(*planted[fault])
        answers = [api.get(game)]
        while (last := answers[-1].json())["mover"] is not None:
            move = {"action": last["moves"][0]["action"]} if last["moves"] else {}
            change = "move" if move else "advance"
            answers.append(api.post(f"{game}/{change}", json={"revision": last["revision"], **move}))
        answers.append(api.get(f"{game}/stop", params={"number": 0, "revision": last["revision"]}))
    replay = read_replay(api.get(f"{game}/download").content)
    found = leaks([(str(answer.headers), answer.text) for answer in answers], replay)
    assert found == ({"events", "sentences", "stop"} if fault == "events" else {fault})


def test_the_limits(api):
    assert "limit of 1,000,000 bytes" in error(api.post("/replays", content=b" " * 1_000_001), 413)
    assert "state its length" in error(api.post("/replays", content=iter([b"{}"])), 411)
    games = [start(api) for _ in range(MAX_OPEN)]
    assert "the limit" in error(api.post("/games", json=FORM))
    assert api.get(games[0]).is_success
    api.post(games[0].replace("games", "close"))
    assert api.post("/games", json=FORM).is_success


def test_odd_names_in_a_replay_do_not_break_the_first_page(api):
    upload(api, {"players": ["a\ud800\n", "b" * 9999]})
    assert api.get("/menu").json()["open"][0]["players"] == ["a", "b" * 80]


def test_a_replay_that_diverges_opens_up_to_there(api):
    moves = [{"player": 0, "action": "column 0"}, {"player": 1, "action": "column 9"}]
    view = api.get(f"/replays/{upload(api, {'moves': moves}).json()['key']}").json()
    assert view["steps"] == 1 and "diverges at move 2" in view["divergence"]
    assert error(api.post("/replays", content=b"{")).startswith("the file: not valid JSON")
