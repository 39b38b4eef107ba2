"""What a tournament found."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from bee_benchmarks.arena.results.tally import Tally
from bee_benchmarks.stats import sequential
from bee_benchmarks.stats.intervals import mean_interval, rate_interval
from bee_benchmarks.stats.ratings import rate

RESULT_VERSION = 1
ANCHOR = "greedy"


@dataclass(frozen=True)
class Standing:
    """One entrant's results. Every interval is 95%."""

    name: str
    seats: int  # occupied, over all games
    win_rate: float  # for each seat occupied, ties shared
    ci_low: float
    ci_high: float
    mean_score: float
    score_low: float | None  # None after a single deal
    score_high: float | None
    rating: float  # Elo above the anchor
    rating_low: float
    rating_high: float
    ms_per_move: float | None  # None if it never moved
    forfeits: int
    first_forfeit: str | None  # the reason
    moves: int  # that were timed


@dataclass(frozen=True)
class Result:
    game: str
    players: int
    seed: int
    games: int
    deals: int
    agents: list[Standing]  # in the order given
    anchor: int  # the agent that is rated 0
    pairwise: list[list[float | None]]  # how often the row's agent finished ahead of the column's
    verdict: str | None  # of the sequential test: "first", "second", "even" or "undecided"

    def headline(self) -> str:
        counts = {"player": self.players, "game": self.games, "deal": self.deals}
        players, games, deals = (f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
        return f"{self.game}, {players}: {games} on {deals}"

    def to_dict(self) -> dict[str, Any]:
        """What `bee arena --json` prints."""
        test = {"error_rate": sequential.ERROR_RATE, "margin": sequential.MARGIN} if self.verdict else None
        return {"version": RESULT_VERSION, **dataclasses.asdict(self), "sequential_test": test}


def _number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _find_anchor(names: list[str]) -> int:
    """Plain `greedy`, or else `greedy` with settings, or else the first agent."""
    ranks = [(name.lower() != ANCHOR, name.lower().partition(":")[0] != ANCHOR) for name in names]
    return ranks.index(min(ranks))


def _standings(tally: Tally, anchor: int) -> list[Standing]:
    plan, deals = tally.plan, tally.deals
    seats, wins, scores = (sums[:deals].T for sums in (tally.seats, tally.wins, tally.scores))
    # An agent that fills k seats wins at most 1/k a seat, so its interval is found by game, then divided.
    filled = np.maximum(np.bincount(plan.lineups[0], minlength=len(seats)), 1)
    win_rates = np.array(rate_interval(wins, seats / filled[:, None], deals)) / filled
    mean_scores = np.array(mean_interval(scores, seats))
    ratings = np.array(rate(tally.ahead[:deals], deals, anchor))
    figures = np.concatenate([win_rates, mean_scores, ratings]).T
    standings = []
    for number, entrant in enumerate(plan.entrants):
        seconds, moves = tally.clock[number].tolist()
        values: list[Any] = [entrant.name, int(seats[number].sum()), *map(_number, figures[number])]
        values += [
            1000 * seconds / moves if moves else None,
            int(tally.forfeits[number]),
            tally.first_forfeits.get(number),
            int(moves),
        ]
        standings.append(Standing(*values))
    return standings


def summarise(tally: Tally) -> Result:
    plan, ahead = tally.plan, tally.ahead.sum(axis=0)
    anchor = _find_anchor([entrant.name for entrant in plan.entrants])
    with np.errstate(invalid="ignore"):  # nobody meets itself
        pairwise = [list(map(_number, row)) for row in ahead / (ahead + ahead.T)]
    setting = plan.game.id, plan.game.num_players, plan.seed, tally.games, tally.deals
    return Result(
        *setting, _standings(tally, anchor), anchor, pairwise, tally.test.verdict if tally.test else None
    )
