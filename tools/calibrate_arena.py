"""Checks the arena's statistics against known truths: `python -m tools.calibrate_arena [PART...]`.

The parts are coverage, sequential, mirror and pairing. Everything is seeded, so the figures repeat.
"""

import collections
import sys
from collections.abc import Iterator, Sequence

import numpy as np

import bee_envs
from bee_benchmarks.arena.entrants import enter
from bee_benchmarks.arena.ladders import read_suite
from bee_benchmarks.arena.plan import Plan
from bee_benchmarks.arena.referee import Played, Referee
from bee_benchmarks.arena.results.result import summarise
from bee_benchmarks.arena.results.rows import new_rows
from bee_benchmarks.arena.results.tally import Tally
from bee_benchmarks.arena.run import DEFAULT_GAMES_UNTIL_DECIDED, play
from bee_benchmarks.stats.intervals import rate_interval
from bee_benchmarks.stats.ratings import ELO
from bee_benchmarks.stats.sequential import MARGIN, SequentialTest
from bee_envs.engine import Array

REPEATS = 2000
#: Ratings, seats, deals, and what the luck of a deal sticks to.
FIELDS = [
    ((0, 0), 2, 100, "nothing"),
    ((0, 100), 2, 100, "seat"),
    ((0, 100), 2, 100, "agent"),
    ((0, 400), 2, 100, "seat"),
    ((0, 50), 2, 25, "seat"),
    ((0, 100, -200), 2, 50, "seat"),
    ((0, 50, 150, -100), 3, 50, "seat"),
    ((0, 150), 4, 100, "agent"),
]


def simulated_plan(ratings: Sequence[float], seats: int, deals: int) -> Plan:
    entrants = [enter("random", f"agent {number}") for number in range(len(ratings))]
    game = bee_envs.load("queenz", players=seats)
    return Plan(game, entrants, deals * Plan(game, entrants, 1, 0).deal_games, 0)


def simulate(rows: Array, ratings: Sequence[float], luck: str, generator: np.random.Generator) -> None:
    """Fill in outcomes. A score is strength plus Gumbel noise, which makes the order exactly Plackett–Luce.

    On half of the deals the noise is not drawn afresh for each game, but stays with the seat or the agent.
    """
    deal, (_, seats) = rows["deal"][:, None], rows["scores"].shape
    noise = generator.gumbel(size=rows["scores"].shape)
    if luck != "nothing":
        kept = generator.gumbel(size=(deal.max() + 1, len(ratings), seats))
        same = rows["entrants"][:, :, None] == rows["entrants"][:, None, :]
        copy = np.tril(same, -1).sum(axis=2)  # the seats that one agent fills each have their own luck
        kept = kept[deal, 0, np.arange(seats)] if luck == "seat" else kept[deal, rows["entrants"], copy]
        noise = np.where(generator.random(deal.max() + 1)[deal] < 0.5, kept, noise)
    rows["scores"] = np.array(ratings)[rows["entrants"]] / ELO + noise
    rows["wins"] = rows["scores"] == rows["scores"].max(axis=1, keepdims=True)


def true_win_rates(plan: Plan, ratings: Sequence[float]) -> Array:
    weights = np.exp(np.array(ratings) / ELO)[plan.lineups]
    probabilities = weights / weights.sum(axis=1, keepdims=True)
    return np.bincount(plan.lineups.ravel(), probabilities.ravel()) / np.bincount(plan.lineups.ravel())


def coverage(
    ratings: Sequence[float], seats: int, deals: int, luck: str, repeats: int = REPEATS
) -> tuple[Array, Array, Array]:
    """How often each agent's intervals hold the truth: for its win rate, its score and its rating."""
    plan, generator = simulated_plan(ratings, seats, deals), np.random.default_rng(0)
    rows, hits = new_rows(plan, range(plan.games)), []
    truths = np.array([true_win_rates(plan, ratings), np.array(ratings) / ELO + np.euler_gamma, ratings]).T
    for _ in range(repeats):
        simulate(rows, ratings, luck, generator)
        tally = Tally(plan)
        tally.add(Played(rows, np.zeros((len(ratings), 2))))
        agents = summarise(tally).agents
        lows = np.array([(agent.ci_low, agent.score_low, agent.rating_low) for agent in agents])
        highs = np.array([(agent.ci_high, agent.score_high, agent.rating_high) for agent in agents])
        hits.append((lows <= truths) & (truths <= highs))
    wins, scores, rated = np.mean(hits, axis=0).T
    return wins, scores, rated[1:]  # the anchor's rating is 0 by definition


