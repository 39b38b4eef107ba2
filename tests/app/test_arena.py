import json
import subprocess
import sys

import pytest

from bee_app.shared import load_game
from bee_benchmarks.balance.knobs import find_knob, turn
from bee_envs.engine import BadInputError
from tests.app.test_cli import bee, refusal
from tests.arena.user_agents import named


def arena(capsys, line):
    status, output, _ = bee(capsys, "arena", *line.split(), "--json")
    assert status == 0
    return json.loads(output)


def test_json_has_one_entry_for_each_name_in_order(capsys):
    result = arena(capsys, "queenz random greedy random --games 10")
    assert (result["games"], result["players"]) == (12, 3)
    assert [agent["name"] for agent in result["agents"]] == ["random", "greedy", "random"]
    assert sum(agent["win_rate"] for agent in result["agents"]) == pytest.approx(1)
    for agent in result["agents"]:
        assert agent["ci_low"] <= agent["win_rate"] <= agent["ci_high"] and agent["mean_score"] > 0


@pytest.mark.parametrize(
    ("line", "players"),
    [
        ("queenz random", 2),
        ("pollen random random random", 2),
        ("radioactive_bees random", 1),
        ("queenz random random --players 4", 4),
        ("queenz random random --set players=3", 3),
    ],
)
def test_seats_default_to_the_agents_as_far_as_the_game_allows(capsys, line, players):
    assert arena(capsys, f"{line} --games 1")["players"] == players


def test_options_reach_the_game(capsys):
    assert arena(capsys, "queenz random --set head_start=[500,0] --games 4")["agents"][0]["mean_score"] > 250


def test_a_lone_value_is_a_list_of_one():
    assert load_game("planet_bee", None, ["objectives=3"], None).options["objectives"] == [3]
    assert load_game("radioactive_bees", 1, ["head_start=2"], None).head_start == [2]
    game = load_game("planet_bee", None, None, None)
    assert turn(game, {find_knob(game, "objectives"): 3}).options["objectives"] == [3]
    with pytest.raises(BadInputError, match="at least 4 items"):
        load_game("queenz", None, ["orchids_per_colour=19"], None)


def test_the_table_shows_pairs_and_verdicts(capsys):
    output = bee(capsys, "arena", "queenz", "greedy", "random", "random", "--players", 2, "--games", 6)[1]
    assert "6 games on 1 deal" in output and "ahead of the column" in output and "100.0%" in output
    assert "greedy, is stronger" in bee(capsys, "arena", "queenz", "greedy", "random", "--until-decided")[1]


def test_the_suite_prints_a_score(capsys):
    output = bee(capsys, "arena", "--suite", "pollen", "random", "--games", 2)[1]
    assert "rating in suite 2" in output and "on part of suite 2" in output
    output = bee(capsys, "arena", "--suite-version", 1, "pollen", "random", "--games", 2)[1]
    assert "mcts" in output and "on part of suite 1" in output


def test_the_suite_takes_several_runs(capsys):
    output = bee(capsys, "arena", "--suite", "pollen", "random", "first_legal", "--games", 2)[1]
    assert "The mean of 2 runs scores" in output


def test_a_plain_install_is_enough_and_an_agents_prints_do_not_spoil_json(tmp_path):
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'ray', 'matplotlib', 'resvg_py']));"
        "from bee_app.cli import main; sys.exit(main())"
    )
    arguments = ["arena", "pollen", named("Noisy"), "random", "--games", "2", "--json", "--out", tmp_path]
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    )
    assert json.loads(done.stdout) == json.loads((tmp_path / "results.json").read_text())
    assert "thinking aloud" in done.stderr and (tmp_path / "chart.svg").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("queenz", "at least one agent"),
        ("queens random", "did you mean 'queenz'"),
        ("queenz gredy", "did you mean 'greedy'"),
        ("queenz mcts:simulation=4", "did you mean 'simulations'"),
        ("queenz missing.py:Agent", "no agent file"),
        ("queenz random --games 0", "number of games"),
        ("queenz random --seed -1", "a seed"),
        ("queenz random --workers 0", "workers"),
        ("queenz random --move-timeout 0", "move timeout"),
        ("queenz random --replays", "--out"),
        ("--suite random --seed 3", "the suite is fixed"),
        ("--suite queenz random random", "given twice"),
        ("--suite connect_four random", "game of the suite"),
    ],
)
def test_a_mistake_is_one_line(capsys, line, cause):
    assert cause in refusal(capsys, "arena", *line.split())
