"""A quick verdict on every legal action, from the narrowest placement search.

An action's *gap* is how the game's estimate after it compares with the best action's: 0 for the one that
`greedy:beam=1` plays, and less for the others.
"""

from typing import NamedTuple

import numpy as np

from bee_agents.turns import find_turns, judge, line_has_ended, new_beam
from bee_envs.engine import (
    Array,
    Float64s,
    Game,
    GameRules,
    GameState,
    Int64s,
    copy_record,
    each_bit,
    hooks,
    inline,
    jit,
)
from bee_envs.engine.stepping import refresh_legal

#: Gaps are counted in this share of the game's `lead_scale`, so that they can serve as logits.
GAP_UNIT = 0.05
#: The gap of a missed win, or of anything as bad.
WORST_GAP = -60.0


class Choices(NamedTuple):
    """The legal actions of one state, their gaps, and the working space for finding those."""

    legal: Int64s
    gaps: Float64s
    is_half_made: Array
    points_a_unit: float
    spares: Array
    beams: Array
    pool: Array


def new_choices(game: Game) -> Choices:
    legal, gaps, marks = (np.zeros(game.num_actions, kind) for kind in (np.int64, np.float64, np.bool_))
    points = GAP_UNIT * game.spec.search.lead_scale
    return Choices(legal, gaps, marks, points, game.new_records(2), *new_beam(game, 1))


@inline
def list_legal(state: GameState, legal: Int64s) -> int:
    count = 0
    for word in range(len(state.legal)):
        for place in each_bit(state.legal[word]):
            legal[count] = 64 * word + place
            count += 1
    return count


@jit
def find_gaps(state: GameState, rules: GameRules, choices: Choices, count: int) -> None:
    """For the first `count` of `choices.legal`.

    Estimates flatter a half-made turn. So the likeliest is played out, and all are marked down by its fall.
    """
    gaps, after, likeliest = choices.gaps, choices.spares[0], choices.spares[1]
    promised = best = -np.inf
    for index in range(count):
        copy_record(after, state)
        hooks.decide(after, rules, choices.legal[index])
        gaps[index] = judge(after, rules, state.player)
        choices.is_half_made[index] = not line_has_ended(after, state)
        if not choices.is_half_made[index]:
            best = max(best, gaps[index])
        elif gaps[index] > promised:
            promised = gaps[index]
            copy_record(likeliest, after)
    kept = promised
    if best > -np.inf and promised > -np.inf:
        refresh_legal(likeliest, rules)
        choices.beams[0].dice[0] = 0
        find_turns(likeliest, rules, choices.beams, choices.pool, 1, 1, False)
        kept = choices.beams[0].best[0].value
    for index in range(count):
        value = gaps[index] - promised + kept if choices.is_half_made[index] else gaps[index]
        gaps[index] = max((value - max(best, kept)) / choices.points_a_unit, WORST_GAP)
