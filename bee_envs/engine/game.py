"""`Game`: one game with its player count, options and components."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from bee_envs.engine import kernels
from bee_envs.engine.batch import Batch, Seeds
from bee_envs.engine.box.checklist import Checklist
from bee_envs.engine.compiler.intrinsics import signed
from bee_envs.engine.compiler.linker import Linker
from bee_envs.engine.components import Components, ComponentSource, default_components
from bee_envs.engine.events import explaining
from bee_envs.engine.events.story import Event
from bee_envs.engine.observations import FEATURES, FLAT, observation_size
from bee_envs.engine.options import check_head_start, check_options, check_players, option_names
from bee_envs.engine.planes import Planes
from bee_envs.engine.playouts import Playouts, run_playouts
from bee_envs.engine.positions import read_position
from bee_envs.engine.registry import find_spec, portable
from bee_envs.engine.spec import Action, Config, GameSpec
from bee_envs.engine.state import PICKLE_FORMAT, State, check_pickle_format, draw
from bee_envs.engine.toolkit.features import features_record, observed_features
from bee_envs.engine.toolkit.header import MAX_ACTIONS, MAX_OBSERVATION
from bee_envs.engine.toolkit.records import Array, Record, blank, dtype_of, narrow, new_records, widen
from bee_envs.engine.toolkit.seeds import Purpose, check_seed
from bee_envs.support.checks import as_integer, check_integer, validate
from bee_envs.support.errors import BadInputError, IllegalActionError, brief, require, suggest
from bee_envs.support.folding import fold

F = TypeVar("F", bound=Callable[..., Any])


@functools.cache
def _linker(spec: GameSpec) -> Linker:
    layout = [dtype_of(record).descr for record in (spec.state, spec.rules, spec.observation)]
    return Linker(spec.name, spec.hooks, layout)


class Game:
    """A game with its player count, options and components. Make one with `bee_envs.load`.

    It never changes, and threads can share it.

    Attributes:
        spec: The game's `GameSpec`, whose `name` and `version` it also has.
        num_players: The number of seats.
        head_start: The points added to each seat's final score.
        components: Each component's value and provenance.
        config: The checked options and components, as the game's own code gets them.
        actions: Every `Action`, by id. There are `num_actions`, whatever the options and components.
        observation_fields: The shape of each part of a flat observation, of `observation_size` numbers.
        feature_set: The groups and the number of its features, which are its observation if it has no others.
        rules: The rules record, as an array of one, for kernels.
    """

    def __init__(
        self,
        spec: GameSpec,
        /,
        players: int | None = None,
        components: ComponentSource = None,
        head_start: Sequence[float] | None = None,
        **options: Any,
    ) -> None:
        self.spec = spec
        self.name = spec.name
        self.version = spec.version
        self.num_players = check_players(spec, players)
        self.head_start = check_head_start(spec, self.num_players, head_start)
        own_options = check_options(spec, options)
        self.components = default_components(spec).overlaid(components)
        box = validate(spec.components, self.components.data, self.components.source)
        self.config: Config[Any, Any] = Config(self.num_players, own_options, box)
        self.rules = self._build_rules()

        self.actions: tuple[Action, ...] = tuple(spec.actions(self.config))
        self.num_actions = len(self.actions)
        self._action_ids = {action.name: index for index, action in enumerate(self.actions)}
        self.state_dtype = dtype_of(spec.state)
        self.observation_dtype = dtype_of(spec.observation)
        self.observation_fields: dict[str, tuple[int, ...]] = {
            name: self.observation_dtype[name].shape or (1,) for name in self.observation_dtype.names or ()
        }
        self.observation_size = sum(map(math.prod, self.observation_fields.values()))
        self.feature_set = spec.feature_set or observed_features(self.observation_size)
        self._check_layout()
        self._linker = _linker(spec)
        self._kernels: dict[object, Any] = {}
        self._editions: dict[int, Game] = {}

    @staticmethod
    def option_names(spec: GameSpec) -> list[str]:
        """The keyword arguments that `bee_envs.load` takes for this game."""
        return option_names(spec)

    def _build_rules(self) -> Array:
        rules = blank(self.spec.rules)
        rules.players = self.num_players
        rules.head_start[: self.num_players] = self.head_start
        checks = Checklist()
        try:
            self.spec.box.check(self.config, checks)
            if checks.findings:
                raise BadInputError(str(checks.findings[0]))
            if self.spec.fill_rules:
                self.spec.fill_rules(self.config, rules)
            return narrow(self.spec.rules, rules)
        except ValueError as error:
            changed = any(component.changed for _, component in self.components.items())
            raise BadInputError(f"{self.components.source if changed else self.name}: {error}") from None

    def _check_layout(self) -> None:
        """Kernels trust these sizes, so a game that gets them wrong is stopped here."""
        room = min(64 * self.state_dtype["legal"].shape[0], MAX_ACTIONS)
        require(self.num_actions <= room, f"{self.name} has {self.num_actions} actions, but room for {room}")
        seats, sources = self.state_dtype["points"].shape
        enough = seats >= self.num_players and sources >= len(self.spec.score_sources)
        require(enough, f"the state of {self.name} is declared with too few players or score sources")
        floats = all(self.observation_dtype[name].base == np.float32 for name in self.observation_fields)
        require(floats, f"the observation of {self.name} must have float32 fields only")
        require(self.observation_size <= MAX_OBSERVATION, f"an observation may have {MAX_OBSERVATION} floats")
        is_paired = (self.spec.features is None) == (self.spec.feature_set is None)
        require(is_paired, f"{self.name} must give both features and feature_set, or neither")
        is_paired = (self.spec.write_planes is None) == (self.spec.plane_layout is None)
        require(is_paired, f"{self.name} must give both write_planes and plane_layout, or neither")
        readers = self.spec.position, self.spec.check_position, self.spec.from_dict
        require(
            not any(readers) or (all(readers) and self.spec.to_dict),
            f"{self.name} must give position, check_position and from_dict together with to_dict, or none",
        )

    @functools.cached_property
    def planes(self) -> Planes:
        """The layout of the "planes" observation, with each action's cell and the game's symmetries.

        Raises:
            BadInputError: The game has no planes.
        """
        if self.spec.plane_layout is None:
            raise BadInputError(
                f"{self.name} has no planes, because its GameSpec gives no plane_layout and write_planes; "
                'use the observation "flat" or "features"'
            )
        layout = self.spec.plane_layout(self.config, self.split_observation(np.arange(self.observation_size)))
        return Planes(layout, self.num_actions, self.observation_size)

    @functools.cached_property
    def wide_rules(self) -> Any:
        """The rules record, for Python code to read."""
        return widen(self.spec.rules, self.rules)

    @property
    def id(self) -> str:
        """The name and the version, as in `queenz-v0`."""
        return f"{self.name}-v{self.version}"

    @property
    def options(self) -> dict[str, Any]:
        """Every option in full, `players` and `head_start` included."""
        return {
            "players": self.num_players,
            "head_start": list(self.head_start),
            **self.config.options.model_dump(),
        }

    @property
    def longest_game(self) -> int:
        """No game takes more steps."""
        return self.spec.longest_game(self.config)

    @property
    def action_kinds(self) -> list[str]:
        """The mechanics that the actions belong to."""
        return list(dict.fromkeys(action.kind for action in self.actions))

    @property
    def score_sources(self) -> tuple[str, ...]:
        """The score sources that can apply with these options and components."""
        in_play = self.spec.sources_in_play
        return tuple(in_play(self.config)) if in_play else self.spec.score_sources

    @property
    def rules_text(self) -> str:
        """How to play and what scores, as Markdown, with this game's options and component values."""
        return explaining.rules_text(self)

    def render_event(self, event: Event, player: int = 0) -> str:
        """The position of a scoring stop as SVG, with its sums written in.

        Args:
            event: An event of `State.explain` that has a `position`. All that it holds is drawn, so a seat
                should be shown only an event that was told to that seat.
            player: The seat from whose side it is drawn.

        Raises:
            BadInputError: The event has no position.
        """
        return draw(self.spec, explaining.scene_of_stop(self, event, self.check_seat(player)), "svg")

    def settings(self) -> dict[str, Any]:
        """The game, its version, options and components in full, JSON-ready, for `load_settings`."""
        return {
            "game": self.name,
            "version": self.version,
            "options": self.options,
            "components": self.components.data,
        }

    def replace(self, **changes: Any) -> "Game":
        """The same game with other options, or with `components=` laid over its own.

        Example:
            `game.replace(players=3, components={"hives": 4})`
        """
        options = self.options | changes
        if (
            options["players"] != self.num_players
            and "head_start" not in changes
            and not any(self.head_start)
        ):
            options["head_start"] = None
        options["components"] = self.components.overlaid(changes.get("components"))
        return Game(self.spec, **options)

    def at_edition(self, edition: int) -> "Game":
        """The same game with the default components of an earlier edition.

        A game's own components become a new edition each time that they are corrected.

        Args:
            edition: From 1 to `game.components.editions`, which is today's.

        Returns:
            A game in which the values that you chose stay as they are. It is this game if nothing changes.
        """
        components = self.components.at_edition(edition)
        if edition not in self._editions:
            self._editions[edition] = self._with_components(components)
        return self._editions[edition]

    def as_stored(self, components: Any) -> "Game":
        """The same game with the defaults that held when something was stored, for carrying that on.

        Args:
            components: The "components" of a stored `Game.settings()`.

        Returns:
            A game that takes each earlier default that is stored, unless you chose that component's value.
            It is this game if nothing changes. Other differences remain, for the caller to refuse.
        """
        return self._with_components(self.components.as_stored(components))

    def _with_components(self, components: Components) -> "Game":
        return self if components is self.components else self.replace(components=components)

    def compile(self, kernel: F) -> F:
        """This game's version of a function marked with `kernel`."""
        if kernel not in self._kernels:
            self._kernels[kernel] = self._linker.compile(kernel)
        return self._kernels[kernel]

    def action_id(self, action: Any) -> int:
        """The id of an action, given by id or by name. Any other value raises `IllegalActionError`."""
        if isinstance(action, str):
            index = self._action_ids.get(action, self._action_ids.get(fold(action)))
            if index is None:
                hint = suggest(action, self._action_ids)
                raise IllegalActionError(f"{self.name} has no action called {brief(action)}{hint}")
            return index
        index = as_integer(action)
        if index is None or not 0 <= index < self.num_actions:
            limits = f"an integer from 0 to {self.num_actions - 1}"
            raise IllegalActionError(f"an action is a name or {limits}, not {brief(action)}")
        return index

    def action_name(self, action: int) -> str:
        """An action's unique name."""
        return self.actions[self.action_id(action)].name

    def public_action_name(self, action: int) -> str:
        """What the other players are told of an action."""
        return self.actions[self.action_id(action)].public_name or self.action_name(action)

    def split_observation(self, observation: Array) -> dict[str, Array]:
        """A flat observation, or a stack of them, as its named parts, which are views of it."""
        ends = np.cumsum([math.prod(shape) for shape in self.observation_fields.values()])
        parts = np.split(observation, ends[:-1], axis=-1)
        return {
            name: part.reshape(*observation.shape[:-1], *shape)
            for (name, shape), part in zip(self.observation_fields.items(), parts, strict=True)
        }

    def split_features(self, observation: Array) -> tuple[Array, Array]:
        """A "features" observation, or a stack of them, as its ids and its amounts.

        Returns:
            int64 ids below `feature_set.size`, and float32 amounts, each with a last axis of
            `feature_set.most_active`. Unused places come last, with the id 0 and the amount 0.

        Example:
            `embedding_bag(ids, per_sample_weights=amounts)` is a network's first layer in torch.
        """
        observation, width = np.asarray(observation), observation_size(self, FEATURES)
        fits = observation.shape[-1:] == (width,)
        require(fits, f"{self.name}'s features are rows of {width} numbers, not of shape {observation.shape}")
        return observation[..., : width // 2].astype(np.int64), observation[..., width // 2 :]

    def check_seat(self, seat: Any) -> int:
        """`seat` as an int if this game has it; otherwise raise `BadInputError`."""
        return check_integer("a seat", seat, 0, self.num_players - 1)

    def check_state(self, state: Any) -> State:
        """`state` if it has this game's options and components; otherwise raise `BadInputError`."""
        if not isinstance(state, State):
            raise BadInputError(f"expected a State, such as state_from_dict gives, not {brief(state)}")
        self.check_same_rules(state.game, "the state")
        return state

    def check_same_rules(self, other: "Game", what: str) -> None:
        """Raise `BadInputError` unless the `other` game, which `what` belongs to, plays just as this does."""
        if other is self:
            return
        is_same_game = other.id == self.id and other.state_dtype == self.state_dtype
        require(is_same_game, f"{what} is of {other.id}, not of {self.id}")
        if other.rules.tobytes() != self.rules.tobytes():
            keys = [key for key, value in self.options.items() if other.options[key] != value]
            keys += [
                key for key, mine in self.components.items() if other.components[key].value != mine.value
            ]
            raise BadInputError(
                f"{what} differs from this game in {', '.join(keys)}; play it with its own .game"
            )

    def new_state(self, seed: int | None = None) -> State:
        """Deal a game.

        Args:
            seed: From 0 to 2**64 - 1. The same seed deals the same game, and None an unpredictable one.
        """
        state = State(self, bytearray(self.state_dtype.itemsize))
        self.compile(kernels.deal_one)(state.records, self.rules, signed(check_seed(seed)))
        return state

    def state_from_dict(self, data: Mapping[str, Any]) -> State:
        """The state that a position describes.

        Args:
            data: A dict from `State.to_dict`, edited or not.

        Returns:
            A new state. If the position is from an earlier edition of the components, so is its `game`.

        Raises:
            BadInputError: The position is for another game, or breaks one of the game's invariants.
        """
        game, records = read_position(self, data)
        state = State(game, bytearray(records.tobytes()))
        game.compile(kernels.refresh_one)(state.records, game.rules, -1, 0)
        require(state.is_over or state.legal_actions(), f"the {self.name} position leaves no legal action")
        return state

    def new_records(self, count: int = 1) -> Array:
        """Zeroed state records, as a kernel's working space."""
        return new_records(self.spec.state, count)

    @property
    def features_record(self) -> type[Record]:
        """The `Features` record at this game's size, to nest in a record of one's own."""
        observation: type | None = None if self.spec.features else self.spec.observation
        return features_record(self.feature_set.most_active, observation)

    def new_features(self, count: int = 1) -> Array:
        """Empty `Features` records of this game's size, for `stepping.write_features` to fill in a kernel."""
        return new_records(self.features_record, count)

    def batch(
        self,
        size: int,
        seed: Seeds = None,
        autoreset: bool = True,
        purpose: Purpose = Purpose.PLAY,
        observe: bool = True,
        threads: int = 1,
        observation: str = FLAT,
    ) -> Batch:
        """Games in numbered slots, which step together.

        Args:
            size: The number of slots.
            seed: With one seed, game k of slot i is dealt from `derive_seed(seed, purpose, i, k)`. With a
                list, each slot's first game is dealt from its own seed, and its later ones follow from that.
            autoreset: Whether a finished game is replaced at once. If not, step with `where=~batch.done`.
            purpose: What the deals are for. Different purposes share none.
            observe: If False, observations are computed only when they are read.
            threads: How many threads share the slots of each call. The results do not depend on it.
            observation: "flat", "features" or "planes", as in `State.observe`.
        """
        return Batch(self, size, seed, autoreset, purpose, observe, threads, observation)

    def playouts(
        self,
        games: int,
        seed: int | None = None,
        threads: int = 1,
        state: State | None = None,
        player: int | None = None,
    ) -> Playouts:
        """Play games to their ends with uniformly random actions.

        Args:
            games: How many.
            seed: Decides the actions and the deals. Game i is the first in slot i of a batch with this seed.
            threads: How many threads play. The result does not depend on it.
            state: Play on from copies of this, with its hidden cards and coming draws, instead of dealing.
            player: Resample `state` for this seat before each game, so that it learns nothing hidden.
        """
        return run_playouts(self, games, check_seed(seed), threads, state, player)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (PICKLE_FORMAT, portable(self.spec), self.options, self.components.stored())

    def __deepcopy__(self, memo: dict[int, Any]) -> "Game":
        return self

    def __repr__(self) -> str:
        return f"<Game {self.id}, {self.num_players} player{'s' * (self.num_players > 1)}>"


def _unpickle(version: int, game: str | GameSpec, options: dict[str, Any], stored: dict[str, Any]) -> Game:
    """Pickles name this function, so it keeps its name and its module."""
    check_pickle_format(version)
    spec = game if isinstance(game, GameSpec) else find_spec(game)
    return Game(spec, components=default_components(spec).restored(stored), **options)


def _restore(game: str | GameSpec, options: dict[str, Any], components: ComponentSource) -> Game:
    """Pickles from before they had a format name this function, `Components` and `Component`."""
    return load(game, components=components, **options)


def load(game: str | GameSpec | Game, /, **options: Any) -> Game:
    """A game, ready to play.

    Args:
        game: A name such as `queenz` or `queenz-v0`; a file such as `mine.py`, with a `SPEC`; a `GameSpec`;
            or a `Game`, whose options are replaced.
        **options: `players`; `components`, a file or a dict of changes; `head_start`, the points added to
            each seat's final score; and the game's own options.

    Raises:
        BadInputError: There is no such game or option, or a value is not allowed.

    Example:
        >>> load("queenz", players=3, components={"supply_size": 7})
        <Game queenz-v0, 3 players>
    """
    if isinstance(game, Game):
        return game.replace(**options) if options else game
    return Game(game if isinstance(game, GameSpec) else find_spec(game), **options)


def load_settings(settings: Mapping[str, Any], source: object = "the settings") -> Game:
    """The game that `Game.settings` describes. `source` names where they were stored, for errors."""
    try:
        for key, kind in {"game": str, "version": int, "options": dict, "components": dict}.items():
            require(isinstance(settings.get(key), kind), f"{key!r} is missing or is not a {kind.__name__}")
        options = {**settings["options"], "components": settings["components"]}
        return load(f"{settings['game']}-v{settings['version']}", **options)
    except BadInputError as error:
        raise BadInputError(f"{source}: {error}") from None
