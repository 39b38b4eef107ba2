"""The checks of a game's events: they explain every point, point at real places, and tell no secret."""

import json
import random
from collections import Counter
from xml.etree import ElementTree

from bee_envs.engine import Event, State
from bee_envs.testing.faults import expect

#: The other worlds in which a step is told again, for each seat.
WORLDS = 3


def check_points(before: State, action: int, after: State) -> list[Event]:
    """Hold that the events of a step add up to its points, by seat and source. Returns the events."""
    events = before.explain(action)
    told = Counter[tuple[int, str]]()
    for event in events:
        expect(event.get("kind") and event.get("text"), f"an event has no kind or no text: {event}")
        if "points" in event:
            expect(
                {"seat", "source", "reason"} <= event.keys(),
                f"points need a seat, source and reason: {event}",
            )
            told[event["seat"], event["source"]] += event["points"]
    earlier = before.scores_by_source
    for source, points in after.scores_by_source.items():
        for seat in range(len(points)):
            gained, explained = points[seat] - earlier[source][seat], told.pop((seat, source), 0)
            expect(
                explained == gained,
                f"seat {seat} gains {gained} from {source}, but events explain {explained}",
            )
    expect(not told, f"events give points to an unknown seat or source: {list(told)}")
    return events


def _places_in(picture: str) -> set[str]:
    return {name for part in ElementTree.fromstring(picture).iter() if (name := part.get("data-place"))}


def check_places(before: State, action: int, after: State) -> None:
    """Hold that the mover's events are JSON, and name only places that one of the step's pictures has."""
    game, seat = before.game, before.player
    events = before.explain(action, seat)
    expect(json.loads(json.dumps(events, default=repr)) == events, "the events are not JSON-ready")
    stops = [game.render_event(event, seat) for event in events if "position" in event]
    pictures = [before.render("svg", seat), *stops, after.render("svg", seat)]
    named = {place for event in events for place in event.get("places", ())}
    missing = named.difference(*map(_places_in, pictures))
    expect(not missing, f"events point at places that no picture has: {sorted(missing)[:5]}")


def _alike(world: State, seat: int, action: int, rng: random.Random) -> int | None:
    """An action in `world` that `seat` cannot tell from `action`."""
    name = world.game.action_name if seat == world.player else world.game.public_action_name
    alike = [other for other in world.legal_actions() if name(other) == name(action)]
    return rng.choice(alike) if alike else None


def _seen(state: State, action: int, seat: int, events: list[Event]) -> list[object]:
    """All that the rules show `seat` during a step: the position at each stop, and at its end."""
    after = state.copy()
    after.apply(action)
    return [*(event["position"] for event in events if "position" in event), after.to_dict(seat)]


def check_secrets(state: State, action: int, seat: int, rng: random.Random) -> None:
    """Hold that `seat` is told the same in other worlds that it cannot tell from this one after the step."""
    events = state.explain(action, seat)
    seen = _seen(state, action, seat, events)
    for _ in range(WORLDS):
        world = state.resample(seat, rng.getrandbits(64))
        expect(world.prompt(seat) == state.prompt(seat), f"a leak: seat {seat}'s prompt tells a secret")
        world.records["streams"] = state.records["streams"]  # the same dice make the worlds more often alike
        other_action = _alike(world, seat, action, rng)
        if other_action is None:
            continue
        others = world.explain(other_action, seat)
        if _seen(world, other_action, seat, others) == seen:
            odd = [event["text"] for event in events + others if (event in events) != (event in others)]
            expect(others == events, f"a leak: seat {seat}'s events change with what it cannot know: {odd}")
