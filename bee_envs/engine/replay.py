"""`Replay`: one game as its settings, seed and named moves, in a small JSON file."""

import functools
import json
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from bee_envs.engine.game import Game, load_settings
from bee_envs.engine.spec import Schema
from bee_envs.engine.state import State
from bee_envs.support.checks import check_integer, validate
from bee_envs.support.errors import BadInputError, IllegalActionError, brief, require
from bee_envs.support.files import read_json, write_text

FORMAT = 1


class Move(Schema):
    """One step. The mover and the scores are kept so that a divergence can be traced to its move."""

    player: int
    action: str
    scores: list[float] | None = None  # after the move; None where it left them as they were


class Divergence(NamedTuple):
    """The first move, counted from 1, at which today's rules give another game than the stored one."""

    move: int
    reason: str

    def __str__(self) -> str:
        return f"diverges at move {self.move}: {self.reason}"


class _File(Schema):
    game: str
    version: int
    options: dict[str, Any]
    components: dict[str, Any]
    seed: Annotated[int, Field(ge=0, lt=2**64)]
    players: list[str] | None = None
    scores: list[float]
    returns: list[float]
    ending: str | None
    moves: list[Move]


@dataclass(frozen=True)
class Replay:
    """A game, finished or not. Make one with `record` or `load`; iterate over it for its states.

    Attributes:
        settings: The game, its options and its components, as `Game.settings` gives them.
        seed: The deal.
        players: The agents' names by seat, or None.
        scores: Each seat's score after the last move.
        returns: Each seat's return after the last move.
        ending: The ending's name, or None if the game is unfinished.
        moves: Each step's `player`, its `action` by name and, where it changed them, the `scores`.
    """

    settings: dict[str, Any]
    seed: int
    players: list[str] | None
    scores: list[float]
    returns: list[float]
    ending: str | None
    moves: list[Move]

    @classmethod
    def record(
        cls, game: Game, seed: int, actions: Iterable[int | str], players: Sequence[str] | None = None
    ) -> "Replay":
        """Play a game, and keep what happens.

        Args:
            game: The game.
            seed: The deal.
            actions: The steps, by id or by name.
            players: The agents' names, one a seat.

        Raises:
            IllegalActionError: An action is not legal. The message gives its number.
        """
        seed = check_integer("a replay's seed", seed, 0, 2**64 - 1)
        names = None if players is None else [str(name) for name in players]
        _check_names(names, game.num_players, "players")
        state = game.new_state(seed)
        moves, scores = [], state.scores.tolist()
        for number, action in enumerate(actions, 1):
            player, before = state.player, scores
            try:
                state.apply(action)
            except IllegalActionError as error:
                raise IllegalActionError(f"move {number}: {error}") from None
            scores = state.scores.tolist()
            name = game.action_name(game.action_id(action))
            moves.append(Move(player=player, action=name, scores=None if scores == before else scores))
        return cls(game.settings(), seed, names, scores, state.returns.tolist(), state.ending, moves)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Replay":
        """Read a file. It opens even if today's rules would give another game: `check` says where."""
        data = read_json(path)
        require(isinstance(data, dict) and "replay_format" in data, f"{path}: this is not a bee-envs replay")
        version = data.pop("replay_format")
        require(version == FORMAT, f"{path}: replay_format is {brief(version)}; this release reads {FORMAT}")
        file = validate(_File, data, str(path))
        _check_names(file.players, len(file.scores), f"{path}: players")
        require(len(file.returns) == len(file.scores), f"{path}: scores and returns need one entry a seat")
        settings = {key: data[key] for key in ("game", "version", "options", "components")}
        return cls(settings, file.seed, file.players, file.scores, file.returns, file.ending, file.moves)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file, one move a line, so that two replays can be compared with `diff`."""
        heading = {"replay_format": FORMAT, **self.settings, "seed": self.seed, "players": self.players}
        heading |= {"scores": self.scores, "returns": self.returns, "ending": self.ending}
        dump = functools.partial(json.dumps, ensure_ascii=False)
        lines = "".join(f'"{key}": {dump(value)},\n' for key, value in heading.items())
        moves = ",\n".join(dump(move.model_dump(exclude_none=True)) for move in self.moves)
        write_text(path, f'{{\n{lines}"moves": [\n{moves}\n]\n}}\n')

    @functools.cached_property
    def game(self) -> Game:
        """The game with the stored options and components."""
        return load_settings(self.settings, "the replay")

    @property
    def actions(self) -> list[str]:
        """The name of each step's action."""
        return [move.action for move in self.moves]

    def check(self) -> Divergence | None:
        """Play the moves again: None if they give the stored game, else where they first do not."""
        return next((step for step in self._steps() if isinstance(step, Divergence)), None)

    def __iter__(self) -> Iterator[State]:
        """The deal, then the state after each move. Reaching a divergence raises `BadInputError`."""
        for step in self._steps():
            if isinstance(step, Divergence):
                raise BadInputError(f"the replay {step}")
            yield step.copy()

    def _steps(self) -> Iterator[State | Divergence]:
        """One state as it changes. Callers stop at the first divergence."""
        state = self.game.new_state(self.seed)
        yield state
        for number, move in enumerate(self.moves, 1):
            reason = _follow(state, move)
            yield Divergence(number, reason) if reason else state
        if reason := self._compare_result(state):
            yield Divergence(len(self.moves), reason)

    def _compare_result(self, state: State) -> str | None:
        if state.ending != self.ending:
            found, stored = (brief(end) if end else "none" for end in (state.ending, self.ending))
            return f"the ending is {found}, but the replay has {stored}"
        scores = _compare("the final scores", state.scores.tolist(), self.scores)
        return scores or _compare("the returns", state.returns.tolist(), self.returns)


def _check_names(names: list[str] | None, seats: int, what: str) -> None:
    require(names is None or len(names) == seats, f"{what} must be {seats} names, one a seat")


def _follow(state: State, move: Move) -> str | None:
    """Play a stored move, and say what differs, if anything does."""
    if not state.is_over and state.player != move.player:
        return f"player {state.player} is to move, but the replay has player {brief(move.player)}"
    expected = state.scores.tolist() if move.scores is None else move.scores
    try:
        state.apply(move.action)
    except IllegalActionError as error:
        return str(error)
    return _compare(f"after {move.action!r} the scores", state.scores.tolist(), expected)


def _compare(what: str, found: list[float], stored: list[float]) -> str | None:
    close = functools.partial(math.isclose, abs_tol=1e-9)
    if len(found) == len(stored) and all(map(close, found, stored)):
        return None
    return f"{what} are {found}, but the replay has {brief(stored)}"
