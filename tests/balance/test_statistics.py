import numpy as np
import pytest
from scipy import stats

from bee_benchmarks.balance.analyses.seats import fair_offsets
from bee_benchmarks.balance.analyses.skill import intraclass
from bee_benchmarks.balance.figures import UNPROVEN, Sample, correct_family, paired, split
from tools.calibrate_balance import ANY, compare_at_random, count_alarms


def test_holm_steps_down_and_skips_what_was_not_tested():
    p_values = [0.04, 0.01, None, 0.03, 0.005]
    family = [{"p_value": p, "value": (-1) ** n, "expected": 0} for n, p in enumerate(p_values)]
    correct_family(family)
    assert [test["p_adjusted"] for test in family] == pytest.approx([0.06, 0.03, None, 0.06, 0.02])
    assert [test["verdict"] for test in family] == [UNPROVEN, "lower", UNPROVEN, UNPROVEN, "higher"]


def test_a_paired_change_is_students_test_on_the_deals_means():
    before, after = np.random.default_rng(0).normal(size=(2, 40, 3))
    found = paired(Sample.of(before), Sample.of(after))
    expected = stats.ttest_rel(after.mean(axis=1), before.mean(axis=1))
    assert found["p_value"] == pytest.approx(expected.pvalue)
    assert (found["ci_low"], found["ci_high"]) == pytest.approx(expected.confidence_interval())


def test_few_deals_are_never_tested_however_many_games_they_hold():
    zeros, ones = Sample.of(np.zeros((29, 500))), Sample.of(np.ones((29, 500)), is_rate=True)
    assert paired(zeros, ones)["p_value"] is None and ones.rate_against(0.5)["p_value"] is None
    assert split(Sample.of(np.arange(100.0)), np.arange(100) < 9)["p_value"] is None


def test_a_small_group_of_skewed_deals_raises_few_false_alarms():
    values = np.random.default_rng(0).exponential(size=(2000, 200))
    p_values = np.array([split(Sample.of(row), np.arange(200) < 12)["p_value"] for row in values])
    assert np.mean(p_values < 0.05) <= 0.05 and np.mean(p_values < 0.005) <= 0.005


def test_the_interval_for_luck_holds_the_truth():
    """Half of the deals give seat 0 an 80% chance and half 20%, so the deal explains 0.09 / 0.25."""
    generator, held = np.random.default_rng(0), []
    for _ in range(1000):
        won = generator.random((200, 2)) < generator.choice([0.2, 0.8], (200, 1))
        luck = intraclass(np.stack([won, ~won], axis=2).astype(float))
        held.append(luck["ci_low"] <= 0.36 <= luck["ci_high"])
    assert 0.93 <= np.mean(held) <= 0.97


@pytest.mark.parametrize("spread", [2, 15])
def test_the_interval_for_a_head_start_holds_the_truth(spread):
    """Three seats with whole-point scores, whose games of one deal share half of their luck."""
    generator, held = np.random.default_rng(77), []
    for _ in range(200):
        luck = generator.normal(size=(150, 1, 3)) + generator.normal(size=(150, 3, 3))
        offsets, covariance = fair_offsets(np.round(spread * luck) + np.array([4, 0, 1]))
        gap = np.array([-1, 1, 0])
        held.append(abs(gap @ offsets - 4) <= 1.96 * np.sqrt(gap @ covariance @ gap))
    assert 0.91 <= np.mean(held) <= 0.985


def test_a_rule_set_beside_itself_raises_about_one_false_alarm_in_twenty():
    alarms = count_alarms(compare_at_random("connect_four", repeats=400, deals=50))
    assert 0.025 <= np.mean(alarms["seat.0"]) <= 0.075 and 0.025 <= np.mean(alarms["turns"]) <= 0.075
    assert np.mean(alarms[ANY]) <= 0.07
