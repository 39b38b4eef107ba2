"""Counts what happens to a game's pieces while it is played, and forces a piece or an opening."""

import functools

import numpy as np

from bee_agents.random import RandomAgent
from bee_benchmarks.arena.players import Sitting
from bee_benchmarks.balance.experiment import ANY_OPENING, NO_OPENING, USES, Experiment, Forcing
from bee_envs.engine import Array, State, Step, count_legal, kernel, require
from bee_envs.engine.stepping import refresh_legal


@kernel
def _refresh_each(states: Array, rules: Array, slots: Array) -> bool:
    """List the legal actions anew. Returns whether each of these states has any."""
    can_all_move = True
    for slot in slots:
        refresh_legal(states[slot], rules[0])
        can_all_move &= count_legal(states[slot]) > 0
    return can_all_move


class Forcer:
    """The deals take the forced pieces in turn, and the games of one deal force it on each seat in turn."""

    def __init__(self, experiment: Experiment, forcing: Forcing, sitting: Sitting) -> None:
        self._set = experiment.piece_sets[forcing.piece_set]
        self._batch, self._seat = sitting.batch, sitting.turn
        self._pieces = np.take(forcing.pieces, sitting.games // experiment.deal_games, mode="wrap").tolist()
        self._is_open = np.ones(sitting.batch.size, np.bool_)

    def force(self, playing: Array) -> None:
        batch, game = self._batch, self._batch.game
        slots = np.flatnonzero(playing & self._is_open)
        if not (len(slots) and self._set.force):
            return
        for slot in slots.tolist():
            is_done = self._set.force(batch.records[slot], game.wide_rules, self._pieces[slot], self._seat)
            self._is_open[slot] = not is_done
        can_move = game.compile(_refresh_each)(batch.records, game.rules, slots)
        require(can_move, f"forcing one of the {self._set.name} leaves a player without a legal action")
        batch.copy_slots(slots, slots)  # which writes their masks


class Opener:
    """Makes the first choice of each game. Where the wanted action is not legal, the player chooses."""

    def __init__(self, opening: int, sitting: Sitting) -> None:
        self._opening, self._batch = opening, sitting.batch
        self._agent = RandomAgent(seed=1 + sitting.turn)
        self._is_open = np.ones(sitting.batch.size, np.bool_)
        self._played = np.full(sitting.batch.size, NO_OPENING)
        self._seats = np.zeros(sitting.batch.size, np.int64)

    def dictate(self, playing: Array) -> Array | None:
        batch = self._batch
        if not self._is_open.any():
            return None
        is_due = playing & self._is_open & (np.count_nonzero(batch.masks, axis=1) > 1)
        self._is_open &= ~is_due
        self._seats[is_due] = batch.players[is_due]
        if self._opening == ANY_OPENING:
            wanted = self._agent.act_batch(batch, is_due)
        else:
            wanted = np.full(batch.size, self._opening)
            is_due &= batch.masks[:, self._opening] > 0
        self._played[is_due] = wanted[is_due]
        return np.where(is_due, wanted, -1)

    def columns(self) -> list[Array]:
        return [self._played, self._seats]


class UseCounter:
    """A step is counted once its result is known, which is when the next one is seen or the games end."""

    def __init__(self, experiment: Experiment, sitting: Sitting) -> None:
        self._sets, self._batch = experiment.piece_sets, sitting.batch
        self._uses = [np.zeros((sitting.batch.size, len(s.pieces), len(USES)), np.int64) for s in self._sets]
        self._last: tuple[Array, Array, Array, Array] | None = None

    def see(self, actions: Array, playing: Array) -> None:
        self._count_last_step()
        batch = self._batch
        self._last = batch.records.copy(), batch.masks > 0, actions.copy(), np.flatnonzero(playing)

    def _explain(self, records: Array, action: int) -> list[dict[str, object]]:
        return State(self._batch.game, bytearray(records.tobytes())).explain(action)

    def _count_last_step(self) -> None:
        if self._last is None:
            return
        records, masks, actions, slots = self._last
        self._last, rules = None, self._batch.game.wide_rules
        for slot in slots.tolist():
            action = int(actions[slot])
            explain = functools.cache(functools.partial(self._explain, records[slot : slot + 1], action))
            step = Step(records[slot], self._batch.records[slot], masks[slot], action, explain)
            for piece_set, uses in zip(self._sets, self._uses, strict=True):
                for piece, *counts in piece_set.count(step, rules) if piece_set.count else ():
                    uses[slot, piece] += counts

    def columns(self) -> list[Array]:
        self._count_last_step()
        return [uses.reshape(len(uses), -1) for uses in self._uses]
