"""The kernels that let a search copy, resample and look ahead from a batch's slots."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from bee_envs.engine.compiler.intrinsics import copy_record, each_bit
from bee_envs.engine.compiler.marks import kernel
from bee_envs.engine.kernels import write_feature_row, write_mask
from bee_envs.engine.observations import FEATURES, check_features_fit, observation_size
from bee_envs.engine.stepping import advance, banked_lead, determinize
from bee_envs.engine.toolkit.header import payoff
from bee_envs.engine.toolkit.records import Array, Bools, Float32s, Int8s, Int64s
from bee_envs.engine.toolkit.seeds import Purpose, derive_word
from bee_envs.support.memory import allocating
from bee_envs.support.threads import run_together

if TYPE_CHECKING:
    from bee_envs.engine.game import Game

_RESAMPLE = int(Purpose.RESAMPLE)


@dataclass(frozen=True)
class Successors:
    """One row for each legal action of each chosen slot, sorted by slot and then by action.

    A row describes the moment after the action and its automatic steps, but before any draw, roll or flip. It
    is what the mover can foresee, from the mover's side, so it shows nothing that is hidden.

    Attributes:
        slots: The slot of each row.
        actions: Its action.
        starts: Slot i has the rows from `starts[i]` up to `starts[i + 1]`.
        features: The mover's features, laid out as a "features" observation. See `Game.split_features`.
        leads: The mover's banked points less those of its best rival; in solo, its banked points.
        moves_again: Whether the mover is to decide again at once, in the same turn.
        done: Whether the action ends the game, with no chance before the end.
        returns: The mover's return where `done`, and otherwise 0.
    """

    slots: Array
    actions: Array
    starts: Array
    features: Array
    leads: Array
    moves_again: Array
    done: Array
    returns: Array

    def __len__(self) -> int:
        return len(self.actions)


@kernel
def copy_each(
    originals: Array, sources: Int64s, states: Array, targets: Int64s, masks: Int8s, players: Int64s
) -> None:
    """No record may be both read and written."""
    for i in range(len(targets)):
        slot = targets[i]
        copy_record(states[slot], originals[sources[i]])
        players[slot] = states[slot].player
        write_mask(states[slot], masks[slot])


@kernel
def resample_each(states: Array, rules: Array, slots: Int64s, seeds: Int64s, derives: bool) -> None:
    """With `derives`, the seeds are all one, and each slot's own is derived from it."""
    for i in range(len(slots)):
        state = states[slots[i]]
        if not state.is_over:
            seed = derive_word(seeds[i], _RESAMPLE, slots[i], 0) if derives else seeds[i]
            determinize(state, rules[0], state.player, seed)


@kernel
def list_each(states: Array, where: Bools, slots: Int64s, actions: Int64s) -> None:
    """Write a row for each legal action of each chosen slot."""
    row = 0
    for slot in range(len(states)):
        if where[slot]:
            legal = states[slot].legal
            for word in range(len(legal)):
                for action in each_bit(legal[word]):
                    slots[row] = slot
                    actions[row] = 64 * word + action
                    row += 1


@kernel
def foresee_each(
    states: Array,
    rules: Array,
    slots: Int64s,
    actions: Int64s,
    spare_states: Array,
    spare_features: Array,
    rows: Float32s,
    outcomes: Float32s,
) -> bool:
    """Write each row's features, and its lead, `moves_again`, `done` and return. True on an overflow."""
    after, rule_set = spare_states[0], rules[0]
    overflowed = False
    for i in range(len(slots)):
        copy_record(after, states[slots[i]])
        mover = after.player
        outcomes[i, 1] = advance(after, rule_set, actions[i])
        outcomes[i, 0] = banked_lead(after, rule_set, mover)
        outcomes[i, 2] = after.is_over
        outcomes[i, 3] = payoff(after, rule_set, mover)
        overflowed |= write_feature_row(after, rule_set, mover, spare_features[0], rows[i])
    return overflowed


def split_evenly(count: int, threads: int) -> list[slice]:
    """At least one range and at most `threads`, which together cover `count` rows."""
    parts = max(min(threads, count), 1)
    return [slice(count * part // parts, count * (part + 1) // parts) for part in range(parts)]


def find_successors(game: "Game", records: Array, where: Array, threads: int) -> Successors:
    counts = np.bitwise_count(records["legal"].view(np.uint64)).sum(axis=1, dtype=np.int64) * where
    starts = np.concatenate([[0], np.cumsum(counts)])
    count, width = int(starts[-1]), observation_size(game, FEATURES)
    with allocating(f"{count:,} successors", count * 4 * width):
        features = np.empty((count, width), np.float32)
    slots, actions = np.empty((2, count), np.int64)
    outcomes = np.empty((count, 4), np.float32)
    game.compile(list_each)(records, where, slots, actions)

    def foresee(rows: slice) -> None:
        given = records, game.rules, slots[rows], actions[rows]
        spare = game.new_records(), game.new_features()
        check_features_fit(game, game.compile(foresee_each)(*given, *spare, features[rows], outcomes[rows]))

    run_together(foresee, split_evenly(count, threads))
    leads, moves_again, done, returns = outcomes.T.copy()
    return Successors(slots, actions, starts, features, leads, moves_again > 0, done > 0, returns)
