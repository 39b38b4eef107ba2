"""A game in a file is named like any other, on workers too."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import bee_envs
from bee_benchmarks.arena import run_arena
from bee_envs.engine import BadInputError, registry
from tests.app.test_cli import bee, refusal
from tests.arena.helpers import read_rows

EXAMPLE = Path(__file__).parents[2] / "examples" / "connect_four" / "connect_four.py"


@pytest.fixture(autouse=True)
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(registry, "_FILES", {})
    Path("mine.py").write_text(EXAMPLE.read_text().replace('name="connect_four"', 'name="my_four"'))
    return Path("mine.py")


def test_workers_play_it_and_its_replays_open_in_a_new_process(capsys):
    for workers in (1, 2):
        line = f"arena mine.py random random --games 12 --workers {workers} --out out{workers} --json"
        assert json.loads(bee(capsys, *line.split())[1])["game"] == "my_four-v0"
    assert read_rows(Path("out1")) == read_rows(Path("out2"))
    command = [sys.executable, "-m", "bee_app", "replay", "out1/replays/000000.json", "--game", "mine.py"]
    assert "my_four" in subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("line", ["arena mine.py random", "balance power mine.py --agent random"])
def test_an_edited_game_is_another_command(capsys, mine, line):
    command = [*line.split(), "--games", 2, "--workers", 1, "--out", "out"]
    assert bee(capsys, *command)[0] == bee(capsys, *command)[0] == 0
    mine.write_text(mine.read_text() + "\nEDITED = True\n")
    assert "differs in game_files" in refusal(capsys, *command)


def test_a_worker_refuses_another_copy(mine):
    sent = pickle.dumps(bee_envs.load(mine))
    assert pickle.loads(sent).spec is bee_envs.load("my_four").spec
    mine.write_text(mine.read_text() + "\nEDITED = True\n")
    with pytest.raises(BadInputError, match=r"mine\.py has changed"):
        pickle.loads(sent)


def test_a_copy_that_keeps_an_installed_name_gets_a_warning(mine):
    installed = bee_envs.load("connect_four").spec
    mine.write_text(EXAMPLE.read_text())
    with pytest.warns(UserWarning, match="a name of its own"):
        assert bee_envs.load("mine.py").spec is not installed
    assert bee_envs.load("connect_four").spec is installed


@pytest.mark.parametrize(
    ("text", "cause"), [(None, "no game file"), ("SPEC = 4", "no GameSpec"), ("def (", "SyntaxError")]
)
def test_a_bad_file_is_refused(mine, text, cause):
    mine.write_text(text) if text else mine.unlink()
    with pytest.raises(BadInputError, match=cause):
        run_arena("mine.py", ["random"])
