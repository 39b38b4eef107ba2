"""Each script runs as a user would run it. None ends a game on an illegal move: all of them raise."""

import json
import re
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from bee_envs.engine import load, load_settings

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


def has_learnt(variables):
    weights = zip(variables["network"].parameters(), variables["untrained"].parameters(), strict=True)
    return all(new.isfinite().all() and not new.equal(old) for new, old in weights)


def test_self_play_ppo(run):
    pytest.importorskip("torch")
    variables, output = run("self_play_ppo.py", "pollen", "2", "20")
    rate, low, high = numbers(r"([\d.]+)%", output)
    assert low < rate < high and has_learnt(variables)
    assert [agent.forfeits for agent in variables["match"].agents] == [0, 0]


def test_gumbel_alphazero(run):
    pytest.importorskip("torch")
    variables, output = run("gumbel_alphazero.py", "petrichor", "3", "1", "4")
    rate, low, high = numbers(r"([\d.]+)%", output)
    assert low < rate < high and has_learnt(variables) and variables["wins"].shape == (4, 3)


@pytest.fixture
def search():
    """Searches each slot of a batch with an untrained network, which is the same at every call."""
    torch = pytest.importorskip("torch")
    script = runpy.run_path(str(EXAMPLES / "gumbel_alphazero.py"))

    def search_batch(batch):
        torch.manual_seed(0)
        return script["Search"](script["Network"](batch.game), batch.game, len(batch))(batch)

    return search_batch


def test_the_gumbel_search_does_not_see_hidden_cards(search):
    batch = load("petrichor", players=3).batch(32, seed=0, observation="planes")
    for _ in range(12):
        batch.step(batch.masks.argmax(axis=1))
    actions, policies = search(batch)
    batch.resample(seed=1)
    other_actions, other_policies = search(batch)
    assert np.array_equal(actions, other_actions) and policies.equal(other_policies)


@pytest.mark.parametrize("moves", [(0, 1, 0, 1, 0, 1), (1, 0, 1, 0, 2, 0, 2)], ids=["first", "second"])
def test_the_gumbel_search_prefers_the_win_of_either_seat(search, moves):
    batch = load("connect_four").batch(64, seed=0, observation="planes")
    for move in moves:
        batch.step(np.full(64, move))
    actions, _ = search(batch)
    assert np.mean(actions == 0) > 0.4  # it tries four columns of the seven


def test_my_agent(run):
    _, output = run("my_agent.py")
    mine, other = numbers(r"wins (\d+)%", output)
    assert mine > other and mine + other == pytest.approx(100, abs=1)


def test_my_components(run):
    _, output = run("my_components.py")
    assert "fields_to_end: 5 -> 3 (assumed)" in output and "[17, 4, 2, 2] (printed)" in output
    standard, mine = numbers(r"last (\S+) turns", output)
    assert mine < standard


def test_save_dataset(run):
    run("save_dataset.py", "pollen", "random", "3", "mine.npz")
    data = dict(np.load("mine.npz"))
    game = load_settings(json.loads(data["about"].item())["settings"])
    assert len(set(data["deal"].tolist())) == 3
    for number in range(3):
        rows = np.flatnonzero(data["game"] == number)
        state = game.new_state(data["deal"][rows[0]])
        for row in rows:
            assert data["seat"][row] == state.player
            assert np.array_equal(data["observation"][row], state.observe())
            assert np.array_equal(data["mask"][row], state.action_mask())
            state.apply(data["action"][row])
        assert state.is_over and np.array_equal(data["return"][rows], state.returns[data["seat"][rows]])


def test_language_model_with_a_stand_in_for_the_model(run, monkeypatch):
    def generate(chat, **options):
        first_move = chat[0]["content"].partition("legal moves:\n")[2].splitlines()[0]
        return [{"generated_text": [chat[0], {"content": f"{chat[1]['content']} {first_move}"}]}]

    monkeypatch.setitem(sys.modules, "transformers", SimpleNamespace(pipeline=lambda *_, **__: generate))
    found = run("language_model.py")[0]["found"]
    assert found.replies > 10 and found.bad_replies == found.forfeits == 0
