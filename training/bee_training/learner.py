"""What `train` asks of an algorithm."""

import contextlib
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Protocol

from pydantic import Field

from bee_agents.networks.weights import Tensors
from bee_envs.engine import Array, BadInputError, Game, Schema


class Settings(Schema):
    """Base of an algorithm's settings. A run keeps them all, and is resumed only with the same."""

    seed: int = Field(0, ge=0, lt=2**64)
    #: Networks this small gain little from a second thread, and lose much when the cores are busy.
    threads: int = Field(1, ge=1, le=256)
    #: Train on every player count that the game's options allow, and not just on its own.
    mix_players: bool = False
    #: The most games behind each point of the learning curve; 0 draws none.
    curve_games: int = Field(400, ge=0, le=100_000)

    @classmethod
    def defaults_for(cls, game: Game) -> dict[str, Any]:
        """The defaults that differ for a new run of `game`."""
        return {}


def player_counts(game: Game, settings: Settings) -> list[Game]:
    """The games to train on, fewest players first."""
    games = []
    for players in game.spec.players if settings.mix_players else [game.num_players]:
        with contextlib.suppress(BadInputError):  # as with a head start, or an option for solo alone
            games.append(game if players == game.num_players else game.replace(players=players))
    return games


class Resources(NamedTuple):
    """Where the work runs. A run may be resumed on others."""

    device: str = "cpu"
    workers: int | None = None  # as `spread` takes them
    ray: str | None = None


class Update(NamedTuple):
    """What one round of playing and learning did."""

    steps: int
    games: int
    figures: dict[str, float]  # for the logs
    chosen: Array  # how often the learner played each action


class Learner(Protocol):
    #: The agent that plays with its weights.
    agent: ClassVar[str]
    settings_type: ClassVar[type[Settings]]
    #: That agent's settings for the learning curve.
    quick_settings: ClassVar[str]
    #: That agent's default settings, which are stored with the weights.
    search: dict[str, Any]

    def __init__(self, game: Game, settings: Settings, seed: int, resources: Resources) -> None:
        """Refuse whatever cannot work. All chance follows from `seed`, which is new at each resumption."""

    def begin(self) -> None:
        """Set up a new run. A resumed one gets `restore` instead."""

    def warm_up(self) -> None:
        """Start any workers and let them compile, before the clock starts. Nothing is learnt here."""

    def update(self, stopped: Callable[[], bool], elapsed: float) -> Update | None:
        """Play and learn a little. Give up, with None, if `stopped` says so.

        `elapsed` is the share of the run's goal that is done, from 0 to 1. Extending a run lowers it.
        """

    def weights(self) -> Tensors:
        """What the agent needs."""

    def state(self) -> Tensors:
        """What resuming needs, with the same names and shapes at any time."""

    def restore(self, state: Tensors) -> None: ...

    def close(self) -> None:
        """End any workers."""
