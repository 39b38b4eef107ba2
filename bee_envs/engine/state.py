"""`State`: one game in progress."""

import hashlib
import html
import json
import threading
from typing import TYPE_CHECKING, Any

import numpy as np

from bee_envs.engine import kernels
from bee_envs.engine.compiler.intrinsics import signed
from bee_envs.engine.events import explaining
from bee_envs.engine.events.story import Event
from bee_envs.engine.observations import (
    FLAT,
    check_features_fit,
    observation_size,
    observation_type,
    write_observations,
)
from bee_envs.engine.positions import write_position
from bee_envs.engine.spec import GameSpec, Scene
from bee_envs.engine.toolkit.header import payoff
from bee_envs.engine.toolkit.records import Array
from bee_envs.engine.toolkit.seeds import check_seed
from bee_envs.support.errors import IllegalActionError, brief, require, unknown

if TYPE_CHECKING:
    from bee_envs.engine.game import Game

#: The version of a pickled `Game` or `State`.
PICKLE_FORMAT = 1


def scores_of(game: "Game", records: Array) -> Array:
    """Each record's public points by seat, with the head start once its game is over."""
    points = records["points"][:, : game.num_players].sum(axis=2, dtype=np.float64)
    return points + records["is_over"][:, None] * np.array(game.head_start)


