"""Dealing, stepping and resampling, written once over the game contract, for kernels to call."""

from typing import Any

from bee_envs.engine import hooks
from bee_envs.engine.compiler.intrinsics import clear_record, count_bits, nth_bit
from bee_envs.engine.compiler.marks import inline, jit
from bee_envs.engine.toolkit.chance import below, combine, seed_streams
from bee_envs.engine.toolkit.header import GameRules, GameState, count_legal
from bee_envs.engine.toolkit.records import Array
from bee_envs.engine.toolkit.seeds import Purpose

_RESAMPLE = int(Purpose.RESAMPLE)


@inline
def refresh_legal(state: GameState, rules: GameRules) -> None:
    for word in range(len(state.legal)):
        state.legal[word] = 0
    if not state.is_over:
        hooks.list_actions(state, rules)


@inline
def nth_legal(state: GameState, n: int) -> int:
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


@jit
def settle(state: GameState, rules: GameRules) -> None:
    """After `decide`: resolve chance and take automatic steps, up to the next real decision."""
    while True:
        while state.chance_pending:
            state.chance_pending = False
            hooks.resolve_chance(state, rules)
        refresh_legal(state, rules)
        action = only_choice(state, rules)
        if action < 0:
            return
        hooks.decide(state, rules, action)


@inline
def step(state: GameState, rules: GameRules, action: int) -> None:
    """Play a legal action."""
    hooks.decide(state, rules, action)
    settle(state, rules)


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
    clear_record(view)
    hooks.observe(state, rules, player, view)
