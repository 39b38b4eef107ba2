"""Winning chances: what the judge notes while games are played, and what is made of it."""

import numpy as np
import pytest
from scipy.special import expit

import bee_envs
from bee_benchmarks.arena.entrants import enter
from bee_benchmarks.arena.results.rows import new_rows
from bee_benchmarks.balance.experiment import STAGES, Experiment, Games
from bee_benchmarks.balance.judge.chances import Chances
from bee_benchmarks.balance.lab import Lab
from bee_benchmarks.balance.metrics import find_metric
from bee_envs.engine import hooks, kernel
from bee_envs.engine.stepping import advance
from tests.balance.test_measures import replay


def made_up(leads, first_wins, spreads=0.0):
    """Two-player games in which seat 0 has these leads, by game and stage, and moves at every stage."""
    experiment = Experiment(bee_envs.load("pollen"), [enter("random")], len(leads), 0, is_judged=True)
    rows = new_rows(experiment, range(len(leads)))
    rows["wins"] = np.column_stack([first_wins, 1 - np.asarray(first_wins)])
    for name, values in {"lead_0": leads, "lead_1": -leads, "spread": spreads}.items():
        first = experiment.measures.index(f"{name}_at_0")
        rows["measures"][:, first : first + STAGES] = np.rint(100 * values)
    return Chances(Games(experiment, rows))


def logistic_games(count, spreads=0.0):
    rng = np.random.default_rng(0)
    leads = np.repeat(rng.normal(0, 4, (count, 1)), STAGES, axis=1)
    return leads[:, 0], made_up(leads, rng.random(count) < expit(0.5 * leads[:, 0]), spreads)


def test_the_chances_are_fitted_to_who_wins():
    leads, chances = logistic_games(4000)
    assert chances.by_stage[..., 3, 0].ravel() == pytest.approx(expit(0.5 * leads), abs=0.03)
    assert chances.comebacks().mean == pytest.approx(expit(-0.5 * abs(leads)).mean(), abs=0.02)


def test_a_choice_matters_only_where_it_moves_the_chance():
    leads, chances = logistic_games(4000, spreads=1.0)
    costs = expit(0.5 * leads) - expit(0.5 * (leads - 1))
    assert chances.choices_that_matter().mean == pytest.approx((costs >= 0.05).mean(), abs=0.04)
    assert logistic_games(100, spreads=0.01)[1].choices_that_matter().mean == 0


def test_changes_of_favourite_and_the_deciding_moment():
    """Nine games in ten are led by their winner throughout. In the tenth it trails for three stages."""
    leads = np.full((20, STAGES), 5.0)
    leads[:2, 2:5] = -5
    leads[::2] *= -1
    chances = made_up(leads, np.arange(20) % 2)
    assert chances.lead_changes().mean == pytest.approx(2 / 10)
    assert chances.comebacks().mean == 0
    leads[:4, 2:5] = -leads[:4, :1]
    assert made_up(leads, np.arange(20) % 2).decided().mean == pytest.approx(5 / STAGES)


@kernel
def _estimate_after(states, rules, action):
    seat = states[0].player
    advance(states[0], rules[0], action)
    return hooks.estimate(states[0], rules[0], seat)


def test_without_a_network_the_estimate_judges_the_end_of_each_turn(monkeypatch):
    monkeypatch.setattr("bee_benchmarks.balance.judge.judging.shipped_network", lambda game: None)
    game = bee_envs.load("queenz", players=3)
    lab = Lab("report", game, "random")
    (games,) = lab.play([lab.measured("test", game, 3, surveys_kinds=True)])
    steps, end = replay(games, 0, 0)
    for seat in range(3):
        state, action = [(s, a) for s, a in steps if s.player == seat and s.turn <= end.turn // 2][-1]
        expected = game.compile(_estimate_after)(state.copy().records, game.rules, action)
        assert games[f"lead_{seat}_at_{STAGES // 2}"][0, 0] == round(100 * expected)
    assert max(games[f"spread_at_{stage}"].max() for stage in range(STAGES)) > 0


def test_the_favourite_by_chances_loses_less_often_than_the_leader_on_points():
    lab = Lab("report", bee_envs.load("queenz"))
    (games,) = lab.play([lab.measured("test", lab.game, 400)])
    by_chances, by_points = (
        find_metric(lab.game, name).measure(games).figure() for name in ("comebacks", "comebacks.points")
    )
    assert by_chances["ci_high"] < by_points["value"]


def test_the_error_of_a_figure_includes_that_of_the_fitted_slopes():
    means, errors = [], []
    for seed in range(60):
        rng = np.random.default_rng(seed)
        leads = rng.normal(0, 3, (400, STAGES)).cumsum(axis=1)
        sample = made_up(leads, leads[:, -1] + rng.normal(0, 8, 400) > 0).decided()
        means.append(sample.mean)
        errors.append(sample.by_deal.std() / np.sqrt(len(sample.totals)))
    assert np.mean(errors) == pytest.approx(np.std(means), rel=0.25)
