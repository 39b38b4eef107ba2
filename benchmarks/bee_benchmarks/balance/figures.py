"""Figures with 95% intervals, and tests that are corrected as a family. The deal is the unit throughout."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import stdtr, stdtrit

from bee_benchmarks.stats.corrections import holm
from bee_benchmarks.stats.intervals import (
    LEVEL,
    mean_and_variance,
    mean_interval,
    rate_and_worth,
    rate_interval,
)
from bee_envs.engine import Array

#: JSON-ready data. A *figure* is one with `value`, `ci_low` and `ci_high`.
Document = dict[str, Any]

ALPHA = 0.05
#: With fewer deals nothing is tested, since the tests lean on the normal approximation.
MIN_DEALS = 30
#: The same for each side of a split of the deals.
MIN_GROUP = 10
HIGHER, LOWER, UNPROVEN = "higher", "lower", "not enough evidence"


def figure(value: Any, low: Any, high: Any) -> Document:
    """What cannot be known from these games is None."""
    numbers = {"value": float(value), "ci_low": float(low), "ci_high": float(high)}
    return {key: number if math.isfinite(number) else None for key, number in numbers.items()}


def allow_for_training(found: Document, by_deal: Array, learners: int) -> Document:
    """A figure that is also judged with each learnt player, and not each deal, as one observation.

    The deals take the players in turn, and the spread of `by_deal` gives the figure's error. The wider of the
    two intervals stands, and so does the larger p-value.
    """
    learners = min(learners, len(by_deal))
    if learners < 2 or found["ci_low"] is None:
        return found
    players = np.arange(len(by_deal)) % learners
    error = round(math.sqrt(mean_and_variance(np.bincount(players, by_deal), np.bincount(players))[1]), 12)
    value, half = found["value"], stdtrit(learners - 1, (1 + LEVEL) / 2) * error
    found = found | figure(value, min(found["ci_low"], value - half), max(found["ci_high"], value + half))
    if found.get("p_value") is not None and error:
        p_value = float(2 * stdtr(learners - 1, -abs(value - found["expected"]) / error))
        found["p_value"] = max(found["p_value"], p_value)
    return found


@dataclass(frozen=True)
class Sample:
    """A mean, or a ratio, as a total and a count for each deal. `Games` makes them."""

    totals: Array
    counts: Array
    is_rate: bool = False
    #: How many learnt players the deals take in turn, if any.
    learners: int = 0

    @classmethod
    def of(cls, values: Array, weights: Any = 1.0, is_rate: bool = False, learners: int = 0) -> "Sample":
        """The weighted mean of values whose first axis runs over deals."""
        values, weights = np.broadcast_arrays(values, np.asarray(weights, float))
        totals, counts = (array.reshape(len(values), -1).sum(axis=1) for array in (values * weights, weights))
        return cls(totals, counts, is_rate, learners)

    @property
    def is_known(self) -> bool:
        return bool(self.counts.sum() > 0)

    @property
    def mean(self) -> float:
        return float(self.totals.sum() / self.counts.sum()) if self.is_known else math.nan

    @property
    def by_deal(self) -> Array:
        """A number for each deal, whose mean is the sample's and whose spread gives its error."""
        if not self.is_known:
            return np.full(len(self.totals), math.nan)
        return self.mean + (self.totals - self.mean * self.counts) / self.counts.mean()

    def figure(self) -> Document:
        if not self.is_known:
            return figure(math.nan, math.nan, math.nan)
        if not self.is_rate:
            return self._with_training(figure(*mean_interval(self.totals, self.counts)))
        is_counted = (self.counts > 0) | (self.totals != 0)  # a deal may bear on a fit alone
        return self._with_training(figure(*rate_interval(self.totals[is_counted], self.counts[is_counted])))

    def _with_training(self, found: Document) -> Document:
        found = allow_for_training(found, self.by_deal, self.learners)
        if self.is_rate:
            found |= {"ci_low": max(found["ci_low"], 0.0), "ci_high": min(found["ci_high"], 1.0)}
        return found

    def rate_against(self, expected: float) -> Document:
        """The figure, with the score test of Wilson's interval. Student's tails allow for few deals."""
        rate, worth = rate_and_worth(self.totals, self.counts)
        z = (rate - expected) * math.sqrt(worth / (expected * (1 - expected)))
        deals = len(self.totals)
        p_value = float(2 * stdtr(deals - 1, -abs(z))) if deals >= MIN_DEALS else None
        return self._with_training(self.figure() | {"expected": expected, "p_value": p_value})


