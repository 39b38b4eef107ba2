"""The steps of a game as one seat is told them: the log, the last move, and the scoring stops."""

import collections
import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bee_app.table import foresight
from bee_app.table.views import Json
from bee_envs.engine import State, require

#: What the page is sent of an event. A stop's position reaches it only as a picture.
_SHOWN = ("kind", "text", "title", "round", "places", "seat", "points", "neutral", "neutral_points", "reason")


@dataclass
class Step:
    """One action, with the states on either side of it."""

    before: State
    action: int
    after: State
    _told: dict[int, list[Json]] = field(default_factory=dict, repr=False, compare=False)

    @functools.cached_property
    def gains(self) -> list[float]:
        return (self.after.scores - self.before.scores).tolist()

    @functools.cached_property
    def mover_and_turn(self) -> tuple[int, int]:
        return self.before.player, self.before.turn

    @functools.cached_property
    def reveals(self) -> bool:
        return foresight.reveals(self.before, self.action)

    @functools.cached_property
    def had_secrets(self) -> bool:
        return foresight.has_secrets(self.before)

    def name_for(self, viewer: int | None) -> str:
        action = self.before.game.actions[self.action]
        return action.name if viewer == self.before.player else action.public_name or action.name

    def events_for(self, viewer: int | None) -> list[Json]:
        """What the viewer is told of this step. While the screen is covered there is none, and so nothing."""
        if viewer is None:
            return []
        if viewer not in self._told:
            self._told[viewer] = self.before.explain(self.action, viewer)
        return self._told[viewer]


class Stop(NamedTuple):
    """A scoring: the event that has its position, and the events on either side of that."""

    step: int  # counts the steps up to the one that scored
    lead_in: list[Json]
    opening: Json
    events: list[Json]


def _is_stop(event: Json) -> bool:
    return "position" in event


def _shown(event: Json) -> Json:
    return {key: event[key] for key in _SHOWN if key in event}


def _runs(steps: Sequence[Step]) -> list[list[Step]]:
    return [list(run) for _, run in itertools.groupby(steps, lambda step: step.mover_and_turn)]


def describe_log(steps: Sequence[Step], viewer: int | None) -> list[Json]:
    """A line for each run of steps by one seat in one turn. `end` counts the steps up to its last.

    `text` has the moves by name, and `events` in sentences. An event that begins a stop has its number.
    """
    lines, end, stop_numbers = [], 0, itertools.count()
    for run in _runs(steps):
        end += len(run)
        gains = [round(sum(each), 6) for each in zip(*(step.gains for step in run), strict=True)]
        text = " · ".join(step.name_for(viewer) for step in run)
        events = [
            _shown(event) | ({"stop": next(stop_numbers)} if _is_stop(event) else {})
            for step in run
            for event in step.events_for(viewer)
        ]
        lines.append(
            {"seat": run[0].before.player, "text": text, "gains": gains, "end": end, "events": events}
        )
    return lines


def last_move(steps: Sequence[Step], viewer: int | None) -> Json:
    """The places that the log's last line changed, and its sentences about them. Scorings are left out.

    Of the viewer's own line, only the last step is news. In solo, that holds the automaton's reply.
    """
    run = _runs(steps)[-1] if steps else []
    if run and run[0].before.player == viewer:
        run = run[-1:]
    events = [
        event
        for step in run
        for event in itertools.takewhile(lambda event: not _is_stop(event), step.events_for(viewer))
    ]
    placed = [event for event in events if "places" in event]
    # A new round may have cleared the places of the one before.
    rounds = [event.get("round") for step in run for event in step.events_for(viewer)]
    places = [place for event in placed if event.get("round") == rounds[-1] for place in event["places"]]
    return {"text": " ".join(event["text"] for event in placed or events), "places": sorted(set(places))}


def neutral_points(steps: Sequence[Step], viewer: int | None) -> dict[str, dict[str, int]]:
    """The points by source of each scorer that has no seat, such as a solo game's automaton."""
    points: dict[str, dict[str, int]] = collections.defaultdict(collections.Counter)
    for step in steps:
        for event in step.events_for(viewer):
            if "neutral_points" in event:
                points[event["neutral"]][event["source"]] += event["neutral_points"]
    return dict(points)


def stops(steps: Sequence[Step], viewer: int) -> Iterator[Stop]:
    """Each scoring so far. A step's first stop has the events before it as its lead-in."""
    for number, step in enumerate(steps, 1):
        events = step.events_for(viewer)
        starts = [index for index, event in enumerate(events) if _is_stop(event)]
        for start, end in itertools.pairwise([*starts, len(events)]):
            lead_in = events[:start] if start == starts[0] else []
            yield Stop(number, lead_in, events[start], events[start + 1 : end])


def _sums(steps: Sequence[Step], viewer: int, stop: Stop) -> list[Json]:
    """Each scorer's points before a stop, and its gain there."""
    sums = []
    for seat, points in enumerate(stop.opening["position"]["points"]):
        gain = sum(
            event["points"] for event in stop.events if event.get("seat") == seat and "points" in event
        )
        sums.append({"seat": seat, "before": sum(points.values()), "gain": gain})
    told = (event for step in steps for event in step.events_for(viewer))
    earlier = list(itertools.takewhile(lambda event: event is not stop.opening, told))
    for name in neutral_points(steps[: stop.step], viewer):
        before, gain = (
            sum(event.get("neutral_points", 0) for event in events if event.get("neutral") == name)
            for events in (earlier, stop.events)
        )
        sums.append({"neutral": name, "before": before, "gain": gain})
    return sums


def describe_stop(steps: Sequence[Step], viewer: int, number: int) -> Json:
    """The scoring with this number, from 0: the board as it was scored, the sums, and the reasons."""
    so_far = list(stops(steps, viewer))
    require(0 <= number < len(so_far), f"there is no scoring {number}: the game has had {len(so_far)}")
    stop = so_far[number]
    return {
        "number": number,
        "step": stop.step,
        "title": stop.opening.get("title", "Scoring"),
        "text": stop.opening["text"],
        "picture": steps[0].before.game.render_event(stop.opening, viewer),
        "sums": _sums(steps, viewer, stop),
        "lead_in": list(map(_shown, stop.lead_in)),
        "events": list(map(_shown, stop.events)),
    }