class State:
    """A game in progress, hidden things included. Make one with `Game.new_state` or `Game.state_from_dict`.

    It holds the hidden cards and the coming draws, so a fair search looks only at its resamples.

    Attributes:
        game: The game that it is played in.
        records: The state record, as an array of one, for kernels.

    Example:
        >>> import bee_envs
        >>> state = bee_envs.load("pollen").new_state(seed=7)
        >>> while not state.is_over:
        ...     state.apply(state.legal_actions()[0])
        >>> float(state.returns.sum())
        0.0
    """

    __slots__ = ("_bytes", "_is_over_at", "_legal_at", "_lock", "_player_at", "game", "records")

    def __init__(self, game: "Game", data: bytearray) -> None:
        self.game = game
        self.records: Array = np.frombuffer(data, game.state_dtype)
        # The fields that are needed at every step are read as bytes, which is far quicker than through numpy.
        self._bytes = data
        fields: Any = game.state_dtype.fields
        self._legal_at: int = fields["legal"][1]
        self._player_at: int = fields["player"][1]
        self._is_over_at: int = fields["is_over"][1]
        # So that no other thread can make an action illegal between its check and its kernel.
        self._lock = threading.Lock()

    @property
    def player(self) -> int:
        """The seat to decide; 0 once the game is over."""
        return self._bytes[self._player_at]

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._bytes[self._is_over_at] != 0

    @property
    def turn(self) -> int:
        """How many turns have ended. A turn may take several steps."""
        return int(self.records["turn"][0])

    @property
    def ending(self) -> str | None:
        """The name of the way that the game ended, or None while it goes on."""
        return self.game.spec.endings[self.records["ending"][0]] if self.is_over else None

    @property
    def scores(self) -> Array:
        """Each seat's public points, with its head start once the game is over."""
        return scores_of(self.game, self.records)[0]

    @property
    def scores_by_source(self) -> dict[str, list[int]]:
        """Each seat's public points from each named source."""
        columns = self.records["points"][0, : self.game.num_players].T.tolist()
        return dict(zip(self.game.spec.score_sources, columns, strict=False))

    @property
    def returns(self) -> Array:
        """Zeros until the end; then (n * win share - 1) / (n - 1) for each seat, or ±1 in solo."""
        if not self.is_over:
            return np.zeros(self.game.num_players)
        record, rules = self.records[0], self.game.wide_rules
        return np.array([payoff(record, rules, seat) for seat in range(self.game.num_players)])

    def action_mask(self) -> Array:
        """An int8 for each action: 1 where it is legal."""
        count = self.game.num_actions
        packed = np.frombuffer(self._bytes, np.uint8, (count + 7) // 8, self._legal_at)
        return np.unpackbits(packed, None, count, "little").view(np.int8)

    def legal_actions(self) -> list[int]:
        """The legal actions' ids, sorted."""
        return self.action_mask().view(np.bool_).nonzero()[0].tolist()

    def legal_names(self) -> list[str]:
        """The legal actions' names, in the order of their ids."""
        return [self.game.actions[action].name for action in self.legal_actions()]

    def check_action(self, action: Any) -> int:
        """The id of `action` if it is legal now; otherwise raise `IllegalActionError`."""
        index = self.game.action_id(action)
        if self._bytes[self._legal_at + (index >> 3)] >> (index & 7) & 1:
            return index
        refused = f"{self.game.action_name(index)!r} (action {index}) is not legal"
        if self.is_over:
            raise IllegalActionError(f"{refused}: the game is over")
        legal = self.legal_names()
        listed = "; ".join(legal[:8]) + (f"; and {len(legal) - 8} more" if len(legal) > 8 else "")
        raise IllegalActionError(f"{refused} for player {self.player}, who may: {listed}")

    def apply(self, action: Any) -> None:
        """Play an action, and then the chance events and automatic steps up to the next decision.

        Args:
            action: A legal action, by id or by name.

        Raises:
            IllegalActionError: The action is not legal. The state has not changed.
        """
        with self._lock:
            self.game.compile(kernels.step_one)(self.records, self.game.rules, self.check_action(action))

    def explain(self, action: Any, player: int | None = None) -> list[Event]:
        """The events that playing an action brings, automatic steps and chance included.

        The state stays as it is. The events show the outcome of chance, so they are for a move that has been
        chosen, and never for choosing one.

        Args:
            action: A legal action, by id or by name.
            player: The seat that is told. By default, everything is told.

        Returns:
            JSON-ready dicts, each with `kind` and `text`. One that scores has `seat`, `source`, `points` and
            `reason`. One that begins a scoring has the `position` of that moment, which
            `Game.render_event` draws. Any may have a `round`, and the picture's `places` that it concerns.

        Raises:
            IllegalActionError: The action is not legal.
        """
        viewer = None if player is None else self.game.check_seat(player)
        return explaining.explain(self, self.check_action(action), viewer)

    def prompt(self, player: int | None = None) -> str:
        """What `player` (by default the mover) is to do now; or else who is to play, or who has won."""
        return explaining.prompt(self, self.player if player is None else self.game.check_seat(player))

    def observe(self, player: int | None = None, observation: str = FLAT) -> Array:
        """What one seat knows, as a fresh array with one axis.

        Args:
            player: The seat; by default, the mover.
            observation: "flat" for float32 values in [-1, 1], which `Game.split_observation` names;
                "features" for a float32 list of ids and amounts, which `Game.split_features` reads; or
                "planes" for uint8 planes and a vector, which `Game.planes` splits.
        """
        game = self.game
        seat = self.player if player is None else game.check_seat(player)
        if observation != FLAT:
            rows = np.empty((1, observation_size(game, observation)), observation_type(observation))
            write_observations(game, observation, self.records, np.array([seat]), np.array([True]), rows)
            return rows[0]
        row = np.empty(game.observation_size, np.float32)
        views = np.frombuffer(row, game.observation_dtype)
        game.compile(kernels.observe_one)(self.records, game.rules, seat, views)
        return row

    def features(self, player: int | None = None) -> tuple[Array, Array]:
        """The ids and the amounts of the active features that `player` (by default the mover) sees.

        `game.feature_set.describe(id)` names one. An id may occur twice, and its amounts then add up.
        """
        found = self._read_features(player)[0]
        return found["ids"][: found["count"]], found["amounts"][: found["count"]]

    @property
    def banked(self) -> list[float]:
        """Each seat's points that are already certain: a network learns only what is still to come."""
        return self._read_features(0)[1].tolist()

    def _read_features(self, player: int | None) -> tuple[Any, Array]:
        game = self.game
        seat = self.player if player is None else game.check_seat(player)
        features, banked = game.new_features(), np.zeros(game.num_players)
        game.compile(kernels.features_one)(self.records, game.rules, seat, features, banked)
        check_features_fit(game, features["overflowed"][0])
        return features[0], banked

    def key(self, player: int | None = None) -> bytes:
        """Sixteen bytes that identify the position, for a table of transpositions or of information sets.

        They are a hash of `to_dict(player)`, and cost about as much. Compare them only within one `Game`.

        Args:
            player: With a seat, the keys of two states are equal if that seat cannot tell them apart now.
                By default they are equal only if all is, hidden things and future draws included.
        """
        seat = None if player is None else self.game.check_seat(player)
        return hashlib.blake2b(
            json.dumps([seat, self.to_dict(seat)], sort_keys=True).encode(), digest_size=16
        ).digest()

    def copy(self) -> "State":
        """An equal state that shares nothing with this one. `copy.copy` and `copy.deepcopy` do the same."""
        with self._lock:
            return State(self.game, self._bytes[:])

    def resample(self, player: int, seed: int | None = None) -> "State":
        """A new state that one seat cannot tell from this one. All else is drawn afresh, future dice too.

        Args:
            player: The seat whose knowledge is kept.
            seed: The same seed and the same knowledge give the same state. None draws a fresh seed.
        """
        game, other = self.game, self.copy()
        seat, word = game.check_seat(player), signed(check_seed(seed))
        game.compile(kernels.refresh_one)(other.records, game.rules, seat, word)
        return other

    def to_dict(self, player: int | None = None) -> dict[str, Any]:
        """The position in the game's own words, JSON-ready.

        Args:
            player: With a seat, it holds only what that seat knows. By default it is whole, and
                `Game.state_from_dict` reads it back.
        """
        return write_position(
            self.game, self.records, None if player is None else self.game.check_seat(player)
        )

    def render(self, mode: str = "ansi", player: int | None = None) -> str:
        """A picture of what one seat can see.

        Args:
            mode: "ansi" for text, or "svg".
            player: The seat; by default, the mover.
        """
        if mode not in ("ansi", "svg"):
            raise unknown("render mode", mode, ("ansi", "svg"))
        viewer = self.player if player is None else self.game.check_seat(player)
        legal = self.legal_actions() if viewer == self.player else []
        scene = Scene(self.to_dict(viewer), viewer, legal, self.scores.tolist(), self.game.config)
        return draw(self.game.spec, scene, mode)

    def _repr_svg_(self) -> str:
        return self.render("svg")

    def __str__(self) -> str:
        return self.render("ansi")

    def __repr__(self) -> str:
        status = "over" if self.is_over else f"player {self.player} to decide"
        return f"<State of {self.game.id}, turn {self.turn}, {status}>"

    def __copy__(self) -> "State":
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> "State":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        # The position as a dict outlives any change of the record's layout.
        return _unpickle, (PICKLE_FORMAT, self.game, self.to_dict())


def check_pickle_format(version: object) -> None:
    require(
        version == PICKLE_FORMAT,
        f"this pickle has format {brief(version)}, but this release reads format {PICKLE_FORMAT}",
    )


def _unpickle(version: int, game: "Game", position: dict[str, Any]) -> State:
    """Pickles name this function, so it keeps its name and its module."""
    check_pickle_format(version)
    return game.state_from_dict(position)


def draw(spec: GameSpec, scene: Scene, mode: str) -> str:
    """A scene as text ("ansi") or as "svg"."""
    if mode == "svg" and spec.draw_svg:
        return spec.draw_svg(scene)
    text = spec.draw_text(scene) if spec.draw_text else _list_keys(scene)
    return text if mode == "ansi" else _text_as_svg(text)


def _list_keys(scene: Scene) -> str:
    """The text picture of a game that draws none."""
    return "\n".join(f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in scene.view.items())


def _text_as_svg(text: str) -> str:
    """The SVG picture of a game that draws none."""
    lines = text.splitlines()
    width, height = 20 + 10 * max(map(len, lines), default=0), 20 + 20 * len(lines)
    rows = "".join(
        f'<text x="10" y="{26 + 20 * n}">{html.escape(line)}</text>' for n, line in enumerate(lines)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="16" '
        f'xml:space="preserve"><rect width="{width}" height="{height}" fill="white"/>{rows}</svg>'
    )
