import json
import shutil
import warnings

import numpy as np
import pytest

import bee_envs
import bee_training
from bee_agents.networks.weights import OtherRulesWarning
from bee_benchmarks.balance import (
    lab,
    learning,
    run_compare,
    run_pieces,
    run_power,
    run_report,
    run_sweep,
    run_tune,
)
from bee_benchmarks.balance.analyses.seats import fair_offsets
from bee_benchmarks.balance.figures import Sample, paired, split
from bee_envs.engine import BadInputError

GAME = bee_envs.load("pollen", rounds=1)
QUICK = {"learn_steps": 1, "games": 12}


class Trainer:
    """Trains only its first player for real, and copies that one for the others."""

    def __init__(self, trained):
        self.trained, self.calls = trained, []

    def __call__(self, game, out, **settings):
        self.calls.append((game, settings))
        shutil.copytree(self.trained, out)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("player")
    bee_training.train(GAME, folder, algo="zero", steps=1, workers=1, curve_games=0)
    return folder


@pytest.fixture
def trainer(trained):
    return Trainer(trained)


def test_each_rule_set_gets_players_of_its_own_which_the_folder_keeps(tmp_path):
    other = GAME.replace(components={"flower_points": 9})
    options = {"learn": bee_training.train, "learn_steps": 1, "games": 60, "out": tmp_path}
    document = run_compare(GAME, other, **options)
    assert "A player's score: higher" in [said["headline"] for said in document["findings"]]
    runs = {path.parent.name: json.loads(path.read_text()) for path in tmp_path.glob("players/*/run.json")}
    assert len(runs) == document["learning"]["trained"] == 2 * learning.LEARNERS
    assert len({run["settings"]["seed"] for run in runs.values()}) == len(runs)
    for name, run in runs.items():
        assert run["game"] == json.loads(json.dumps((other if name.startswith("after") else GAME).settings()))
        assert run["algo"] == "zero" and run["goal"]["steps"] == 1

    def refuse(*_, **__):
        pytest.fail("a stored player was trained again")

    assert run_compare(GAME, other, **options | {"learn": refuse, "learn_steps": None}) == document
    for change in ({"learn_steps": 2}, {"learn": None, "learn_steps": None}):
        with pytest.raises(BadInputError, match=r"differs in .*learn"):
            run_compare(GAME, other, **options | change)


def test_a_player_that_was_stopped_halfway_is_trained_again(trainer, tmp_path):
    def stop_at_the_third(game, out, **settings):
        trainer(game, out, **settings)
        if len(trainer.calls) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_power(GAME, 0.1, learn=stop_at_the_third, out=tmp_path, **QUICK)
    run_power(GAME, 0.1, learn=trainer, out=tmp_path, **QUICK)
    assert len(trainer.calls) == learning.LEARNERS + 1 and trainer.calls[2][1] == trainer.calls[3][1]
    assert not list(tmp_path.glob("players/*.unfinished"))


@pytest.mark.parametrize(
    ("command", "players"),
    [
        (lambda **running: run_compare(GAME, GAME, **running), 4),
        (lambda **running: run_report(GAME, bar=["move"], **running), 2),
        (lambda **running: run_pieces(GAME.replace(components={"objectives": [[0], [1]]}), **running), 2),
        (lambda **running: run_sweep(GAME, "hand_size", [3, 2, 4], **running), 6),
        (lambda **running: run_tune(GAME, {"hand_size": [2, 4]}, ["fair"], **running), 6),
    ],
)
def test_every_command_can_learn(command, players, trainer, monkeypatch):
    for module in (learning, lab):
        monkeypatch.setattr(module, "LEARNERS", 2)
    document = command(learn=trainer, **QUICK)
    assert document["agent"] == "learnt players" and len(trainer.calls) == players
    assert document["learning"]["strength"]["opponent"] == "greedy"
    json.dumps(document, allow_nan=False)


@pytest.mark.parametrize("is_shipped", [False, True])
def test_learning_starts_from_the_shipped_network_if_there_is_one(is_shipped, trainer, trained, monkeypatch):
    file = trained / ("weights.safetensors" if is_shipped else "missing")
    monkeypatch.setattr(learning, "shipped_file", lambda *_: file)
    run_power(GAME, 0.1, learn=trainer, **QUICK)
    assert {settings.get("start_from") for _, settings in trainer.calls} == {
        "champion" if is_shipped else None
    }


def test_without_learning_a_player_of_other_rules_is_pointed_out(trained):
    quick = {"agent": f"{trained}:simulations=0", "games": 2}
    with pytest.warns(OtherRulesWarning, match=r"other components.*--learn") as caught:
        document = run_compare(GAME, GAME.replace(components={"hand_size": 2}), **quick)
    assert len(caught) == 1 and document["observations"][0]["headline"].endswith("learnt other rules")
    with warnings.catch_warnings(action="error"):
        assert run_compare(GAME, GAME, **quick)["observations"] == []


def test_the_intervals_allow_for_players_that_differ():
    """Simulated deals, in which each of six players adds an error of its own to all of its games."""
    rng, learners, deals, repeats = np.random.default_rng(0), 6, 600, 400
    is_in = rng.random(deals) < 0.4

    def values(where=True):
        return rng.normal(size=deals) + np.resize(rng.normal(0, 0.3, learners), deals) * where

    def alarms(count):
        tests = [
            (
                paired(Sample.of(values(), learners=count), Sample.of(values(), learners=count)),
                split(Sample.of(values(is_in), learners=count), is_in),
                Sample.of(values() > 0, is_rate=True, learners=count).rate_against(0.5),
            )
            for _ in range(repeats)
        ]
        missed = np.mean(
            [[not t["ci_low"] < t["expected"] < t["ci_high"] for t in row] for row in tests], axis=0
        )
        return np.array([missed, np.mean([[t["p_value"] < 0.05 for t in row] for row in tests], axis=0)])

    assert alarms(0).min() > 0.2
    assert 0.01 < alarms(learners).min() <= alarms(learners).max() < 0.08
    scores = np.stack([values(), np.zeros(deals)], axis=1)[:, None]
    assert fair_offsets(scores, learners)[1][0, 0] > 2 * fair_offsets(scores)[1][0, 0]
