"""For `test_variants`: plays variants of the five games as plain Python, and prints what it sees as JSON."""

import contextlib
import json
import random
import sys
import warnings
from pathlib import Path
from types import FunctionType

import bee_envs
from bee_agents.networks.weights import shipped_weights
from bee_envs.engine import make_agent, variant
from bee_envs.engine.compiler.binding import is_marked, reachable
from bee_envs.testing.events import check_points
from tests.games.queenz.positions import play, position, seat

GAMES = ("queenz", "radioactive_bees", "planet_bee", "pollen", "petrichor")
EXAMPLE = Path(__file__).parents[2] / "examples" / "queenz_wild_hives.py"


def twin_of(function):
    """The same function, with code that a profiler can tell apart."""
    code = function.__code__.replace(co_name=f"twin_{function.__name__}")
    twin = FunctionType(code, function.__globals__, function.__name__, function.__defaults__)
    vars(twin).update(vars(function))
    return twin


@contextlib.contextmanager
def codes_run():
    codes = set()
    sys.setprofile(lambda frame, *_: codes.add(frame.f_code))
    try:
        yield codes
    finally:
        sys.setprofile(None)


def trace(name):
    """Replace every function of a game, and use every part of it. Its own narrator then tells each step."""
    spec = bee_envs.load(name).spec
    own = [f for f in reachable(spec.hooks.values()) if is_marked(f) and ".games." in f.__module__]
    twins = {function: twin_of(function) for function in own}
    game = bee_envs.load(variant(spec, name="twin", rule="None.", replace=twins, narrator=spec.narrator))
    dice = random.Random(0)
    with codes_run() as codes:
        state = game.new_state(0)
        while not state.is_over:
            before, action = state.copy(), dice.choice(state.legal_actions())
            state.apply(action)
            if state.is_over or dice.random() < 0.04:
                check_points(before, action, state)
                game.state_from_dict(before.to_dict()).resample(0, 0).features()
                before.prompt(), before.render("svg"), before.observe(0, "planes"), str(before)
        make_agent("greedy:beam=1", 0).act(before)
    return {
        "originals": sorted(function.__name__ for function in own if function.__code__ in codes),
        "replacements": sum(twin.__code__ in codes for twin in twins.values()),
    }


def wild_hives():
    """A field of orchid, hive, orchid, hive, orchid in a row: an area of 3 here, and nothing in Queenz."""
    found = {"honey": [], "banked": []}
    for game in (bee_envs.load("queenz"), bee_envs.load(EXAMPLE)):
        state = position(game, seat("W W W Y"))
        play(state, "choose field i", "orient 0", *["fill white", "fill hive"] * 2)
        found["banked"].append(state.banked[0])
        found["kinds"] = [event["kind"] for event in state.explain("fill white")]
        found["honey"].append(play(state, "fill white")["points"][0]["honey"])
    with warnings.catch_warnings(record=True) as caught:
        shipped_weights("champion", game).check_game(game)
    return found | {"warning": str(caught[0].message)}


if __name__ == "__main__":
    print(json.dumps({"traces": {name: trace(name) for name in GAMES}, "wild_hives": wild_hives()}))
