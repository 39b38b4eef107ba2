"""Dealing, stepping and resampling, written once over the game contract, for kernels to call."""

import math
from typing import Any

from bee_envs.engine import hooks
from bee_envs.engine.compiler.intrinsics import clear_record, count_bits, nth_bit
from bee_envs.engine.compiler.marks import inline, jit
from bee_envs.engine.toolkit.chance import below, combine, seed_streams
from bee_envs.engine.toolkit.features import Features
from bee_envs.engine.toolkit.header import GameRules, GameState, count_legal, seat_after
from bee_envs.engine.toolkit.records import Array
from bee_envs.engine.toolkit.seeds import Purpose

_RESAMPLE = int(Purpose.RESAMPLE)


@inline
def refresh_legal(state: GameState, rules: GameRules) -> None:
    """List the legal actions anew, into `state.legal`."""
    for word in range(len(state.legal)):
        state.legal[word] = 0
    if not state.is_over:
        hooks.list_actions(state, rules)


@inline
def nth_legal(state: GameState, n: int) -> int:
    """The legal action that has `n` legal actions below it."""
    last = len(state.legal) - 1
    for word in range(last):
        count = count_bits(state.legal[word])
        if n < count:
            return 64 * word + nth_bit(state.legal[word], n)
        n -= count
    return 64 * last + nth_bit(state.legal[last], n)


@inline
def random_action(state: GameState, streams: Array, stream: int) -> int:
    """A uniformly drawn legal action."""
    return nth_legal(state, below(streams, stream, count_legal(state)))


@inline
def only_choice(state: GameState, rules: GameRules) -> int:
    """The action to take for the player, or -1 if the player must be asked."""
    if not state.is_over and hooks.is_automatic(state, rules) and count_legal(state) == 1:
        return nth_legal(state, 0)
    return -1


@inline
def next_automatic(state: GameState, rules: GameRules) -> int:
    """After `decide`: resolve chance and list the legal actions. Returns `only_choice`."""
    while state.chance_pending:
        state.chance_pending = False
        hooks.resolve_chance(state, rules)
    refresh_legal(state, rules)
    return only_choice(state, rules)


@inline
def step(state: GameState, rules: GameRules, action: int) -> None:
    """Play a legal action, and the chance and automatic steps after it. For -1, nothing happens."""
    while action >= 0:
        hooks.decide(state, rules, action)
        action = next_automatic(state, rules)


@jit
def settle(state: GameState, rules: GameRules) -> None:
    """After `decide`: resolve chance and take automatic steps, up to the next real decision."""
    step(state, rules, next_automatic(state, rules))


@jit
def advance(state: GameState, rules: GameRules, action: int) -> bool:
    """Play a legal action and the automatic steps after it, but only as far as the mover can foresee.

    Returns:
        True if the mover is to decide again in the same turn. Otherwise the turn has ended or chance is
        pending, the legal actions are not yet listed, and `settle` carries on from there.
    """
    turn, player = state.turn, state.player
    while action >= 0:
        hooks.decide(state, rules, action)
        if state.chance_pending or state.turn != turn or state.player != player:
            return False
        refresh_legal(state, rules)
        action = only_choice(state, rules)
    return True


@jit
def deal(state: GameState, rules: GameRules, seed: int) -> None:
    """Overwrite `state` with a new game."""
    clear_record(state)
    seed_streams(state.streams, seed)
    hooks.set_up(state, rules)
    settle(state, rules)


@jit
def determinize(state: GameState, rules: GameRules, player: int, seed: int) -> None:
    """Redraw, in place, all that `player` cannot know. The legal actions stay right for the mover only."""
    seed_streams(state.streams, combine(seed, _RESAMPLE))
    hooks.resample(state, rules, player)


#: The released name of `determinize`.
imagine = determinize


@inline
def write_observation(state: GameState, rules: GameRules, player: int, view: Any) -> None:
    """Overwrite `view`, a record of the game's observation, with what `player` knows."""
    clear_record(view)
    hooks.observe(state, rules, player, view)


@inline
def write_features(state: GameState, rules: GameRules, player: int, out: Features) -> None:
    """Overwrite `out`, a record from `Game.new_features`, with the features that `player` sees."""
    out.count = 0
    out.overflowed = False
    hooks.features(state, rules, player, out)


@jit
def banked_lead(state: GameState, rules: GameRules, seat: int) -> float:
    """The seat's banked points less those of its best rival; in solo, its banked points."""
    own = 0.0
    rival = 0.0 if rules.players == 1 else -math.inf
    for other in range(rules.players):
        points = hooks.banked(state, rules, other)
        if other == seat:
            own = points
        else:
            rival = max(rival, points)
    return own - rival


@jit
def chief_rival(state: GameState, rules: GameRules, seat: int) -> int:
    """The other seat with the most banked points, the earliest to follow among equals; in solo, `seat`."""
    chief, most = seat_after(rules, seat), -math.inf
    if rules.players > 2:
        for steps in range(1, rules.players):
            other = seat_after(rules, seat, steps)
            points = hooks.banked(state, rules, other)
            if points > most:
                chief, most = other, points
    return chief
