"""Winning chances at each stage of a game, from the leads that the judge expected and from who then won.

At each stage, the chances are a softmax of the seats' expected leads. Its one slope is fitted to the games
themselves, so that a chance of 80% is won about 80% of the time whoever plays.
"""

import dataclasses
import functools
from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from bee_benchmarks.balance.experiment import HUNDREDTHS, STAGES, UNWEIGHED, Games
from bee_benchmarks.balance.figures import Sample
from bee_envs.engine import Array

#: A seat is the clear favourite if its chance is this far above the next seat's.
CLEAR = 0.2
#: A game is decided once its winner's chance stays at least this.
DECIDED = 0.9
#: A choice matters if the median action would cost this much of a chance beside the best.
MATTERS = 0.05
#: The steepest slope, in units of the leads' spread. It keeps a stage that always tells the winner finite.
_STEEPEST = 20.0


def _by_stage(games: Games, name: str) -> Array:
    return np.stack([games[f"{name}_at_{stage}"] for stage in range(STAGES)], axis=2)


def _leads(games: Games) -> Array:
    """By deal, game, stage and seat, in points."""
    seats = range(games.experiment.game.num_players)
    return np.stack([_by_stage(games, f"lead_{seat}") for seat in seats], axis=3) / HUNDREDTHS


def _fit_slope(leads: Array, wins: Array) -> float:
    spread = float(np.sqrt(leads.var(axis=-1).mean()))
    if not spread:
        return 0.0

    def loss(slope: float) -> float:
        return float(-(wins * log_softmax(slope * leads / spread, axis=-1)).sum())

    return float(minimize_scalar(loss, bounds=(0, _STEEPEST), method="bounded").x) / spread


def _is_best_rival(leads: Array, is_mover: Array) -> Array:
    """For each seat, whether the mover is the best placed of the other seats."""
    is_self = np.eye(leads.shape[-1], dtype=np.bool_)
    best_rivals = np.where(is_self, -np.inf, leads[..., None, :]).argmax(axis=-1)
    return np.take_along_axis(is_mover, best_rivals, axis=-1)


class Chances:
    """Of one experiment's games."""

    def __init__(self, games: Games) -> None:
        self._games, self._leads = games, _leads(games)

    @functools.cached_property
    def _slopes(self) -> Array:
        wins = self._games["wins"]
        return np.array([_fit_slope(self._leads[:, :, stage], wins) for stage in range(STAGES)])

    def _with_slopes(self, slopes: Array) -> Array:
        return softmax(slopes[:, None] * self._leads, axis=3)

    @functools.cached_property
    def by_stage(self) -> Array:
        """By deal, game, stage and seat."""
        return self._with_slopes(self._slopes)

    def _allowing_for_the_fit(self, measure: Callable[[Array], Sample]) -> Sample:
        """A measure of the slopes, in which each deal also carries what it did to them (the delta method).

        The mean stays as it is. The spread between deals then gives an error that includes the fit's.
        """
        expected = (self.by_stage * self._leads).sum(axis=3, keepdims=True)
        information = (self.by_stage * (self._leads - expected) ** 2).sum(axis=(0, 1, 3))
        pulls = ((self._games["wins"][:, :, None] - self.by_stage) * self._leads).sum(axis=(1, 3))
        pulls -= pulls.mean(axis=0)
        sizes = np.linalg.norm(pulls, axis=0)
        sample = measure(self._slopes)
        if not sample.is_known:
            return sample
        totals = sample.totals.astype(float)
        for stage in np.flatnonzero(sizes * information).tolist():
            error = np.where(np.arange(STAGES) == stage, sizes[stage] / information[stage], 0)
            steeper = measure(self._slopes + error)
            flatter = measure(np.maximum(self._slopes - error, 0))
            change = (steeper.totals.sum() - flatter.totals.sum()) / 2
            totals += change * pulls[:, stage] / sizes[stage]
        return dataclasses.replace(sample, totals=totals)

    def comebacks(self) -> Sample:
        """The share of the favourites at halfway that have no part in the win."""
        leads = self._leads[:, :, STAGES // 2]
        is_ahead = leads == leads.max(axis=2, keepdims=True)
        lost = (is_ahead & (self._games["wins"] == 0)).any(axis=2)
        return self._games.mean(lost, is_ahead.sum(axis=2) == 1, is_rate=True)

    def _lead_changes(self, slopes: Array) -> Sample:
        course = np.concatenate([self._with_slopes(slopes), self._games["wins"][:, :, None]], axis=2)
        ranked = np.sort(course)
        favourites = np.where(ranked[..., -1] - ranked[..., -2] >= CLEAR, course.argmax(axis=3), -1)
        changes, last = np.zeros(course.shape[:2]), np.full(course.shape[:2], -1)
        for favourite in np.moveaxis(favourites, 2, 0):
            changes += (favourite >= 0) & (last >= 0) & (favourite != last)
            last = np.where(favourite >= 0, favourite, last)
        return self._games.mean(changes)

    def lead_changes(self) -> Sample:
        """How often one clear favourite is followed by another. The winner is the last."""
        return self._allowing_for_the_fit(self._lead_changes)

    def _decided(self, slopes: Array) -> Sample:
        is_winner = self._games["wins"][:, :, None] == 1
        is_sure = (is_winner & (self._with_slopes(slopes) >= DECIDED)).any(axis=3)
        sure_stages = np.logical_and.accumulate(is_sure[..., ::-1], axis=2).sum(axis=2)
        return self._games.mean(1 - sure_stages / STAGES)

    def decided(self) -> Sample:
        """The share of a game's turns that are played before it is decided."""
        return self._allowing_for_the_fit(self._decided)

    def choices_that_matter(self) -> Sample:
        """The share of turns with a choice that matters, among one turn from each stage."""
        spreads = _by_stage(self._games, "spread")
        is_mover = _by_stage(self._games, "mover")[..., None] == np.arange(self._leads.shape[3])
        # A lead is over the best rival, so what the mover gives away raises the leads over the mover.
        signs = np.where(is_mover, -1, _is_best_rival(self._leads, is_mover))
        worse_leads = self._leads + signs * spreads[..., None] / HUNDREDTHS

        def measure(slopes: Array) -> Sample:
            worse = softmax(slopes[:, None] * worse_leads, axis=3)
            loss = ((self._with_slopes(slopes) - worse) * is_mover).sum(axis=3)
            return self._games.mean(loss >= MATTERS, spreads != UNWEIGHED, is_rate=True)

        return self._allowing_for_the_fit(measure)
