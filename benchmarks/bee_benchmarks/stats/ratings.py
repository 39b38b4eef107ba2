"""Bradley–Terry ratings on the Elo scale, with intervals from resampling whole deals.

A game of more than two counts as its pairs, which estimates the Plackett–Luce strengths behind the finishing
order. The fit is our own because it must take fractional counts, and solve a thousand resamples at once.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bee_benchmarks.stats.intervals import LEVEL
from bee_envs.engine import Array

ELO = 400 / math.log(10)
RESAMPLES = 1000
#: Jeffreys' prior: each entrant is credited with half a deal won against the field, so a sweep stays finite.
PRIOR_DEALS = 0.5
MAX_ITERATIONS = 200
#: On a fixed scale, a rating is at most this far beyond the scale's ends.
BEYOND = 800


class Showing(NamedTuple):
    """A result against an opponent whose rating is fixed."""

    opponent: float
    win_rate: float
    games: float


def fit_strengths(ahead: Array, start: Array | float = 0.0) -> Array:
    """The likeliest log-strengths, the first 0, where `ahead[..., i, j]` counts i's results over j."""
    met, count = ahead + ahead.swapaxes(-1, -2), ahead.shape[-1]
    strengths = np.zeros(ahead.shape[:-1]) + start
    for _ in range(MAX_ITERATIONS):  # Newton's method, with steps kept short enough not to overshoot
        probability = 1 / (1 + np.exp(strengths[..., None, :] - strengths[..., :, None]))
        against = probability.swapaxes(-1, -2)
        gradient = (ahead * against - ahead.swapaxes(-1, -2) * probability).sum(axis=-1)
        weights = met * probability * against
        curvature = np.eye(count) * (weights.sum(axis=-1)[..., None] * (1 + 1e-12)) - weights
        step = np.linalg.solve(curvature[..., 1:, 1:], gradient[..., 1:, None])[..., 0]
        longest = np.abs(step).max(axis=-1, keepdims=True, initial=0)
        strengths[..., 1:] += step / np.maximum(longest, 1)
        if longest.max() < 1e-6:
            break
    return strengths


def rate(
    ahead: Array, deals: int, anchor: int, seed: int = 0, share: float = 1.0
) -> tuple[Array, Array, Array]:
    """Ratings with `anchor` at 0, and their intervals' ends. `ahead[g]` is the table of one group of deals.

    This is the Bayesian bootstrap: a resample gives each group, and each entrant's prior, a random weight.
    If games repeat, `share` is the part of them that is distinct, and a group's weight has that mean.
    """
    groups, count, _ = ahead.shape
    total = ahead.sum(axis=0)
    prior = (total + total.T) / deals / max(count - 1, 1)
    generator = np.random.default_rng(seed)
    resampled = np.tensordot(generator.standard_gamma(share, (RESAMPLES, groups)), ahead, 1)
    resampled += generator.standard_gamma(PRIOR_DEALS, (RESAMPLES, count, 1)) * prior
    best = fit_strengths(total + PRIOR_DEALS * prior)
    others = fit_strengths(resampled, best if share == 1 else 0.0)
    low, high = np.quantile(others - others[:, [anchor]], [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)
    return ELO * (best - best[anchor]), ELO * low, ELO * high


def expected_share(rating: float, opponents: Sequence[float]) -> float:
    """The mean win rate that a rating foretells against these."""
    return float(np.mean(1 / (1 + np.exp((np.array(opponents) - rating) / ELO))))


def rate_on_scale(showings: Sequence[Showing], scale: Sequence[float]) -> tuple[float, float, float]:
    """The median rating and the ends of its interval, from a flat prior over the scale and `BEYOND` it."""
    ratings = np.arange(min(scale) - BEYOND, max(scale) + BEYOND + 1, dtype=float)
    likelihood = np.zeros(len(ratings))
    for opponent, win_rate, games in showings:
        gaps = (ratings - opponent) / ELO
        likelihood += games * (win_rate * gaps - np.logaddexp(0, gaps))
    cumulative = np.cumsum(np.exp(likelihood - likelihood.max()))
    shares = np.array([0.5, (1 - LEVEL) / 2, (1 + LEVEL) / 2])
    median, low, high = ratings[np.searchsorted(cumulative, shares * cumulative[-1])].tolist()
    return median, low, high
