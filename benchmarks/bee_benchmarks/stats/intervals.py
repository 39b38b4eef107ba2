"""95% intervals whose unit is the deal, since the games of one deal share their luck.

Totals and counts have a last axis that runs over deals, or over groups of whole deals.
"""

import statistics

import numpy as np

from bee_envs.engine import Array

LEVEL = 0.95
Z = statistics.NormalDist().inv_cdf((1 + LEVEL) / 2)


def mean_and_variance(totals: Array, counts: Array) -> tuple[Array, Array]:
    """The mean, and the variance that resampling the deals gives it, which has a closed form."""
    groups, count = totals.shape[-1], counts.sum(axis=-1)
    mean = totals.sum(axis=-1) / count
    squares = np.square(totals - mean[..., None] * counts).sum(axis=-1)
    return mean, squares / count**2 * groups / max(groups - 1, 1)


def rate_and_worth(wins: Array, games: Array, deals: int | None = None) -> tuple[Array, Array]:
    """The rate, and how many independent games the deals are worth.

    A clean sweep counts as one game a deal. Give `deals` if the last axis runs over groups of them.
    """
    deals = deals or wins.shape[-1]
    games = np.broadcast_to(games, wins.shape)
    rate, variance = mean_and_variance(wins, games)
    # The deals' squared deviations, and what they would be if each deal were one game. Both have a smooth
    # floor of one game's share of a deal, so that a sample with no spread still has a width.
    floor = deals / games.sum(axis=-1)
    return rate, deals * np.hypot(deals * rate * (1 - rate), floor) / np.hypot(deals**2 * variance, floor)


def _wilson(rate: Array, games: Array | int) -> tuple[Array, Array]:
    """The ends of Wilson's interval for a rate over so many independent games."""
    centre = (games * rate + Z**2 / 2) / (games + Z**2)
    half = Z * np.sqrt(games * rate * (1 - rate) + Z**2 / 4) / (games + Z**2)
    return np.clip(centre - half, 0, rate), np.clip(centre + half, rate, 1)


def games_worth(rate: float, low: float, high: float) -> float:
    """The number of independent games for which this is Wilson's interval."""
    end = high if rate < 0.5 else low
    return Z**2 * end * (1 - end) / (rate - end) ** 2


def rate_interval(
    wins: Array, games: Array, deals: int | None = None, distinct: Array | float = np.inf
) -> tuple[Array, Array, Array]:
    """A win rate and its 95% interval: Wilson's, for as many independent games as the deals are worth.

    Args:
        wins: the wins on each deal, with ties as fractions.
        games: the games on each deal.
        deals: the number of deals, if the last axis runs over groups of them.
        distinct: the number of distinct games, if they repeat. The deals are worth no more than that.

    Returns:
        The rate, and the low and the high end of its interval.
    """
    rate, worth = rate_and_worth(wins, games, deals)
    return rate, *_wilson(rate, np.minimum(worth, distinct))


def mean_interval(totals: Array, counts: Array) -> tuple[Array, Array, Array]:
    """The mean, and the ends of Student's interval, which are NaN for a single deal."""
    from scipy.special import stdtrit

    mean, variance = mean_and_variance(totals, counts)
    half = stdtrit(totals.shape[-1] - 1, (1 + LEVEL) / 2) * np.sqrt(variance)
    return mean, mean - half, mean + half
