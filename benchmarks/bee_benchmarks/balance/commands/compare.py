"""`run_compare` and `run_sweep`: rule sets on the same deals, each played with agent seeds of its own."""

import functools
from collections.abc import Sequence
from typing import Any, Unpack

import bee_envs
from bee_benchmarks.arena.agent_files import describe_game
from bee_benchmarks.arena.results.folder import game_as_stored
from bee_benchmarks.balance.analyses.second_player import HEADLINES
from bee_benchmarks.balance.experiment import Games, on_shared_deals
from bee_benchmarks.balance.figures import Document, correct_family, is_found, paired
from bee_benchmarks.balance.knobs import differences, find_knob, read_values, turn
from bee_benchmarks.balance.lab import SECOND_DEALS, Lab, Running
from bee_benchmarks.balance.metrics import Metric, MetricLike
from bee_benchmarks.balance.output.document import publish
from bee_benchmarks.balance.wording import (
    FINDING,
    Concern,
    Recheck,
    Second,
    Statement,
    listed,
    open_question,
    point,
    say,
    typed,
)
from bee_envs.engine import Game, require
from bee_envs.support.checks import check_integer

#: Seconds of one core for a whole command.
COMPARE_SECONDS, SWEEP_SECONDS = 80, 160
MAX_SWEEP = 50


def _choose_metrics(lab: Lab, given: Sequence[MetricLike]) -> list[Metric]:
    return lab.metrics.find_all(given or lab.defaults.metrics()) or lab.metrics.usual()


def _measure_again(lab: Lab, metric: Metric, rule_sets: dict[str, Game], second: Second) -> Document:
    """The change from the first rule set to the other. Findings about the same two share their games."""
    size = lab.side_size(lab.game, [second.player], HEADLINES * second.seconds / 2)
    experiments = [
        lab.measured(f"second {name}", game, size, SECOND_DEALS, second.player)
        for name, game in rule_sets.items()
    ]
    return paired(*map(metric.measure, on_shared_deals(lab.play_once(experiments))))


def _recheck(lab: Lab, metric: Metric, rule_sets: dict[str, Game], change: Document) -> Recheck:
    return Recheck(change, functools.partial(_measure_again, lab, metric, rule_sets), metric.is_share)


def _concern(metric: Metric) -> Concern:
    """A change in who wins comes first, and one in where the points come from last."""
    family = metric.name.partition(".")[0]
    return {"seat": Concern.SEATS, "points": Concern.WORTH, "share": Concern.WORTH}.get(family, Concern.OTHER)


def compare_games(before: Games, after: Games, metrics: Sequence[Metric]) -> list[Document]:
    """Each metric under both rule sets, and its change. The changes are one family."""
    rows = []
    for metric in metrics:
        old, new = metric.measure(before), metric.measure(after)
        figures = {"before": old.figure(), "after": new.figure(), "change": paired(old, new)}
        rows.append(metric.heading() | figures)
    correct_family([row["change"] for row in rows])
    return rows


def _unchanged(rows: Sequence[Document]) -> str:
    return listed(row["label"][0].lower() + row["label"][1:] for row in rows)


def _describe_changes(
    lab: Lab, changed: Game, metrics: Sequence[Metric], rows: Sequence[Document]
) -> list[Statement]:
    said = []
    for metric, row in zip(metrics, rows, strict=True):
        if not is_found(row["change"]):
            continue
        share = row["is_share"]
        detail = (
            f"It goes from {point(row['before'], share)} to {point(row['after'], share)}, a change of "
            f"{say(row['change'], share, True)}."
        )
        headline = f"{row['label']}: {row['change']['verdict']}"
        recheck = _recheck(lab, metric, {"before": lab.game, "after": changed}, row["change"])
        said.append(Statement(FINDING, "changes", headline, detail, _concern(metric), recheck))
    if rest := [row for row in rows if not is_found(row["change"])]:
        question = "Any other change" if said else "Any change"
        said.append(open_question("changes", question, f"None was shown in {_unchanged(rest)}."))
    return said


def _check_comparable(game: Game, other: Game) -> None:
    require(game.num_players == other.num_players, "the two rule sets must have one player count")
    one, two = game.spec, other.spec
    require(
        (one.score_sources, one.endings) == (two.score_sources, two.endings),
        f"{one.name} and {two.name} differ in their score sources or endings, so they share no metrics",
    )
    require(one is two or game.id != other.id, f"both games are called {one.name}; give each its own name")


