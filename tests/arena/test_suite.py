import inspect
import json
import shutil
from importlib.metadata import entry_points

import pytest

import bee_envs
from bee_benchmarks.arena import run_suite, suite
from bee_benchmarks.arena.entrants import enter
from bee_benchmarks.arena.suite import plan_matches, read_suite, suite_versions
from bee_envs.engine import BadInputError, Purpose, derive_seed
from bee_envs.engine.agents import parse_agent
from tests.arena.helpers import read_rows
from tools.record_suite import MOVES, fixed_values, pin_ladder, pin_suite, record_game

LADDERS = read_suite(1)["ladders"]
EVERY_GAME = [(version, game) for version in suite_versions() for game in read_suite(version)["ladders"]]
FIXED = "a version of the suite never changes, so a new setting's default must leave play as it was"
#: Settings that an agent has gained since version 1, with the defaults that play as it did without them.
LATER_SETTINGS = {"greedy": {"epsilon": 0}}


@pytest.mark.parametrize(("version", "game"), EVERY_GAME)
def test_the_opponents_play_as_they_did_when_their_version_was_made(version, game):
    recorded, pinned = json.loads((MOVES / f"{version}.json").read_text()), read_suite(version)
    moves = recorded.pop("ladders")
    assert (recorded, list(moves)) == (fixed_values(pinned), list(pinned["ladders"])), FIXED
    assert record_game(pinned, game) == moves[game], FIXED


def unpinned_settings(opponent):
    """The defaults of the settings that shape an opponent's play, and that its name leaves out."""
    name = parse_agent(opponent)
    parameters = inspect.signature(entry_points(group="bee_envs.agents")[name.target].load()).parameters
    left_out = parameters.keys() - name.settings.keys() - {"seed", "ms", "path", "barred"}
    return {key: parameters[key].default for key in left_out}


def test_every_setting_of_every_opponent_is_pinned():
    for version, game in EVERY_GAME:
        for label, opponent in read_suite(version)["ladders"][game].items():
            assert unpinned_settings(opponent).items() <= LATER_SETTINGS.get(label, {}).items(), FIXED
    for opponent in pin_ladder(bee_envs.load("pollen")).values():
        assert unpinned_settings(opponent) == {}, "a new version of the suite must spell out every setting"


def test_the_suite_needs_none_of_the_shipped_weights(monkeypatch, tmp_path):
    monkeypatch.setattr("bee_agents.networks.weights.shipped_file", lambda *_: tmp_path / "gone")
    recorded = json.loads((MOVES / "1.json").read_text())["ladders"]["pollen-v0"]
    assert record_game(read_suite(1), "pollen-v0") == recorded


def test_other_weights_than_the_pinned_ones_are_refused():
    pinned = read_suite(1)
    assert len(pinned["weights"]) == 2 * len(LADDERS)
    pinned["weights"]["pollen-ppo.safetensors"] = "0" * 64
    with pytest.raises(BadInputError, match=r"pollen-ppo\.safetensors is not the file"):
        plan_matches(pinned, enter("random"), "pollen")


def test_a_new_version_leaves_the_first_runnable_and_its_folders_resuming(monkeypatch, tmp_path):
    first = run_suite("random", "pollen", 2, out=tmp_path / "out", version=1)
    monkeypatch.setattr(suite, "SUITES", shutil.copytree(suite.SUITES, tmp_path / "suites"))
    with pytest.raises(BadInputError, match="the next version"):
        pin_suite(1)
    pin_suite(99)
    assert run_suite("random", "pollen", 2).suite == 99
    assert run_suite("random", "pollen", 2, out=tmp_path / "out") == first
    with pytest.raises(BadInputError, match="unknown version of the suite"):
        run_suite("random", version=98)


def test_the_agent_is_rated_against_each_opponent():
    for match in run_suite("random", "pollen", 4, version=1).matches[1:]:
        agent = match.agents[0]
        assert agent.win_rate < 0.5 and agent.rating_low < agent.rating < -100 and match.anchor == 1


def test_a_part_of_the_suite_uses_its_own_deals_and_resumes(tmp_path):
    result = run_suite("random", "pollen", 2, out=tmp_path, version=1)
    assert not result.is_full and [match.agents[1].name for match in result.matches] == list(
        LADDERS["pollen-v0"]
    )
    assert result.score == pytest.approx(sum(match.agents[0].win_rate for match in result.matches) / 5)
    assert 0 <= result.ci_low <= result.score < result.ci_high <= 1
    seeds = [int(read_rows(tmp_path / f"pollen-{name}")[0]["seed"]) for name in LADDERS["pollen-v0"]]
    assert (
        seeds == [derive_seed(match.seed, Purpose.SUITE) for match in result.matches] and len(set(seeds)) == 5
    )
    assert run_suite("random", "pollen", 2, out=tmp_path) == result
    with pytest.raises(BadInputError, match="differs in agents"):
        run_suite("greedy", "pollen", 2, out=tmp_path)