def verdicts(probability: float, games_alike: bool, repeats: int = REPEATS) -> tuple[dict[str, float], float]:
    """The share of each verdict, and the median games, if the first agent wins with this probability."""
    generator, found, lengths = np.random.default_rng(0), collections.Counter(), []
    draws = 1 if games_alike else 2  # both games of a deal going one way is the hardest case
    for _ in range(repeats):
        test, deals = SequentialTest(), 0
        while not test.is_decided and 2 * deals < DEFAULT_GAMES_UNTIL_DECIDED:
            deals += test.take(generator.binomial(draws, probability, 500) / draws)
        found[test.verdict] += 1
        lengths.append(2 * deals)
    return {verdict: count / repeats for verdict, count in sorted(found.items())}, np.median(lengths)


def first_agent_wins(game: str, agents: Sequence[str], deals: int) -> Array:
    """The first agent's share of each game of each deal."""
    plan = Plan(bee_envs.load(game), [enter(agent) for agent in agents], 2 * deals, 0)
    rows = np.concatenate([played.rows for played in play(Referee(plan))])
    return rows["wins"][rows["entrants"] == 0].reshape(deals, 2)


def mirror(game: str, agent: str, deals: int, repeats: int = REPEATS) -> tuple[float, float]:
    """How often an agent is told apart from itself: by the interval, and by the sequential test."""
    scores = first_agent_wins(game, [agent, agent], deals * repeats).mean(axis=1).reshape(repeats, deals)
    _, low, high = rate_interval(scores, np.ones(deals))
    tests = [SequentialTest() for _ in scores]
    for test, match in zip(tests, scores, strict=True):
        test.take(match)
    return np.mean((low > 0.5) | (high < 0.5)), np.mean(
        [test.verdict in ("first", "second") for test in tests]
    )


def pairing(game: str, agent: str, deals: int) -> tuple[float, ...]:
    """The interval's width as a share of its width if no two games shared a deal, and that share's interval.

    Both designs swap seats, so this is the gain from sharing deals alone.
    """
    wins = first_agent_wins(game, [agent, agent], deals)
    resampled = wins[np.random.default_rng(0).integers(deals, size=(1000, deals))]
    ratios = np.sqrt(resampled.sum(axis=2).var(axis=1) / resampled.var(axis=1).sum(axis=1))
    return np.sqrt(wins.sum(axis=1).var() / wins.var(axis=0).sum()), *np.quantile(ratios, [0.025, 0.975])


def _span(shares: Array) -> str:
    return "–".join(dict.fromkeys(f"{100 * share:.1f}" for share in (min(shares), max(shares)))) + "%"


def report(part: str) -> Iterator[str]:
    if part == "coverage":
        for field in FIELDS:
            yield f"{field}: win rate, score, rating: " + ", ".join(map(_span, coverage(*field)))
    elif part == "sequential":
        for probability in (0.5, 0.5 + MARGIN, 0.6, 0.8):
            for alike in (False, True):
                yield f"probability {probability}, games alike {alike}: {verdicts(probability, alike)}"
    elif part == "mirror":
        for game in read_suite()["ladders"]:
            yield f"{game}, random, 200 games: " + "{:.2%}, {:.2%}".format(*mirror(game, "random", 100))
    elif part == "pairing":
        for game in read_suite()["ladders"]:
            for agent, deals in (("random", 10_000), ("greedy", 500)):
                yield f"{game}, {agent}: " + "{:.2f} ({:.2f}–{:.2f})".format(*pairing(game, agent, deals))


if __name__ == "__main__":
    for name in sys.argv[1:] or ("coverage", "sequential", "mirror", "pairing"):
        for line in report(name):
            print(f"{name}: {line}", flush=True)
