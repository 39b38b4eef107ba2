"""Takes an experiment's measures while its games are played."""

import numpy as np

from bee_benchmarks.arena.players import Sitting
from bee_benchmarks.arena.referee import Referee
from bee_benchmarks.balance.experiment import NO_LEADER, SURVEY, Experiment
from bee_benchmarks.balance.forcing import Forcer, Opener, UseCounter
from bee_benchmarks.balance.judge.judging import Judge
from bee_benchmarks.balance.own_metrics import Events
from bee_envs.engine import Array, copy_record, hooks, kernel
from bee_envs.engine.stepping import next_automatic


@kernel
def _count_barred(
    states: Array, rules: Array, spare: Array, actions: Array, is_barred: Array, seats: Array, counts: Array
) -> None:
    """Try each step on a copy, so that the automatic steps after it are seen too. A seat of -1 skips it."""
    state, rule_set = spare[0], rules[0]
    for i in range(len(states)):
        action = actions[i] if seats[i] >= 0 else -1
        copy_record(state, states[i])
        while action >= 0:
            counts[i] += is_barred[action] and state.player == seats[i]
            hooks.decide(state, rule_set, action)
            action = next_automatic(state, rule_set)


class MeasureRecorder:
    def __init__(self, experiment: Experiment, sitting: Sitting) -> None:
        self._experiment, self._batch = experiment, sitting.batch
        game, size = experiment.game, sitting.batch.size
        kinds = game.action_kinds
        self._kinds = np.array([kinds.index(action.kind) for action in game.actions])
        self._members = np.eye(len(kinds), dtype=np.float32)[self._kinds]
        self._is_barred = np.array([action.kind in experiment.barred for action in game.actions])
        is_first = sitting.seating == 0
        self._barred_seats = np.where(is_first.any(axis=1), is_first.argmax(axis=1), -1)
        self._decisions, self._choices, self._forced, self._turns = np.zeros((4, size), np.int64)
        self._survey = np.zeros((len(SURVEY), size, len(kinds)), np.int64)
        self._leaders = np.full((size, 1), NO_LEADER, np.int8)  # after each turn
        self._uses = UseCounter(experiment, sitting) if experiment.counts_pieces else None
        self._forcer = Forcer(experiment, experiment.forcing, sitting) if experiment.forcing else None
        self._opener = None if experiment.opening is None else Opener(experiment.opening, sitting)
        self._judge = Judge(experiment, sitting) if experiment.is_judged else None
        self._actions: list[Array] = []  # of each step, for users' metrics; -1 once a game is over

    def prepare(self, playing: Array) -> None:
        if self._forcer:
            self._forcer.force(playing)

    def dictate(self, playing: Array) -> Array | None:
        return self._opener.dictate(playing) if self._opener else None

    def see(self, actions: Array, playing: Array) -> None:
        batch, game = self._batch, self._experiment.game
        choices = np.bitwise_count(batch.records["legal"].view(np.uint64)).sum(axis=1, dtype=np.int64)
        is_decision = playing & (choices > 1)
        self._decisions += is_decision
        self._choices += choices * is_decision
        self._note_leaders(playing)
        if self._experiment.surveys_kinds:
            self._survey_kinds(actions, playing)
        if self._uses:
            self._uses.see(actions, playing)
        if self._judge:
            self._judge.see(actions, playing)
        if self._experiment.own_metrics:
            self._actions.append(np.where(playing, actions, -1))
        if self._experiment.barred:
            seats, count = np.where(playing, self._barred_seats, -1), game.compile(_count_barred)
            count(
                batch.records, game.rules, game.new_records(), actions, self._is_barred, seats, self._forced
            )

    def _note_leaders(self, playing: Array) -> None:
        """Who leads on public points and head starts, wherever a turn has just ended."""
        records, game = self._batch.records, self._experiment.game
        slots = np.flatnonzero(playing & (records["turn"] > self._turns))
        if not len(slots):
            return
        turns = self._turns[slots] = records["turn"][slots]
        standings = records["points"][slots, : game.num_players].sum(axis=2) + game.head_start
        self._write_leaders(slots, turns, standings == standings.max(axis=1, keepdims=True))

    def _write_leaders(self, slots: Array, turns: Array, is_ahead: Array) -> None:
        if turns.max() >= self._leaders.shape[1]:
            self._leaders = np.pad(self._leaders, ((0, 0), (0, turns.max() + 32)), constant_values=NO_LEADER)
        self._leaders[slots, turns] = np.where(is_ahead.sum(axis=1) == 1, is_ahead.argmax(axis=1), NO_LEADER)

    def _survey_kinds(self, actions: Array, playing: Array) -> None:
        offered = self._batch.masks[playing] @ self._members > 0
        optional = offered & (offered.sum(axis=1, keepdims=True) > 1)
        played = self._members[actions[playing]] > 0
        self._survey[:, playing] += np.stack([played, optional, played & optional])

    def _lead_changes(self) -> Array:
        """How often a sole leader was followed by another. A spell with the lead shared is passed over."""
        changes, last = np.zeros(len(self._leaders), np.int64), self._leaders[:, 0]
        for leader in self._leaders.T:
            changes += (leader != NO_LEADER) & (last != NO_LEADER) & (leader != last)
            last = np.where(leader == NO_LEADER, last, leader)
        return changes

    def _game_flow(self) -> tuple[Array, ...]:
        """A column for each name in `GAME_FLOW`."""
        turns = self._batch.records["turn"]
        halfway_leaders = self._leaders[np.arange(len(turns)), turns // 2]
        return turns, self._decisions, self._choices, self._lead_changes(), halfway_leaders

    def _own_metrics(self) -> Array:
        """Two columns for each: its value, and whether the game counts."""
        batch, rows = self._batch, []
        for slot, (seed, actions) in enumerate(
            zip(batch.seeds.tolist(), np.transpose(self._actions), strict=True)
        ):
            events = Events(batch.game, seed, actions[actions >= 0].tolist())
            rows.append(
                [metric.measure(batch.state(slot), events) for metric in self._experiment.own_metrics]
            )
        return np.array(rows, np.int64).reshape(batch.size, -1)

    def measures(self) -> Array:
        experiment, records = self._experiment, self._batch.records
        seats = experiment.game.num_players
        winners = (records["winners"][:, None] >> np.arange(seats)) & 1
        self._write_leaders(np.arange(len(records)), records["turn"], winners)
        points = records["points"][:, :seats, : len(experiment.sources)].reshape(len(records), -1)
        survey = list(self._survey) if experiment.surveys_kinds else []
        forced = [self._forced] if experiment.barred else []
        more = [
            column for part in (self._uses, self._judge, self._opener) if part for column in part.columns()
        ]
        own = [self._own_metrics()] if experiment.own_metrics else []
        columns = np.column_stack([*self._game_flow(), points, *survey, *forced, *more, *own])
        return columns[:, [experiment.all_measures.index(name) for name in experiment.measures]]


class RecordingReferee(Referee):
    plan: Experiment

    def new_recorder(self, sitting: Sitting) -> MeasureRecorder:
        return MeasureRecorder(self.plan, sitting)
