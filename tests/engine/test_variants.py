"""A variant plays its own rules everywhere, under its own name, and leaves its original as it was."""

import json
import os
import subprocess
import sys
from pathlib import Path

import cloudpickle
import connect_four
import pytest

import bee_envs
from bee_benchmarks.arena.agent_files import describe_game, sha256_of
from bee_envs.engine import BadInputError, Replay, award, jit, make_agent, registry, variant
from bee_envs.engine.compiler.binding import reachable
from bee_envs.games.queenz import garden, heuristic, scoring
from bee_envs.games.radioactive_bees.scoring import solo_loss
from tests.app.test_cli import bee, refusal

ROOT = Path(__file__).parents[2]
THREE = """
import connect_four
from bee_envs.engine import inline, variant

@inline
def four_along(discs, step):
    return discs & discs >> step & discs >> 2 * step

SPEC = variant("connect_four", name="three", rule="Three win.", replace={connect_four.four_along: four_along})
"""


@pytest.fixture(scope="module")
def three_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("variant") / "three.py"
    file.write_text(THREE)
    return file


@pytest.fixture
def three(three_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(registry, "_FILES", {})
    return bee_envs.load(three_file)


def after(game, *columns):
    state = game.new_state(0)
    for column in columns:
        state.apply(column)
    return state


def test_the_variant_has_its_rule_and_the_original_keeps_its_own(three):
    won = after(three, 0, 6, 0, 6, 0)
    assert won.is_over and not after(bee_envs.load("connect_four"), 0, 6, 0, 6, 0).is_over
    assert three.state_from_dict(won.to_dict()).is_over  # its invariants count three in a row too
    assert Replay.record(three, 0, [0]).settings["game"] == won.to_dict()["game"] == "three"
    assert three.rules_text.endswith("Three win.\n")


def test_an_agent_plays_for_the_variants_win(three):
    assert make_agent("greedy", 0).act(after(three, 0, 6, 0, 5)) == 0


def test_compare_takes_two_games_and_knows_its_files(three, three_file, capsys):
    line = "--agent random --games 200 --workers 1 --metric turns --out out --json"
    command = ["balance", "compare", "connect_four", "mine.py", *line.split()]
    Path("mine.py").write_text(THREE)
    document = json.loads(bee(capsys, *command)[1])
    assert document["metrics"][0]["change"]["ci_high"] < -5
    assert [change["after"] for change in document["differences"]] == ["three", "Three win."]
    assert bee(capsys, *command)[0] == 0
    Path("mine.py").write_text(THREE.replace("2 * step", "3 * step"))
    assert "differs in other_files" in refusal(capsys, *command)
    assert "both games are called three" in refusal(capsys, "balance", "compare", three_file, "mine.py")
    assert "share no metrics" in refusal(capsys, "balance", "compare", "queenz", "pollen")


def test_results_know_the_file_of_the_original_too(three):
    Path("mine.py").write_text(Path(connect_four.__file__).read_text().replace('"connect_four"', '"mine"'))
    replace = {bee_envs.load("mine.py").spec.decide: connect_four.decide}
    game = bee_envs.load(variant("mine.py", name="yours", rule="The same.", replace=replace))
    assert describe_game(game)["game_files"] == [sha256_of(Path("mine.py"))]


def test_zero_learns_from_the_variants_games_and_names_its_weights(three, three_file, capsys):
    line = "--algo zero --steps 2000 --workers 1 --out run --json"
    run = json.loads(bee(capsys, "train", three_file, *line.split())[1])
    assert run["game"]["game"] == "three"
    assert run["progress"]["steps"] / run["progress"]["games"] < 12  # Connect Four takes about 20
    with pytest.raises(BadInputError, match="trained for 'three-v0', not connect_four-v0"):
        make_agent("run").act(bee_envs.load("connect_four").new_state(0))


@jit
def rich_hives(seat):
    return 100 + scoring.hive_points(seat)


def rich(**changes):
    given = {"name": "rich", "rule": "Hives are rich.", "replace": {scoring.hive_points: rich_hives}}
    return variant("queenz", **given | changes)


def test_a_variant_that_is_sent_whole_keeps_its_rule():
    """Queenz calls this function through its module, which a pickle could otherwise find by name."""
    still = jit(lambda state, rules, steps: None)
    sent = cloudpickle.loads(cloudpickle.dumps(rich(replace={garden.move_gardener: still})))
    assert garden.move_gardener not in reachable([sent.decide])
    assert reachable([sent.decide]) >= sent.house_rule.untold


def test_a_variant_takes_its_originals_component_files():
    game = bee_envs.load(rich(), components=ROOT / "examples" / "my_components.toml")
    assert game.components["fields_to_end"].value == 3


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"replace": {solo_loss: jit(lambda a, b, c: 0)}}, "queenz never calls solo_loss"),
        ({"replace": {solo_loss: scoring.area_at}}, "queenz never calls solo_loss"),
        ({"replace": {heuristic.largest_area: jit(lambda a, b: 0)}}, "would play by the same rules"),
        ({"replace": {scoring.hive_points: lambda seat: 0}}, "must be a function that is marked with @jit"),
        ({"replace": {scoring.hive_points: jit(lambda: 0)}}, r"must take \(seat\)"),
        ({"replace": {scoring.hive_points: scoring.hive_points}}, "replaced by itself"),
        ({"replace": {"hive_points": rich_hives}}, "not a jitted function"),
        ({"replace": {award: rich_hives}}, "belongs to the engine"),
        ({"replace": {}}, "replace must be a dict"),
        ({"name": "queenz"}, "a name of its own"),
        ({"name": "Rich Hives"}, "lower-case words"),
        ({"name": "queenz_v2"}, "lower-case words"),
        ({"rule": " "}, "in words"),
        ({"state": connect_four.Board}, "unknown field of a variant 'state'"),
    ],
)
def test_a_variant_that_would_mislead_is_refused(changes, cause):
    with pytest.raises(BadInputError, match=cause):
        rich(**changes)


def test_a_variant_of_a_variant_is_refused():
    with pytest.raises(BadInputError, match="is a variant already"):
        variant(rich(), name="richer", rule="More.", replace={scoring.hive_points: rich_hives})


def test_no_part_of_the_five_games_runs_a_replaced_function():
    """As plain Python, where a profiler sees every call, and five variants need no compile."""
    command = [sys.executable, "-m", "tests.engine.variant_traces"]
    settings = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    result = subprocess.run(command, env=settings, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    found = json.loads(result.stdout)
    assert len(found["traces"]) == 5
    for trace in found["traces"].values():
        assert trace["originals"] == [] and trace["replacements"] > 30
    example = found["wild_hives"]
    assert example["honey"] == [0, 3] and example["banked"] == [0, 2]  # in Queenz, and in the variant
    assert example["kinds"] == ["action", "house_rule", "score"]
    assert "the rules of queenz" in example["warning"]
