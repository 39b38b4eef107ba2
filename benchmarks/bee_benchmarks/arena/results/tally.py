"""`Tally`: all that the statistics need of any number of games, in memory that does not grow."""

import dataclasses
import itertools

import numpy as np

from bee_agents import ReplyCounts
from bee_benchmarks.arena.plan import Plan
from bee_benchmarks.arena.referee import Played
from bee_benchmarks.arena.repeats import GameCounter
from bee_benchmarks.stats.sequential import SequentialTest
from bee_envs.engine import Array

#: Deals are summed in this many groups. It is prime, so that every group gets every order round the table.
GROUPS = 1009


def _meetings(plan: Plan, rows: Array) -> tuple[Array, Array, Array, Array]:
    """For each ordered pair of opponents: the deal, both entrants, and 1, ½ or 0 as the first came out ahead.

    Winners come first, then higher scores, and a forfeit last. In solo, the games of one deal are compared.
    """
    width, seats = plan.rotation_games, plan.game.num_players
    wins = np.where(rows["forfeit"][:, None] == np.arange(seats), -1, rows["wins"])
    # Seats that share a win are level, whatever their scores.
    scores = np.where((wins > 0) & (seats > 1), 0, rows["scores"])
    wins, scores, entrants = (values.reshape(-1, width) for values in (wins, scores, rows["entrants"]))
    one, other = np.array(list(itertools.permutations(range(width), 2)), int).reshape(-1, 2).T
    by_wins, by_scores = (np.sign(values[:, one] - values[:, other]) for values in (wins, scores))
    results = (1 + np.where(by_wins, by_wins, by_scores)) / 2
    deals = np.broadcast_to(rows["deal"][:: len(rows) // len(wins), None], results.shape)
    opponents = entrants[:, one] != entrants[:, other]
    return deals[opponents], entrants[:, one][opponents], entrants[:, other][opponents], results[opponents]


def _first_agent_scores(plan: Plan, rows: Array) -> Array:
    """In a match of two, how often the first came out ahead on each deal."""
    _, entrants, _, results = _meetings(plan, rows)
    return results[entrants == 0].reshape(len(rows) // plan.deal_games, -1).mean(axis=1)


class Tally:
    def __init__(self, plan: Plan) -> None:
        self.plan, count = plan, len(plan.entrants)
        self.games = 0
        self.counter = GameCounter(plan)
        self.test = SequentialTest() if plan.until_decided else None
        #: By group of deals and by entrant.
        self.seats, self.wins, self.scores = np.zeros((3, GROUPS, count))
        self.ahead = np.zeros((GROUPS, count, count))
        self.forfeits = np.zeros(count, np.int64)
        self.first_forfeits: dict[int, str] = {}
        #: For each entrant: its `ReplyCounts`.
        self.replies = np.zeros((count, len(ReplyCounts._fields)), np.int64)
        #: For each entrant: seconds and moves.
        self.clock = np.zeros((count, 2))

    @property
    def deals(self) -> int:
        return self.games // self.plan.deal_games

    @property
    def is_complete(self) -> bool:
        return self.games >= self.plan.games or (self.test is not None and self.test.is_decided)

    def add(self, played: Played) -> Played:
        """Count whole rotations, up to the sequential test's verdict. Returns those that were counted."""
        if self.test:
            deals = self.test.take(_first_agent_scores(self.plan, played.rows))
            played = dataclasses.replace(played, rows=played.rows[: deals * self.plan.deal_games])
        self._count(played.rows, played.reasons)
        self.clock += played.clock
        return played

    def _count(self, rows: Array, reasons: dict[int, str]) -> None:
        """The sums are made game by game, so that they do not depend on how the rows arrive."""
        count = len(self.plan.entrants)
        self.games += len(rows)
        self.counter.add(rows)
        places = (rows["deal"][:, None] % GROUPS * count + rows["entrants"]).ravel()
        np.add.at(self.seats.reshape(-1), places, 1.0)
        np.add.at(self.wins.reshape(-1), places, rows["wins"].ravel())
        np.add.at(self.scores.reshape(-1), places, rows["scores"].ravel())
        deals, one, other, results = _meetings(self.plan, rows)
        np.add.at(self.ahead.reshape(-1), (deals % GROUPS * count + one) * count + other, results)
        if rows["replies"].any():
            np.add.at(self.replies, rows["entrants"], rows["replies"])
        for row in rows[rows["forfeit"] >= 0]:
            entrant = int(row["entrants"][row["forfeit"]])
            self.forfeits[entrant] += 1
            self.first_forfeits.setdefault(entrant, reasons.get(int(row["game"]), ""))
