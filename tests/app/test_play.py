import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

import bee_envs
from bee_app.commands import play
from bee_app.table.menu import Setup
from tests.app.test_cli import refusal

AGENT = f"{Path(__file__).parents[2] / 'examples' / 'my_agent.py'}:MyAgent"


@pytest.fixture
def box(tmp_path):
    (tmp_path / "box.toml").write_text("hand_size = 2")
    return tmp_path / "box.toml"


def test_serves_what_the_command_line_names_until_interrupted(tmp_path, box):
    bee_envs.Replay.record(bee_envs.load("connect_four"), 5, [0, 1]).save(tmp_path / "game.json")
    arguments = [
        "pollen",
        "--set",
        "rounds=1",
        "--set",
        "move_cards=1",
        "--components",
        box,
        "--agent",
        AGENT,
    ]
    arguments += ["--replay", tmp_path / "game.json", "--port", "0", "--no-browser"]
    command = [sys.executable, "-m", "bee_app", "play", *arguments]
    restore_ctrl_c = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731  (background jobs ignore it)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=restore_ctrl_c) as process:
        try:
            address, key = re.search(
                r"(http://127.0.0.1:\d+)/#replay/(\w+)", process.stdout.readline()
            ).groups()
            with httpx.Client(base_url=address, timeout=300, trust_env=False) as client:
                assert "<title>Bee table" in client.get("/").text
                assert client.get(f"/api/replays/{key}").json()["steps"] == 2
                menu = client.get("/api/menu").json()
                form = {"game": "pollen", "players": 2, "components": str(box), "seats": ["person", AGENT]}
                view = client.get(f"/api/games/{client.post('/api/games', json=form).json()['key']}").json()
        finally:
            process.send_signal(signal.SIGINT)
    (pollen,) = [game for game in menu["games"] if game["name"] == menu["first"]]
    assert pollen["options"][0]["value"] == "1" and pollen["components"] == [str(box), "standard"]
    assert "14 in the deck" in view["picture"]  # 16 cards, less a hand of 2
    assert process.returncode == 130


def test_a_component_file_is_offered_for_the_game_that_it_fits(box):
    menu = play._menu(None, None, None, [box], [])
    assert [game["name"] for game in menu.describe()["games"] if str(box) in game["components"]] == ["pollen"]
    assert menu.game(Setup(game="pollen", players=2, components=str(box))).config.components.hand_size == 2


@pytest.mark.parametrize("name", [None, "pollen"])
def test_an_edited_component_file_is_read_again(box, name):
    menu, setup = (
        play._menu(name, None, None, [box], []),
        Setup(game="pollen", players=2, components=str(box)),
    )
    box.write_text("hand_size = 4")
    assert menu.game(setup).config.components.hand_size == 4
    box.write_text("hand_size = ")
    with pytest.raises(bee_envs.BadInputError, match=r"box\.toml"):
        menu.game(setup)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chess"], "unknown game"),
        (["pollen", "--players", 3], "from 2 to 2"),
        (["--set", "rounds=1"], "need a game"),
        (["--agent", "gredy"], "did you mean 'greedy'"),
        (["--components", "missing.toml"], "cannot read missing.toml"),
        (["--replay", "missing.json"], "cannot read missing.json"),
        (["--port", 70000], "--port"),
    ],
)
def test_a_mistake_is_one_line(capsys, arguments, cause):
    assert cause in refusal(capsys, "play", "--no-browser", *arguments)


def test_a_taken_port_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"cannot listen on port {port}" in refusal(capsys, "play", "--no-browser", "--port", port)


def test_a_missing_extra_is_named(capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert "the 'web' extra" in refusal(capsys, "play", "--no-browser")
