"""Quick slices of `calibrate_arena.py`, and checks against closed forms and SciPy."""

import numpy as np
import pytest
from scipy import optimize, special, stats

from bee_benchmarks.arena import rate_interval
from bee_benchmarks.stats.ratings import ELO, fit_strengths, rate
from bee_benchmarks.stats.sequential import ERROR_RATE, MARGIN
from tools import calibrate_arena


@pytest.mark.parametrize("field", [calibrate_arena.FIELDS[2], calibrate_arena.FIELDS[6]])
def test_intervals_cover_the_truth(field):
    for shares in calibrate_arena.coverage(*field, repeats=200):
        assert 0.91 <= shares.mean() <= 0.985


def test_the_sequential_test_keeps_its_error_rates():
    equal, _ = calibrate_arena.verdicts(0.5, True, 200)
    apart, _ = calibrate_arena.verdicts(0.5 + MARGIN, True, 200)
    assert equal["even"] >= 1 - 1.5 * ERROR_RATE and apart["first"] >= 1 - ERROR_RATE


def test_an_agent_is_seldom_found_better_than_itself():
    by_interval, sequentially = calibrate_arena.mirror("pollen", "random", 50, repeats=600)
    assert 0.01 < by_interval <= 0.07 and sequentially <= 0.05


def test_games_that_always_agree_count_as_one():
    wins = np.repeat([2.0, 0.0], [300, 100])
    expected = stats.binomtest(300, 400).proportion_ci(method="wilson")
    assert rate_interval(wins, np.full(400, 2))[1:] == pytest.approx(tuple(expected), abs=1e-4)


def test_deals_that_all_split_evenly_keep_a_width():
    rate, low, high = rate_interval(np.ones(100), np.full(100, 2))
    assert 0.48 < low < 0.49 < rate < 0.51 < high < 0.52


def test_strengths_maximise_the_likelihood():
    ahead = np.random.default_rng(0).gamma(0.5, 40, (5, 5)) * (1 - np.eye(5))

    def loss(others):
        strengths = np.array([0, *others])
        return -(ahead * special.log_expit(strengths[:, None] - strengths)).sum()

    assert fit_strengths(ahead)[1:] == pytest.approx(optimize.minimize(loss, np.zeros(4)).x, abs=1e-4)


def test_a_sweep_gets_jeffreys_interval():
    ratings, low, high = rate(np.tile([[0.0, 0], [2, 0]], (50, 1, 1)), 50, anchor=0)
    assert ratings[1] == pytest.approx(400 * np.log10(50.5 / 0.5))
    assert low[1] == pytest.approx(ELO * special.logit(stats.beta.ppf(0.025, 50.5, 0.5)), abs=25)
    assert ratings[1] < high[1] < 3000


def test_a_long_chain_of_sweeps_stays_finite_and_in_order():
    ratings, low, high = rate(np.tile(2000 * np.tri(8, k=-1), (1000, 1, 1)), 1_000_000, anchor=3)
    assert np.all(np.diff(ratings) > 400) and np.isfinite([low, high]).all() and ratings[3] == 0
