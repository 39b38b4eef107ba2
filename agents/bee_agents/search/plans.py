"""Plans: a line that is found once, and then played step by step for as long as the game follows it."""

import math
from typing import Any, NamedTuple

from bee_agents.base import choice_seed
from bee_agents.search.beam import Beam, Line, Scope, TurnSpace, fingerprint, rank_turns, redraw
from bee_envs.engine import (
    Array,
    Bools,
    GameRules,
    GameState,
    Int16,
    Int64,
    Int64s,
    Record,
    Slot,
    combine,
    copy_record,
    count_legal,
    inline,
    kernel,
    record_words,
    uniform,
)
from bee_envs.engine.stepping import advance, determinize, nth_legal


class Plan(Record):
    line: Line
    expected: Int64  # the key of the position in which its next step is due
    taken: Int16  # of its steps


class PlanSpace(NamedTuple):
    """The plans of an agent, one a slot, and their working space."""

    plans: Array
    worlds: Array
    temperature: float  # in points; above 0, the line is drawn from among the best


@inline
def _key(world: GameState, rules: GameRules, slot: Slot, later: int) -> int:
    """A hash of what the mover knows. It redraws `world`: with one seed, equal knowledge gives equal states.

    Hashing the observation would do too, but that is slow to compile, and nothing else here needs it.
    """
    determinize(world, rules, world.player, 0)
    return combine(combine(fingerprint(record_words(world)), slot.seed), slot.steps + later)


@kernel
def follow_plans(
    states: Array, rules: Array, slots: Array, space: PlanSpace, waiting: Bools, actions: Int64s
) -> int:
    """Give each `waiting` slot its plan's next action, or its only one. Returns how many wait for a plan."""
    rule_set, world, left = rules[0], space.worlds[0], 0
    for i in range(len(states)):
        if not waiting[i]:
            continue
        state, plan = states[i], space.plans[i]
        is_spent = plan.taken == plan.line.length
        copy_record(world, state)
        if is_spent and count_legal(state) == 1:
            actions[i] = nth_legal(state, 0)
        elif is_spent or (plan.taken and plan.expected != _key(world, rule_set, slots[i], 0)):
            left += 1
            continue
        else:
            actions[i] = plan.line.actions[plan.taken]
            plan.taken += 1
            if plan.taken < plan.line.length:
                copy_record(world, state)
                advance(world, rule_set, actions[i])
                plan.expected = _key(world, rule_set, slots[i], 1)
        waiting[i] = False
    return left


@inline
def _draw_line(beam: Beam, best: int, temperature: float) -> int:
    """The place of a line, drawn by the softmax of the lines' values."""
    place, total = best, 0.0
    for other in range(beam.found):
        weight = math.exp(min(beam.best[other].value - beam.best[best].value, 0.0) / temperature)
        total += weight
        if uniform(beam.rng, 0) * total < weight:
            place = other
    return place


@kernel
def plan_best_lines(
    states: Array,
    rules: Array,
    slots: Array,
    seed: int,
    chosen: Int64s,
    space: PlanSpace,
    search: tuple[TurnSpace, Scope, Any],
) -> None:
    """Give each `chosen` slot the line that the evaluator likes best, with no simulation."""
    turns, scope, evaluator = search
    rule_set, world, beam = rules[0], space.worlds[0], turns.beams[0]
    for i in chosen:
        redraw(world, states[i], rule_set, beam, combine(choice_seed(seed, slots[i]), -1))
        place = rank_turns(world, rule_set, turns, scope, evaluator)
        if space.temperature > 0:
            place = _draw_line(beam, place, space.temperature)
        copy_record(space.plans[i].line, beam.best[place])
        space.plans[i].taken = 0
