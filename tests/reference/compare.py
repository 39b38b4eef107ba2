"""Plays a game and its reference model side by side, and stops at the first disagreement.

    python -m tests.reference.compare queenz --games 10000 [--second-box] [--random]

Games go through the model's VARIANTS in turn; every other round of them is played by `greedy`.
"""

import argparse
import importlib
import random
from collections import Counter
from pathlib import Path

import bee_envs

#: Keys that no rule depends on. What players remember serves only `resample`.
ENGINE_ONLY = ("game", "version", "edition", "turn", "memory")


def reference_for(name):
    return importlib.import_module(f"tests.reference.{name}")


def second_box(name):
    return Path(__file__).parent / "components" / f"{name}.toml"


def shared_position(state):
    return {key: value for key, value in state.to_dict().items() if key not in ENGINE_ONLY}


def assert_same_position(state, model, where):
    ours, theirs = shared_position(state), model.position()
    if ours != theirs:
        keys = [key for key in ours.keys() | theirs.keys() if ours.get(key, ...) != theirs.get(key, ...)]
        raise AssertionError(
            where() + "".join(f"\n{k}:\n  ours  {ours.get(k)}\n  model {theirs.get(k)}" for k in keys)
        )


def compare_game(game, seed, agent=None, position_every=1):
    """Compare legal moves and scores at every step, and whole positions at intervals and at the end."""
    state, dice, history = game.new_state(seed), random.Random(seed), []
    model = reference_for(game.name).Model(game.options, game.components.data, shared_position(state))
    model.check_setup()

    def where():
        return f"{game.options}, seed {seed}, after {len(history)} steps, the last {history[-6:]}: "

    while True:
        if state.is_over or len(history) % position_every == 0:
            assert_same_position(state, model, where)
        names, expected = state.legal_names(), model.legal_actions()
        assert set(names) == expected, (
            f"{where()}only ours {set(names) - expected}, only the model's {expected - set(names)}"
        )
        assert state.scores.tolist() == list(model.scores()), f"{where()}{state.scores} but {model.scores()}"
        if state.is_over:
            return model.events
        history.append(game.action_name(agent.act(state)) if agent else dice.choice(names))
        state.apply(history[-1])
        model.apply(history[-1])


def compare_games(name, games, components=None, first_seed=0, use_greedy=True, position_every=1):
    """How many games reached each rare rule."""
    reference = reference_for(name)
    variants = [bee_envs.load(name, components=components, **options) for options in reference.VARIANTS]
    reached = Counter(dict.fromkeys(reference.EVENTS, 0))
    for index in range(games):
        seed, (lap, variant) = first_seed + index, divmod(index, len(variants))
        agent = bee_envs.engine.make_agent("greedy", seed) if use_greedy and lap % 2 else None
        events = compare_game(variants[variant], seed, agent, position_every)
        reached.update(event for event, count in events.items() if count)
    return reached


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--second-box", action="store_true", help="use the game's second component file")
    parser.add_argument("--random", action="store_true", help="play every game at random")
    parser.add_argument("--position-every", type=int, default=16, help="steps between whole-position checks")
    given = parser.parse_args()
    box = second_box(given.game) if given.second_box else None
    reached = compare_games(
        given.game, given.games, box, given.first_seed, not given.random, given.position_every
    )
    print(f"{given.game}: no disagreement in {given.games:,} games. Games that reached each rare rule:")
    for event, count in reached.items():
        print(f"{count:>7,}  {event}")


if __name__ == "__main__":
    main()