def _student(difference: float, variance: float, freedom: int, is_testable: bool) -> Document:
    difference, error = round(difference, 12), round(math.sqrt(variance), 12)  # rounding is no evidence
    half = stdtrit(freedom, (1 + LEVEL) / 2) * error
    p_value = None
    if is_testable and math.isfinite(difference) and (difference or error):  # or nothing ever differed
        p_value = float(2 * stdtr(freedom, -abs(difference) / error)) if error else 0.0
    return figure(difference, difference - half, difference + half) | {"expected": 0.0, "p_value": p_value}


def paired(before: Sample, after: Sample) -> Document:
    """The change from one sample to another on the same deals."""
    changes = after.by_deal - before.by_deal
    deals = len(changes)
    counted = min(int(np.count_nonzero(sample.counts)) for sample in (before, after))
    found = _student(
        float(changes.mean()), changes.var() / max(deals - 1, 1), deals - 1, counted >= MIN_DEALS
    )
    return allow_for_training(found, changes, max(before.learners, after.learners))


def split(sample: Sample, is_in: Array) -> Document:
    """How some of the deals differ from the others.

    A small group's spread may look too low by chance, so this takes the larger of Welch's variance and the
    pooled one, and the smaller group's degrees of freedom.
    """
    values = sample.by_deal
    groups = values[is_in], values[~is_in]
    smaller = min(map(len, groups))
    welch = sum(group.var() / max(len(group) - 1, 1) for group in groups)
    pooled = sum(group.var() * len(group) for group in groups) / max(len(values) - 2, 1)
    variance = max(welch, pooled * sum(1 / len(group) for group in groups))
    is_testable = smaller >= MIN_GROUP and len(values) >= MIN_DEALS
    found = _student(float(groups[0].mean() - groups[1].mean()), variance, smaller - 1, is_testable)
    inside, outside = ((values - group.mean()) * len(values) / len(group) for group in groups)
    return allow_for_training(found, np.where(is_in, inside, -outside), sample.learners)


def correct_family(family: Sequence[Document]) -> None:
    """Give each test its `p_adjusted`, by Holm's method, and its `verdict`."""
    for test in family:
        test |= {"p_adjusted": None, "verdict": UNPROVEN}
    made = [test for test in family if test["p_value"] is not None]
    for test, adjusted in zip(made, holm([test["p_value"] for test in made]), strict=True):
        test["p_adjusted"] = adjusted
        if adjusted < ALPHA:
            test["verdict"] = HIGHER if test["value"] > test["expected"] else LOWER


def confirm(first_looks: Sequence[Document], fresh: Sequence[Document]) -> None:
    """Replace flagged figures by their tests on fresh deals, which are one family.

    A figure that was picked for being large is too large on average, so it is kept only as `first_look`.
    A fresh figure of the other sign confirms nothing.
    """
    correct_family(fresh)
    for test, again in zip(first_looks, fresh, strict=True):
        if is_found(again) and again["value"] * test["value"] < 0:
            again["verdict"] = UNPROVEN
        test |= again | {"first_look": interval_only(test)}


def interval_only(test: Document) -> Document:
    return {key: test[key] for key in ("value", "ci_low", "ci_high")}


def is_found(test: Document) -> bool:
    return test.get("verdict") in (HIGHER, LOWER)
