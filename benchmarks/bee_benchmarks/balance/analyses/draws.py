"""Results by set-up draw. A draw is made by chance, so a difference between its items is caused by them."""

import collections
import functools
import math

import numpy as np

from bee_benchmarks.balance.experiment import Games
from bee_benchmarks.balance.figures import Document, Sample, confirm, correct_family, figure, is_found, split
from bee_benchmarks.balance.lab import Lab
from bee_benchmarks.balance.metrics import find_metric, seat_metrics, words
from bee_benchmarks.balance.wording import (
    FINDING,
    Concern,
    Recheck,
    Second,
    Statement,
    counted,
    listed,
    open_question,
    say,
)
from bee_envs.engine import Array

#: Each deal's draws are read in Python, so a longer run is judged on this many.
MAX_DEALS = 50_000
#: The report's main experiment has the deals of set 0, and its head start those of set 1.
FRESH_DEALS = 2
#: Of one core, for the fresh deals. They are never more than the first.
FRESH_SECONDS = 12


def _read_draws(games: Games) -> dict[str, dict[str, Array]]:
    """For each item of each draw, the deals that hold it. An item in every deal tells nothing."""
    game = games.experiment.game
    found: dict[str, dict[str, Array]] = {}
    for deal, seed in enumerate(games["seed"][:, 0].tolist()):
        draws = game.spec.setup_draws(game.new_state(seed).to_dict())
        if not draws:
            break
        for draw, items in draws.items():
            holders = found.setdefault(draw, collections.defaultdict(lambda: np.zeros(games.deals, bool)))
            for item in items:
                holders[item][deal] = True
    return {
        draw: {item: holders[item] for item in sorted(holders, key=lambda name: (len(name), name))}
        for draw, holders in found.items()
    }


def _main_source(points: dict[str, Sample], is_in: Array, change: float) -> str:
    """The score source that moves furthest in the way that the score does."""
    return max(points, key=lambda source: split(points[source], is_in)["value"] * np.sign(change))


def _split_by_draws(games: Games) -> list[Document]:
    """Deals with each item against those without."""
    games = games.first(MAX_DEALS)
    game = games.experiment.game
    metrics = [*seat_metrics(game), *([find_metric(game, "score")] if game.spec.score_sources else [])]
    samples = [metric.measure(games) for metric in metrics]
    points = {source: games.mean(games.points(source)) for source in game.spec.score_sources}
    draws: list[Document] = []
    for draw, holders in _read_draws(games).items():
        items = []
        for item, is_in in holders.items():
            if is_in.all():
                continue
            changes = [m.heading() | split(sample, is_in) for m, sample in zip(metrics, samples, strict=True)]
            source = _main_source(points, is_in, changes[-1]["value"]) if points else None
            label = game.spec.box.name_drawn(game.config, draw, item)
            items.append(
                {
                    "name": item,
                    "label": label,
                    "deals": int(is_in.sum()),
                    "changes": changes,
                    "main_source": source,
                }
            )
        if items:
            draws.append({"name": draw, "items": items})
    return draws


def _changes(draws: list[Document]) -> dict[tuple[str, str, str], tuple[Document, Document]]:
    """Each test with its item, by the names of its draw, its item and its metric."""
    return {
        (draw["name"], item["name"], change["name"]): (item, change)
        for draw in draws
        for item in draw["items"]
        for change in item["changes"]
    }


def measure_draws(lab: Lab, games: Games) -> list[Document]:
    """All the tests are one family. Those that pass are only flagged, and are made again on fresh deals."""
    draws = _split_by_draws(games)
    changes = _changes(draws)
    correct_family([change for _, change in changes.values()])
    flagged = [key for key, (_, change) in changes.items() if is_found(change)]
    if not flagged:
        return draws
    wanted = lab.games or lab.size(lab.game, [lab.entrant], FRESH_SECONDS)
    size = min(wanted, games.experiment.games, MAX_DEALS * games.experiment.deal_games)
    (replay,) = lab.play([lab.experiment("fresh draws", lab.game, [lab.entrant], size, FRESH_DEALS)])
    fresh = _changes(_split_by_draws(replay))
    unseen = {"deals": 0}, figure(math.nan, math.nan, math.nan) | {"p_value": None}
    again = [fresh.get(key, unseen) for key in flagged]
    tests = [change | {"fresh_deals": item["deals"]} for item, change in again]
    confirm([changes[key][1] for key in flagged], tests)
    return draws


def _measure_again(lab: Lab, key: tuple[str, str, str], second: Second) -> Document | None:
    experiment = lab.side_experiment(
        "second draws", lab.game, [second.player], second.seconds, deals=FRESH_DEALS
    )
    changes = _changes(_split_by_draws(*lab.play_once([experiment])))
    return changes[key][1] if key in changes else None


def _describe_largest(lab: Lab, draw: Document, about_score: bool) -> list[Statement]:
    found = [
        (item, change)
        for item in draw["items"]
        for change in item["changes"]
        if is_found(change) and (change["name"] == "score") == about_score
    ]
    if not found:
        return []
    item, change = max(found, key=lambda pair: (round(abs(pair[1]["value"]), 9), pair[1]["value"]))
    is_up = change["value"] > 0
    if about_score:
        effect = f"{'raises' if is_up else 'lowers'} scores"
        cause = f", chiefly through {words(item['main_source'])}"
    else:
        effect, cause = f"{'helps' if is_up else 'hurts'} {change['name'].replace('.', ' ')}", ""
    detail = (
        f"In {counted(change['fresh_deals'], 'fresh deal')} that have it, {change['label'].lower()} differs "
        f"from the other deals by {say(change, change['is_share'], True)}{cause}."
    )
    if others := dict.fromkeys(f"“{other['label']}”" for other, _ in found if other is not item):
        detail += f" Smaller or opposite differences: {listed(others)}."
    headline = f"{words(draw['name']).capitalize()}: “{item['label']}” {effect}"
    again = functools.partial(_measure_again, lab, (draw["name"], item["name"], change["name"]))
    concern = Concern.OTHER if about_score else Concern.DRAW
    return [
        Statement(FINDING, "draws", headline, detail, concern, Recheck(change, again, change["is_share"]))
    ]


def describe_draws(lab: Lab, draws: list[Document]) -> list[Statement]:
    said, quiet = [], []
    for draw in draws:
        found = _describe_largest(lab, draw, True) + _describe_largest(lab, draw, False)
        said += found
        quiet += [f"“{words(draw['name'])}”"] * (not found)
    if quiet:
        detail = "No item was shown to change the scores or the seats' chances."
        said.append(open_question("draws", f"An effect of the draw of {listed(quiet)}", detail))
    return said
