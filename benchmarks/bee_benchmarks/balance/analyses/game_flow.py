"""The course of a game: its length, endings and margins, its lead changes, and the winners' points."""

import contextlib
from collections.abc import Iterator, Sequence

import numpy as np

from bee_benchmarks.balance.experiment import Games, UnmeasuredError
from bee_benchmarks.balance.figures import MIN_DEALS, Document, interval_only, paired
from bee_benchmarks.balance.metrics import CHOICES, Metric, margins, words
from bee_benchmarks.balance.wording import OBSERVATION, Statement, listed, open_question, say
from bee_envs.engine import Array

MAX_BARS = 24


def _histogram(games: Games, values: Array) -> list[Document]:
    """Bars of whole numbers from `low` to `high`, each with its share of the games."""
    whole = np.ceil(values).astype(np.int64)
    least = int(whole.min())
    width = (int(whole.max()) - least) // MAX_BARS + 1
    bars = (whole - least) // width
    return [
        {"name": str(low), "low": low, "high": low + width - 1}
        | games.mean(bars == bar, is_rate=True).figure()
        for bar, low in enumerate(range(least, int(whole.max()) + 1, width))
    ]


def _sources(games: Games) -> list[Document]:
    """Winners' points beside the others'. A source that never paid is left out."""
    won, found = games["wins"] > 0, []
    for source in games.experiment.sources:
        points = games.points(source)
        if points.any():
            winners, others = games.mean(points, won), games.mean(points, ~won)
            gap = interval_only(paired(others, winners))
            found.append({"name": source, "winners": winners.figure(), "others": others.figure(), "gap": gap})
    return found


def _figures(games: Games, metrics: list[Metric]) -> Iterator[Document]:
    for metric in metrics:
        with contextlib.suppress(UnmeasuredError):  # a resumed folder may be older than the metric
            yield metric.heading() | metric.measure(games).figure()


def measure_game_flow(games: Games, usual: Sequence[Metric], asked: Sequence[Metric]) -> Document:
    metrics = [metric for metric in usual if not metric.name.startswith(("seat.", "points."))]
    metrics += [CHOICES] if games.experiment.is_judged else []
    metrics += [metric for metric in asked if metric.name not in {each.name for each in metrics}]
    has_margins = any(metric.name == "margin" for metric in metrics)
    return {
        "metrics": list(_figures(games, metrics)),
        "lengths": _histogram(games, games["turns"]),
        "margins": _histogram(games, margins(games)) if has_margins else [],
        "sources": _sources(games),
    }


def _describe_sources(sources: list[Document]) -> list[Statement]:
    known = [source for source in sources if source["gap"]["value"] is not None]
    if not known:
        return []
    richest = max(known, key=lambda source: source["winners"]["value"])
    widest = max(known, key=lambda source: source["gap"]["value"])
    detail = (
        f"Winners take {say(richest['winners'])} points from {words(richest['name'])}. Their widest gap over "
        f"the others is in {words(widest['name'])}: {say(widest['gap'], signed=True)}."
    )
    return [Statement(OBSERVATION, "points", "Where winners' points come from", detail)]


def _describe_leads(said: dict[str, str]) -> Statement:
    if "decided" not in said:
        detail = (
            f"The lead in public points changes hands {said['lead_changes']} times a game, and the leader at "
            f"halfway goes on to lose {said['comebacks']} of the time."
        )
        return Statement(OBSERVATION, "course", "Lead changes and comebacks", detail)
    detail = (
        f"By winning chances, the favourite changes {said['lead_changes']} times a game, and the favourite "
        f"at halfway goes on to lose {said['comebacks']} of the time. A game is decided after "
        f"{said['decided']} of its turns, and {said['choices_matter']} of turns have a choice that matters."
    )
    return Statement(OBSERVATION, "course", "Comebacks, and when a game is decided", detail)


def _describe_own(metrics: Sequence[Document]) -> list[Statement]:
    return [
        Statement(
            OBSERVATION,
            "course",
            metric["label"],
            f"Your own metric has the mean {say(metric, metric['is_share'])}.",
        )
        for metric in metrics
        if metric["name"].startswith("own.")
    ]


def describe_game_flow(course: Document, deals: int) -> list[Statement]:
    if deals < MIN_DEALS:
        return [open_question("course", "How games run and end", f"It takes at least {MIN_DEALS} deals.")]
    said = {metric["name"]: say(metric, metric["is_share"]) for metric in course["metrics"]}
    parts = {
        "turns": "A game lasts {} turns",
        "margin": "the winning margin is {} points",
        "ties": "{} of games are tied",
    }
    detail = listed(text.format(said[name]) for name, text in parts.items() if name in said) + "."
    statements = [Statement(OBSERVATION, "course", "How games run and end", detail)]
    if any(metric["name"] == "comebacks" and metric["value"] is not None for metric in course["metrics"]):
        statements.append(_describe_leads(said))
    return statements + _describe_own(course["metrics"]) + _describe_sources(course["sources"])
