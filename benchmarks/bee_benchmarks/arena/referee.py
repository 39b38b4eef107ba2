"""`Referee`: plays any stretch of a plan's games. A game's row depends on its number alone."""

import time
import uuid
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from bee_agents.random import RandomAgent
from bee_benchmarks.arena.isolated import UserAgent
from bee_benchmarks.arena.plan import Plan
from bee_benchmarks.arena.players import BuiltinPlayer, Player, Sitting, UserPlayer
from bee_benchmarks.arena.playouts import finish_if_random
from bee_benchmarks.arena.repeats import COMPARED_GAMES, TRAIL_FACTOR, fingerprints
from bee_benchmarks.arena.results.rows import FORFEIT, new_rows
from bee_envs.engine import Array

#: Games played side by side. More would spill out of the processor's cache.
BATCH_SIZE = 1024
#: A policy's call costs much the same for many games as for one, so only this share counts towards a stretch.
POLICY_SHARE = 1 / 16


@dataclass
class Played:
    rows: Array
    clock: Array  # for each entrant: seconds and moves
    reasons: dict[int, str] = field(default_factory=dict)  # for forfeits, by game
    actions: dict[int, list[int]] = field(default_factory=dict)  # of the recorded games
    seconds: float = 0.0  # the part of its time that a longer stretch would multiply


class Recorder(Protocol):
    def prepare(self, playing: Array) -> None:
        """Called before the movers choose. An experiment may change their states here."""

    def dictate(self, playing: Array) -> Array | None:
        """Any actions that are played without asking the movers, with -1 in the other slots."""

    def see(self, actions: Array, playing: Array) -> None:
        """Called before each step of a sitting."""

    def measures(self) -> Array:
        """The plan's measures for each game, once all have ended."""


class Referee:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._user_agents: list[UserAgent] = []
        self._players: list[Player] = []
        self._listeners: dict[int, UserPlayer] = {}  # by entrant

    def __getstate__(self) -> dict[str, Any]:
        # A worker seats its own players. The token stops it from reusing those of an earlier run.
        unseated: dict[str, Any] = {"_user_agents": [], "_players": [], "_listeners": {}}
        return {"plan": self.plan, **unseated, "_token": uuid.uuid4()}

    def seat_players(self) -> None:
        """Build every agent, and refuse those that cannot play."""
        plan = self.plan
        for number in range(len(self._players), len(plan.entrants)):
            if plan.entrants[number].is_builtin:
                self._players.append(BuiltinPlayer(plan, number))
            else:
                agent = UserAgent(plan.game, plan.entrants[number], plan.move_timeout)
                player = UserPlayer(plan, number, agent)
                self._user_agents.append(agent)
                self._players.append(player)
                if agent.traits.listens:
                    self._listeners[number] = player

    def close(self) -> None:
        for agent in self._user_agents:
            agent.close()

    def new_recorder(self, sitting: Sitting) -> Recorder | None:
        return None

    def __call__(self, games: range) -> Played:
        """Play these games, which are whole rotations."""
        self.seat_players()
        started, seats = time.perf_counter(), self.plan.game.num_players
        played = Played(new_rows(self.plan, games), np.zeros((len(self._players), 2)))
        # An agent with `act` or `on_events` may remember its game, so it plays one at a time.
        are_policies = all(agent.traits.is_policy for agent in self._user_agents)
        size = BATCH_SIZE if are_policies and not self._listeners else 1
        for turn in range(seats):
            rows = played.rows[turn::seats]
            for first in range(0, len(rows), size):
                self._play(rows[first : first + size], turn, played)
        played.seconds = time.perf_counter() - started
        for entrant in self.plan.entrants:
            if not entrant.is_builtin:  # it may have read its files again for any of these games
                entrant.check_files()
        if self._user_agents and size > 1:
            builtin = [entrant.is_builtin for entrant in self.plan.entrants]
            played.seconds = max(played.clock[builtin, 0].sum(), POLICY_SHARE * played.seconds)
        return played

    def _play(self, rows: Array, turn: int, played: Played) -> None:
        batch = self.plan.game.batch(len(rows), seed=rows["seed"].copy(), autoreset=False, observe=False)
        sitting = Sitting(batch, rows["game"], rows["entrants"].copy(), turn, np.zeros(len(rows), np.uint64))
        recorded = np.flatnonzero(rows["game"] < self.plan.recorded).tolist()
        history: dict[int, list[int]] = {slot: [] for slot in recorded}
        recorder = self.new_recorder(sitting)
        if not (recorded or recorder or self.plan.opening_turns):
            finish_if_random(sitting, self._players, played.clock)
        playing = ~batch.done
        while playing.any():
            dictated = None
            if recorder:
                recorder.prepare(playing)
                dictated = recorder.dictate(playing)
            if dictated is None:
                actions = self._ask(sitting, playing, played.clock)
            else:
                is_free = dictated < 0
                actions = np.where(is_free, self._ask(sitting, playing & is_free, played.clock), dictated)
            for entrant, listener in self._listeners.items():  # with any, a sitting has one game
                played.clock[entrant, 0] += listener.tell(sitting, 0, int(actions[0]))
            playing[list(sitting.forfeits)] = False
            for slot in recorded:
                if playing[slot]:
                    history[slot].append(int(actions[slot]))
            if recorder:
                recorder.see(actions, playing)
            sitting.trails[playing] = sitting.trails[playing] * TRAIL_FACTOR + (actions[playing] + 1).astype(
                np.uint64
            )
            playing &= ~batch.step(actions, playing)[1]
        _write_outcomes(rows, sitting)
        if recorder:
            rows["measures"] = recorder.measures()
        played.actions |= {int(rows["game"][slot]): actions for slot, actions in history.items()}
        played.reasons |= {int(rows["game"][slot]): reason for slot, (_, reason) in sitting.forfeits.items()}

    def _ask(self, sitting: Sitting, playing: Array, clock: Array) -> Array:
        movers = sitting.seating[np.arange(len(playing)), sitting.batch.players]
        actions = np.zeros(len(playing), np.int64)
        opening = playing & (sitting.batch.records["turn"] < self.plan.opening_turns)
        if opening.any():  # this agent's moves follow from the deal's seed and the step
            actions = RandomAgent(seed=0).act_batch(sitting.batch, opening)
        for entrant, player in enumerate(self._players):
            where = playing & ~opening & (movers == entrant)
            if moves := np.count_nonzero(where):
                chosen, seconds = player.move(sitting, where)
                actions = np.where(where, chosen, actions)
                clock[entrant] += seconds, moves
        return actions


def _write_outcomes(rows: Array, sitting: Sitting) -> None:
    """A forfeit ends the game with the points as they stand, and the other entrants' seats share the win."""
    batch = sitting.batch
    won = (batch.records["winners"][:, None] >> np.arange(batch.game.num_players)) & 1
    rows["scores"] = batch.scores
    rows["steps"] = batch.slots["steps"]
    rows["ending"] = batch.records["ending"]
    compared = np.count_nonzero(rows["game"] < COMPARED_GAMES)
    if compared:
        rows["fingerprint"][:compared] = fingerprints(batch.records[:compared], sitting.trails[:compared])
    for place, counts in sitting.replies.items():
        rows["replies"][place] = counts
    for slot, (seat, _) in sitting.forfeits.items():
        won[slot] = sitting.seating[slot] != sitting.seating[slot, seat]
        rows["ending"][slot], rows["forfeit"][slot] = FORFEIT, seat
    rows["wins"] = won / np.maximum(won.sum(axis=1, keepdims=True), 1)
