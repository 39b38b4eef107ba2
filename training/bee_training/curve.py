"""A run's learning curve: short matches against `greedy` as it trains, what they show, and their picture."""

import importlib.util
import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from time import monotonic
from typing import Any

from bee_benchmarks.arena import RepeatedGamesWarning, Result, run_arena
from bee_envs.engine import Game, Purpose, Schema, compile_seconds, derive_seed
from bee_envs.support.errors import import_extra
from bee_envs.support.files import replacing

CURVE_FILE = "curve.png"
#: Matches in each call of `train`, at even shares of its budget. A new run also has one before it begins.
POINTS = 8
#: A very short run has fewer, at least this far apart, and one at its end.
LEAST_SECONDS = 5
#: A match is shortened until it takes about this share of the training time since the last one.
TIME_SHARE = 0.06
#: The first and the last match get that share of the whole run, but within these seconds.
END_SECONDS = (3, 30)


class Point(Schema):
    """One match. The interval is 95%; in solo, `greedy` plays the same deals alone."""

    steps: int
    seconds: float
    games: int
    win_rate: float
    ci_low: float
    ci_high: float
    lead: float  # the mean score, less that of `greedy`


def clock() -> float:
    """Seconds, on a clock that stands still while this process compiles."""
    return monotonic() - compile_seconds()


def seconds_for_an_end(run_seconds: float) -> float:
    return min(max(TIME_SHARE * run_seconds, END_SECONDS[0]), END_SECONDS[1])


def _play(game: Game, agent: str, games: int, seed: int) -> Result:
    """Repeated games widen the interval. Their warning is dropped, since its advice is for the arena."""
    with warnings.catch_warnings(action="ignore", category=RepeatedGamesWarning):
        return run_arena(game, [agent, "greedy"], games, derive_seed(seed, Purpose.EVALUATION))


def warm_up(game: Game, agent: str) -> None:
    """Load a match's kernels, which takes so long that a short match would have no time left for games."""
    _play(game, agent, 1, 0)


def play_match(game: Game, agent: str, most: int, seconds: float, seed: int) -> dict[str, Any]:
    """The figures of a match of up to `most` games that takes about `seconds`. Small ones time it first."""
    games, deadline = 1, clock() + seconds
    while True:
        started = clock()
        result = _play(game, agent, games, seed)
        affordable = result.games * (deadline - clock()) / max(clock() - started, 1e-6)
        games = min(most, 16 * result.games, math.floor(affordable))
        if games <= result.games:
            break
    own, greedy = result.agents
    rates = {name: getattr(own, name) for name in ("win_rate", "ci_low", "ci_high")}
    return {"games": result.games, **rates, "lead": own.mean_score - greedy.mean_score}


def _rate(point: Point) -> str:
    return f"{point.win_rate:.0%} ({point.ci_low:.0%} to {point.ci_high:.0%}, {point.games:,} games)"


def describe_gain(points: Sequence[Point]) -> str:
    """The win rates of the first and the last match, and whether they show a gain.

    The interval of their difference is made from their own intervals, by Newcombe's method (1998).
    """
    before, after = points[0], points[-1]
    when = "before training" if before.steps == 0 else f"after {before.steps:,} steps"
    gain = after.win_rate - before.win_rate
    if gain > math.hypot(after.win_rate - after.ci_low, before.ci_high - before.win_rate):
        verdict = "It has gained."
    elif -gain > math.hypot(after.ci_high - after.win_rate, before.win_rate - before.ci_low):
        verdict = "There is no evidence of a gain: it has become weaker."
    else:
        verdict = "There is no evidence of a gain: these games cannot tell the two apart."
    return f"Against greedy it won {_rate(before)} {when}, and now wins {_rate(after)}. {verdict}"


def plot(axes: Any, points: Sequence[Point], label: str | None = None) -> None:
    """Win rates by minutes of training, on Matplotlib axes."""
    minutes = [point.seconds / 60 for point in points]
    rate, low, high = ([100 * getattr(p, name) for p in points] for name in ("win_rate", "ci_low", "ci_high"))
    (line,) = axes.plot(minutes, rate, marker=".", label=label)
    axes.fill_between(minutes, low, high, alpha=0.15, color=line.get_color(), linewidth=0)
    axes.set(xlabel="minutes of training", ylim=(0, 100), xlim=(0, None), autoscalex_on=True)
    axes.grid(alpha=0.3)


def draw(path: Path, points: Sequence[Point], title: str) -> None:
    """Without Matplotlib there is no picture; `run.json` has the figures."""
    if importlib.util.find_spec("matplotlib") is None:
        return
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
