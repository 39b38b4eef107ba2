"""The three ways in which an entrant is asked for its moves. Only our own agents ever see the real batch."""

import time
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from bee_benchmarks.arena.isolated import ForfeitError, Host, UserAgent, illegal, reason_for
from bee_benchmarks.arena.plan import Plan
from bee_benchmarks.arena.policy import draw
from bee_envs.engine import Array, Batch, IllegalActionError, Purpose
from bee_envs.engine.agents import act_in_batch, fair_view
from bee_envs.engine.toolkit.seeds import derive_seed


@dataclass
class Sitting:
    """Games that are played side by side, one in each slot of a batch."""

    batch: Batch
    games: Array  # their numbers
    seating: Array  # [slot, seat] is an entrant
    turn: int  # of their rotations
    trails: Array  # a hash of each one's moves so far
    forfeits: dict[int, tuple[int, str]] = field(default_factory=dict)  # by slot: the seat and the reason
    replies: dict[tuple[int, int], Array] = field(default_factory=dict)  # text agents', by slot and seat

    def forfeit(self, slot: int, seat: int, error: ForfeitError) -> None:
        self.forfeits[slot] = seat, reason_for(error)

    def check(self, slot: int, action: int) -> int:
        try:
            return self.batch.state(slot).check_action(action)
        except IllegalActionError as error:
            raise illegal(error) from None


class Player(Protocol):
    def move(self, sitting: Sitting, where: Array) -> tuple[Array, float]:
        """An action for each slot in `where` that it does not forfeit, and the seconds spent thinking."""


class BuiltinPlayer:
    def __init__(self, plan: Plan, entrant: int) -> None:
        plan.entrants[entrant].check_files()
        seeds = (plan.agent_seed(entrant, turn) for turn in range(plan.game.num_players))
        self.agents = [plan.entrants[entrant].build(seed) for seed in seeds]
        trial = plan.game.batch(1, seed=0, observe=False)  # compile, or refuse this game, off the clock
        trial.step(act_in_batch(self.agents[0], trial, trial.select(None)))

    def move(self, sitting: Sitting, where: Array) -> tuple[Array, float]:
        started = time.perf_counter()
        actions = act_in_batch(self.agents[sitting.turn], sitting.batch, where)
        return actions, time.perf_counter() - started


class UserPlayer:
    """A user's agent. Its seeds and resamples follow from the game's number, never from the deal's seed."""

    def __init__(self, plan: Plan, entrant: int, agent: UserAgent) -> None:
        self._entrant, self._agent, self._seed = entrant, agent, plan.agent_seed(entrant, 0)
        self._sitting: Sitting | None = None
        self._seats: list[int] = []  # those that it has been prepared for in that sitting

    def move(self, sitting: Sitting, where: Array) -> tuple[Array, float]:
        actions, before = np.zeros(len(where), np.int64), self._agent.seconds
        slots = np.flatnonzero(where).tolist()
        is_policy = self._agent.traits.is_policy
        answers = self._ask_together(sitting, slots) if is_policy and len(slots) > 1 else {}
        for slot in slots:
            try:
                if is_policy:
                    action = self._from_policy(sitting, slot, answers.get(slot))
                else:
                    action = self._from_agent(sitting, slot)
                actions[slot] = sitting.check(slot, action)
            except ForfeitError as error:
                sitting.forfeit(slot, int(sitting.batch.players[slot]), error)
        return actions, self._agent.seconds - before

    def tell(self, sitting: Sitting, slot: int, action: int) -> float:
        """Tell each of its seats the events of the step that is about to be played. Returns its seconds."""
        state, before = sitting.batch.state(slot), self._agent.seconds
        for seat in np.flatnonzero(sitting.seating[slot] == self._entrant).tolist():
            if slot in sitting.forfeits:
                break
            try:
                number = self._instance(sitting, slot, seat)
                self._agent.ask(Host.on_events, number, state.explain(action, seat))
            except ForfeitError as error:
                sitting.forfeit(slot, seat, error)
        return self._agent.seconds - before

    def _step_seed(self, sitting: Sitting, slot: int) -> int:
        step = int(sitting.batch.slots["steps"][slot])
        return derive_seed(self._seed, Purpose.RESAMPLE, int(sitting.games[slot]), step)

    def _instance(self, sitting: Sitting, slot: int, seat: int) -> int:
        """The number of the instance that has this seat. It is made ready at its first use in a game."""
        if sitting is not self._sitting:
            self._sitting, self._seats = sitting, []
        if seat not in self._seats:
            seed = derive_seed(self._seed, Purpose.AGENT, int(sitting.games[slot]), seat)
            self._agent.ask(Host.renew, len(self._seats), seed)
            self._agent.ask(Host.reset, len(self._seats), seat, seed)
            self._seats.append(seat)
        return self._seats.index(seat)

    def _from_agent(self, sitting: Sitting, slot: int) -> int:
        state = sitting.batch.state(slot)
        number = self._instance(sitting, slot, state.player)
        view = fair_view(state, self._step_seed(sitting, slot))
        try:
            return self._agent.ask(Host.act, number, view.records.tobytes())
        finally:  # the replies that lead to a forfeit count too
            if self._agent.traits.is_text and not self._agent.is_lost:
                sitting.replies[slot, state.player] = self._agent.ask(Host.count_replies, number)

    def _ask_together(self, sitting: Sitting, slots: list[int]) -> dict[int, Array]:
        """A policy's answers by slot; none if it fails, since asking singly then finds the games at fault."""
        batch = sitting.batch
        observations = batch.observe(batch.players, slots)[slots]
        try:
            return dict(
                zip(slots, self._agent.ask(Host.choose, 0, observations, batch.masks[slots]), strict=True)
            )
        except ForfeitError:
            return {}

    def _from_policy(self, sitting: Sitting, slot: int, answer: Array | None) -> int:
        mask = sitting.batch.masks[slot]
        if answer is None:
            state = sitting.batch.state(slot)
            number = self._instance(sitting, slot, state.player) if self._agent.traits.listens else 0
            answer = self._agent.ask(Host.choose, number, state.observe()[None], mask[None].copy())[0]
        if not np.ndim(answer):
            return int(answer)
        try:
            return int(draw(answer, mask, (self._step_seed(sitting, slot) >> 11) / 2**53))
        except IllegalActionError as error:
            raise illegal(error) from None
