"""What the shipped agents share: their seeds, and one code path for single states and for batches."""

import abc
from typing import Any

import numpy as np

from bee_envs.engine import (
    Array,
    Batch,
    Game,
    Purpose,
    Slot,
    State,
    check_seed,
    combine,
    derive_seed,
    inline,
    new_records,
    require,
    signed,
)
from bee_envs.support.threads import Guard


@inline
def choice_seed(seed: int, slot: Slot) -> int:
    """The seed of one decision. It depends on no other slot, so chunks and workers change no result."""
    return combine(combine(seed, slot.seed), slot.steps)


class SeededAgent(abc.ABC):
    """An agent whose choices follow from its seed and from what the mover knows.

    Threads may share one, but they take turns, since it has one working space. For speed, make one a thread.
    """

    def __init__(self, seed: int | None = None) -> None:
        self._workspace: tuple[Game, Any] | None = None
        self._guard = Guard()
        self._reseed(seed)

    def _reseed(self, seed: int | None) -> None:
        self._seed = signed(derive_seed(check_seed(seed), Purpose.AGENT))
        self._decisions = 0

    @property
    def derived_seed(self) -> int:
        """What `choice_seed` takes, for jitted code that plays in the agent's stead."""
        return self._seed

    def reset(self, game: Game, seat: int, seed: int | None) -> None:
        """Begin a game with a new seed. A game that the agent cannot play is refused here."""
        with self._guard:
            self._reseed(seed)
            self._workspace_for(game)

    def act(self, state: State) -> int:
        """The id of the action to play."""
        actions = np.zeros(1, np.int64)
        with self._guard:
            slots = self._slot_for(state)
            self._decisions += 1
            self._choose(state.game, state.records, slots, np.array([True]), actions)
        return int(actions[0])

    def act_batch(self, batch: Batch, where: Any = None) -> Array:
        """One action a slot; 0 where `where` leaves the slot out or its game is over."""
        actions = np.zeros(batch.size, np.int64)
        with self._guard, batch.guard:
            self._choose(batch.game, batch.records, batch.slots, batch.select(where) & ~batch.done, actions)
        return actions

    def _slot_for(self, state: State) -> Array:
        """Stands in for a batch's slot when a lone state is to be decided."""
        require(not state.is_over, "the game is over, so there is no action to choose")
        slots = new_records(Slot)
        slots["steps"] = self._decisions
        return slots

    @abc.abstractmethod
    def _choose(self, game: Game, states: Array, slots: Array, where: Array, actions: Array) -> None:
        """Write an action for each state in `where`, leaving the states as they are."""

    def _new_workspace(self, game: Game) -> Any:
        return None

    def _workspace_for(self, game: Game) -> Any:
        if self._workspace is None or self._workspace[0] is not game:
            self._workspace = game, self._new_workspace(game)
        return self._workspace[1]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_workspace": None, "_guard": Guard()}
