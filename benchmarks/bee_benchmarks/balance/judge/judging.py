"""Notes, while games are played, the lead that each seat can expect, and how much its choices differ.

The judge is the learnt player's network, or else the shipped one, or else the game's estimate. It sees a
position as the mover does at the end of a move, which is where a network was trained.
"""

from typing import Any, NamedTuple

import numpy as np

from bee_agents.networks import sparse
from bee_agents.networks.weights import Weights, read_weights
from bee_agents.search.beam import evaluate
from bee_agents.search.moves import MAX_JOINED, Walk, begin_walk, next_move
from bee_benchmarks.arena.players import Sitting
from bee_benchmarks.balance.experiment import HUNDREDTHS, STAGES, UNWEIGHED, Experiment
from bee_benchmarks.balance.network import shipped_network
from bee_envs.engine import (
    Array,
    Bools,
    Float64s,
    GameRules,
    GameState,
    Int64s,
    bind,
    copy_record,
    count_legal,
    inline,
    kernel,
    lead_of,
    new_records,
)
from bee_envs.engine.stepping import advance

#: Weighing every choice costs about as much as playing, so only this many games are weighed.
WEIGHED_GAMES = 300
#: A lead is stored in hundredths of a point, in 32 bits.
_MOST_POINTS = 2e7


class _Space(NamedTuple):
    spares: Array
    walks: Array
    trail: Array
    values: Float64s  # one for each legal action


@inline
def _value(state: GameState, rules: GameRules, seat: int, evaluator: Any) -> float:
    return lead_of(state, rules, seat) if state.is_over else evaluate(state, rules, seat, evaluator)


@inline
def _spread(state: GameState, rules: GameRules, space: _Space, evaluator: Any) -> float:
    """The points by which the best legal action beats the median one. Each counts as its best move."""
    walk, child, values = space.walks[0], space.spares[0], space.values
    count, last_action = 0, -1
    begin_walk(walk, state, MAX_JOINED)
    while next_move(child, state, rules, walk, space.trail):
        value = _value(child, rules, state.player, evaluator)
        if walk.forks[0].action != last_action:
            last_action = walk.forks[0].action
            values[count] = value
            count += 1
        values[count - 1] = max(values[count - 1], value)
    for end in range(1, count):  # best first
        value, index = values[end], end
        while index and values[index - 1] < value:
            values[index] = values[index - 1]
            index -= 1
        values[index] = value
    return values[0] - values[count // 2]


@kernel
def _judge_by_estimate(
    states: Array,
    rules: Array,
    actions: Int64s,
    playing: Bools,
    is_weighed: Bools,
    space: _Space,
    evaluator: Any,
    leads: Float64s,
    spreads: Float64s,
) -> None:
    """Before a step: the mover's expected lead if the step ends its line, and the spread of its choice."""
    for i in range(len(states)):
        if playing[i]:
            state, after = states[i], space.spares[0]
            if is_weighed[i] and count_legal(state) > 1:
                spreads[i] = _spread(state, rules[0], space, evaluator)
            copy_record(after, state)
            if not advance(after, rules[0], actions[i]):
                leads[i] = _value(after, rules[0], state.player, evaluator)


_judge_by_network = bind(_judge_by_estimate, "judge_by_network", sparse.EVALUATOR)


def _network_for(experiment: Experiment) -> Weights | None:
    if experiment.judge:
        return read_weights(experiment.judge, "champion")
    return shipped_network(experiment.game)


class Judge:
    def __init__(self, experiment: Experiment, sitting: Sitting) -> None:
        game, self._batch = experiment.game, sitting.batch
        weights = _network_for(experiment)
        self._evaluator = sparse.new_network(game, *sparse.join(game, weights)) if weights else None
        self._judge = game.compile(_judge_by_network if weights else _judge_by_estimate)
        trail = game.new_records(MAX_JOINED)
        self._space = _Space(game.new_records(), new_records(Walk), trail, np.zeros(game.num_actions))
        self._is_weighed = (sitting.games < WEIGHED_GAMES) & experiment.surveys_kinds
        #: By slot and turn: its mover, that seat's expected lead at its end, and its widest choice.
        self._movers = np.full((sitting.batch.size, 1), -1)
        self._leads = np.zeros((sitting.batch.size, 1))
        self._spreads = np.zeros((sitting.batch.size, 1))

    def _make_room(self, turn: int) -> None:
        if turn >= self._movers.shape[1]:
            more = (0, 0), (0, turn + 32)
            self._movers = np.pad(self._movers, more, constant_values=-1)
            self._leads, self._spreads = np.pad(self._leads, more), np.pad(self._spreads, more)

    def see(self, actions: Array, playing: Array) -> None:
        batch = self._batch
        leads, spreads = np.full(batch.size, np.nan), np.zeros(batch.size)
        steps = batch.records, batch.game.rules, actions, playing, self._is_weighed
        self._judge(*steps, self._space, self._evaluator, leads, spreads)
        turns = batch.records["turn"]
        self._make_room(int(turns.max()))
        places = np.arange(batch.size), turns
        self._spreads[places] = np.maximum(self._spreads[places], spreads)
        ended = np.flatnonzero(~np.isnan(leads))
        self._movers[ended, turns[ended]] = batch.players[ended]
        self._leads[ended, turns[ended]] = leads[ended]

    def columns(self) -> list[Array]:
        """At each stage: every seat's latest expected lead; then the movers; then their widest choices."""
        batch = self._batch
        self._make_room(int(batch.records["turn"].max()))
        slots, numbers = np.arange(batch.size)[:, None], np.arange(self._movers.shape[1])
        turns = (batch.records["turn"][:, None] * (np.arange(STAGES) + 0.5) / STAGES).astype(np.int64)
        leads = []
        for seat in range(batch.game.num_players):
            latest = np.maximum.accumulate(np.where(self._movers == seat, numbers, -1), axis=1)[slots, turns]
            leads.append(_in_hundredths(np.where(latest >= 0, self._leads[slots, latest], 0)))
        is_weighed = self._is_weighed[:, None] & (self._movers[slots, turns] >= 0)
        spreads = np.where(is_weighed, _in_hundredths(self._spreads[slots, turns]), UNWEIGHED)
        return [*leads, self._movers[slots, turns], spreads]


def _in_hundredths(points: Array) -> Array:
    return np.rint(HUNDREDTHS * np.clip(points, -_MOST_POINTS, _MOST_POINTS)).astype(np.int64)
