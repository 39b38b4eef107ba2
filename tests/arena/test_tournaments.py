import collections
import tracemalloc

import numpy as np
import pytest

import bee_envs
from bee_benchmarks.arena import run, run_arena
from bee_benchmarks.arena.entrants import enter
from bee_benchmarks.arena.plan import Plan
from bee_benchmarks.arena.referee import Referee
from bee_benchmarks.arena.results.rows import new_rows
from bee_envs.engine import BadInputError, Purpose, derive_seed
from tests.arena.helpers import read_rows


def plan_for(agents, players, games, game="queenz", **options):
    return Plan(bee_envs.load(game, players=players), [enter(agent) for agent in agents], games, 5, **options)


@pytest.mark.parametrize(
    ("agents", "players", "deal_games", "seats_each"),
    [(2, 2, 2, [1, 1]), (4, 2, 12, [3] * 4), (4, 3, 12, [3] * 4), (2, 4, 4, [1, 3]), (3, 1, 3, [1] * 3)],
)
def test_every_agent_plays_every_deal_from_every_seat(agents, players, deal_games, seats_each):
    plan = plan_for(["random"] * agents, players, 7 * deal_games - 1, "radioactive_bees")
    rows = new_rows(plan, range(plan.games))
    assert plan.games == 7 * deal_games
    for deal, games in enumerate(rows.reshape(7, deal_games)):
        assert set(games["seed"].tolist()) == {derive_seed(5, Purpose.EVALUATION, deal)}
        assert [np.bincount(seat).tolist() for seat in games["entrants"].T] == [seats_each] * players


def test_nobody_always_follows_the_same_player():
    seating = plan_for(["random"] * 4, 4, 24).seating(np.arange(24))
    assert len(set(map(tuple, seating.tolist()))) == 24


def test_a_sweep_has_a_finite_rating_and_an_interval_with_width():
    result = run_arena("queenz", ["random", "greedy"], 20)
    weak, strong = result.agents
    assert (result.games, result.deals, result.anchor, result.pairwise) == (20, 10, 1, [[None, 0], [1, None]])
    assert (strong.win_rate, strong.ci_high, strong.rating, weak.ci_low) == (1, 1, 0, 0)
    assert strong.ci_low == pytest.approx(0.7225, abs=1e-4)  # Wilson's, for ten of ten
    assert -3000 < weak.rating_low < weak.rating < weak.rating_high < -100
    assert strong.score_low > weak.score_high and strong.ms_per_move > 0


def test_the_standings_are_those_of_the_rows(tmp_path):
    result = run_arena(bee_envs.load("queenz", players=3), ["random", "random"], 90, out=tmp_path)
    by_entrant = collections.defaultdict(list)
    for row in read_rows(tmp_path):
        for seat in range(3):
            by_entrant[row[f"entrant_{seat}"]].append(
                (float(row[f"win_{seat}"]), float(row[f"score_{seat}"]))
            )
    for entrant, agent in zip("01", result.agents, strict=True):
        assert agent.seats == len(by_entrant[entrant])
        assert [agent.win_rate, agent.mean_score] == pytest.approx(np.mean(by_entrant[entrant], axis=0))
    assert result.agents[1].ci_low < result.agents[1].win_rate < result.agents[1].ci_high <= 0.5


def test_in_solo_the_agents_are_compared_deal_by_deal():
    result = run_arena(bee_envs.load("radioactive_bees", players=1), ["greedy", "random"], 20)
    assert [agent.seats for agent in result.agents] == [10, 10]
    assert result.pairwise[0][1] > 0.8 and result.agents[1].rating_high < 0


def test_one_agent_alone_plays_different_games_on_one_deal(tmp_path):
    result = run_arena("queenz", ["random"], 20, out=tmp_path)
    assert result.agents[0].win_rate == 0.5
    assert len({(row["score_0"], row["score_1"], row["steps"]) for row in read_rows(tmp_path)}) > 15


def test_the_short_cut_for_random_agents_plays_the_same_games():
    quick, asked = (Referee(plan_for(["random"] * 4, 3, 240, recorded=n))(range(240)) for n in (0, 240))
    assert (len(quick.actions), len(asked.actions)) == (0, 240)
    assert quick.rows.tobytes() == asked.rows.tobytes()
    assert quick.clock[:, 1].tolist() == asked.clock[:, 1].tolist()


def test_rows_depend_on_neither_stretches_nor_workers(tmp_path, monkeypatch):
    game, agents = bee_envs.load("pollen"), ["mcts:simulations=20", "greedy", "random"]
    run_arena(game, agents, 36, out=tmp_path / "one")
    monkeypatch.setattr(run, "MAX_TASK_ROTATIONS", 1)
    run_arena(game, agents, 36, out=tmp_path / "two", workers=2)
    run_arena(game, agents, 36, seed=1, out=tmp_path / "other")
    assert read_rows(tmp_path / "one") == read_rows(tmp_path / "two") != read_rows(tmp_path / "other")


def test_memory_does_not_grow_with_the_games(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "MAX_TASK_ROTATIONS", 250)
    held = []
    tracemalloc.start()
    try:
        watch = lambda done, total: held.append(tracemalloc.get_traced_memory()[0])  # noqa: E731
        run_arena("pollen", ["random", "random"], 20_000, out=tmp_path, progress=watch)
    finally:
        tracemalloc.stop()
    assert held[-1] - held[-30] < 15_000 * 8  # less than one number a game


def test_until_decided_stops_at_the_same_deal_whatever_the_stretches(tmp_path, monkeypatch):
    result = run_arena("queenz", ["random", "greedy"], until_decided=True, out=tmp_path)
    assert (result.verdict, len(read_rows(tmp_path))) == ("second", result.games) and result.games < 30
    assert run_arena("queenz", ["random", "greedy"], until_decided=True, out=tmp_path) == result
    monkeypatch.setattr(run, "MAX_TASK_ROTATIONS", 1)
    assert run_arena("queenz", ["random", "greedy"], until_decided=True).games == result.games
    assert run_arena("queenz", ["random", "greedy"], 4, until_decided=True).verdict == "undecided"


@pytest.mark.parametrize(
    ("agents", "options", "cause"),
    [
        ([], {}, "number of agents"),
        ("greedy", {}, "as a list"),
        ([object()], {}, "act"),
        (["random"], {"games": 2.5}, "number of games"),
        (["random"], {"move_timeout": float("nan")}, "move timeout"),
        (["random"], {"workers": 2, "ray": "auto"}, "not both"),
        (["random"] * 3, {"until_decided": True}, "exactly two"),
    ],
)
def test_bad_arguments_are_refused_before_a_folder_is_made(tmp_path, agents, options, cause):
    with pytest.raises(BadInputError, match=cause):
        run_arena("queenz", agents, out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()
