import json
import math
import random

import pytest

import bee_envs
from bee_benchmarks.balance import run_report
from bee_benchmarks.balance.analyses import draws
from bee_benchmarks.balance.lab import Lab
from bee_benchmarks.balance.recorder import RecordingReferee
from bee_envs.engine import BadInputError
from tests.arena.helpers import snapshot


def headlines(document, standing="findings"):
    return [said["headline"] for said in document[standing]]


def test_a_planted_head_start_is_named_and_cancelled():
    game = bee_envs.load("pollen", head_start=[0, 4])
    report = run_report(game, agent="random", games=2000, bar=["face_down"])
    assert "Seat 1 is favoured with 2 players" in headlines(report)
    assert report["seats"][1]["ci_low"] > 0.7 and report["seats"][0]["verdict"] == "lower"
    head_start = report["head_start"]
    assert head_start["suggested"] == [0, 0]
    assert all(seat["ci_low"] < 0.5 < seat["ci_high"] for seat in head_start["confirmation"]["seats"])


@pytest.mark.filterwarnings("error")
def test_the_labs_own_head_start_brings_no_warning_of_other_rules():
    lab = Lab("report", bee_envs.load("pollen"))
    evened = lab.game.replace(head_start=[0, 1])
    for is_trial in (True, False):
        lab.play([lab.experiment("head start", evened, [lab.entrant], 2, is_trial=is_trial)])
        assert bool(lab.other_rules) != is_trial
    assert lab.other_rules[0].startswith("The shipped pollen-champion")


def test_a_planted_overpaid_objective_card_is_named():
    def about_wheat(components):
        game = bee_envs.load("planet_bee", components=components)
        report = run_report(game, agent="random", games=400, bar=["sheep"])
        score = report["draws"][0]["items"][2]["changes"][-1]
        return [said for said in report["findings"] if said["headline"].startswith("Wheat")], score

    (finding,), score = about_wheat({"objectives.wheat_other_shape.points": [-2, 30, 80, 140]})
    assert score["value"] != score["first_look"]["value"] and f"{score['value']:+.1f}" in finding["detail"]
    assert finding["headline"] == "Wheat objective: “card 3, wheat in its shape” raises scores"
    assert "chiefly through wheat objective" in finding["detail"]
    assert about_wheat(None)[0] == []


def test_a_draw_that_fresh_deals_do_not_confirm_is_no_finding():
    """The first look is at overpaid rules, and the fresh deals are played with cards that are alike."""
    alike = {f"objectives.wheat_{card}.points": [0] for card in ("largest", "shape", "other_shape")}
    lab = Lab("report", bee_envs.load("planet_bee", components=alike), "random")
    overpaid = lab.game.replace(components={"objectives.wheat_other_shape.points": [-2, 30, 80, 140]})
    found = draws.measure_draws(lab, *lab.play([lab.experiment("main", overpaid, [lab.entrant], 400)]))
    assert found[0]["items"][2]["changes"][-1]["first_look"]["ci_low"] > 5
    assert [said.standing for said in draws.describe_draws(lab, found[:1])] == ["open_questions"]


def test_connect_four_agrees_with_openspiel():
    game, generator, count = (
        pytest.importorskip("pyspiel").load_game("connect_four"),
        random.Random(0),
        20_000,
    )
    theirs = 0.0
    for _ in range(count):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(generator.choice(state.legal_actions()))
        theirs += (state.returns()[0] + 1) / 2 / count
    report = run_report("connect_four", agent="random", games=count)
    ours = report["seats"][0]["win_rate"]
    print(f"ours {ours:.2%}, OpenSpiel's {theirs:.2%}")
    assert abs(ours - theirs) < 1.96 * math.sqrt(2 * 0.25 / count)
    assert headlines(report)[0] == "Seat 0 is favoured with 2 players"
    assert report["luck"]["ci_high"] < 0.05 and report["head_start"] is None
    assert report["mechanics"]["untested"] == [{"name": "drop", "reason": "never avoidable"}]


@pytest.mark.parametrize("games", [1, 58])
def test_too_few_games_give_no_finding_even_of_a_huge_advantage(games, tmp_path):
    report = run_report(
        bee_envs.load("pollen", head_start=[50, 0]), agent="random", games=games, out=tmp_path
    )
    assert report["seats"][0]["win_rate"] == 1 and report["seats"][0]["ci_low"] < 0.9
    assert report["findings"] == []
    assert headlines(report, "observations") == ["The judge of the winning chances learnt other rules"]
    assert all(line.endswith("not enough evidence") for line in headlines(report, "open_questions"))
    json.dumps(report, allow_nan=False)


