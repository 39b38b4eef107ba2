"""Metrics that users write themselves."""

import json

import pytest

import bee_envs
from bee_benchmarks.balance import run_compare, run_power, run_report, run_tune
from bee_envs.engine import BadInputError
from tests.app.test_cli import bee

GAME = bee_envs.load("pollen", rounds=1)
QUICK = {"agent": "random", "games": 60}
FILE = '''
def scored(state, events):
    """Points told <b>in events</b>."""
    return sum(event.get("points", 0) for event in events) / 2


def first_wins(state, events) -> bool:
    return None if state.returns[0] == 0 else state.returns[0] > 0
'''


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "my metrics.py"
    path.write_text(FILE, encoding="utf-8")
    return path


def test_a_report_measures_them_on_workers_and_keeps_their_words_as_text(file, tmp_path, capsys):
    metrics = ["--metric", f"{file}:scored", "--metric", f"{file}:first_wins"]
    line = "balance report pollen --set rounds=1 --agent random --games 60 --bar move --workers 2 --json"
    status, output, errors = bee(capsys, *line.split(), *metrics, "--out", tmp_path / "out")
    assert status == 0, errors
    report = json.loads(output)
    found = {metric["name"]: metric for metric in report["course"]["metrics"]}
    assert found["own.scored"]["value"] == pytest.approx(found["score"]["value"])
    ties, wins = found["ties"]["value"], report["seats"][0]["win_rate"]
    assert ties > 0 and found["own.first_wins"]["is_share"]
    assert found["own.first_wins"]["value"] == pytest.approx((wins - ties / 2) / (1 - ties))
    assert "Points told &lt;b&gt;in events" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


def test_every_command_takes_a_function_or_a_file(file):
    def total(state, events):
        return state.scores.sum()

    richer = GAME.replace(components={"flower_points": 9})
    assert run_compare(GAME, richer, metrics=[total], **QUICK)["findings"][0]["headline"] == "Total: higher"
    assert run_power(GAME, 1, metric=total, **QUICK)["metric"]["name"] == "own.total"
    tuned = run_tune(GAME, {"flower_points": [1, 9]}, [f"{file}:first_wins>=1%"], agent="random", games=8)
    assert tuned["targets"][0]["name"] == "own.first_wins"


def test_a_folder_refuses_a_metric_that_has_changed(file, tmp_path):
    options = {"metrics": [f"{file}:first_wins"], "out": tmp_path / "out", **QUICK}
    assert run_compare(GAME, GAME, **options) == run_compare(GAME, GAME, **options)
    file.write_text(FILE.replace("> 0", "< 0"), encoding="utf-8")
    with pytest.raises(BadInputError, match="differs in own_metrics"):
        run_compare(GAME, GAME, **options)


@pytest.mark.parametrize(
    ("suffix", "body", "message"),
    [
        ("", "1", "name the function as well"),
        (":mien", "1", "function in .* 'mien'"),
        (":mine", "1 / 0", "the metric mine raised ZeroDivisionError"),
        (":mine", "'many'", "the metric mine gave 'many'"),
        (":mine", "float('nan')", "the metric mine gave nan"),
    ],
)
def test_a_mistake_is_named(file, suffix, body, message):
    file.write_text(f"def mine(state, events):\n    return {body}\n", encoding="utf-8")
    with pytest.raises(BadInputError, match=message):
        run_report(GAME, metrics=[f"{file}{suffix}"], agent="random", games=2)


def test_a_folder_refuses_a_function_whose_generator_reads_a_changed_global(tmp_path):
    names = {"LIMIT": 5}
    exec("def is_high(state, events): return any(score > LIMIT for score in state.scores)", names)
    run_compare(GAME, GAME, metrics=[names["is_high"]], out=tmp_path, **QUICK)
    names["LIMIT"] = 6
    with pytest.raises(BadInputError, match="differs in own_metrics"):
        run_compare(GAME, GAME, metrics=[names["is_high"]], out=tmp_path, **QUICK)


def test_a_folder_refuses_a_function_whose_threshold_has_changed(tmp_path):
    def longer_than(turns):
        def is_long(state, events):
            return state.turn > turns

        return is_long

    run_compare(GAME, GAME, metrics=[longer_than(5)], out=tmp_path, **QUICK)
    with pytest.raises(BadInputError, match="differs in own_metrics"):
        run_compare(GAME, GAME, metrics=[longer_than(6)], out=tmp_path, **QUICK)
    with pytest.raises(BadInputError, match=r"give it as FILE\.py:is_long"):
        run_compare(GAME, GAME, out=tmp_path, **QUICK)


def test_a_files_ending_may_be_in_capitals(tmp_path):
    (tmp_path / "MINE.PY").write_text("def mine(state, events):\n    return 3\n", encoding="utf-8")
    report = run_report(GAME, metrics=[f"{tmp_path / 'MINE.PY'}:mine"], agent="random", games=2)
    assert report["course"]["metrics"][-1]["value"] == 3
