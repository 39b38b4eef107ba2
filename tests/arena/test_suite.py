import inspect
import json
from importlib.metadata import entry_points

import pytest

from bee_benchmarks.arena import run_suite
from bee_benchmarks.arena.entrants import enter
from bee_benchmarks.arena.suite import plan_matches, read_suite
from bee_envs.engine import BadInputError, Purpose, derive_seed
from tests.arena.helpers import read_rows
from tools.record_suite import MOVES_FILE, fixed_values, record_game

LADDERS = read_suite()["ladders"]
NEW_VERSION = "this changes the suite: give it a new version with `python -m tools.record_suite VERSION`"


@pytest.mark.parametrize("game", LADDERS)
def test_the_opponents_play_as_they_did_when_this_version_was_made(game):
    recorded = json.loads(MOVES_FILE.read_text())
    moves = recorded.pop("ladders")
    assert (recorded, list(moves)) == (fixed_values(), list(LADDERS)), NEW_VERSION
    assert record_game(game) == moves[game], NEW_VERSION


def test_every_setting_of_every_opponent_is_pinned():
    for opponent in {opponent for ladder in LADDERS.values() for opponent in ladder.values()}:
        name, _, settings = opponent.partition(":")
        (entry,) = entry_points(group="bee_envs.agents", name=name)
        pinned = {setting.partition("=")[0] for setting in settings.split(",") if setting}
        assert pinned == inspect.signature(entry.load()).parameters.keys() - {"seed", "ms", "path", "barred"}


def test_other_weights_than_the_pinned_ones_are_refused():
    suite = read_suite()
    assert len(suite["weights"]) == 2 * len(LADDERS)
    suite["weights"]["pollen-ppo.safetensors"] = "0" * 64
    with pytest.raises(BadInputError, match=r"pollen-ppo\.safetensors is not the file"):
        plan_matches(suite, enter("random"))


def test_a_part_of_the_suite_uses_its_own_deals_and_resumes(tmp_path):
    result = run_suite("random", "pollen", 2, out=tmp_path)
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
