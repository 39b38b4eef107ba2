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
}


def _view_leaks(view, replay, states):
    """A view must be the one that the replay gives once all that seat 0 cannot know is drawn afresh."""
    steps = view["log"][-1]["end"] if view["log"] else 0
    state, public = states[steps].resample(0, 1), replay.game.public_action_name
    expected = {
        "picture": state.render("svg", 0),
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
    return {key for key in sent.keys() - PLAIN if sent[key] != expected.get(key)}


def leaks(traffic, replay):
    """The names of what leaks. `traffic` has each exchange as its request and headers, and its body."""
    states, found = list(replay), set()
    seeds = [f"{replay.seed:x}", str(replay.seed), *map(str, states[0].to_dict()["streams"])]
    for heading, body in traffic:
        if any(seed in heading + body for seed in seeds):
            found.add("seed")
        if '"picture":' in body:
            found |= _view_leaks(json.loads(body), replay, states)
        elif re.search(r"bumblebee \w|face down", heading + body, re.IGNORECASE):
            found.add("cards")
    assert sum('"picture":' in body for _, body in traffic) > 20
    return found
