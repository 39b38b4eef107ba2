"""`Batch`: many games of one kind, stepped in one jitted call."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from bee_envs.engine import kernels
from bee_envs.engine.compiler.intrinsics import signed
from bee_envs.engine.state import State, scores_of
from bee_envs.engine.toolkit.records import Array, dtype_of, new_records
from bee_envs.engine.toolkit.seeds import Purpose, check_seed
from bee_envs.support.checks import check_integer
from bee_envs.support.errors import BadInputError, IllegalActionError, brief

if TYPE_CHECKING:
    from bee_envs.engine.game import Game

Seeds = int | Sequence[int] | Array | None


class Batch:
    """Games in numbered slots.

    With one `seed`, game k of slot i is dealt from `derive_seed(seed, purpose, i, k)`. With a list, each
    slot's first game is dealt from its own seed, and its later ones follow from that seed alone.

    `observations`, `masks` and `players` are the movers'. Every step overwrites them, so copy what you
    keep. With `observe=False`, observations are computed only when they are read.
    """

    def __init__(
        self, game: "Game", size: int, seed: Seeds, autoreset: bool, purpose: Purpose, observe: bool
    ) -> None:
        self.game = game
        self.size = size = check_integer("a batch's size", size, 1)
        self.autoreset = autoreset
        self.purpose = Purpose(purpose)
        #: The state records, and each slot's seed and step count, for kernels.
        self.records = game.new_records(size)
        self.slots = new_records(kernels.Slot, size)
        self.masks = np.zeros((size, game.num_actions), np.int8)
        self.players = np.zeros(size, np.int64)
        #: The scores of the last game that ended in each slot.
        self.final_scores = np.zeros((size, game.num_players))
        self._observe = observe
        self._observations = np.zeros((size, game.observation_size), np.float32)
        self._everywhere = np.ones(size, np.bool_)
        self.reset(seeds=check_seed(None) if seed is None else seed)

    def __len__(self) -> int:
        return self.size

    @property
    def observations(self) -> Array:
        if not self._observe:
            self._write_observations(
                self.records["player"].astype(np.int64), self._everywhere, self._observations
            )
        return self._observations

    @property
    def seeds(self) -> Array:
        """`game.new_state(batch.seeds[i])` deals the game that slot i is playing."""
        return self.slots["seed"].astype(np.uint64)

    @property
    def scores(self) -> Array:
        return scores_of(self.game, self.records)

    @property
    def done(self) -> Array:
        """Which slots hold a finished game. With `autoreset`, none ever does."""
        return self.records["is_over"].copy()

    def state(self, slot: int) -> State:
        """A copy of one slot's game."""
        slot = check_integer("a slot", slot, 0, self.size - 1)
        return State(self.game, bytearray(self.records[slot : slot + 1].tobytes()))

    def select(self, where: Any) -> Array:
        """One bool a slot, from such an array, from a list of slot numbers, or from None for all."""
        if where is None:
            return self._everywhere
        chosen = np.asarray(where)
        if chosen.dtype == np.bool_ and chosen.shape == (self.size,):
            return np.array(chosen)
        numbers = chosen.ndim == 1 and (chosen.dtype.kind in "iu" or chosen.size == 0)
        if not (numbers and np.all((chosen >= 0) & (chosen < self.size))):
            raise BadInputError(
                f"where must be {self.size} bools, or slot numbers below that, not {brief(where)}"
            )
        selected = np.zeros(self.size, np.bool_)
        selected[chosen.astype(np.int64)] = True
        return selected

    def _spread(self, what: str, values: Array, where: Any) -> Array:
        """One value a slot, from that or from one value for each slot that `where` chooses, in its order."""
        if values.shape == (self.size,):
            return values
        chosen = np.asarray(self._everywhere if where is None else where)
        slots = np.flatnonzero(chosen) if chosen.dtype == np.bool_ else chosen.astype(np.int64)
        if values.shape != slots.shape:
            error = IllegalActionError if what == "actions" else BadInputError
            raise error(f"expected {self.size} {what}, one a slot, but their shape is {values.shape}")
        spread = np.zeros(self.size, values.dtype)
        spread[slots] = values
        return spread

    def check_actions(self, actions: Any, where: Any = None) -> Array:
        """`actions` as one int64 a slot, if those of the chosen slots are legal; otherwise raise."""
        chosen = self.select(where)
        try:
            given = np.asarray(actions)
        except ValueError:
            given = np.asarray(None)
        mixed = isinstance(actions, list | tuple) and any(isinstance(a, bool | np.bool_) for a in actions)
        if mixed or (given.dtype.kind not in "iu" and given.size):
            raise IllegalActionError(f"actions must be integers, not {brief(actions)}")
        given = self._spread("actions", given, where)
        checked = given.astype(np.int64)
        slot = self.game.compile(kernels.first_illegal)(self.records, checked, chosen, self.game.num_actions)
        if slot >= 0:
            try:
                self.state(slot).check_action(given[slot])
            except IllegalActionError as error:
                hint = "; reset it, or step with where=~batch.done" if self.records["is_over"][slot] else ""
                raise IllegalActionError(f"slot {slot}: {error}{hint}") from None
        return checked

    def step(self, actions: Any, where: Any = None) -> tuple[Array, Array]:
        """Play one action in each slot that `where` chooses. If any is illegal, raise and change nothing.

        Returns fresh arrays: the returns by slot and seat, and which games this step ended.
        """
        mode = kernels.STEP_AND_RESET if self.autoreset else kernels.STEP
        return self._advance(mode, self.check_actions(actions, where), self.select(where))

    def reset(self, where: Any = None, seeds: Seeds = None) -> None:
        """Deal new games in the chosen slots: their next ones, or from `seeds` as when a batch is made."""
        chosen, mode = self.select(where), kernels.RESET
        if isinstance(seeds, Sequence | np.ndarray) and np.ndim(seeds):
            ready = isinstance(seeds, np.ndarray) and seeds.dtype == np.uint64
            given = np.array(seeds if ready else [check_seed(seed) for seed in seeds], np.uint64)
            words = self._spread("seeds", given, where).view(np.int64)[chosen]
            self.slots["origin"][chosen] = self.slots["seed"][chosen] = words
            self.slots["number"][chosen] = self.slots["games"][chosen] = 0
            mode = kernels.RESET_TO_SEED
        elif seeds is not None:
            self.slots["origin"][chosen] = signed(check_seed(seeds))
            self.slots["number"][chosen] = np.flatnonzero(chosen)
            self.slots["games"][chosen] = 0
        self._advance(mode, self.players, chosen)

    def _advance(self, mode: int, actions: Array, chosen: Array) -> tuple[Array, Array]:
        game = self.game
        returns, done = np.zeros((self.size, game.num_players), np.float32), np.zeros(self.size, np.bool_)
        game.compile(kernels.advance_each)(
            *(self.records, game.rules, self.slots, int(self.purpose), mode, actions, chosen),
            *(self.masks, self.players, returns, done, self.final_scores),
        )
        if self._observe:
            self._write_observations(self.players, chosen, self._observations)
        return returns, done

    def observe(self, seats: Any, where: Any = None) -> Array:
        """Fresh observations for one seat, or for one seat a slot. Rows that `where` leaves out are zero."""
        given = np.asarray(seats)
        valid = given.dtype.kind in "iu" and given.shape in ((), (self.size,))
        if not (valid and given.min() >= 0 and given.max() < self.game.num_players):
            limit = self.game.num_players
            raise BadInputError(
                f"seats must be a seat below {limit}, or one for each slot, not {brief(seats)}"
            )
        observations = np.zeros((self.size, self.game.observation_size), np.float32)
        self._write_observations(np.full(self.size, given, np.int64), self.select(where), observations)
        return observations

    def _write_observations(self, seats: Array, chosen: Array, observations: Array) -> None:
        views = np.frombuffer(observations, self.game.observation_dtype)
        self.game.compile(kernels.observe_each)(self.records, self.game.rules, seats, chosen, views)

    def __getstate__(self) -> dict[str, Any]:
        # As bytes, because a copied dtype would send every later kernel call down Numba's slow path.
        return vars(self) | {"records": self.records.tobytes(), "slots": self.slots.tobytes()}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        self.records = np.frombuffer(bytearray(attributes["records"]), self.game.state_dtype)
        self.slots = np.frombuffer(bytearray(attributes["slots"]), dtype_of(kernels.Slot))
