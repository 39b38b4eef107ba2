"""The checks of what a network is shown: features, banked points and preparing steps.

A network also values the state just after `decide`, in which chance may be pending and `state.legal` is out
of date. So such states are checked too. A game without features of its own is checked on its observation.
"""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bee_envs.engine import Array, BadInputError, State, hooks, kernel
from bee_envs.testing.faults import ConformanceError, expect

#: The most decisions that the searches join into one move.
LONGEST_MOVE = 8
#: The other worlds in which a seat looks again, and the legal actions that are tried in each.
WORLDS = 2
TRIES = 3


@kernel
def _decide(states: Array, rules: Array, action: int) -> bool:
    """Carry out `action`, unless it is negative, and say whether the mover is then preparing."""
    if action >= 0:
        hooks.decide(states[0], rules[0], action)
    return hooks.is_preparing(states[0], rules[0])


def _is_preparing(state: State) -> bool:
    return not state.is_over and state.game.compile(_decide)(state.records, state.game.rules, -1)


def just_after(state: State, action: int) -> State:
    """The state after `decide` alone: chance may be pending, and the legal actions are out of date."""
    after = state.copy()
    state.game.compile(_decide)(after.records, state.game.rules, action)
    return after


def _features_of(state: State, seat: int) -> Counter[tuple[int, float]]:
    """The seat's features, in no order, once they are found to be within bounds."""
    declared = state.game.feature_set
    try:
        ids, amounts = state.features(seat)
    except BadInputError:
        raise ConformanceError(f"more features are active than most_active, {declared.most_active}") from None
    strays = ids[(ids < 0) | (ids >= declared.size)].tolist()
    expect(not strays, f"the feature ids {strays[:5]} are outside the feature set, which has {declared.size}")
    wild = [declared.describe(feature) for feature in ids[~np.isfinite(amounts)].tolist()]
    expect(not wild, f"the amounts of the features {wild[:5]} are not finite")
    return Counter(zip(ids.tolist(), amounts.tolist(), strict=True))


def _expect_alike(state: State, other: State, seat: int, cause: str) -> None:
    one, two = _features_of(state, seat), _features_of(other, seat)
    odd = sorted({feature for feature, _ in (one - two) + (two - one)})
    names = [state.game.feature_set.describe(feature) for feature in odd[:5]]
    expect(not odd, f"seat {seat}'s features {names} change with {cause}")
    expect(state.banked == other.banked, f"the banked points change with {cause}")


def check_bounds(state: State) -> None:
    """Hold that every seat's features fit the game's feature set, and that all amounts are finite."""
    for seat in range(state.game.num_players):
        _features_of(state, seat)
    expect(np.isfinite(state.banked).all(), f"the banked points, {state.banked}, are not finite")


def check_preparing(states: Sequence[State]) -> None:
    """Hold that no move of a game, given as all its states, has more than `LONGEST_MOVE` decisions."""
    decisions = 1
    for before, state in pairwise(states):
        goes_on = (state.turn, state.player) == (before.turn, before.player) and _is_preparing(state)
        decisions = decisions + 1 if goes_on else 1
        expect(decisions <= LONGEST_MOVE, f"is_preparing joins more than {LONGEST_MOVE} decisions")


def _check_blind_to_mask(state: State, seat: int) -> None:
    flipped = state.copy()
    flipped.records["legal"] ^= -1
    _expect_alike(state, flipped, seat, "state.legal, which may be out of date")


def _check_worlds(state: State, world: State, seat: int) -> None:
    _expect_alike(state, world, seat, f"what seat {seat} cannot know")
    if state.player == seat:
        is_alike = _is_preparing(state) == _is_preparing(world)
        expect(is_alike, "is_preparing changes with what the mover cannot know")


def check_secrets(state: State, seat: int, dice: random.Random) -> None:
    """Hold that `seat` is shown the same in worlds that it cannot tell apart, now and just after a step."""
    _check_blind_to_mask(state, seat)
    for _ in range(WORLDS):
        world = state.resample(seat, dice.getrandbits(64))
        _check_worlds(state, world, seat)
        shared = sorted(set(state.legal_actions()) & set(world.legal_actions()))
        for action in dice.sample(shared, min(TRIES, len(shared))):
            after, other = just_after(state, action), just_after(world, action)
            _check_blind_to_mask(after, seat)
            # Another seat's step may show something, such as its hand, and then the worlds can be told apart.
            if state.player == seat or np.array_equal(after.observe(seat), other.observe(seat)):
                _check_worlds(after, other, seat)
