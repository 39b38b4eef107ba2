"""The positions that self-play has chosen, and the targets that they are given when their game ends.

A target follows one seat's own moves. Inside a turn it is the value of the best next move. Luck enters only
where a turn ends or something is shown, so there it is a TD(λ) return (Sutton, 1988). What an exploring move
gave away is added back, so that the targets are those of play without noise.
"""

from typing import Annotated, NamedTuple

import numpy as np

from bee_envs.engine import (
    MAX_PLAYERS,
    Array,
    Bool,
    Features,
    Float32,
    Float32s,
    Float64,
    Game,
    GameRules,
    GameState,
    Int8,
    Int32,
    Int32s,
    Int64,
    Int64s,
    Record,
    inline,
    jit,
    lead_of,
    new_records,
    squash,
    win_share,
)

#: What winning adds to the final lead, and losing takes off it, as a share of the network's scale.
WIN_BONUS = 0.5
#: The most active features that are kept at once, at 8 bytes each.
MAX_ENTRIES = 2**24
NONE = -1


class Sample(Record):
    """A position after a move, from the mover's side."""

    banked: Float64  # its banked lead
    played: Float64  # its value
    best: Float64  # the value of the best move that the seat had
    start: Int32  # of its features, in `Samples.ids` and `Samples.amounts`
    count: Int32
    previous: Int32  # the seat's sample before this one in the same game, or NONE
    lead_input: Float32  # the banked lead as the network sees it
    target: Float32  # for the network's output
    players: Int8
    meets_luck: Bool  # the turn has ended, or something is about to be shown


class Totals(Record):
    """How far the samples are filled, and what their games came to."""

    rows: Int64
    entries: Int64
    moves: Int64
    games: Int64


class Samples(NamedTuple):
    totals: Array  # one `Totals`
    rows: Array  # of `Sample`
    ids: Int32s
    amounts: Float32s
    chosen: Int64s  # how often each action was played


class History(Record):
    """The last sample of each seat in one game."""

    last: Annotated[Int32s, MAX_PLAYERS]


def new_samples(game: Game, rows: int) -> Samples:
    entries = min(rows * game.feature_set.most_active, MAX_ENTRIES)
    ids, amounts = np.zeros(entries, np.int32), np.zeros(entries, np.float32)
    return Samples(
        new_records(Totals), new_records(Sample, rows), ids, amounts, np.zeros(game.num_actions, np.int64)
    )


@inline
def begin_history(history: History) -> None:
    for seat in range(MAX_PLAYERS):
        history.last[seat] = NONE


@inline
def is_half_full(samples: Samples) -> bool:
    """No game should begin once this holds, so that those being played still find room."""
    return 2 * samples.totals[0].entries > len(samples.ids)


@inline
def has_room(samples: Samples, features: Features) -> bool:
    totals = samples.totals[0]
    return totals.rows < len(samples.rows) and totals.entries + len(features.ids) <= len(samples.ids)


@inline
def draft(samples: Samples, features: Features) -> Sample:
    """Write features into the next sample, over any earlier draft. It counts only after `keep`."""
    totals = samples.totals[0]
    sample: Sample = samples.rows[totals.rows]
    sample.start, sample.count = totals.entries, features.count
    ids, amounts = samples.ids[totals.entries :], samples.amounts[totals.entries :]
    for index in range(features.count):
        ids[index] = features.ids[index]
        amounts[index] = features.amounts[index]
    return sample


@inline
def keep(samples: Samples, history: History, seat: int) -> Sample:
    totals = samples.totals[0]
    sample: Sample = samples.rows[totals.rows]
    sample.previous = history.last[seat]
    history.last[seat] = totals.rows
    totals.rows += 1
    totals.entries += sample.count
    return sample


@inline
def final_lead(end: GameState, rules: GameRules, seat: int, scale: float) -> float:
    """What a finished game is worth to a seat, in points."""
    return lead_of(end, rules, seat) + WIN_BONUS * scale * (2 * win_share(end.winners, seat) - 1)


@jit
def write_targets(
    end: GameState, rules: GameRules, samples: Samples, history: History, scale: float, td_lambda: float
) -> None:
    """Give every sample of a finished game its target, from the last to the first."""
    samples.totals[0].games += 1
    for seat in range(rules.players):
        next_value = later_return = final_lead(end, rules, seat, scale)
        row = history.last[seat]
        while row != NONE:
            sample = samples.rows[row]
            if sample.meets_luck:
                later_return = next_value + td_lambda * (later_return - next_value)
            sample.target = ((later_return if sample.meets_luck else next_value) - sample.banked) / scale
            sample.lead_input = squash(sample.banked, scale)
            sample.players = rules.players
            next_value = sample.best
            later_return += sample.best - sample.played
            row = sample.previous
