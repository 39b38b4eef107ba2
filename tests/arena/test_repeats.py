"""Connect Four, like Radioactive Bees, has one deal, so agents that never vary repeat their games."""

import numpy as np
import pytest

import bee_envs
from bee_benchmarks.arena import Policy, RepeatedGamesWarning, run_arena
from bee_benchmarks.balance import run_compare, run_report
from bee_envs.engine.replay import Replay
from tests.app.test_cli import bee

pytestmark = pytest.mark.filterwarnings("error::bee_benchmarks.arena.RepeatedGamesWarning")


class Lowest(Policy):
    def choose(self, observations, masks):
        return masks.argmax(axis=1)


class Highest(Policy):
    def choose(self, observations, masks):
        return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


def test_one_solo_game_is_counted_once():
    game = bee_envs.load("radioactive_bees", players=1)
    with pytest.warns(RepeatedGamesWarning, match="Lowest played only 1 distinct game in 120, so.*opening"):
        same, varied = run_arena(game, [Lowest(), "random"], 240).agents
    assert (same.distinct_games, same.repeats, same.score_low) == (1, True, None)
    assert same.ci_high - same.ci_low == pytest.approx(0.7935, abs=1e-4)  # Wilson's, for one game
    assert (varied.distinct_games, varied.repeats) == (120, False) and varied.ci_high - varied.ci_low < 0.2


def test_two_games_give_wide_intervals_and_no_verdict():
    with pytest.warns(RepeatedGamesWarning, match="only 2 distinct games"):
        result = run_arena("connect_four", [Lowest(), Highest()], 400, until_decided=True)
    second = result.agents[1]
    assert (second.win_rate, result.verdict) == (0.5, "undecided")
    assert second.ci_low < 0.1 and second.ci_high > 0.9
    assert second.rating_low < -200 and second.rating_high > 200


def test_equal_games_on_one_deal_are_no_repeats():
    assert run_arena("pollen", [Lowest(), Lowest()], 20).agents[0].distinct_games == 20


@pytest.mark.parametrize("kept", [True, False])
def test_a_resumed_folder_still_knows_even_without_fingerprints(tmp_path, kept):
    for _ in range(2):
        with pytest.warns(RepeatedGamesWarning, match="only 2 distinct games in 40"):
            run_arena("connect_four", [Lowest(), Highest()], 40, out=tmp_path / "same")
        varied = run_arena("connect_four", ["random", "random"], 40, out=tmp_path / "varied")
        for path in () if kept else tmp_path.glob("*/fingerprints.bin"):
            path.unlink()
    assert varied.agents[0].distinct_games == (40 if kept else None)


def test_random_openings_vary_the_deals_and_are_shared_within_each(tmp_path):
    result = run_arena("connect_four", [Lowest(), Highest()], 10, opening_turns=4, out=tmp_path)
    assert [agent.distinct_games for agent in result.agents] == [10, 10]
    replays = [Replay.load(path) for path in sorted((tmp_path / "replays").iterdir())]
    openings = np.array([str(replay.moves[:4]) for replay in replays]).reshape(5, 2)
    assert (openings[:, 0] == openings[:, 1]).all() and len(set(openings[:, 0])) == 5
    assert sum(agent.moves for agent in result.agents) == sum(len(replay.moves) - 4 for replay in replays)
    with pytest.raises(bee_envs.BadInputError, match="differs in opening_turns"):
        run_arena("connect_four", [Lowest(), Highest()], 10, out=tmp_path)


def test_the_table_shows_no_interval_for_one_game(capsys):
    with pytest.warns(RepeatedGamesWarning):
        output = bee(capsys, "arena", "radioactive_bees", f"{__file__}:Lowest", "--games", 30)[1]
    assert "one game" in output and "% to " not in output


def test_the_lab_finds_nothing_in_one_repeated_game():
    with pytest.warns(RepeatedGamesWarning, match="only 2 distinct games in 200"):
        report = run_report("connect_four", agent=Lowest(), games=200)
    assert (report["deals"], report["findings"]) == (1, [])
    assert report["observations"][0]["topic"] == "repeats" and report["seats"][0]["ci_low"] < 0.25
    assert run_report("connect_four", agent=Lowest(), games=200, opening_turns=6)["deals"] == 100


def test_a_head_start_in_one_repeated_game_is_no_finding():
    game = bee_envs.load("radioactive_bees")
    with pytest.warns(RepeatedGamesWarning):
        result = run_compare(game, game.replace(head_start=[0, 500]), agent=Lowest(), games=60)
    assert result["findings"] == [] and result["metrics"][0]["change"]["ci_low"] is None
