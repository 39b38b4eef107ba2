"""Figures and statements in plain words, the same on the page and in the terminal."""

import enum
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from bee_benchmarks.arena.entrants import Entrant
from bee_benchmarks.balance.figures import Document

#: A statement is a test that passed, a plain measurement, or a question that the games left open.
FINDING, OBSERVATION, OPEN = "findings", "observations", "open_questions"


class Concern(enum.IntEnum):
    """How soon a designer would want to hear of a finding. Statements are listed in this order."""

    SEATS, TRAP, DRAW, OPENING, OTHER_TABLES, OTHER, WORTH = range(7)


class Second(NamedTuple):
    """A second player, and the seconds of one core that it may spend on one finding."""

    player: Entrant
    seconds: float


class Recheck(NamedTuple):
    """A finding's test, and how to make it with a second player. `measure` gives None if that one cannot."""

    first: Document
    measure: Callable[[Second], Document | None]
    is_share: bool
    subject: str = ""  # words to put before the figure


@dataclass(frozen=True)
class Statement:
    standing: str
    topic: str
    headline: str
    detail: str
    concern: Concern = Concern.OTHER
    recheck: Recheck | None = None
    second_player: Document | None = None  # what the recheck gave


def open_question(topic: str, question: str, detail: str) -> Statement:
    return Statement(OPEN, topic, f"{question}: not enough evidence", detail)


def sort_statements(statements: Sequence[Statement]) -> Document:
    return {
        standing: [
            {"topic": said.topic, "headline": said.headline, "detail": said.detail}
            | ({"second_player": said.second_player} if standing == FINDING else {})
            for said in statements
            if said.standing == standing
        ]
        for standing in (FINDING, OBSERVATION, OPEN)
    }


def value_of(figure: Document) -> float | None:
    return figure["win_rate"] if "win_rate" in figure else figure["value"]


def exact(value: float, is_share: bool) -> str:
    """A value that was given, and not measured."""
    return f"{100 * value:.4g}%" if is_share else f"{value:g}"


def _number(value: float | None, is_share: bool, signed: bool, digits: int) -> str:
    if value is None:
        return "unknown"
    rounded = round(value * (100 if is_share else 1), digits) + 0.0  # the sum drops the sign of a zero
    return f"{rounded:{'+' * signed},.{digits}f}" + "%" * is_share


def _digits(figure: Document, is_share: bool) -> int:
    """Two where one would hide the interval."""
    low, high = figure["ci_low"], figure["ci_high"]
    return 2 if low is not None and 0 < (high - low) * (100 if is_share else 1) < 0.5 else 1


def point(figure: Document, is_share: bool = False, signed: bool = False) -> str:
    return _number(value_of(figure), is_share, signed, _digits(figure, is_share))


def interval(figure: Document, is_share: bool = False, signed: bool = False) -> str:
    if figure["ci_low"] is None:
        return "no interval"
    ends = (
        _number(figure[end], is_share, signed, _digits(figure, is_share)) for end in ("ci_low", "ci_high")
    )
    return " to ".join(ends)


def say(figure: Document, is_share: bool = False, signed: bool = False) -> str:
    """As in `54.2% (52.1% to 56.3%)`."""
    return f"{point(figure, is_share, signed)} ({interval(figure, is_share, signed)})"


def listed(items: Iterable[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def typed(value: Any) -> str:
    """A value as `--set` reads it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
