"""Information-set tree search in which a move is a whole turn, for a game with an estimate.

The placement search proposes each node's moves, and their estimates give the priors. A node is what its
mover knows, found by a hash of its observation, so nobody in the tree acts on another's secrets. Below
the tree everyone plays hastily greedy turns; at a fixed horizon the estimate judges.

The player's own candidates are compared by sequential halving. The k-th simulation of each meets the same
redrawn world, so that luck cancels out.
"""

import math
from typing import Annotated

import numpy as np

from bee_agents.search.beam import (
    MAX_CANDIDATES,
    Line,
    best_first_actions,
    find_turns,
    fingerprint,
    new_beam,
    redraw,
)
from bee_agents.search.budget import Budget
from bee_agents.search.candidates import rank_by_halving
from bee_envs.engine import (
    MAX_PLAYERS,
    Array,
    Float64,
    Float64s,
    Game,
    GameRules,
    GameState,
    Int8,
    Int32,
    Int32s,
    Int64,
    Record,
    SearchHints,
    clear_record,
    combine,
    copy_record,
    hooks,
    inline,
    is_legal,
    jit,
    kernel,
    lead_of,
    new_records,
    record_words,
    scratch,
    squash,
    win_share,
)
from bee_envs.engine.stepping import step, write_observation

#: The tree stops growing at this size (about 45 MB with its index); later simulations still refine it.
MAX_NODES = 100_000
#: Moves at a node below the root.
REPLIES = 4
MAX_DEPTH = 64
#: The weight of the priors, for values between -1 and 1.
EXPLORATION = 0.25
#: A move that is this share of `lead_scale` worse by the estimate has 1/e of the prior.
PRIOR_TEMPERATURE = 0.15


class Node(Record):
    key: Int64
    moves: Annotated[list[Line], REPLIES]
    priors: Annotated[Float64s, REPLIES]
    totals: Annotated[Float64s, REPLIES]
    visits: Annotated[Int32s, REPLIES]
    count: Int8
    mover: Int8


class Search(Record):
    candidates: Annotated[list[Line], MAX_CANDIDATES]
    totals: Annotated[Float64s, MAX_CANDIDATES]
    visits: Annotated[Int32s, MAX_CANDIDATES]
    seed: Int64
    lead_scale: Float64
    beam: Int32
    rollout_beam: Int32
    wanted: Int32
    horizon: Int32  # turns after the player's own
    found: Int32
    nodes: Int32  # in the tree


@inline
def value_for(state: GameState, rules: GameRules, player: int, lead_scale: float) -> float:
    """From -1 to 1. A finished game's margin counts a little, so that a sure result is still played well."""
    if state.is_over:
        return 0.85 * (2 * win_share(state.winners, player) - 1) + 0.15 * squash(
            lead_of(state, rules, player), lead_scale
        )
    return squash(hooks.estimate(state, rules, player), lead_scale)


@jit
def play_line(world: GameState, rules: GameRules, line: Line) -> None:
    for index in range(line.length):
        if not is_legal(world, line.actions[index]):
            return  # planned in another world that the observation does not tell from this one
        step(world, rules, line.actions[index])


@inline
def _find_place(table: Array, tree: Array, key: int) -> int:
    """Where the node with `key` is in the hash table, or would go."""
    place = key & (len(table) - 1)
    while table[place] and tree[table[place]].key != key:
        place = (place + 1) & (len(table) - 1)
    return place


@inline
def _expand(node: Node, beams: Array, key: int, mover: int, lead_scale: float) -> None:
    beam = beams[0]
    clear_record(node)
    node.key, node.mover, node.count = key, mover, beam.found
    total = 0.0
    for move in range(node.count):
        copy_record(node.moves[move], beam.best[move])
        node.priors[move] = math.exp(
            (beam.best[move].value - beam.best[0].value) / PRIOR_TEMPERATURE / lead_scale
        )
        total += node.priors[move]
    for move in range(node.count):
        node.priors[move] /= total


@inline
def _select(node: Node) -> int:
    """PUCT. A move that has not been tried is expected to do as well as the node has so far."""
    visits, total = 0, 0.0
    for move in range(node.count):
        visits, total = visits + node.visits[move], total + node.totals[move]
    best, best_ucb = 0, -np.inf
    for move in range(node.count):
        mean = (node.totals[move] + total / max(visits, 1)) / (node.visits[move] + 1)
        ucb = mean + EXPLORATION * node.priors[move] * math.sqrt(visits) / (1 + node.visits[move])
        if ucb > best_ucb:
            best, best_ucb = move, ucb
    return best


