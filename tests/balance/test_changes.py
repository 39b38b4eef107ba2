"""`compare`, `sweep`, `tune` and `power`."""

import csv

import numpy as np
import pytest

import bee_envs
from bee_benchmarks.balance import run_compare, run_power, run_sweep, run_tune
from bee_benchmarks.balance.knobs import read_values
from bee_benchmarks.balance.targets import read_target

POLLEN = bee_envs.load("pollen")


def by_name(rows):
    return {row["name"]: row for row in rows}


def column(folder, name):
    with (folder / "games.csv").open(newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


def test_compare_finds_only_what_changed(tmp_path):
    other = POLLEN.replace(components={"objective_points": 2})
    result = run_compare(POLLEN, other, agent="random", games=600, out=tmp_path)
    rows = by_name(result["metrics"])
    assert result["differences"] == [{"name": "objective_points", "before": 1, "after": 2}]
    doubled = rows["points.objectives"]
    assert doubled["change"]["verdict"] == "higher"
    assert doubled["change"]["value"] == pytest.approx(doubled["before"]["value"], rel=0.1)
    assert {rows[name]["change"]["verdict"] for name in ("points.flowers", "turns")} == {
        "not enough evidence"
    }
    before, after, *_of_the_second_player = sorted((tmp_path / "games").iterdir())
    assert column(before, "seed") == column(after, "seed") and column(before, "turns") != column(
        after, "turns"
    )


def test_a_sweep_follows_a_head_start(tmp_path):
    result = run_sweep(
        POLLEN, "head_start[1]", "0..6:3", metrics=["seat.1"], agent="random", games=400, out=tmp_path
    )
    ((first, middle, last),) = (trace["points"] for trace in result["metrics"])
    assert first["ci_high"] < middle["ci_low"] and middle["ci_high"] < last["ci_low"]
    assert result["findings"][0]["headline"] == "Seat 1's win rate moves with head_start.1"
    assert (tmp_path / "plot.svg").read_text(encoding="utf-8").rstrip().endswith("</svg>")


def test_tune_recovers_a_planted_value(tmp_path):
    """The target is the mean score of a box whose flowers pay 13, measured on other deals."""
    planted = POLLEN.replace(components={"flower_points": 13}).playouts(4000, seed=1).scores.mean()
    options = {"trials": 20, "agent": "random", "games": 100, "out": tmp_path}
    result = run_tune(POLLEN, {"flower_points": "1..40"}, [f"score={planted:.2f}"], **options)
    assert result["best"] == {"flower_points": 13} and len(result["trials"]) <= 20
    (target,) = result["targets"]
    assert (target["before"]["verdict"], target["after"]["verdict"]) == ("missed", "met")
    assert bee_envs.load("pollen", components=tmp_path / "components.toml").settings() == result["tuned"]
    *searched, _, fresh = sorted((tmp_path / "games").iterdir())
    assert not set(column(fresh, "seed")) & {
        seed for experiment in searched[:-1] for seed in column(experiment, "seed")
    }
    assert run_tune(POLLEN, {"flower_points": "1..40"}, [f"score={planted:.2f}"], **options) == result


def test_tune_cancels_a_planted_head_start():
    unfair = POLLEN.replace(head_start=[3, 0])
    result = run_tune(unfair, {"head_start.1": "0..6"}, ["fair"], agent="random", games=600)
    assert result["options"] == {"head_start": [3, 3]} and result["targets"][0]["after"]["verdict"] == "met"


def test_a_cap_moves_a_value_no_further_than_it_must_and_an_impossible_target_is_missed():
    rich = POLLEN.replace(components={"objective_points": 4})
    options = {"vary": {"objective_points": [1, 2, 3, 4]}, "agent": "random", "games": 100}
    assert run_tune(rich, targets=["share.objectives<=60%"], **options)["best"] == {"objective_points": 2}
    assert run_tune(rich, targets=["turns=5"], **options)["targets"][0]["after"]["verdict"] == "missed"


def test_power_agrees_with_the_formula_for_a_coin():
    result = run_power("pollen", 0.05, agent="random", games=4000)
    report, compare = result["games_for_report"], result["games_for_compare"]
    coin = 0.25 * (2.8016 / 0.05) ** 2
    assert report["ci_low"] < report["value"] < report["ci_high"]
    assert report["value"] == pytest.approx(coin, rel=0.2)
    assert compare["value"] == pytest.approx(2 * coin, rel=0.2)
    corrected = run_power("pollen", 0.05, comparisons=10, agent="random", games=4000)["games_for_report"]
    assert corrected["value"] / report["value"] == pytest.approx((3.6487 / 2.8016) ** 2, rel=0.01)
    assert run_power("pollen", 0.05, agent="random", games=10)["games_for_report"]["value"] is None


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("-1..2", [-1, 0, 1, 2]),
        ("0..0.3:0.1", [0, 0.1, 0.2, 0.3]),
        ("5, 3", [5, 3]),
        ("false,true", [False, True]),
        ("[0,1],[2,3]", [[0, 1], [2, 3]]),
    ],
)
def test_values(text, values):
    assert read_values(text) == values


@pytest.mark.parametrize(
    ("text", "band"),
    [
        ("fair", (0.45, 0.55)),
        ("turns = 40", (38, 42)),
        ("ties=1%..2%", (0.01, 0.02)),
        ("score>=9", (9, np.inf)),
    ],
)
def test_targets(text, band):
    (target,) = read_target(POLLEN, text)
    assert (target.low, target.high) == pytest.approx(band)
