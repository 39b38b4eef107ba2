"""Pieces of sentences, for events, prompts and rules texts."""

import re
from collections.abc import Iterable


def counted(number: float, noun: str, plural: str = "") -> str:
    """A number with its noun: `1 point`, `2 points`. Give the `plural` where it is not the noun and an s."""
    return f"{number:g} {noun if abs(number) == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], last: str = "and") -> str:
    """The items as a sentence lists them: `a, b and c`, with the word `last` before the last."""
    words = [str(item) for item in items]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def ordinal(number: int) -> str:
    """`1st`, `2nd`, `3rd` and so on."""
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def seat_name(seat: int) -> str:
    """What every sentence calls a seat: `Player 0`."""
    return f"Player {seat}"


def as_markdown(text: str) -> str:
    """A name from a component file, escaped so that Markdown shows it as it is, on one line."""
    return re.sub(r"([\\`*_\[\]<>|#&~])", r"\\\1", " ".join(text.split()))
