"""A run's learning curve: short matches against `greedy` as it trains, and their picture."""

import math
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from bee_benchmarks.arena import run_arena
from bee_envs.engine import Game, Purpose, Schema, derive_seed
from bee_envs.support.errors import import_extra
from bee_envs.support.files import replacing

CURVE_FILE = "curve.png"
#: Matches in each call of `train`, at even shares of its budget.
POINTS = 8
#: A very short run has fewer, at least this far apart, and one at its end.
LEAST_SECONDS = 5
#: A match is shortened until it takes about this share of the training time since the last one.
TIME_SHARE = 0.06


class Point(Schema):
    """One match. The interval is 95%; in solo, `greedy` plays the same deals alone."""

    steps: int
    seconds: float
    games: int
    win_rate: float
    ci_low: float
    ci_high: float
    lead: float  # the mean score, less that of `greedy`


def play_match(game: Game, agent: str, most: int, seconds: float, seed: int) -> dict[str, Any]:
    """The figures of a match of at most `most` games that takes about `seconds`. One deal times it first."""
    seed, agents = derive_seed(seed, Purpose.EVALUATION), [agent, "greedy"]
    marks: list[float] = []
    result = run_arena(game, agents, 1, seed, progress=lambda done, total: marks.append(time.monotonic()))
    games = min(most, math.floor(result.games * seconds / max(marks[-1] - marks[0], 1e-6)))
    if games > result.games:
        result = run_arena(game, agents, games, seed)
    own, greedy = result.agents
    rates = {name: getattr(own, name) for name in ("win_rate", "ci_low", "ci_high")}
    return {"games": result.games, **rates, "lead": own.mean_score - greedy.mean_score}


def plot(axes: Any, points: Sequence[Point], label: str | None = None) -> None:
    """Win rates by minutes of training, on Matplotlib axes."""
    minutes = [point.seconds / 60 for point in points]
    rate, low, high = ([100 * getattr(p, name) for p in points] for name in ("win_rate", "ci_low", "ci_high"))
    (line,) = axes.plot(minutes, rate, marker=".", label=label)
    axes.fill_between(minutes, low, high, alpha=0.15, color=line.get_color(), linewidth=0)
    axes.set(xlabel="minutes of training", ylim=(0, 100), xlim=(0, None), autoscalex_on=True)
    axes.grid(alpha=0.3)


def draw(path: Path, points: Sequence[Point], title: str) -> None:
    figure = import_extra("matplotlib.figure", "train").Figure((9, 3.4), layout="constrained")
    wins, leads = figure.subplots(1, 2, sharex=True)
    plot(wins, points)
    wins.set_ylabel("wins, % (95% interval)")
    leads.plot([point.seconds / 60 for point in points], [point.lead for point in points], marker=".")
    leads.axhline(0, color="grey", linewidth=0.8)
    leads.set(xlabel="minutes of training", ylabel="mean score less greedy's")
    leads.grid(alpha=0.3)
    figure.suptitle(title, parse_math=False)
    with replacing(path) as temporary:
        figure.savefig(temporary, format="png", dpi=110)
