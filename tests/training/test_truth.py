"""What a run says of itself, whatever its algorithm: its clock, its curve, its verdict and its logs."""

import itertools
import json

import pytest

import bee_envs
from bee_training import curve
from bee_training.curve import Point, describe_gain
from bee_training.trainer import train
from bee_training.zero.learner import ZeroLearner

SMALL_PPO = {"n_envs": 8, "n_steps": 8, "batch_size": 32}


def point(steps, rate, low, high):
    return Point(steps=steps, seconds=0.0, games=100, win_rate=rate, ci_low=low, ci_high=high, lead=0.0)


@pytest.mark.parametrize(("algo", "settings"), [("ppo", SMALL_PPO), ("value", {}), ("zero", {})])
def test_the_curve_starts_at_step_0_and_the_log_has_every_kind_of_action(algo, settings, tmp_path):
    game = bee_envs.load("pollen")
    run = train(game, tmp_path, algo=algo, steps=1, workers=1, curve_games=2, **settings)
    assert [each.steps for each in run.curve] == [0, run.progress.steps]
    first, update, last = map(json.loads, (tmp_path / "log.jsonl").read_text().splitlines())
    assert [first["greedy/win_rate"], last["greedy/win_rate"]] == [each.win_rate for each in run.curve]
    shares = [update[f"actions/{kind}"] for kind in game.action_kinds]
    assert sum(shares) == pytest.approx(1) and sum(share > 0 for share in shares) > 1


def test_compiling_does_not_count_against_the_minutes(tmp_path, monkeypatch):
    """On a clock of the test's own, each update takes a second, and the first also compiles for a minute."""
    now, update, numbers = {"wall": 0.0, "compiling": 0.0}, ZeroLearner.update, itertools.count()

    def slow_update(learner, *arguments):
        compiling = 0 if next(numbers) else 60
        now.update(wall=now["wall"] + 1 + compiling, compiling=now["compiling"] + compiling)
        return update(learner, *arguments)

    monkeypatch.setattr(ZeroLearner, "update", slow_update)
    monkeypatch.setattr(curve, "monotonic", lambda: now["wall"])
    monkeypatch.setattr(curve, "compile_seconds", lambda: now["compiling"])
    run = train("connect_four", tmp_path, algo="zero", minutes=0.05, workers=1, curve_games=0)
    assert (next(numbers), run.progress.seconds) == (3, 3)


def test_loading_the_kernels_does_not_shorten_the_first_match(tmp_path, monkeypatch):
    """On a clock of the test's own, the first match takes a minute to start, and games take no time."""
    now, run_arena = {"wall": 0.0}, curve.run_arena

    def slow_to_start(*arguments):
        now["wall"] = 60.0
        return run_arena(*arguments)

    monkeypatch.setattr(curve, "run_arena", slow_to_start)
    monkeypatch.setattr(curve, "clock", lambda: now["wall"])
    run = train("pollen", tmp_path, algo="zero", steps=1, workers=1, curve_games=40)
    assert [each.games for each in run.curve] == [40, 40]


@pytest.mark.parametrize(
    ("after", "verdict"),
    [
        ((0.45, 0.35, 0.55), "It has gained."),
        ((0.43, 0.33, 0.53), "There is no evidence of a gain: these games cannot tell the two apart."),
        ((0.10, 0.05, 0.18), "There is no evidence of a gain: it has become weaker."),
    ],
)
def test_the_verdict_follows_the_interval_of_the_difference(after, verdict):
    said = describe_gain([point(0, 0.3, 0.22, 0.4), point(5, 1, 1, 1), point(9, *after)])
    assert said.startswith("Against greedy it won 30% (22% to 40%, 100 games) before training, and now wins")
    assert said.endswith(verdict)


def test_a_curve_without_its_start_is_not_called_untrained():
    assert "after 2,000 steps" in describe_gain([point(2000, 0.3, 0.2, 0.4), point(4000, 0.3, 0.2, 0.4)])
