"""Each script runs as a user would run it. None ends a game on an illegal move: all of them raise."""

import re
import runpy
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    def run_script(name, *arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        variables = runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return variables, capsys.readouterr().out

    return run_script


def numbers(pattern, text):
    return [float(found) for found in re.findall(pattern, text)]


def test_aec_loop(run):
    _, output = run("aec_loop.py")
    rewards = numbers(r"gets (\S+)", output)
    assert len(rewards) == 3 and sum(rewards) == 0 and max(rewards) > 0 and "Game over" in output


def test_batch_loop(run):
    variables, output = run("batch_loop.py")
    assert numbers(r"(\d+) games", output)[0] >= 256
    assert all(returns.sum() == 0 for returns in variables["results"])


def test_train_sb3(run):
    pytest.importorskip("sb3_contrib")
    torch = pytest.importorskip("torch")
    torch.set_num_threads(1)
    variables, output = run("train_sb3.py", "2048")
    assert variables["model"].num_timesteps == 2048
    assert 0 < numbers(r"games: (\S+)%", output)[0] < 100


def test_my_agent(run):
    _, output = run("my_agent.py")
    mine, other = numbers(r"wins (\d+)%", output)
    assert mine > other and mine + other == pytest.approx(100, abs=1)


def test_my_components(run):
    _, output = run("my_components.py")
    assert "fields_to_end: 5 -> 3 (assumed)" in output and "[17, 4, 2, 2] (printed)" in output
    standard, mine = numbers(r"last (\S+) turns", output)
    assert mine < standard
