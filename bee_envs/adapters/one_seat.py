"""One learner in each slot of a batch, with the other seats played inside.

The Gymnasium, Gymnasium vector and stable-baselines3 environments are all thin covers over this.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from bee_envs.adapters.episodes import CopiesWhole, check_start
from bee_envs.adapters.opponents import OpponentLike, Opponents
from bee_envs.adapters.rewards import Terms
from bee_envs.engine import (
    Array,
    BadInputError,
    Float64s,
    Game,
    IllegalActionError,
    Int64s,
    Purpose,
    State,
    derive_seed,
    kernel,
    payoff,
    require,
)
from bee_envs.engine.batch import Seeds
from bee_envs.engine.toolkit.header import score_of
from bee_envs.engine.toolkit.seeds import check_seed
from bee_envs.support.checks import check_integer
from bee_envs.support.errors import brief

#: Deals in a row that may end before the learner's first move.
_MOST_REDEALS = 1000


@kernel
def _tally(states: Array, rules: Array, seats: Int64s, payoffs: Float64s, scores: Float64s) -> None:
    for i in range(len(states)):
        payoffs[i] = payoff(states[i], rules[0], seats[i])
        scores[i] = score_of(states[i], rules[0], seats[i])


class OneSeatBatch:
    """Between calls, each slot is either `done` or waiting for its learner."""

    def __init__(
        self,
        game: Game,
        size: int,
        opponent: OpponentLike,
        seat: int | None,
        reward: str,
        illegal: str,
        observation: str = "flat",
        max_steps: int | None = None,
    ) -> None:
        self.game = game
        self._terms = Terms(game, reward, illegal)
        self._draws_seats = seat is None and game.num_players > 1
        has_limit = max_steps not in (None, -1)  # -1 is Gymnasium's word for no limit
        self._max_steps = check_integer("max_episode_steps", max_steps, 1) if has_limit else math.inf
        self.batch = game.batch(size, autoreset=False, observe=False, observation=observation)
        self.size = size = self.batch.size
        self._opponents = Opponents(opponent, self.batch)
        self.seats = np.full(size, 0 if seat is None else game.check_seat(seat), np.int64)
        #: Slots with no episode in progress: all of them, until the first reset.
        self.done = np.ones(size, np.bool_)
        #: Slots whose episode an illegal move ended.
        self.forfeited = np.zeros(size, np.bool_)
        #: The rewards paid in each episode so far, and the learners' returns, whatever the reward.
        self.totals = np.zeros(size)
        self.payoffs = np.zeros(size)
        #: The part of `totals` that was scored before an episode that began from a given state.
        self.unpaid = np.zeros(size)
        #: The learner's steps in each episode so far.
        self.lengths = np.zeros(size, np.int64)

    @property
    def truncated(self) -> Array:
        """The slots whose episode has reached `max_steps`. It is for the caller to reset them."""
        return self.lengths >= self._max_steps

    def set_opponent(self, opponent: OpponentLike) -> None:
        """Replace the opponents, also in the games in progress."""
        opponents = Opponents(opponent, self.batch)
        opponents.start(~self.done, self.seats)
        self._opponents = opponents

    def check_seeds(self, seeds: Any) -> int | list[int | None] | None:
        """None, one seed, or a list with a seed or None for each slot."""
        if isinstance(seeds, list | tuple | range) or (isinstance(seeds, np.ndarray) and seeds.ndim):
            require(len(seeds) == self.size, f"expected {self.size} seeds, one a slot, not {len(seeds)}")
            return [None if seed is None else check_seed(seed) for seed in seeds]
        return None if seeds is None else check_seed(seeds)

    def check_states(self, states: Any) -> dict[int, State]:
        """The states to start from by slot, from None, one state, or a list with one or None a slot."""
        listed = states if isinstance(states, list | tuple) else [states] * self.size
        require(len(listed) == self.size, f"expected {self.size} states, one a slot, not {len(listed)}")
        return {slot: check_start(self.game, state) for slot, state in enumerate(listed) if state is not None}

    def reset(
        self, where: Any = None, seeds: Seeds = None, states: Mapping[int, State] | None = None
    ) -> None:
        """Deal as `Batch.reset` does, except in the chosen slots that have `states` from `check_states`."""
        chosen = self.batch.select(where)
        if not chosen.any():
            return
        starts = {slot: state for slot, state in (states or {}).items() if chosen[slot]}
        with self.batch.guard:
            self._begin(chosen, seeds, starts)
            self.done[chosen] = self.forfeited[chosen] = False
            self.lengths[chosen] = self.unpaid[chosen] = 0
            if self._terms.pays_score:
                self.unpaid[list(starts)] = [state.scores[self.seats[slot]] for slot, state in starts.items()]
            self.totals[chosen] = self.unpaid[chosen]

    def _begin(self, fresh: Array, seeds: Seeds, starts: Mapping[int, State]) -> None:
        """Play up to the learners' first moves. A deal whose game ends before that is passed over."""
        for _ in range(_MOST_REDEALS):
            self.batch.reset(fresh, seeds)
            self.done[fresh] = True  # until it is ready, in case an opponent fails
            if starts:
                self.batch.set_states(list(starts.values()), list(starts))
            self._take_seats(fresh, starts)
            self._play_opponents(fresh)
            fresh = fresh & self.batch.done
            if not fresh.any():
                return
            require(
                not fresh[list(starts)].any(), "the given state's game ended before the learner's first move"
            )
            seeds, starts = None, {}
        raise BadInputError(f"{_MOST_REDEALS} games in a row ended before the learner's first move")

    def _take_seats(self, where: Array, starts: Mapping[int, State]) -> None:
        if self._draws_seats:
            draws = [derive_seed(seed, Purpose.SEAT) for seed in self.batch.seeds[where].tolist()]
            self.seats[where] = [draw % self.game.num_players for draw in draws]
            for slot, state in starts.items():
                self.seats[slot] = state.player
        self._opponents.start(where, self.seats)

    def _play_opponents(self, where: Array) -> None:
        batch = self.batch
        waiting = where & ~batch.done & (batch.players != self.seats)
        while waiting.any():
            ended = self._opponents.step(self._opponents.act(waiting, self.seats), waiting, self.seats)
            waiting = waiting & ~ended & (batch.players != self.seats)

    def step(self, actions: Any, where: Any = None) -> Array:
        """Play the chosen learners' actions and the opponents' replies. Returns each slot's reward."""
        with self.batch.guard:
            return self._step(actions, self.batch.select(where))

    def _step(self, actions: Any, chosen: Array) -> Array:
        if (chosen & self.done).any():
            slot = f" in slot {np.argmax(chosen & self.done)}" * (self.size > 1)
            raise IllegalActionError(f"no episode is in progress{slot}; call reset first")
        ids, offenders = self._judge(actions, chosen)
        movers = chosen & ~offenders
        self.done |= chosen  # until the replies are in, in case an opponent fails
        self._opponents.step(ids, movers, self.seats)
        self._play_opponents(movers)
        self.done[movers] = self.batch.done[movers]
        self.forfeited |= offenders
        self.lengths += chosen
        return self._pay(movers, offenders)

    def _judge(self, actions: Any, chosen: Array) -> tuple[Array, Array]:
        """The actions as ids, and the slots that forfeit."""
        listed = isinstance(actions, list | tuple) or (isinstance(actions, np.ndarray) and actions.ndim == 1)
        if not listed or len(actions) != self.size:
            raise IllegalActionError(f"expected {self.size} actions, one a slot, not {brief(actions)}")
        if isinstance(actions, np.ndarray) and actions.dtype.kind in "iu":
            ids = actions.astype(np.int64)
        else:
            ids = np.array([self._id_of(action) for action in actions])
        in_range = (ids >= 0) & (ids < self.game.num_actions)
        legal = in_range & self.batch.masks[np.arange(self.size), ids * in_range].view(np.bool_)
        offenders = chosen & ~legal
        if self._terms.raises and offenders.any():
            slot = int(np.argmax(offenders))
            try:
                self.batch.state(slot).check_action(actions[slot])
            except IllegalActionError as error:
                raise IllegalActionError(f"slot {slot}: " * (self.size > 1) + str(error)) from None
        return ids, offenders

    def _id_of(self, action: Any) -> int:
        try:
            return self.game.action_id(action)
        except IllegalActionError:
            return -1

    def _pay(self, movers: Array, offenders: Array) -> Array:
        scores = np.empty(self.size)
        self.game.compile(_tally)(self.batch.records, self.game.rules, self.seats, self.payoffs, scores)
        totals = np.where(movers, scores if self._terms.pays_score else self.payoffs, self.totals)
        if offenders.any():
            totals[offenders] = self._terms.forfeit_total(self.totals[offenders])
            self.payoffs[offenders] = -1
        rewards, self.totals = totals - self.totals, totals
        return rewards

    def observe(self, where: Any = None) -> Array:
        """The learners' observations, fresh. Rows that `where` leaves out are zero."""
        return self.batch.observe(self.seats, where)

    def masks(self) -> Array:
        """The learners' int8 masks, fresh; all zero where the episode is over."""
        masks = self.batch.masks.copy()
        masks[self.done] = 0
        return masks

    def endings(self) -> dict[str, tuple[Array, Array]]:
        """The infos of finished episodes: for each key, one value a slot, and the slots that have it."""
        return {
            "scores": (self.batch.scores, self.done),
            "payoff": (self.payoffs, self.done),
            "illegal_action": (self.forfeited, self.forfeited),
        }

    def ending_infos(self) -> dict[int, dict[str, Any]]:
        """The same as one info for each finished slot."""
        infos: dict[int, dict[str, Any]] = {slot: {} for slot in np.flatnonzero(self.done).tolist()}
        for key, (values, where) in self.endings().items():
            chosen = values[where]
            items = chosen.tolist() if chosen.ndim == 1 else chosen
            for slot, value in zip(np.flatnonzero(where).tolist(), items, strict=True):
                infos[slot][key] = value
        return infos

    def view(self, slot: int) -> tuple[State, int]:
        """A copy of one slot's state, and the learner's seat in it."""
        return self.batch.state(slot), int(self.seats[slot])


class SlotAccess(CopiesWhole):
    """The methods that both vector environments add to their library's interface."""

    _games: OneSeatBatch

    @property
    def seats(self) -> Array:
        """The learner's seat in each slot."""
        return self._games.seats.copy()

    def action_masks(self) -> Array:
        """One row of bools a slot."""
        return self._games.masks().view(np.bool_)

    def set_opponent(self, opponent: OpponentLike) -> None:
        """Replace the opponents from the next move on, in the games in progress too."""
        self._games.set_opponent(opponent)

    def game_state(self, slot: int) -> State:
        """A copy of one slot's state, hidden things included."""
        return self._games.batch.state(slot)
