"""Whole turns by plain enumeration, sharing nothing with the beam, as the yardstick for `greedy`."""

import numpy as np

from bee_agents.search.beam import judge, line_has_ended
from bee_envs.engine import copy_record, count_legal, hooks, inline, kernel, points_of, scratch, uniform
from bee_envs.engine.stepping import nth_legal, random_action, refresh_legal

DEPTH = 64


@inline
def worth(state, rules, player, by_points):
    return float(points_of(state, player)) if by_points else judge(state, rules, player, None)


@kernel
def best_turn(starts, rules, stack, by_points, limit, samples, seed, line):
    """The best value among the turns that begin with the steps in `line` (ended by -1), which gets that turn.

    Returns it with whether every turn was seen. After `limit` nodes, `samples` random turns are tried.
    """
    start, rule_set = starts[0], rules[0]
    tried, path, given, dice = scratch(DEPTH), scratch(DEPTH), scratch(DEPTH), scratch(1)
    fixed = 0
    while line[fixed] >= 0:
        given[fixed] = line[fixed]
        fixed += 1
    dice[0] = seed
    copy_record(stack[0], start)
    best, depth, nodes, complete = -np.inf, 0, 0, True
    while depth >= 0:
        if complete and nodes == limit:
            complete, depth = False, 0
        if complete and tried[depth] == (1 if depth < fixed else count_legal(stack[depth])):
            depth -= 1
            continue
        if depth < fixed:
            path[depth] = given[depth]
        else:
            path[depth] = (
                nth_legal(stack[depth], tried[depth]) if complete else random_action(stack[depth], dice, 0)
            )
        tried[depth] += 1
        nodes += 1
        child = stack[depth + 1]
        copy_record(child, stack[depth])
        hooks.decide(child, rule_set, path[depth])
        if not line_has_ended(child, start):
            refresh_legal(child, rule_set)
            depth += 1
            tried[depth] = 0
            continue
        value = worth(child, rule_set, start.player, by_points)
        if by_points:
            value += 1e-3 * uniform(dice, 0)  # ties go at random
        if value > best:
            best = value
            for index in range(depth + 1):
                line[index] = path[index]
            line[depth + 1] = -1
        if not complete:
            depth, samples = 0, samples - 1
            if samples <= 0:
                break
    return best, complete


def search(state, by_points=False, limit=10**9, samples=0, seed=0, prefix=()):
    """The best value, whether the search was exhaustive, and the best turn with its automatic steps."""
    game, line = state.game, np.full(DEPTH + 1, -1)
    line[: len(prefix)] = prefix
    stack = game.new_records(DEPTH + 1)
    value, complete = game.compile(best_turn)(
        state.records, game.rules, stack, by_points, limit, samples, seed, line
    )
    return value, complete, line[: line.tolist().index(-1)].tolist()


@kernel
def half_step(states, rules, action):
    """Decide without resolving chance or taking automatic steps."""
    hooks.decide(states[0], rules[0], action)
    if not states[0].chance_pending:
        refresh_legal(states[0], rules[0])


def turn_of(agent, state):
    """The steps that `agent` takes up to the turn's end or its first reveal, automatic ones included."""
    now, steps = state.copy(), []
    while not steps or not line_has_ended(now.records[0], state.records[0]):
        steps.append(agent.act(now))
        state.game.compile(half_step)(now.records, state.game.rules, steps[-1])
    return steps


class PointsNow:
    """Takes the most points now: by enumeration up to 20,000 nodes, then among 3,000 random turns."""

    def __init__(self, seed=0):
        self.seed = seed

    def reset(self, game, seat, seed):
        self.seed = seed % 2**32

    def act(self, state):
        self.seed += 1
        return search(state.resample(state.player, self.seed), True, 20_000, 3_000, self.seed)[2][0]
