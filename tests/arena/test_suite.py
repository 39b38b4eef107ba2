import inspect
import json
import shutil
from importlib.metadata import entry_points

import numpy as np
import pytest

import bee_envs
from bee_benchmarks.arena import ladders, run_suite, run_suite_over_seeds
from bee_benchmarks.arena.ladders import read_ladders, read_suite, suite_versions
from bee_benchmarks.stats.intervals import games_worth, rate_interval
from bee_benchmarks.stats.ratings import Showing, expected_share, rate_on_scale
from bee_envs.engine import BadInputError, Purpose, derive_seed
from bee_envs.engine.agents import parse_agent
from tests.arena.helpers import read_rows
from tools.build_ladder import STEPS, Rung, dials
from tools.record_suite import MOVES, fixed_values, pin_suite, record_game, record_suite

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
    """The defaults of the settings that shape an opponent's play, and that its name leaves out.

    Those that are off unless they are given need no pin.
    """
    name = parse_agent(opponent)
    parameters = inspect.signature(entry_points(group="bee_envs.agents")[name.target].load()).parameters
    left_out = parameters.keys() - name.settings.keys() - {"seed", "ms", "path", "barred", "temperature"}
    return {key: parameters[key].default for key in left_out}


def test_every_setting_of_every_opponent_is_pinned():
    for version, game in EVERY_GAME:
        for label, opponent in read_suite(version)["ladders"][game].items():
            assert unpinned_settings(opponent).items() <= LATER_SETTINGS.get(label, {}).items(), FIXED
    for rung in (dial(step) for dial in dials(bee_envs.load("pollen")) for step in (1, STEPS)):
        assert unpinned_settings(rung.agent) == {}, "a new version of the suite must spell out every setting"


def test_the_suite_needs_none_of_the_shipped_weights(monkeypatch, tmp_path):
    monkeypatch.setattr("bee_agents.networks.weights.shipped_choice", lambda *_: tmp_path / "gone")
    recorded = json.loads((MOVES / "1.json").read_text())["ladders"]["pollen-v0"]
    assert record_game(read_suite(1), "pollen-v0") == recorded


def test_other_weights_than_the_pinned_ones_are_refused():
    pinned = read_suite(1)
    assert len(pinned["weights"]) == 2 * len(LADDERS)
    pinned["weights"]["pollen-ppo.safetensors"] = "0" * 64
    with pytest.raises(BadInputError, match=r"pollen-ppo\.safetensors is not the file"):
        read_ladders(pinned, "pollen")


def test_a_new_version_leaves_the_first_runnable_and_its_folders_resuming(monkeypatch, tmp_path):
    first = run_suite("random", "pollen", 2, out=tmp_path / "out", version=1)
    monkeypatch.setattr(ladders, "SUITES", shutil.copytree(ladders.SUITES, tmp_path / "suites"))
    with pytest.raises(BadInputError, match="the next version"):
        record_suite(1, tmp_path / "ladders")
    pin_suite(99, {bee_envs.load("pollen"): [Rung("random", "random"), Rung("greedy", "greedy", 900)]})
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


@pytest.mark.parametrize("game", read_suite(2)["ratings"])
def test_the_ladders_of_version_2_rise_in_small_steps_to_the_champion(game):
    ratings = read_suite(2)["ratings"][game]
    assert ratings["random"] == 0 and list(ratings)[-1] == "champion" and "first_legal" in ratings
    gaps = np.diff([rating for rating in ratings.values() if rating >= 0])
    assert gaps.min() >= 0 and gaps.max() <= 275


def test_an_agent_plays_near_its_level_and_a_rung_gets_its_own_rating(tmp_path):
    pinned = read_suite(2)
    result = run_suite("greedy", "pollen", out=tmp_path, version=2)
    (found,), ratings = result.ratings, pinned["ratings"]["pollen-v0"]
    assert found.ci_low - 30 < ratings["greedy"] < found.ci_high + 30 and found.ci_high - found.ci_low < 120
    assert all(0.2 < match.agents[0].win_rate < 0.8 for match in result.matches)
    assert sum(match.games for match in result.matches) > 2 * sum(probe.games for probe in result.probes)
    assert (
        result.ci_low < result.score == expected_share(found.rating, list(ratings.values())) < result.ci_high
    )
    again = run_suite("greedy", "pollen", out=tmp_path)
    assert again == result and all(
        match.games_reused == match.games for match in again.matches + again.probes
    )


def test_weak_players_are_told_apart():
    weaker, stronger = (run_suite(f"greedy:epsilon={e}", "pollen", version=2).ratings[0] for e in (0.9, 0.6))
    assert weaker.ci_high < stronger.ci_low


def test_several_runs_give_a_mean_with_an_interval_over_them(tmp_path):
    agents = [f"greedy:epsilon={epsilon}" for epsilon in (0.4, 0.5, 0.6)]
    method = run_suite_over_seeds(agents, "pollen", 20, out=tmp_path)
    each, (mean,) = [run.ratings[0].rating for run in method.runs], method.ratings
    assert mean.rating == pytest.approx(np.mean(each))
    assert mean.ci_high - mean.rating == pytest.approx(4.303 * np.std(each, ddof=1) / 3**0.5, rel=1e-3)
    assert json.loads((tmp_path / "results.json").read_text()) == method.to_dict()
    with pytest.raises(BadInputError, match="given twice"):
        run_suite_over_seeds(["random", "random"], "pollen")
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(BadInputError, match=r"other files, such as notes\.txt"):
        run_suite_over_seeds(agents, "pollen", 20, out=tmp_path)


def test_a_rating_on_a_fixed_scale_covers_the_truth_and_stays_finite():
    rng, hits = np.random.default_rng(0), 0
    for truth in rng.uniform(0, 200, 400):
        showings = [
            Showing(rung, rng.binomial(200, expected_share(truth, [rung])) / 200, 200) for rung in (0, 200)
        ]
        _, low, high = rate_on_scale(showings, [0, 200])
        hits += low <= truth <= high
    assert 0.92 < hits / 400 < 0.98
    assert 800 < rate_on_scale([Showing(200, 1, 100)], [0, 200])[0] <= 1000


@pytest.mark.parametrize("wins", [0, 7, 40])
def test_an_interval_gives_back_its_number_of_games(wins):
    assert games_worth(*rate_interval(np.arange(40) < wins, np.ones(40))) == pytest.approx(40, rel=0.05)
