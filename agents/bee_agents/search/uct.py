"""Information-set tree search with random rollouts, one node a step, for a game without an estimate.

Each simulation redraws what the player cannot know. An action is explored in proportion to how often it was
available. In a game without chance or secrets, won and lost positions are also proved.
"""

import math

import numpy as np

from bee_agents.search.budget import Budget
from bee_envs.engine import (
    MAX_PLAYERS,
    Array,
    Float32,
    Game,
    GameRules,
    GameState,
    Int8,
    Int16,
    Int32,
    Record,
    bit,
    clear_record,
    combine,
    copy_record,
    count_legal,
    inline,
    is_legal,
    kernel,
    new_records,
    payoff_of_winners,
    scratch,
)
from bee_envs.engine.stepping import determinize, random_action, step

#: The tree stops growing at this size (72 MB); later simulations still refine it.
MAX_NODES = 2_000_000
#: Suits returns between -1 and 1.
EXPLORATION = 1.4
UNPROVED = -1


class Node(Record):
    value: Float32  # the mean return of the seat that took `action`
    doubt: Float32  # 1 / sqrt(visits), or 0 once it is proved
    visits: Int32
    available: Int32
    parent: Int32
    child: Int32  # the newest; 0 for none
    sibling: Int32
    action: Int16
    choices: Int16  # legal actions here, less the children that are proved
    mover: Int8
    winners: Int8  # with best play, or UNPROVED


@inline
def _select(tree: Array, parent: int, state: GameState) -> tuple[int, int]:
    """The most urgent legal child, and how many legal actions have a child."""
    best, best_ucb, tried = 0, -np.inf, 0
    available, breadth = 0, 0.0
    index = tree[parent].child
    while index:
        node = tree[index]
        if is_legal(state, node.action):
            tried += 1
            node.available += 1
            if node.available != available:
                available = node.available
                breadth = EXPLORATION * math.sqrt(math.log(available))
            ucb = node.value + breadth * node.doubt
            if ucb > best_ucb:
                best, best_ucb = index, ucb
        index = node.sibling
    return best, tried


@inline
def _untried_action(tree: Array, parent: int, state: GameState, rng: Array) -> int:
    """Draw one. This spoils `state.legal`, which the next step lists again."""
    index = tree[parent].child
    while index:
        state.legal[tree[index].action >> 6] &= ~bit(tree[index].action & 63)
        index = tree[index].sibling
    return random_action(state, rng, 0)


@inline
def _add_child(tree: Array, parent: int, index: int, action: int, mover: int) -> None:
    node = tree[index]
    clear_record(node)
    node.action, node.mover, node.parent, node.winners = action, mover, parent, UNPROVED
    node.available = tree[parent].visits + 1 if tree[parent].choices else 1
    node.sibling, tree[parent].child = tree[parent].child, index


@inline
def _prove(tree: Array, rules: GameRules, index: int, winners: int) -> None:
    """Mark a node as proved, and with it each ancestor that has a sure win or only proved children."""
    while index:
        node = tree[index]
        node.winners, node.doubt, node.value = winners, 0, payoff_of_winners(winners, rules, node.mover)
        index = node.parent
        tree[index].choices -= 1
        if node.value < 1:
            if tree[index].choices:
                return
            best = other = tree[index].child
            while other:
                best = other if tree[other].value > tree[best].value else best
                other = tree[other].sibling
            winners = tree[best].winners
    tree[0].winners = winners


@inline
def _back_up(tree: Array, rules: GameRules, index: int, winners: int) -> None:
    payoffs = scratch(MAX_PLAYERS, np.float64)
    for seat in range(rules.players):
        payoffs[seat] = payoff_of_winners(winners, rules, seat)
    while index:
        node = tree[index]
        node.visits += 1
        if node.winners == UNPROVED:
            node.value += (payoffs[node.mover] - node.value) / node.visits
            node.doubt = 1 / math.sqrt(node.visits)
        index = node.parent
    tree[0].visits += 1


@kernel
def _simulate(
    roots: Array, rules: Array, worlds: Array, tree: Array, size: int, seed: int, count: int, is_certain: bool
) -> int:
    """Run `count` more simulations on a tree of `size` nodes, and return its new size."""
    root, world, rule_set, rng = roots[0], worlds[0], rules[0], scratch(1)
    if size == 0:
        clear_record(tree[0])
        tree[0].winners, tree[0].choices, size = UNPROVED, count_legal(root) * is_certain, 1
    for _ in range(count):
        if tree[0].winners != UNPROVED:
            break
        rng[0] = combine(seed, tree[0].visits)
        copy_record(world, root)
        if not is_certain:
            determinize(world, rule_set, root.player, rng[0])
        index = 0
        while not world.is_over and tree[index].winners == UNPROVED:
            best, tried = _select(tree, index, world)
            if tried == count_legal(world):
                step(world, rule_set, tree[best].action)
                index = best
                continue
            if size < len(tree):
                _add_child(tree, index, size, _untried_action(tree, index, world, rng), world.player)
                index, size = size, size + 1
                step(world, rule_set, tree[index].action)
                tree[index].choices = count_legal(world) * is_certain
                if is_certain and world.is_over:
                    _prove(tree, rule_set, index, world.winners)
            while not world.is_over:
                step(world, rule_set, random_action(world, rng, 0))
        _back_up(tree, rule_set, index, world.winners if world.is_over else tree[index].winners)
    return size


class StepSearch:
    """The working space of the search, for one game."""

    def __init__(self, game: Game, simulations: int | None) -> None:
        self._game = game
        self._worlds = game.new_records()
        self._tree = new_records(Node, min((simulations or MAX_NODES) + 1, MAX_NODES))
        self._is_certain = game.spec.resample is None and game.spec.resolve_chance is None

    def run(self, roots: Array, seed: int, budget: Budget, thorough: bool) -> list[tuple[int, float]]:
        """The mover's actions, best first, with mean returns. Only `thorough` searches a lone choice."""
        game, tree, size = self._game, self._tree, 0
        simulate = game.compile(_simulate)

        def run_chunk(count: int) -> bool:
            nonlocal size
            size = simulate(roots, game.rules, self._worlds, tree, size, seed, count, self._is_certain)
            return bool(tree["winners"][0] != UNPROVED)

        if not thorough and count_legal(roots[0]) == 1:
            budget = Budget(1, None)
        budget.spend(run_chunk, first_chunk=64)
        children = tree[np.flatnonzero(tree["parent"][1:size] == 0) + 1]
        means, is_proved = children["value"], children["winners"] != UNPROVED
        # A proved result counts first where it is a win or a loss; otherwise the most visited is the surest.
        certainty = np.where(is_proved, np.sign(means), 0)
        order = np.lexsort((-means, -children["visits"], -certainty))
        if tree["winners"][0] != UNPROVED:
            order = order[np.argsort(-np.where(is_proved, means, -np.inf)[order], kind="stable")]
        return list(zip(children["action"][order].tolist(), means[order].tolist(), strict=True))
