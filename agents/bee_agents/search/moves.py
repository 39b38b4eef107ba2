"""Walks the moves of one position. A *move* is a step, or several that the evaluator sees only as a whole."""

from typing import Annotated

from bee_envs.engine import (
    MAX_ACTIONS,
    Array,
    Bool,
    GameRules,
    GameState,
    Int64,
    Int64s,
    Record,
    bit,
    copy_record,
    hooks,
    inline,
    lowest_bit,
    stepping,
)

#: The most decisions in one move.
MAX_JOINED = 8
WORDS = MAX_ACTIONS // 64


class Fork(Record):
    """One decision of a move."""

    untried: Annotated[Int64s, WORDS]
    word: Int64  # of `untried`, below which nothing is left
    action: Int64  # the one being tried
    is_barred: Bool  # every legal action is barred, so all are tried


class Walk(Record):
    """Where a depth-first walk stands. The current move is the action of each fork up to `depth`."""

    forks: Annotated[list[Fork], MAX_JOINED]
    barred: Annotated[Int64s, WORDS]  # a bit for each action to do without
    depth: Int64
    deepest: Int64


@inline
def take_step(state: GameState, rules: GameRules, action: int) -> bool:
    """Take one step of a move, and say whether the move goes on. For an estimate, each step is a move."""
    hooks.decide(state, rules, action)
    return False


@inline
def take_joined_step(state: GameState, rules: GameRules, action: int) -> bool:
    """`take_step` for a network, which is shown neither a forced step nor one that only prepares the next."""
    return stepping.advance(state, rules, action) and hooks.is_preparing(state, rules)


@inline
def _open_fork(walk: Walk, state: GameState) -> None:
    fork, unbarred = walk.forks[walk.depth], 0
    for word in range(len(state.legal)):
        unbarred |= state.legal[word] & ~walk.barred[word]
    fork.is_barred = unbarred == 0
    fork.word = 0
    for word in range(len(state.legal)):
        fork.untried[word] = state.legal[word] & ~walk.barred[word] if unbarred else state.legal[word]


@inline
def _try_next(fork: Fork, words: int) -> bool:
    while fork.word < words:
        untried = fork.untried[fork.word]
        if untried:
            fork.action = 64 * fork.word + lowest_bit(untried)
            fork.untried[fork.word] = untried & ~bit(lowest_bit(untried))
            return True
        fork.word += 1
    return False


@inline
def begin_walk(walk: Walk, parent: GameState, most_decisions: int) -> None:
    """Stand before the first move of `parent`, whose legal actions are listed."""
    walk.depth = 0
    walk.deepest = min(most_decisions, MAX_JOINED) - 1
    _open_fork(walk, parent)


@inline
def next_move(child: GameState, parent: GameState, rules: GameRules, walk: Walk, trail: Array) -> bool:
    """Put the end of the next move into `child`, or give False. `trail` has `MAX_JOINED` spare states."""
    while walk.depth >= 0:
        fork = walk.forks[walk.depth]
        if not _try_next(fork, len(parent.legal)):
            walk.depth -= 1
            continue
        copy_record(child, trail[walk.depth] if walk.depth else parent)
        if not take_step(child, rules, fork.action) or walk.depth == walk.deepest:
            return True
        walk.depth += 1
        copy_record(trail[walk.depth], child)
        _open_fork(walk, child)
    return False
