"""Builders of Pollen positions. "b3" is a bee 3 and "um" a bumblebee Move card."""

import random
from collections import Counter

import bee_envs

SPECIES = {"b": "bee", "u": "bumblebee"}
FLOWERS_AND_OBJECTIVES = ([0, 1, 4], [1, 2, 3])
#: So few cards that every possible world can be listed at any step.
TINY_BOX = {
    "insect_cards": [1, 0, 2, 0, 0, 0],
    "move_cards": 2,
    "hand_size": 3,
    "gift_count": 2,
    "objectives": [[0], [1], [2, 3]],
}


def cards(text):
    return [f"{SPECIES[word[0]]} {word[1].replace('m', 'move')}" for word in text.split()]


def owner(card):
    return 0 if card.startswith("bee ") else 1


def full_set(game, seat):
    values, letter = game.components.data, "bu"[seat]
    words = [f"{letter}{value} " * count for value, count in enumerate(values["insect_cards"])]
    return Counter(cards("".join(words) + f"{letter}m " * values["move_cards"]))


def side(seat, text):
    """Columns split by "|", flower first. "b3?" is face down; "b3*" was played by the other species."""
    for column, words in enumerate(text.split("|")):
        for depth, word in enumerate(words.split()):
            (card,) = cards(word)
            played_by = seat if "?" in word else 1 - owner(card) if "*" in word else owner(card)
            yield {
                "side": seat,
                "column": column,
                "depth": depth,
                "card": card,
                "face_down": "?" in word,
                "played_by": played_by,
            }


def build(hands, sides=("", ""), decks=(None, None), gifts=None, keys=None, **options):
    """A state of a one-round game, unless `rounds` is given; `keys` are laid over the position.

    A deck of None holds the seat's unnamed cards. Otherwise those are its discards. `gifts`, what each seat
    gave, turns Old Sneaky Bee on.
    """
    options = {"rounds": 1, **options}
    given = [sorted(cards(text)) for text in gifts or ("", "")]
    if gifts:
        options["old_sneaky_bee"] = True
        options["components"] = {"gift_count": len(given[0]), **options.get("components", {})}
    game = bee_envs.load("pollen", players=2, **options)
    position = game.new_state(0).to_dict()
    position.update(
        phase="act",
        action_points=2,
        board=[*side(0, sides[0]), *side(1, sides[1])],
        hands=[sorted(cards(text)) for text in hands],
        decks=[None if text is None else cards(text) for text in decks],
        objectives=[[], []] if options.get("young_osmia") else list(FLOWERS_AND_OBJECTIVES),
        gifts=given,
    )
    for seat in (0, 1):
        if decks[seat] is not None:
            played = [entry["card"] for entry in position["board"] if entry["played_by"] == seat]
            named = position["hands"][seat] + position["decks"][seat] + played
            rest = full_set(game, seat) + Counter(given[1 - seat]) - Counter(given[seat] + named)
            position["discards"][seat] = sorted(rest.elements())
    return game.state_from_dict({**position, **(keys or {})})


def play(state, *names):
    """Apply the actions and return the position."""
    for name in names:
        state.apply(name)
    return state.to_dict()


def scored(sides, **options):
    """The state after the Bumblebees discard their last card, which ends the round on this board."""
    keys = {"player": 1, **options.pop("keys", {})}
    state = build(("bm", "um"), sides, decks=("", ""), keys=keys, **options)
    state.apply("discard move")
    return state


def offered(state, prefix):
    return {name for name in state.legal_names() if name.startswith(prefix)}


def layout(position, seat):
    return {(e["column"], e["depth"]): e["card"] for e in position["board"] if e["side"] == seat}


def random_game(seed, **options):
    """Every state of a game played at random, the last included."""
    state, dice = bee_envs.load("pollen", **options).new_state(seed), random.Random(seed)
    yield state.copy()
    while not state.is_over:
        state.apply(dice.choice(state.legal_actions()))
        yield state.copy()