def run_compare(
    game: str | Game, other: str | Game, *, metrics: Sequence[MetricLike] = (), **running: Unpack[Running]
) -> Document:
    """What `bee balance compare --json` prints. `games` is the number for each rule set."""
    lab = Lab("compare", bee_envs.load(game), **running)
    changed = game_as_stored(bee_envs.load(other), lab.defaults.manifest.get("other"))
    _check_comparable(lab.game, changed)
    chosen, size = _choose_metrics(lab, metrics), lab.main_size(COMPARE_SECONDS / 2)
    files = describe_game(changed)["game_files"] if changed.spec is not lab.game.spec else None
    names = [metric.name for metric in chosen]
    with lab.open(changed, other=changed.settings(), other_files=files, metrics=names):
        experiments = [
            lab.measured("before", lab.game, size),
            lab.measured("after", changed, size, learns_apart=True),
        ]
        before, after = on_shared_deals(lab.play(experiments))
        rows = compare_games(before, after, chosen)
        body = {**before.heading(), "differences": differences(lab.game, changed), "metrics": rows}
        return publish(lab, _describe_changes(lab, changed, chosen, rows), body)


def _trace(metric: Metric, key: str, values: Sequence[Any], played: Sequence[Games]) -> Document:
    samples = [metric.measure(games) for games in played]
    points = [
        {"name": f"{key}={typed(value)}", "setting": value, **sample.figure()}
        | {"change": paired(samples[0], sample) if sample is not samples[0] else None}
        for value, sample in zip(values, samples, strict=True)
    ]
    return metric.heading() | {"points": points}


def _describe_traces(
    lab: Lab, key: str, variants: Sequence[Game], metrics: Sequence[Metric], traces: Sequence[Document]
) -> list[Statement]:
    said, rest = [], []
    for metric, trace in zip(metrics, traces, strict=True):
        first, *later = trace["points"]
        if found := [place for place in later if is_found(place["change"])]:
            far, share = max(found, key=lambda place: abs(place["change"]["value"])), trace["is_share"]
            detail = f"It is {say(first, share)} at {first['name']}, and {say(far, share)} at {far['name']}."
            detail += f" That is a change of {say(far['change'], share, True)}."
            ends = {f"value {number}": variants[number] for number in (0, trace["points"].index(far))}
            recheck = _recheck(lab, metric, ends, far["change"])
            headline = f"{trace['label']} moves with {key}"
            said.append(Statement(FINDING, "sweep", headline, detail, _concern(metric), recheck))
        else:
            rest.append(trace)
    if rest:
        question = f"Any {'other ' * bool(said)}effect of {key}"
        said.append(open_question("sweep", question, f"None was shown in {_unchanged(rest)}."))
    return said


def run_sweep(
    game: str | Game,
    key: str,
    values: str | Sequence[Any],
    *,
    metrics: Sequence[MetricLike] = (),
    **running: Unpack[Running],
) -> Document:
    """What `bee balance sweep --json` prints. Each value is tested against the first, all in one family."""
    lab = Lab("sweep", bee_envs.load(game), **running)
    knob, chosen = find_knob(lab.game, key), _choose_metrics(lab, metrics)
    given = read_values(values) if isinstance(values, str) else values
    check_integer("the number of values", len(given), 2, MAX_SWEEP)
    variants = [turn(lab.game, {knob: value}) for value in given]
    settings, size = [knob.read(variant) for variant in variants], lab.main_size(SWEEP_SECONDS / len(given))
    with lab.open(key=knob.name, values=settings, metrics=[metric.name for metric in chosen]):
        experiments = [lab.measured(f"value {n}", variant, size) for n, variant in enumerate(variants)]
        played = on_shared_deals(lab.play(experiments))
        traces = [_trace(metric, knob.name, settings, played) for metric in chosen]
        correct_family([place["change"] for trace in traces for place in trace["points"][1:]])
        body = {**played[0].heading(), "key": knob.name, "values": settings, "metrics": traces}
        return publish(lab, _describe_traces(lab, knob.name, variants, chosen, traces), body)
