"""Plays random games of each game, over all its player counts and options, and checks every step's events.

python -m tools.check_events --games 1000            all five games
python -m tools.check_events --games 20 pollen
"""

import argparse
import itertools
import random
import re
from collections import Counter

import bee_envs
from bee_envs.testing.events import check_points
from bee_envs.testing.faults import expect
from tests.reference.compare import reference_for, second_box

GAMES = ("pollen", "petrichor", "queenz", "planet_bee", "radioactive_bees")
#: Signs of a sentence that was put together badly.
CLUMSY = re.compile(r"\b1 (points|cards|drops|bees|tiles)\b|  | [,.]|\bNone\b|np\.|_")


def variants(name):
    """Each player count with each set of switches; then the tests' variants, on both sets of components."""
    spec = bee_envs.load(name).spec
    switches = [option for option, field in spec.options.model_fields.items() if field.annotation is bool]
    games = []
    for players, *values in itertools.product(spec.players, *[(False, True)] * len(switches)):
        try:
            games.append(bee_envs.load(name, players=players, **dict(zip(switches, values, strict=True))))
        except bee_envs.BadInputError:
            continue  # these options do not go together
    for options, box in itertools.product(reference_for(name).VARIANTS, (None, second_box(name))):
        games.append(bee_envs.load(name, components=box, **options))
    return games


def check_one(game, seed):
    """Check one random game, and count its steps, its points and each kind of event."""
    state, rng, counts = game.new_state(seed), random.Random(seed), Counter()
    while not state.is_over:
        before, action = state.copy(), rng.choice(state.legal_actions())
        state.apply(action)
        events = check_points(before, action, state)
        for text in [before.prompt(), *(event["text"] for event in events)]:
            expect(text.endswith(".") and not CLUMSY.search(text), f"a clumsy sentence: {text}")
        for event in events:
            expect(event["kind"] != "action", f"the narrator says nothing of this step: {event['text']}")
            if event.get("points"):
                expect(event["source"] in game.score_sources, f"{event['source']} should not be in play")
            counts[event["kind"]] += 1
            counts["points"] += event.get("points", 0)
        counts["steps"] += 1
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=GAMES)
    parser.add_argument("--games", type=int, default=1000)
    arguments = parser.parse_args()
    for name in arguments.names:
        games, counts = variants(name), Counter()
        for seed in range(arguments.games):
            game = games[seed % len(games)]
            try:
                counts += check_one(game, seed)
            except Exception as error:
                error.add_note(f"{name}, seed {seed}, {game.options}, {game.components.source}")
                raise
        used = min(len(games), arguments.games)
        print(f"{name}: {arguments.games} games of {used} variants are explained. {dict(counts)}", flush=True)


if __name__ == "__main__":
    main()
