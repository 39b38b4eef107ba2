"""A quick verdict on every legal action, from the narrowest turn search.

Each action's line is finished as `greedy:beam=1` would, since estimates flatter a half-made turn. Its *gap*
is how the game's estimate at the end compares with the best action's: 0 for the best, less for the others.
"""

from typing import NamedTuple

import numpy as np

from bee_agents.search.beam import Scope, TurnSpace, find_turns, judge, line_has_ended, new_turn_space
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
    points_a_unit: float
    spares: Array
    turns: TurnSpace
    scope: Scope


def new_choices(game: Game) -> Choices:
    legal, gaps = np.zeros(game.num_actions, np.int64), np.zeros(game.num_actions)
    points = GAP_UNIT * game.spec.search.lead_scale
    return Choices(legal, gaps, points, game.new_records(), new_turn_space(game, 1), Scope(1, 1, False))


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
    """For the first `count` of `choices.legal`."""
    gaps, after, beam = choices.gaps, choices.spares[0], choices.turns.beams[0]
    best = -np.inf
    for index in range(count):
        copy_record(after, state)
        hooks.decide(after, rules, choices.legal[index])
        if line_has_ended(after, state):
            gaps[index] = judge(after, rules, state.player, None)
        else:
            refresh_legal(after, rules)
            beam.rng[0] = 0
            find_turns(after, rules, choices.turns, choices.scope, None)
            gaps[index] = beam.best[0].value
        best = max(best, gaps[index])
    for index in range(count):
        gaps[index] = max((gaps[index] - best) / choices.points_a_unit, WORST_GAP)
