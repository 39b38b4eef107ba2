"""The agents that play the seats that the learner does not."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np

from bee_envs.engine import (
    Agent,
    AgentLike,
    Array,
    BadInputError,
    Batch,
    Purpose,
    act_in_batch,
    derive_seed,
    make_agent,
    require,
)

OpponentLike = AgentLike | Sequence[AgentLike]

#: Shipped agents mix their seed with each deal's, so one seed gives equal episodes in every environment.
_AGENT_SEED = 0


def _follows_one_game(agent: Agent) -> bool:
    return hasattr(agent, "on_events") or (hasattr(agent, "reset") and not hasattr(agent, "act_batch"))


def _seat_of(place: int, learner: int) -> int:
    """The seat that has this place among the other seats."""
    return place + int(place >= learner)


def _copy(agent: Agent) -> Agent:
    try:
        return copy.deepcopy(agent)
    except (TypeError, RuntimeError, copy.Error) as error:
        method = "on_events" if hasattr(agent, "on_events") else "reset"
        raise BadInputError(
            f"{type(agent).__name__} has {method}(), so each of its seats needs a copy, which failed: {error}"
        ) from error


class _AgentFile:
    """Loads a user's `FILE.py:CLASS` when it is unpickled, so that a new process can find that class."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __setstate__(self, attributes: dict[str, str]) -> None:
        vars(self).update(attributes)
        make_agent(self.name)


class Opponents:
    """One agent for all the other seats, or one for each in seat order.

    An agent with `on_events`, or with `reset` and no `act_batch`, may remember its game. So each seat of each
    slot gets a copy of it.
    """

    def __init__(self, opponent: OpponentLike, batch: Batch) -> None:
        others = batch.game.num_players - 1
        listed: Sequence[Any] = opponent if isinstance(opponent, list | tuple) else [opponent]
        # Set before the agents, so that it is unpickled before them.
        self._files = [_AgentFile(name) for name in listed if isinstance(name, str) and ".py:" in name]
        if listed is opponent:
            given = len(listed)
            require(
                given == others, f"a list of opponents needs one for each other seat: {others}, not {given}"
            )
            self._agents = [make_agent(agent, _AGENT_SEED) for agent in listed]
        else:
            self._agents = [make_agent(listed[0], _AGENT_SEED)] * others
        self._batch = batch
        #: For such agents, by place among the other seats: one copy a slot.
        self._copies: dict[int, list[Any]] = {}
        for place, agent in enumerate(self._agents):
            if _follows_one_game(agent):
                seated = any(agent is earlier for earlier in self._agents[:place])
                first = _copy(agent) if seated else agent
                self._copies[place] = [first, *(_copy(agent) for _ in range(batch.size - 1))]
        self._one_for_all = not self._copies and len(set(map(id, self._agents))) == 1
        self._listening = [place for place in self._copies if hasattr(self._agents[place], "on_events")]

    def start(self, where: Array, learners: Array) -> None:
        """Tell the agents that follow one game of the games in the chosen slots."""
        for place, copies in self._copies.items():
            seeds = self._batch.seeds.tolist()
            for slot in np.flatnonzero(where).tolist():
                if hasattr(copies[slot], "reset"):
                    seat = _seat_of(place, learners[slot])
                    copies[slot].reset(self._batch.game, seat, derive_seed(seeds[slot], Purpose.AGENT, seat))

    def step(self, actions: Array, where: Array, learners: Array) -> Array:
        """Play any seat's actions, and tell the events to agents that listen. Returns which games ended."""
        batch = self._batch
        slots = np.flatnonzero(where).tolist() if self._listening else []
        states = {slot: batch.state(slot) for slot in slots}
        _, ended = batch.step(actions, where)
        for slot, before in states.items():
            for place in self._listening:
                events = before.explain(actions[slot], _seat_of(place, learners[slot]))
                self._copies[place][slot].on_events(events)
        return ended

    def act(self, where: Array, learners: Array) -> Array:
        """One action a slot, of which those in `where` count."""
        batch = self._batch
        if self._one_for_all:
            return act_in_batch(self._agents[0], batch, where)
        actions = np.zeros(batch.size, np.int64)
        places = batch.players - (batch.players > learners)
        for place in np.unique(places[where]).tolist():
            for agent, slots in self._turns(place, where & (places == place)):
                actions[slots] = batch.check_actions(act_in_batch(agent, batch, slots), slots)[slots]
        return actions

    def _turns(self, place: int, where: Array) -> list[tuple[Agent, Array]]:
        """Who moves for one place in which of the chosen slots."""
        if place not in self._copies:
            return [(self._agents[place], where)]
        slots = np.arange(self._batch.size)
        return [(self._copies[place][slot], slots == slot) for slot in slots[where]]
