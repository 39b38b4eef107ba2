"""Information-set tree search in which a move is a whole turn, for a game with an estimate.

This is the simulation of `mcts`, after the root search has played one of the player's own candidates. The
turn search proposes each node's moves, and their estimates give the priors. A node is what its mover knows,
so nobody in the tree acts on another's secrets. Below the tree everyone plays hastily greedy turns; at a
fixed horizon the estimate judges.
"""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from bee_agents.search.beam import (
    MAX_CANDIDATES,
    Beam,
    Line,
    Scope,
    TurnSpace,
    best_first_actions,
    find_turns,
    fingerprint,
    play_line,
)
from bee_agents.search.budget import Budget
from bee_agents.search.candidates import RootSearch, final_value, search_root, simulate
from bee_envs.engine import (
    MAX_PLAYERS,
    Array,
    Float64s,
    Game,
    GameRules,
    GameState,
    Int8,
    Int32s,
    Int64,
    Record,
    SearchHints,
    bind,
    clear_record,
    combine,
    copy_record,
    hooks,
    inline,
    jit,
    new_records,
    record_words,
    scratch,
    squash,
)
from bee_envs.engine.stepping import write_observation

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


class Tree(NamedTuple):
    """The nodes below the root, and how a simulation plays."""

    nodes: Array  # the first stands for "none"
    places: Int32s  # a hash table of places in `nodes`
    size: Int32s  # one number: the places in use
    views: Array  # a spare observation
    expanding: Scope
    playing: Scope
    horizon: int  # turns after the player's own
    lead_scale: float


@jit
def _knowledge_key(state: GameState, rules: GameRules, view: Any) -> int:
    """A hash of what the mover knows and may do. `view` is a spare record of the game's observation."""
    write_observation(state, rules, state.player, view)
    key = combine(fingerprint(record_words(view)) ^ state.player, state.turn)
    return combine(key, fingerprint(state.legal))


@inline
def _find_place(tree: Tree, key: int) -> int:
    """Where the node with `key` is in the hash table, or would go."""
    places = tree.places
    place = key & (len(places) - 1)
    while places[place] and tree.nodes[places[place]].key != key:
        place = (place + 1) & (len(places) - 1)
    return place


@inline
def _expand(node: Node, beam: Beam, key: int, mover: int, lead_scale: float) -> None:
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


@inline
def _back_up(world: GameState, rules: GameRules, player: int, tree: Tree, path: Array, depth: int) -> float:
    """Add each mover's value of `world` to the moves on the path, and give the player's."""
    values = scratch(MAX_PLAYERS, np.float64)
    for seat in range(rules.players):
        if world.is_over:
            values[seat] = final_value(world, rules, seat, tree.lead_scale)
        else:
            values[seat] = squash(hooks.estimate(world, rules, seat), tree.lead_scale)
    for level in range(depth):
        node, move = tree.nodes[path[level] // REPLIES], path[level] % REPLIES
        node.totals[move] += values[node.mover]
        node.visits[move] += 1
    return values[player]


@jit
def _simulate_in_tree(
    world: GameState, root: GameState, rules: GameRules, turns: TurnSpace, evaluator: Any, tree: Tree
) -> float:
    """Select down the tree, expand one node, play on to the horizon, and back up."""
    beam, path = turns.beams[0], scratch(MAX_DEPTH)
    depth, in_tree = 0, True
    while not world.is_over and world.turn <= root.turn + tree.horizon:
        node = place = key = 0
        in_tree = in_tree and depth < MAX_DEPTH
        if in_tree:
            key = _knowledge_key(world, rules, tree.views[0])
            place = _find_place(tree, key)
            node = tree.places[place]
        if node == 0:
            grows = in_tree and tree.size[0] < len(tree.nodes)
            find_turns(world, rules, turns, tree.expanding if grows else tree.playing, evaluator)
            in_tree = False
            if grows:
                node = tree.places[place] = tree.size[0]
                tree.size[0] += 1
                _expand(tree.nodes[node], beam, key, world.player, tree.lead_scale)
        line = beam.best[0]
        if node:
            move = _select(tree.nodes[node])
            line = tree.nodes[node].moves[move]
            path[depth] = node * REPLIES + move
            depth += 1
        play_line(world, rules, line)
    return _back_up(world, rules, root.player, tree, path, depth)


_search_with_tree = bind(search_root, "search_with_tree", {simulate: _simulate_in_tree})


class TurnSearch:
    """The working space of the search, for one game."""

    def __init__(self, game: Game, simulations: int | None, hints: SearchHints) -> None:
        nodes = min((simulations or MAX_NODES) + 4 * MAX_CANDIDATES, MAX_NODES)
        self._tree = Tree(
            nodes=new_records(Node, nodes),
            places=np.zeros(2 << nodes.bit_length(), np.int32),
            size=np.ones(1, np.int32),
            views=new_records(game.spec.observation),
            expanding=Scope(hints.rollout_beam, REPLIES, True),
            playing=Scope(hints.rollout_beam, 1, True),
            horizon=round(hints.rounds * game.num_players),
            lead_scale=float(hints.lead_scale),
        )
        proposing = Scope(hints.beam, hints.candidates, False)
        self._root = RootSearch(game, _search_with_tree, proposing, hints.rollout_beam, None, self._tree)

    def run(self, roots: Array, seed: int, budget: Budget, thorough: bool) -> list[tuple[int, float]]:
        """The mover's best actions, best first, each with a value from -1 to 1.

        Unless it is `thorough`, the search stops once all the remaining candidates begin alike.
        """
        self._tree.places[:] = 0
        self._tree.size[0] = 1
        lines = self._root.propose(roots, seed, seed)

        def goes_on(alive: Array) -> bool:
            return thorough or len(set(lines["actions"][alive, 0].tolist())) > 1

        places = np.arange(len(lines))
        return best_first_actions(*self._root.compare(roots, places, self._tree.lead_scale, budget, goes_on))
