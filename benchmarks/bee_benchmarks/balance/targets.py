"""`Target`: where `tune` should bring a metric."""

import math
import re
from dataclasses import dataclass

from bee_benchmarks.balance.experiment import Games
from bee_benchmarks.balance.figures import MIN_DEALS, UNPROVEN, Document
from bee_benchmarks.balance.metrics import Metric, MetricBook, seat_metrics
from bee_benchmarks.balance.wording import exact
from bee_envs.engine import BadInputError, Game, require
from bee_envs.engine.components import fold_key
from bee_envs.support.errors import brief

#: One value is met within this much: five percentage points for a share, and otherwise 5% of the value.
TOLERANCE = 0.05
MET, MISSED = "met", "missed"
_NUMBER = r"\s*([-+]?(?:\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})%?)\s*"


@dataclass(frozen=True)
class Target:
    metric: Metric
    low: float
    high: float

    def miss(self, value: float) -> float:
        """The distance from the middle of a band, or beyond a limit."""
        if math.isfinite(self.high - self.low):
            return abs(value - (self.low + self.high) / 2)
        return max(self.low - value, value - self.high, 0.0)

    def describe(self) -> str:
        low, high = (exact(end, self.metric.is_share) for end in (self.low, self.high))
        if math.isinf(self.low):
            return f"at most {high}"
        return f"at least {low}" if math.isinf(self.high) else f"{low} to {high}"

    def check(self, games: Games) -> Document:
        """Met if the whole interval is inside the target, and missed if all of it is outside."""
        found, verdict = self.metric.measure(games).figure(), UNPROVEN
        if games.deals >= MIN_DEALS and found["value"] is not None:
            if self.low <= found["ci_low"] and found["ci_high"] <= self.high:
                verdict = MET
            elif found["ci_high"] < self.low or self.high < found["ci_low"]:
                verdict = MISSED
        return found | {"verdict": verdict}


def _around(metric: Metric, value: float) -> Target:
    margin = TOLERANCE * (1 if metric.is_share else abs(value))
    return Target(metric, value - margin, value + margin)


def _read_number(metric: Metric, text: str) -> float:
    value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    require(
        0 <= value <= 1 or not metric.is_share, f"{metric.name} is a share: write 0.25 or 25%, not {text}"
    )
    return value


def read_target(game: Game, text: str, book: MetricBook | None = None) -> list[Target]:
    """`fair`, `METRIC=VALUE`, `METRIC=LOW..HIGH`, `METRIC<=VALUE` or `METRIC>=VALUE`."""
    if fold_key(text) == "fair":
        require(game.num_players > 1, "fair seats need at least two players")
        return [_around(metric, 1 / game.num_players) for metric in seat_metrics(game)]
    match = re.fullmatch(rf"([^<=>]+)(<=|>=|=){_NUMBER}(?:\.\.{_NUMBER})?", text)
    if not match or (match[4] and match[2] != "="):
        forms = "fair, METRIC=VALUE, METRIC=LOW..HIGH, METRIC<=VALUE or METRIC>=VALUE"
        raise BadInputError(f"write a target as {forms}, not {brief(text)}")
    metric = (book or MetricBook(game, by_chances=True)).find(match[1])
    value = _read_number(metric, match[3])
    if match[4]:
        high = _read_number(metric, match[4])
        require(value <= high, f"a range goes upwards, unlike {brief(text)}")
        return [Target(metric, value, high)]
    limits = {"<=": Target(metric, -math.inf, value), ">=": Target(metric, value, math.inf)}
    return [limits.get(match[2]) or _around(metric, value)]
