"""`Batch`: many games of one kind, stepped in one jitted call."""

import contextlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from bee_envs.engine import kernels
from bee_envs.engine.batch import search, slots
from bee_envs.engine.compiler.intrinsics import signed
from bee_envs.engine.observations import FLAT, observation_size, observation_type, write_observations
from bee_envs.engine.state import State, scores_of
from bee_envs.engine.toolkit.records import Array, dtype_of, new_records
from bee_envs.engine.toolkit.seeds import Purpose, check_seed
from bee_envs.support.checks import as_integer, check_integer
from bee_envs.support.errors import BadInputError, IllegalActionError, brief, require
from bee_envs.support.memory import allocating
from bee_envs.support.threads import MAX_THREADS, Guard, run_together

if TYPE_CHECKING:
    from bee_envs.engine.game import Game

#: One seed from which each slot's is derived, one seed a slot, or None for unpredictable ones.
Seeds = int | Sequence[int] | Array | None


def _seed_words(seeds: Seeds) -> Array | None:
    """A list of seeds as checked words for kernels, or None if it is no list."""
    if not (isinstance(seeds, Sequence | np.ndarray) and np.ndim(seeds)):
        return None
    is_checked = isinstance(seeds, np.ndarray) and seeds.dtype == np.uint64 and seeds.ndim == 1
    return np.array(seeds if is_checked else [check_seed(seed) for seed in seeds], np.uint64).view(np.int64)


