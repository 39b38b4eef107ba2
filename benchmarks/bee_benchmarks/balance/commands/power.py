"""`run_power`: how many games a question needs, from the spread that a short pilot shows."""

import math
import numbers
from typing import Unpack

import numpy as np
from scipy.special import ndtri

import bee_envs
from bee_benchmarks.balance.experiment import on_shared_deals
from bee_benchmarks.balance.figures import ALPHA, MIN_DEALS, Document, Sample
from bee_benchmarks.balance.lab import Lab, Running
from bee_benchmarks.balance.metrics import MetricLike
from bee_benchmarks.balance.output.document import publish
from bee_benchmarks.balance.wording import OBSERVATION, Statement, exact, open_question
from bee_envs.engine import Array, Game, require
from bee_envs.support.checks import check_integer
from bee_envs.support.errors import brief

PILOT_SECONDS = 20


def _check_between(what: str, value: float, low: float, high: float) -> None:
    is_sound = isinstance(value, numbers.Real) and low <= value <= high
    require(is_sound, f"{what} must be from {low:g} to {high:g}, not {brief(value)}")


def _games_needed(by_deal: Array, deals_per_variance: float, deal_games: int) -> Document:
    """The interval is that of the pilot's variance. A pilot that is tiny, or all alike, tells nothing."""
    variance = Sample.of(
        np.square(by_deal - by_deal.mean()) * len(by_deal) / max(len(by_deal) - 1, 1)
    ).figure()
    if len(by_deal) < MIN_DEALS or not variance["value"]:
        return dict.fromkeys(variance)
    return {
        key: deal_games * max(math.ceil(value * deals_per_variance), MIN_DEALS)
        for key, value in variance.items()
    }


def _describe(question: str, needed: Document, power: float) -> Statement:
    if needed["value"] is None:
        return open_question("power", question, "The pilot was too short, or its games were all alike.")
    detail = (
        f"Give --games {needed['value']} ({needed['ci_low']:,} to {needed['ci_high']:,}) "
        f"to find it {power:.0%} of the time."
    )
    return Statement(OBSERVATION, "power", question, detail)


def run_power(
    game: str | Game,
    difference: float,
    *,
    metric: MetricLike = "seat.0",
    power: float = 0.8,
    comparisons: int = 1,
    **running: Unpack[Running],
) -> Document:
    """What `bee balance power --json` prints. `games` is the size of each of the pilot's two halves."""
    lab = Lab("power", bee_envs.load(game), **running)
    measured = lab.metrics.find(metric)
    _check_between(f"a difference in {measured.name}", difference, 1e-6, 1 if measured.is_share else 1e6)
    _check_between("the power", power, 0.5, 0.9999)
    comparisons = check_integer("comparisons", comparisons, 1, 10**6)
    scale = float((ndtri(1 - ALPHA / 2 / comparisons) + ndtri(power)) / difference) ** 2
    question = {"difference": float(difference), "power": float(power), "comparisons": comparisons}
    with lab.open(metric=measured.name, **question):
        size = lab.main_size(PILOT_SECONDS / 2)
        halves = [lab.measured(name, lab.game, size) for name in ("pilot", "replay")]
        pilots = on_shared_deals(lab.play(halves))
        first, second = (measured.measure(games) for games in pilots)
        report, compare = (
            _games_needed(values, scale, pilots[0].experiment.deal_games)
            for values in (first.by_deal, second.by_deal - first.by_deal)
        )
        subject = f"{measured.label} off by {exact(difference, measured.is_share)}"
        said = [_describe(f"{subject} from a fixed value", report, power)]
        said.append(_describe(f"{subject} between two rule sets", compare, power))
        if lab.school:
            detail = "More games do not lessen it, so a small difference may stay hidden at any size."
            said.append(
                Statement(OBSERVATION, "power", "These sizes leave out the noise of training", detail)
            )
        body = {**pilots[0].heading(), **question, "metric": measured.heading() | first.figure()}
        return publish(lab, said, body | {"games_for_report": report, "games_for_compare": compare})