def test_restricted_play_finds_what_greedy_needs():
    report = run_report("pollen", agent="greedy", games=80, bar=["place+face down"])
    (barred,) = report["mechanics"]["barred"]
    assert barred["wins"]["verdict"] == "lower" and barred["points_gap"]["ci_high"] < 0
    assert report["findings"] == [] and "What no player can do without" in headlines(report, "observations")


def test_solo_has_no_fair_share(tmp_path):
    report = run_report(
        bee_envs.load("radioactive_bees", players=1), agent="random", games=60, bar=["tile"], out=tmp_path
    )
    assert "verdict" not in report["seats"][0] and report["deals"] == 30
    assert [table["players"] for table in report["seat_tables"]] == [1, 2, 3, 4]
    (barred,) = report["mechanics"]["barred"]
    assert barred["win_gap"]["verdict"] == "not enough evidence" and barred["forced"]["value"] > 0


def test_a_deep_report_climbs_the_ladder(tmp_path):
    report = run_report("connect_four", deep=True, games=2, out=tmp_path)
    assert [table["agent"] for table in report["seat_tables"]] == ["greedy", "mcts"]
    doublings = [step["agent"] for step in report["skill"] if step["is_doubling"]]
    assert doublings == [f"mcts:simulations={count}" for count in (5000, 10000, 20000)]
    assert "mcts:simulations=5000 against" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_users_agent_plays_and_its_failure_is_one_line():
    class First:
        def act(self, state):
            return state.legal_actions()[0]

    class Broken:
        def act(self, state):
            raise KeyError("oops")

    assert run_report("connect_four", agent=First(), games=4)["seats"][0]["win_rate"] == 1
    with pytest.raises(BadInputError, match="Broken could not finish a game: raised KeyError"):
        run_report("connect_four", agent=Broken(), games=4)


def test_a_stopped_run_carries_on_to_the_same_files(tmp_path, monkeypatch):
    options = {"agent": "random", "games": 300, "bar": ["move"]}
    run_report("pollen", out=tmp_path / "whole", **options)
    monkeypatch.setattr("bee_benchmarks.balance.lab.TASK_SECONDS", 0.01)

    def stop(done, total):
        if done > total / 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_report("pollen", out=tmp_path / "stopped", progress=stop, **options)
    rows = tmp_path / "stopped/games/001-main/games.csv"
    rows.write_bytes(rows.read_bytes()[:-9])  # as a kill may leave it
    kept, asked, play = rows.read_bytes().count(b"\n") // 2 * 2, [], RecordingReferee.__call__
    monkeypatch.setattr(
        RecordingReferee, "__call__", lambda table, games: asked.append(games) or play(table, games)
    )
    run_report("pollen", out=tmp_path / "stopped", **options)
    assert 0 < kept - 2 <= asked[0].start < 300
    assert snapshot(tmp_path / "stopped") == snapshot(tmp_path / "whole")
    with pytest.raises(BadInputError, match="differs in seed"):
        run_report("pollen", out=tmp_path / "whole", seed=1, **options)


def test_workers_change_nothing():
    one, two = (run_report("pollen", agent="random", games=200, bar=["move"], workers=n) for n in (1, 2))
    assert one == two


def test_default_sizes_follow_the_games_cost():
    def size(name, **options):
        return Lab("report", bee_envs.load(name), **options).main_size(50)

    assert 60 <= size("planet_bee") < size("queenz") < size("pollen") < size("pollen", agent="random")
    assert size("queenz", effort=3) == pytest.approx(3 * size("queenz"), abs=3)


def test_the_middle_of_connect_four_is_a_better_opening_than_the_edge():
    report = run_report("connect_four", agent="random", games=8000)
    tried, gap = report["openings"]["tried"], report["openings"]["gap"]
    assert len(tried) == 7 and tried[0]["name"] in ("column 2", "column 3", "column 4")
    assert tried[-1]["name"] in ("column 0", "column 6") and gap["verdict"] == "higher"
    assert [said["topic"] for said in report["findings"]] == ["seats", "openings"]


def test_what_no_player_can_do_without_is_no_finding():
    report = run_report("pollen", agent="greedy", games=60, bar=["place+face_down+place_far"])
    assert report["mechanics"]["barred"][0]["wins"]["verdict"] == "lower"
    assert "mechanics" not in [said["topic"] for said in report["findings"]]
    assert "What no player can do without" in headlines(report, "observations")
