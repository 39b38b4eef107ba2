"""Lists, for many positions at once, the mover's features and those that each of its moves changes."""

import contextlib
from typing import NamedTuple

import numpy as np

from bee_agents.networks.sparse import BY_FEATURE, BY_LEAD, BY_PLAYERS, FIRST_BIAS, WIDE
from bee_agents.policies.by_features import next_joined_move
from bee_agents.search.moves import MAX_JOINED, Walk, begin_walk
from bee_envs.engine import (
    MAX_PLAYERS,
    Array,
    BadInputError,
    Bools,
    Features,
    Float32s,
    Game,
    Int64s,
    inline,
    kernel,
    new_records,
    require,
    squash,
)
from bee_envs.engine.stepping import banked_lead, write_features

# The rows of the first layer, in the order of the sparse network's flat array.
BIAS_ROW = 0
LEAD_ROW = (BY_LEAD - FIRST_BIAS) // WIDE
PLAYER_ROWS = (BY_PLAYERS - FIRST_BIAS) // WIDE
FEATURE_ROWS = (BY_FEATURE - FIRST_BIAS) // WIDE


class Bags(NamedTuple):
    """Lists of rows of the first layer, each row with an amount. Bag i begins at `starts[i]`."""

    rows: Int64s
    amounts: Float32s
    starts: Int64s  # one more than there are bags

    def first(self, count: int) -> "Bags":
        end = self.starts[count]
        return Bags(self.rows[:end].copy(), self.amounts[:end].copy(), self.starts[: count + 1].copy())


class Listing(NamedTuple):
    """A *choice* is a legal action of one position. It begins one move or several."""

    features: Bags  # one a position
    changes: Bags  # one a move
    gains: Float32s  # for each move: its change in the banked lead, in scales
    choices: Int64s  # for each move: the choice that begins it
    positions: Int64s  # for each choice
    actions: Int64s  # for each choice


class _Space(NamedTuple):
    rules: Array  # by number of players
    scale: float
    walks: Array
    trail: Array
    children: Array
    features: Array  # before a move, and after it
    tally: Float32s  # by feature; all zero between moves


@inline
def _put(bags: Bags, at: int, row: int, amount: float) -> int:
    bags.rows[at] = row
    bags.amounts[at] = amount
    return at + 1


@inline
def _add_position(bags: Bags, bag: int, features: Features, players: int, lead: float) -> None:
    at = _put(bags, bags.starts[bag], BIAS_ROW, 1.0)
    at = _put(bags, at, PLAYER_ROWS + players - 1, 1.0)
    at = _put(bags, at, LEAD_ROW, lead)
    for index in range(features.count):
        at = _put(bags, at, FEATURE_ROWS + features.ids[index], features.amounts[index])
    bags.starts[bag + 1] = at


@inline
def _empty_tally(bags: Bags, at: int, features: Features, tally: Float32s) -> int:
    """Every entry is written, and kept only if it is a change, since a branch here is mispredicted."""
    for index in range(features.count):
        feature = features.ids[index]
        _put(bags, at, FEATURE_ROWS + feature, tally[feature])
        at += tally[feature] != 0
        tally[feature] = 0
    return at


@inline
def _add_change(
    bags: Bags, bag: int, before: Features, after: Features, lead: float, tally: Float32s
) -> None:
    for index in range(after.count):
        tally[after.ids[index]] += after.amounts[index]
    for index in range(before.count):
        tally[before.ids[index]] -= before.amounts[index]
    at = _put(bags, bags.starts[bag], LEAD_ROW, lead)
    at = _empty_tally(bags, at, after, tally)
    bags.starts[bag + 1] = _empty_tally(bags, at, before, tally)


@kernel
def _list_each(
    states: Array, players: Int64s, allowed: Bools, space: _Space, out: Listing
) -> tuple[int, int]:
    """Returns the numbers of moves and of choices, or -1 for both if `out` is too small."""
    walk, child, scale = space.walks[0], space.children[0], space.scale
    before, after = space.features[0], space.features[1]
    moves = choices = 0
    for i in range(len(states)):
        state, rules = states[i], space.rules[players[i]]
        seat = state.player
        write_features(state, rules, seat, before)
        lead = banked_lead(state, rules, seat)
        _add_position(out.features, i, before, players[i], squash(lead, scale))
        last_action = -1
        begin_walk(walk, state, MAX_JOINED)
        while next_joined_move(child, state, rules, walk, space.trail):
            action = walk.forks[0].action
            if not allowed[i, action]:
                continue
            room = len(out.changes.rows) - out.changes.starts[moves]
            if moves == len(out.gains) or room <= 2 * len(after.ids):
                return -1, -1
            if action != last_action:
                last_action = action
                out.positions[choices] = i
                out.actions[choices] = action
                choices += 1
            write_features(child, rules, seat, after)
            later = banked_lead(child, rules, seat)
            _add_change(
                out.changes, moves, before, after, squash(later, scale) - squash(lead, scale), space.tally
            )
            out.gains[moves] = (later - lead) / scale
            out.choices[moves] = choices - 1
            moves += 1
    return moves, choices


def _new_bags(bags: int, entries: int) -> Bags:
    return Bags(np.empty(entries, np.int64), np.empty(entries, np.float32), np.zeros(bags + 1, np.int64))


class Lister:
    """Serves every number of players that the game's options allow."""

    def __init__(self, game: Game, scale: float) -> None:
        self._game = game
        rules = new_records(game.spec.rules, MAX_PLAYERS + 1)
        self._player_counts = []
        for players in game.spec.players:
            with contextlib.suppress(BadInputError):  # as with a head start, or an option for solo alone
                rules[players] = (
                    game if players == game.num_players else game.replace(players=players)
                ).rules[0]
                self._player_counts.append(players)
        self._space = _Space(
            rules=rules,
            scale=scale,
            walks=new_records(Walk),
            trail=game.new_records(MAX_JOINED),
            children=game.new_records(),
            features=game.new_features(2),
            tally=np.zeros(game.feature_set.size, np.float32),
        )
        self._make_room(positions=1, moves=64)

    def _make_room(self, positions: int, moves: int) -> None:
        most = self._game.feature_set.most_active + FEATURE_ROWS
        self._out = Listing(
            _new_bags(positions, positions * most),
            _new_bags(moves, 32 * moves + 2 * most),
            np.empty(moves, np.float32),
            *np.empty((3, moves), np.int64),
        )

    def __call__(self, states: Array, players: Array, allowed: Array) -> Listing:
        """`allowed` has a row of bools a state. Its other actions are left out."""
        require(
            np.isin(players, self._player_counts).all(), "the policy's game cannot have that many players"
        )
        if len(states) >= len(self._out.features.starts):
            self._make_room(len(states), len(self._out.gains))
        list_each = self._game.compile(_list_each)
        while (counts := list_each(states, players, allowed, self._space, self._out))[0] < 0:
            self._make_room(len(self._out.features.starts) - 1, 2 * len(self._out.gains))
        out, (moves, choices) = self._out, counts
        return Listing(
            out.features.first(len(states)),
            out.changes.first(moves),
            out.gains[:moves].copy(),
            out.choices[:moves].copy(),
            out.positions[:choices].copy(),
            out.actions[:choices].copy(),
        )
