"""Searches the traffic of a game of Pollen for anything that seat 0 may not know."""

import json
import re

#: The parts of a view that hold no card.
PLAIN = {
    "title",
    "viewer",
    "mover",
    "head_start",
    "players",
    "revision",
    "ways",
    "way",
    "agent_moves",
    "no_undo",
    "variant",
    "cautions",
    "holder",
    "hands_over",
    "has_secrets",
    "sources_in_play",
    "stops",
}
#: Sentences that would name a card which only seat 1 has seen.
SECRET = re.compile(
    r"Player 1 (draws|gives|is dealt) an? (bee|bumblebee|Move)|Player 1 places a \w+ \d face down"
)


def _tells_more(sent, told):
    """Whether the page got an event that is not, or not only, one that seat 0 is told."""
    return any(
        "position" in event
        or not any(all(own.get(key) == event[key] for key in event.keys() - {"stop"}) for own in told)
        for event in sent
    )


def _stop_leaks(stop, replay, told):
    events = told[stop["step"] - 1]
    (opening,) = [event for event in events if event["text"] == stop["text"]]
    is_fair = set(opening["position"]["hands"][1]) <= {None} or opening["position"]["hand_shown"][1]
    is_fair = is_fair and stop["picture"] == replay.game.render_event(opening, 0)
    is_fair = is_fair and not _tells_more(stop["lead_in"] + stop["events"], events)
    unknown = stop.keys() - {"number", "step", "title", "text", "picture", "sums", "lead_in", "events"}
    return unknown | (set() if is_fair else {"stop"})


def _event_leaks(view, told):
    start, events = 0, []
    for line in view["log"]:
        events, start = [event for step in told[start : line["end"]] for event in step], line["end"]
        if _tells_more(line["events"], events):
            return {"events"}
    rest = view["last_move"]["text"]
    for event in events:
        rest = rest.replace(event["text"], "")
    places = {place for event in events for place in event.get("places", ())}
    return {"events"} if rest.strip() or not places.issuperset(view["last_move"]["places"]) else set()


def _view_leaks(view, replay, states):
    """A view must be the one that the replay gives once all that seat 0 cannot know is drawn afresh."""
    steps = view["log"][-1]["end"] if view["log"] else 0
    state, public = states[steps].resample(0, 1), replay.game.public_action_name
    expected = {
        "picture": state.render("svg", 0),
        "prompt": state.prompt(0),
        "neutrals": {},
        "scores": state.scores.tolist(),
        "sources": state.scores_by_source,
        "log": " · ".join(public(m.action) if m.player else m.action for m in replay.moves[:steps]),
        "moves": [] if state.player else state.legal_names(),
    }
    expected["asked"] = [move["action"] for move in view["moves"] if re.match("discard|reveal", move["name"])]
    sent = view | {
        "log": " · ".join(line["text"] for line in view["log"]),
        "moves": [move["name"] for move in view["moves"]],
    }
    return {key for key in sent.keys() - PLAIN - {"last_move"} if sent[key] != expected.get(key)}


def leaks(traffic, replay):
    """The names of what leaks. `traffic` has each exchange as its request and headers, and its body."""
    states, found = list(replay), set()
    seeds = [f"{replay.seed:x}", str(replay.seed), *map(str, states[0].to_dict()["streams"])]
    told = [state.explain(action, 0) for state, action in zip(states, replay.actions, strict=False)]
    for heading, body in traffic:
        if any(seed in heading + body for seed in seeds):
            found.add("seed")
        if SECRET.search(body):
            found.add("sentences")
        if '"sums":' in body:
            found |= _stop_leaks(json.loads(body), replay, told)
        elif '"picture":' in body:
            found |= _view_leaks(json.loads(body), replay, states) | _event_leaks(json.loads(body), told)
        elif re.search(r"bumblebee \w|face down", heading + body, re.IGNORECASE):
            found.add("cards")
    assert sum('"picture":' in body for _, body in traffic) > 20
    assert any('"sums":' in body for _, body in traffic)
    return found
