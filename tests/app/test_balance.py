import json
import shlex
import sys
from pathlib import Path

import pytest

from bee_app.commands.balance import Session
from tests.app.test_cli import bee, refusal


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def balance(capsys, line):
    status, output, _ = bee(capsys, "balance", *line.split(), "--agent", "random", "--workers", 1)
    assert status == 0
    return json.loads(output) if "--json" in line else output


def test_json_needs_no_extra_and_leaves_no_files(capsys, monkeypatch):
    for module in ("jinja2", "matplotlib", "optuna"):
        monkeypatch.setitem(sys.modules, module, None)
    seats = balance(capsys, "report queenz --players 3 --games 30 --bar hive --json")["seats"]
    assert len(seats) == 3 and sum(seat["win_rate"] for seat in seats) == pytest.approx(1)
    assert all(seat["ci_low"] < seat["win_rate"] < seat["ci_high"] for seat in seats)
    assert "'balance' extra" in refusal(capsys, "balance", "report", "connect_four")
    assert not list(Path().iterdir())


def test_each_run_gets_a_new_folder(capsys):
    for number in (1, 2):
        output = balance(capsys, "compare pollen --with head_start.1=9 --games 60")
        page = Path("runs", "balance", f"pollen-compare-{number}", "report.html")
        assert "Seat 0's win rate: lower" in output and str(page) in output and page.exists()


def test_two_commands_started_together_get_a_folder_each():
    first, second = Session("report", "pollen"), Session("report", "pollen")
    with first.running() as one, second.running() as other:
        assert one["out"] != other["out"]


def test_the_second_rule_set_is_laid_over_the_first(capsys):
    Path("other.toml").write_text("flower_points = 3\nhand_size = 4")
    line = "compare pollen --set rounds=1 --with-components other.toml --with hand_size=2 --games 2 --json"
    changes = {change["name"]: change["after"] for change in balance(capsys, line)["differences"]}
    assert changes == {"flower_points": 3, "hand_size": 2}


def test_the_other_commands_print_their_answers(capsys):
    assert "\n-2.0 " in balance(capsys, "sweep pollen head_start.0 -2..2:2 --games 10 --metric turns")
    assert "Give --games" in balance(capsys, "power pollen --games 100 --out pilot")
    assert "barred from" in balance(capsys, "report pollen --games 10 --bar move")
    assert "dandelion, willow and poppy" in balance(capsys, "pieces pollen --games 2")


def test_learnt_players_are_kept_even_with_json(capsys):
    line = "balance power pollen --learn --learn-steps 1 --games 12 --workers 1 --json"
    status, output, _ = bee(capsys, *line.split())
    assert status == 0 and (Path(json.loads(output)["folder"]) / "players/present-1/run.json").exists()


def test_tune_says_how_to_play_its_result(capsys):
    output = balance(
        capsys, "tune pollen --vary head_start.1=4,5 --vary hand_size=2 --target fair --games 10"
    )
    flags = shlex.split(output.partition("give: ")[2].splitlines()[0])
    settings = balance(capsys, f"power pollen --games 2 --json {' '.join(flags)}")["settings"]
    assert settings["components"]["hand_size"] == 2 and settings["options"]["head_start"][1] in (4, 5)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("report pollen --games 0", "number of games"),
        ("report pollen --effort nan", "effort"),
        ("report pollen --agent gredy", "did you mean 'greedy'"),
        ("report pollen --agent greedy:beam=0", "beam"),
        ("report pollen --bar hive", "kind of action"),
        ("compare queenz --with players=3", "share no deals"),
        ("compare queenz --with hives=9", "hives"),
        ("compare queenz --metric luck", "unknown metric"),
        ("sweep queenz hive 1..3", "did you mean 'hives'"),
        ("sweep queenz hives.0 1..3", "no entry hives.0"),
        ("sweep queenz hives 3..1", "upwards"),
        ("sweep queenz hives 3", "number of values"),
        ("sweep queenz hives one..two", "write values as"),
        ("sweep queenz hives 0..999999999", "limit"),
        ("tune queenz --vary hives --target fair", "--vary hives=0..5"),
        ("tune queenz --vary hives=0..9 --target fair", "hives"),
        ("tune queenz --vary hives=0..5 --target nice", "write a target"),
        ("tune queenz --vary hives=0..5 --target ties<=20", "0.25 or 25%"),
        ("pieces connect_four", "no pieces to compare"),
        ("pieces pollen --learn --agent mcts", "--learn or --agent"),
        ("compare pollen --learn-steps 100", "needs --learn"),
        ("compare pollen --learn --learn-steps 0", "steps of learning"),
        ("power queenz --difference 0", "difference"),
        ("power queenz --power 1", "power"),
    ],
)
def test_a_mistake_is_one_line_and_leaves_nothing(capsys, line, cause):
    assert cause in refusal(capsys, "balance", *line.split())
    assert not list(Path().iterdir())
