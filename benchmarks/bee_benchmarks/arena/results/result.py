"""What a tournament found."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from bee_agents import ReplyCounts
from bee_benchmarks.arena.plan import Plan
from bee_benchmarks.arena.repeats import COMPARED_GAMES, Variety
from bee_benchmarks.arena.results.tally import Tally
from bee_benchmarks.stats import sequential
from bee_benchmarks.stats.intervals import mean_interval, rate_interval
from bee_benchmarks.stats.ratings import rate
from bee_envs.engine import Array, Purpose

RESULT_VERSION = 1
ANCHOR = "greedy"
_FIGURES = (
    *("win_rate", "ci_low", "ci_high"),
    *("mean_score", "score_low", "score_high"),
    *("rating", "rating_low", "rating_high"),
)


@dataclass(frozen=True)
class Standing:
    """One entrant's results. Every interval is 95%."""

    name: str
    seats: int  # occupied, over all games
    win_rate: float  # for each seat occupied, ties shared
    ci_low: float
    ci_high: float
    mean_score: float
    score_low: float | None  # None after a single deal, or one that was repeated
    score_high: float | None
    rating: float  # Elo above the anchor
    rating_low: float
    rating_high: float
    ms_per_move: float | None  # None if it never moved
    forfeits: int
    first_forfeit: str | None  # the reason
    moves: int  # that were timed
    #: How many of its games did not repeat one on an earlier deal. None if that is not known.
    distinct_games: int | None = None
    #: So many did that its intervals have been widened.
    repeats: bool = False
    #: A text agent's `ReplyCounts`. They are 0 for any other agent.
    replies: int = 0
    bad_replies: int = 0
    random_moves: int = 0


@dataclass(frozen=True)
class Result:
    """What a tournament found. `docs/arena.md` defines the figures."""

    game: str
    players: int
    seed: int
    games: int
    deals: int
    agents: list[Standing]  # in the order given
    anchor: int  # the agent that is rated 0
    pairwise: list[list[float | None]]  # how often the row's agent finished ahead of the column's
    verdict: str | None  # of the sequential test: "first", "second", "even" or "undecided"
    #: The games that came from the results folder, and were not played this time.
    games_reused: int = dataclasses.field(default=0, compare=False)

    def headline(self) -> str:
        """As in `queenz-v0, 2 players: 200 games on 100 deals`."""
        counts = {"player": self.players, "game": self.games, "deal": self.deals}
        players, games, deals = (f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
        return f"{self.game}, {players}: {games} on {deals}"

    def to_dict(self) -> dict[str, Any]:
        """What `bee arena --json` prints."""
        test = {"error_rate": sequential.ERROR_RATE, "margin": sequential.MARGIN} if self.verdict else None
        figures = dataclasses.asdict(self)
        del figures["games_reused"]  # it describes one call, and not the results
        return {"version": RESULT_VERSION, **figures, "sequential_test": test}


def _number(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _find_anchor(plan: Plan) -> int:
    """In the suite, the opponent. Elsewhere `greedy`, plain or else with settings, or else the first."""
    if plan.purpose is Purpose.SUITE:
        return 1
    ranks = [(entrant.name.lower() != ANCHOR, entrant.family != ANCHOR) for entrant in plan.entrants]
    return ranks.index(min(ranks))


def _win_rate(tally: Tally, entrant: int, repeats: Variety | None) -> Array:
    """An agent that fills k seats wins at most 1/k a seat, so its interval is found by game, then divided."""
    filled = max(int(np.count_nonzero(tally.plan.lineups[0] == entrant)), 1)
    wins, seats = tally.wins[: tally.deals, entrant], tally.seats[: tally.deals, entrant]
    distinct = repeats.distinct if repeats else math.inf
    return np.array(rate_interval(wins, seats / filled, tally.deals, distinct)) / filled


def _mean_score(tally: Tally, entrant: int, repeats: Variety | None) -> Array:
    scores, seats = tally.scores[: tally.deals, entrant], tally.seats[: tally.deals, entrant]
    figures = np.array(mean_interval(scores, seats))
    if repeats:
        deal_games = np.count_nonzero(tally.plan.seating(np.arange(tally.plan.deal_games)) == entrant)
        widening = math.sqrt(1 / repeats.share) if repeats.distinct > deal_games else math.nan
        figures[1:] = figures[0] + (figures[1:] - figures[0]) * widening
    return figures


def _ratings(tally: Tally, anchor: int, repeats: list[Variety | None]) -> Array:
    """For each entrant: its rating, and the ends of its interval."""
    ahead = tally.ahead[: tally.deals]
    figures = np.array(rate(ahead, tally.deals, anchor)).T
    shares = np.array([variety.share if variety else 1.0 for variety in repeats])
    # In solo, a comparison with the anchor varies if either of the two games does.
    shares = (np.maximum if tally.plan.game.num_players == 1 else np.minimum)(shares, shares[anchor])
    for share in set(shares.tolist()) - {1.0}:
        _, low, high = rate(ahead, tally.deals, anchor, share=share)
        widened = np.column_stack([np.minimum(low, figures[:, 1]), np.maximum(high, figures[:, 2])])
        figures[shares == share, 1:] = widened[shares == share]
    return figures


def _standings(tally: Tally, anchor: int) -> list[Standing]:
    entrants = tally.plan.entrants
    varieties = [tally.counter.variety(number) for number in range(len(entrants))]
    repeats = [variety if variety and variety.is_repeating else None for variety in varieties]
    ratings, standings = _ratings(tally, anchor, repeats), []
    for number, (entrant, variety, repeated) in enumerate(zip(entrants, varieties, repeats, strict=True)):
        measured = (
            *_win_rate(tally, number, repeated),
            *_mean_score(tally, number, repeated),
            *ratings[number],
        )
        figures: dict[str, Any] = dict(zip(_FIGURES, map(_number, measured), strict=True))
        seconds, moves = tally.clock[number].tolist()
        is_counted = repeated or tally.games <= COMPARED_GAMES
        standings.append(
            Standing(
                name=entrant.name,
                seats=int(tally.seats[:, number].sum()),
                **figures,
                ms_per_move=1000 * seconds / moves if moves else None,
                forfeits=int(tally.forfeits[number]),
                first_forfeit=tally.first_forfeits.get(number),
                moves=int(moves),
                distinct_games=variety.distinct if variety and is_counted else None,
                repeats=repeated is not None,
                **ReplyCounts(*tally.replies[number].tolist())._asdict(),
            )
        )
    return standings


def _verdict(tally: Tally, agents: list[Standing]) -> str | None:
    """Copies of a few games are no evidence."""
    if tally.test is None:
        return None
    return "undecided" if all(agent.repeats for agent in agents) else tally.test.verdict


def summarise(tally: Tally, games_reused: int = 0) -> Result:
    plan, ahead = tally.plan, tally.ahead.sum(axis=0)
    anchor = _find_anchor(plan)
    agents = _standings(tally, anchor)
    with np.errstate(invalid="ignore"):  # nobody meets itself
        pairwise = [list(map(_number, row)) for row in ahead / (ahead + ahead.T)]
    return Result(
        game=plan.game.id,
        players=plan.game.num_players,
        seed=plan.seed,
        games=tally.games,
        deals=tally.deals,
        agents=agents,
        anchor=anchor,
        pairwise=pairwise,
        verdict=_verdict(tally, agents),
        games_reused=games_reused,
    )
