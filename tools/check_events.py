"""Plays random games of each game, over all its player counts and options, and checks their events.

python -m tools.check_events --games 1000            all five games
python -m tools.check_events --games 1000 --whole-every 50 pollen
"""

import argparse
import itertools
import random
import re
from collections import Counter

import bee_envs
from bee_envs.engine import Game
from bee_envs.testing.events import check_points
from bee_envs.testing.faults import expect
from tests.reference.compare import reference_for, second_box

GAMES = ("pollen", "petrichor", "queenz", "planet_bee", "radioactive_bees")
#: Signs of a sentence that was put together badly.
CLUMSY = re.compile(r"\b1 (points|cards|drops|bees|tiles)\b|  | [,.]|\bNone\b(?! of )|np\.|_")


def variants(name: str) -> list[Game]:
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


def check_one(game: Game, seed: int, is_whole: bool = True) -> Counter[str]:
    """Check every step of a random game, or those that score. Counts steps, points and kinds of event."""
    state, rng, counts = game.new_state(seed), random.Random(seed), Counter[str]()
    while not state.is_over:
        before, action = state.copy(), rng.choice(state.legal_actions())
        state.apply(action)
        if not is_whole and before.scores_by_source == state.scores_by_source:
            continue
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=GAMES)
    parser.add_argument("--games", type=int, default=1000)
    whole = "check every step in one game of N, and in the others the steps that change a score"
    parser.add_argument("--whole-every", type=int, default=1, metavar="N", help=whole)
    arguments = parser.parse_args()
    for name in arguments.names:
        games, counts = variants(name), Counter[str]()
        for seed in range(arguments.games):
            game = games[seed % len(games)]
            try:
                counts += check_one(game, seed, seed % arguments.whole_every == 0)
            except Exception as error:
                error.add_note(f"{name}, seed {seed}, {game.options}, {game.components.source}")
                raise
        used = min(len(games), arguments.games)
        print(f"{name}: {arguments.games} games of {used} variants are explained. {dict(counts)}", flush=True)


if __name__ == "__main__":
    main()