@kernel
def _search(
    roots: Array,
    rules: Array,
    searches: Array,
    worlds: Array,
    views: Array,
    beams: Array,
    pool: Array,
    tree: Array,
    table: Array,
    alive: Array,
    laps: int,
) -> None:
    """Simulate each of the `alive` candidates `laps` times; with none alive, find the candidates."""
    root, rule_set, search, world, beam = roots[0], rules[0], searches[0], worlds[0], beams[0]
    if len(alive) == 0:
        redraw(world, root, rule_set, beam, search.seed)
        find_turns(world, rule_set, beams, pool, search.beam, search.wanted, False)
        search.found, search.nodes = beam.found, 1
        for candidate in range(beam.found):
            copy_record(search.candidates[candidate], beam.best[candidate])
            search.totals[candidate] = search.visits[candidate] = 0
        return

    nodes, moves, values = scratch(MAX_DEPTH), scratch(MAX_DEPTH), scratch(MAX_PLAYERS, np.float64)
    for simulation in range(laps * len(alive)):
        candidate = alive[simulation % len(alive)]
        redraw(world, root, rule_set, beam, combine(search.seed, search.visits[candidate]))
        line, depth, in_tree = search.candidates[candidate], 0, True
        while True:
            play_line(world, rule_set, line)
            if world.is_over or world.turn > root.turn + search.horizon:
                break
            index = place = key = 0
            if in_tree and depth < MAX_DEPTH:
                write_observation(world, rule_set, world.player, views[0])
                key = combine(fingerprint(record_words(views[0])) ^ world.player, world.turn)
                key = combine(key, fingerprint(world.legal))
                place = _find_place(table, tree, key)
                index = table[place]
            if index == 0:
                grows = in_tree and depth < MAX_DEPTH and search.nodes < len(tree)
                find_turns(world, rule_set, beams, pool, search.rollout_beam, REPLIES if grows else 1, True)
                line, in_tree = beam.best[0], False
                if not grows:
                    continue
                index = table[place] = search.nodes
                search.nodes += 1
                _expand(tree[index], beams, key, world.player, search.lead_scale)
            nodes[depth], moves[depth] = index, _select(tree[index])
            line = tree[index].moves[moves[depth]]
            depth += 1

        for seat in range(rule_set.players):
            values[seat] = value_for(world, rule_set, seat, search.lead_scale)
        search.totals[candidate] += values[root.player]
        search.visits[candidate] += 1
        for level in range(depth):
            node = tree[nodes[level]]
            node.totals[moves[level]] += values[node.mover]
            node.visits[moves[level]] += 1


class TurnSearch:
    """The working space of the search, for one game."""

    def __init__(self, game: Game, simulations: int | None, hints: SearchHints) -> None:
        self._game = game
        self._search = new_records(Search)
        self._search["beam"], self._search["rollout_beam"] = hints.beam, hints.rollout_beam
        self._search["wanted"], self._search["lead_scale"] = hints.candidates, hints.lead_scale
        self._search["horizon"] = round(hints.rounds * game.num_players)
        nodes = min((simulations or MAX_NODES) + 4 * MAX_CANDIDATES, MAX_NODES)
        self._table = np.zeros(2 << nodes.bit_length(), np.int32)
        self._space = (
            self._search,
            game.new_records(),
            new_records(game.spec.observation),
            *new_beam(game, max(hints.beam, hints.rollout_beam)),
            new_records(Node, nodes),
            self._table,
        )

    def run(self, roots: Array, seed: int, budget: Budget, thorough: bool) -> list[tuple[int, float]]:
        """The mover's best actions, best first, each with a value from -1 to 1.

        Unless it is `thorough`, the search stops once all the remaining candidates begin alike.
        """
        search, kernel_ = self._search[0], self._game.compile(_search)
        search["seed"] = seed
        kernel_(roots, self._game.rules, *self._space, np.zeros(0, np.int64), 0)
        self._table[:] = 0
        lines, totals, visits = (
            search[name][: search["found"]] for name in ("candidates", "totals", "visits")
        )

        def simulate(alive: Array, laps: int) -> tuple[Array, Array]:
            kernel_(roots, self._game.rules, *self._space, alive, laps)
            return totals, visits

        def is_settled(alive: Array) -> bool:
            return not thorough and len(set(lines["actions"][alive, 0].tolist())) == 1

        order, values = rank_by_halving(lines["value"], search["lead_scale"], budget, simulate, is_settled)
        return best_first_actions(lines[order], values)