class Batch:
    """Games in numbered slots. Make one with `Game.batch`, which describes the arguments.

    Where a method takes `where`, that is one bool a slot, a list of different slots, or None for all. Threads
    may share a batch: their calls take turns. A copy of any kind shares nothing with the original.

    Attributes:
        masks: An int8 for each slot and action: 1 where it is legal. Every step overwrites it.
        players: Each slot's mover. Every step overwrites it.
        final_scores: The scores of the last game that ended in each slot.
        records: The state records, for kernels.
        slots: Each slot's seed and step count, as `Slot` records, for kernels.
        guard: Hold it, using `with`, to keep other threads out over several calls or a kernel of your own.
    """

    def __init__(
        self,
        game: "Game",
        size: int,
        seed: Seeds,
        autoreset: bool,
        purpose: Purpose,
        observe: bool,
        threads: int = 1,
        observation: str = FLAT,
    ) -> None:
        self.game = game
        self.size = size = check_integer("a batch's size", size, 1)
        self.autoreset = autoreset
        self.purpose = Purpose(purpose)
        self.threads = check_integer("threads", threads, 1, MAX_THREADS)
        self.observation = observation
        self.guard = Guard()
        self._observe = observe
        self._width = observation_size(game, observation)
        row_bytes = self._width * observation_type(observation).itemsize
        slot_bytes = game.state_dtype.itemsize + game.num_actions + (row_bytes if observe else 0)
        with allocating(f"{size:,} slots of {game.name}", size * slot_bytes):
            self.records = game.new_records(size)
            self.slots = new_records(kernels.Slot, size)
            self.masks = np.zeros((size, game.num_actions), np.int8)
            self.players = np.zeros(size, np.int64)
            self.final_scores = np.zeros((size, game.num_players))
            self._observations = np.zeros(
                (size if observe else 0, self._width), observation_type(observation)
            )
        self._everywhere = np.ones(size, np.bool_)
        #: The slots that were copied into since their observations were written, if there are any.
        self._stale: Array | None = None
        self._shares = search.split_evenly(size, self.threads)
        self.reset(seeds=check_seed(None) if seed is None else seed)

    def __len__(self) -> int:
        return self.size

    @property
    def observations(self) -> Array:
        """What each slot's mover knows, one row a slot. Every step overwrites it, so copy what you keep."""
        with self.guard:
            if not self._observe:
                if not len(self._observations):
                    self._observations = self._new_observations()
                self._write(self.records["player"].astype(np.int64), self._everywhere, self._observations)
            elif self._stale is not None:
                if self._stale.any():
                    self._write(self.players, self._stale, self._observations)
                self._stale = None
            return self._observations

    @property
    def seeds(self) -> Array:
        """`game.new_state(batch.seeds[i])` deals the game that slot i was last dealt."""
        return self.slots["seed"].astype(np.uint64)

    @property
    def scores(self) -> Array:
        """Public points by slot and seat, with the head start once a game is over."""
        with self.guard:
            return scores_of(self.game, self.records)

    @property
    def done(self) -> Array:
        """Which slots hold a finished game. With `autoreset`, none ever does."""
        with self.guard:
            return self.records["is_over"].copy()

    def state(self, slot: int) -> State:
        """A copy of one slot's game."""
        slot = check_integer("a slot", slot, 0, self.size - 1)
        with self.guard:
            return State(self.game, bytearray(self.records[slot : slot + 1].tobytes()))

    def select(self, where: Any) -> Array:
        """A fresh array of one bool a slot, from such an array, from slot numbers, or from None for all."""
        return self._select(where).copy()

    def _select(self, where: Any) -> Array:
        return self._everywhere if where is None else slots.select(where, self.size)

    def check_actions(self, actions: Any, where: Any = None) -> Array:
        """`actions` as one int64 a slot, if `step` would take them; otherwise raise as it would."""
        with self.guard:
            return self._check_actions(actions, where, self._select(where))

    def _check_actions(self, actions: Any, where: Any, chosen: Array) -> Array:
        try:
            given = np.asarray(actions)
        except ValueError:
            given = np.asarray(None)
        mixed = isinstance(actions, list | tuple) and any(isinstance(a, bool | np.bool_) for a in actions)
        if mixed or (given.dtype.kind not in "iu" and given.size):
            raise IllegalActionError(f"actions must be integers, not {brief(actions)}")
        given = slots.spread("actions", given, where, self.size)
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
        """Play one action in each chosen slot.

        Args:
            actions: One id a slot, of which the chosen slots' count; or one for each chosen slot, in the
                order of `where`. If that lists every slot out of order, they are one a slot, with a warning.
            where: The slots that step.

        Returns:
            Fresh arrays: the returns by slot and seat, and which games this step ended.

        Raises:
            IllegalActionError: An action is not legal. No slot has changed.
        """
        mode = kernels.STEP_AND_RESET if self.autoreset else kernels.STEP
        chosen = self._select(where)
        with self.guard:
            return self._advance(mode, self._check_actions(actions, where, chosen), chosen)

    def reset(self, where: Any = None, seeds: Seeds = None) -> None:
        """Deal new games.

        Args:
            where: The slots that are dealt.
            seeds: None for each slot's next game; or one seed, or a list, as when a batch is made. A list is
                matched to the slots as `step` matches actions.
        """
        chosen = self._select(where)
        with self.guard:
            mode = kernels.RESET if seeds is None else self._reseed(seeds, where, chosen)
            self._advance(mode, self.players, chosen)

    def _reseed(self, seeds: Seeds, where: Any, chosen: Array) -> int:
        """Begin new sequences of games in the chosen slots. Returns the mode that deals their first."""
        words = _seed_words(seeds)
        if words is None:
            self.slots["origin"][chosen] = signed(check_seed(seeds))
            self.slots["number"][chosen] = np.flatnonzero(chosen)
            self.slots["games"][chosen] = 0
            return kernels.RESET
        words = slots.spread("seeds", words, where, self.size)[chosen]
        self.slots["origin"][chosen] = self.slots["seed"][chosen] = words
        self.slots["number"][chosen] = self.slots["games"][chosen] = 0
        return kernels.RESET_TO_SEED

    def _advance(self, mode: int, actions: Array, chosen: Array) -> tuple[Array, Array]:
        returns = np.zeros((self.size, self.game.num_players), np.float32)
        done = np.zeros(self.size, np.bool_)
        games = self.records, self.slots, actions, chosen
        results = self.masks, self.players, returns, done, self.final_scores, self._observations
        if len(self._shares) == 1:
            self._advance_rows(mode, *games, *results)
        else:
            rows = *games, *results
            run_together(lambda share: self._advance_rows(mode, *(row[share] for row in rows)), self._shares)
        if self._stale is not None:
            self._stale &= ~chosen
        return returns, done

    def _advance_rows(self, mode: int, *rows: Array) -> None:
        game = self.game
        records, numbers, actions, chosen, masks, players, *outcomes, observations = rows
        game.compile(kernels.advance_each)(
            records, game.rules, numbers, int(self.purpose), mode, actions, chosen, masks, players, *outcomes
        )
        if self._observe:
            write_observations(game, self.observation, records, players, chosen, observations)

    def observe(self, seats: Any, where: Any = None) -> Array:
        """Fresh observations for seats other than the movers.

        Args:
            seats: One seat for all the slots, or one a slot.
            where: The slots to observe. The other rows are zero.
        """
        given = np.asarray(seats)
        valid = given.dtype.kind in "iu" and given.shape in ((), (self.size,))
        if not (valid and given.min() >= 0 and given.max() < self.game.num_players):
            limit = self.game.num_players
            raise BadInputError(
                f"seats must be a seat below {limit}, or one for each slot, not {brief(seats)}"
            )
        chosen, observations = self._select(where), self._new_observations()
        with self.guard:
            self._write(np.full(self.size, given, np.int64), chosen, observations)
        return observations

    def _new_observations(self) -> Array:
        return np.zeros((self.size, self._width), observation_type(self.observation))

    def _write(self, seats: Array, chosen: Array, observations: Array) -> None:
        def write(share: slice) -> None:
            rows = self.records[share], seats[share], chosen[share], observations[share]
            write_observations(self.game, self.observation, *rows)

        if len(self._shares) == 1:
            write_observations(self.game, self.observation, self.records, seats, chosen, observations)
        else:
            run_together(write, self._shares)

    def set_states(self, states: State | Sequence[State], where: Any = None) -> None:
        """Put copies of states into slots. Each slot keeps its own sequence of later deals.

        Args:
            states: One state for all the chosen slots; or one for each, in the order of `where`; or, if only
                some are chosen, one for each slot of the batch.
            where: The slots that are overwritten.

        Raises:
            BadInputError: A state is of another game, or of other options or components; or it is over, and
                the batch has `autoreset`. No slot has changed.
        """
        listed = list(states) if isinstance(states, Sequence) else [states]
        for state in listed:
            self.game.check_state(state)
        if isinstance(states, Sequence):
            targets, sources = slots.pair("states", len(listed), where, self.size)
        else:
            targets = np.flatnonzero(self._select(where))
            sources = np.zeros_like(targets)
        data = bytearray().join(state.records.tobytes() for state in listed)
        with self.guard:
            self._copy(np.frombuffer(data, self.game.state_dtype), sources, targets)

    def copy_slots(self, sources: Any, targets: Any, origin: "Batch | None" = None) -> None:
        """Copy games from slot to slot, hidden things included. Each slot keeps its own later deals.

        Every source is read before any target is written, so the two may overlap.

        Args:
            sources: A slot for each target, in order, or one slot for them all. They may repeat.
            targets: Different slots, as numbers or as one bool a slot; or one slot.
            origin: The batch that the sources are in, if it is another one of the same game.

        Example:
            `batch.copy_slots(0, range(1, 8))` gives a search seven copies of slot 0.
        """
        origin = self if origin is None else origin
        require(isinstance(origin, Batch), "origin must be a batch")
        self.game.check_same_rules(origin.game, "the other batch")
        targets = slots.slot_numbers(
            "targets", [targets] if as_integer(targets) is not None else targets, self.size
        )
        is_written = slots.as_mask("targets", targets, self.size)
        if as_integer(sources) is not None:
            sources = np.full(len(targets), check_integer("a source", sources, 0, origin.size - 1))
        sources = slots.slot_numbers("sources", sources, origin.size)
        require(len(sources) == len(targets), f"there are {len(sources)} sources for {len(targets)} targets")
        with contextlib.ExitStack() as held:
            for batch in sorted({self, origin}, key=id):  # in one order, so that two threads cannot deadlock
                held.enter_context(batch.guard)
            if origin is self and is_written[sources].any():
                rows = self.records.view(np.uint8).reshape(self.size, -1)[sources]
                self._copy(np.frombuffer(rows, self.game.state_dtype), np.arange(len(targets)), targets)
            else:
                self._copy(origin.records, sources, targets)

    def _copy(self, originals: Array, sources: Array, targets: Array) -> None:
        if self.autoreset and originals["is_over"][sources].any():
            raise BadInputError("a batch with autoreset holds no finished game; make it with autoreset=False")
        self.game.compile(search.copy_each)(
            originals, sources, self.records, targets, self.masks, self.players
        )
        if self._observe:
            if self._stale is None:
                self._stale = np.zeros(self.size, np.bool_)
            self._stale[targets] = True

    def resample(self, seed: Seeds, where: Any = None) -> None:
        """In each chosen slot, draw afresh all that its mover cannot know, future dice too.

        The movers' observations and masks stay as they are, and so does a finished game.

        Args:
            seed: With one seed, slot i gets what `State.resample` gives for
                `derive_seed(seed, Purpose.RESAMPLE, i)`. With a list, which is matched to the slots as in
                `set_states`, it gets what that gives for its own seed.
            where: The slots that are resampled.
        """
        words = _seed_words(seed)
        if words is None:
            chosen = np.flatnonzero(self._select(where))
            seeds = np.full(len(chosen), signed(check_seed(seed)))
        else:
            chosen, places = slots.pair("seeds", len(words), where, self.size)
            seeds = words[places]
        with self.guard:
            self.game.compile(search.resample_each)(
                self.records, self.game.rules, chosen, seeds, words is None
            )

    def successors(self, where: Any = None) -> search.Successors:
        """Each legal action of each chosen slot, with the features that it leads to. No slot changes."""
        chosen = self._select(where)
        with self.guard:
            return search.find_successors(self.game, self.records, chosen, self.threads)

    def __getstate__(self) -> dict[str, Any]:
        with self.guard:
            # As bytes, because a copied dtype would send every later kernel call down Numba's slow path.
            attributes = vars(self) | {"records": self.records.tobytes(), "slots": self.slots.tobytes()}
            return {
                key: each.copy() if isinstance(each, np.ndarray) else each for key, each in attributes.items()
            }

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        for name, each in attributes.items():  # Ray, for one, unpickles arrays as read-only
            setattr(self, name, np.require(each, requirements="W") if isinstance(each, np.ndarray) else each)
        self.records = np.frombuffer(bytearray(attributes["records"]), self.game.state_dtype)
        self.slots = np.frombuffer(bytearray(attributes["slots"]), dtype_of(kernels.Slot))
        self.guard = Guard()
