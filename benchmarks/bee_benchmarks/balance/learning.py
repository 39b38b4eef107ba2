"""`School`: trains the players of `--learn`, several for each rule set, and keeps them in a folder."""

import contextlib
import json
import os
import shutil
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bee_agents.networks.weights import shipped_file
from bee_benchmarks.arena.agent_files import describe_game
from bee_benchmarks.arena.entrants import Entrant, enter
from bee_benchmarks.balance.experiment import Experiment
from bee_benchmarks.workers import spread
from bee_envs.engine import Array, Game, Purpose, derive_seed, require
from bee_envs.engine.agents import AgentName
from bee_envs.support.checks import check_integer
from bee_envs.support.errors import brief

#: `bee_training.train`, which this package may not import.
Trainer = Callable[..., object]

#: Players for each rule set. How they differ is the noise of training.
LEARNERS = 6
DEFAULT_STEPS, MAX_STEPS = 1_000_000, 10**12
#: The folder of the players, inside a command's own.
PLAYERS = "players"
#: Stands for a rule set's learnt players, until an experiment is played.
LEARNT = Entrant("learnt players", AgentName("installed", "champion", {"simulations": 0}), is_builtin=True)


class Pupil(NamedTuple):
    """A player that is yet to be trained."""

    game: Game
    folder: Path
    seed: int


@dataclass(frozen=True)
class _Teacher:
    """Trains on one core, so that the number of workers changes no player."""

    trainer: Trainer
    settings: Mapping[str, Any]

    def __call__(self, pupil: Pupil) -> None:
        """One that was stopped halfway begins again, since a resumed run would differ from a whole one."""
        unfinished = pupil.folder.with_name(f"{pupil.folder.name}.unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        self.trainer(
            pupil.game, unfinished, algo="zero", seed=pupil.seed, workers=1, curve_games=0, **self.settings
        )
        os.replace(unfinished, pupil.folder)


def _key(game: Game) -> str:
    return json.dumps(describe_game(game), sort_keys=True)


class School:
    """All its players have the same start and the same steps. A folder that was begun supplies both."""

    def __init__(self, trainer: Trainer, game: Game, steps: int | None, seed: int, stored: Any) -> None:
        require(callable(trainer), f"learn takes the function bee_training.train, not {brief(trainer)}")
        self._trainer, self._seed = trainer, seed
        self._stored = stored if isinstance(stored, dict) else {}
        steps = self._stored.get("steps", DEFAULT_STEPS) if steps is None else steps
        self.steps = check_integer("the steps of learning", steps, 1, MAX_STEPS)
        self.start_from: str | None = None
        self._labels = {_key(game): "present"}
        #: Of all the players that the experiments have asked for.
        self.folders: set[Path] = set()

    def choose_start(self, games: Sequence[Game]) -> None:
        """The shipped networks, if each of these games has one. Otherwise all start from nothing."""
        are_shipped = all(shipped_file("champion", game.spec.original.name).is_file() for game in games)
        self.start_from = self._stored.get("start_from", "champion" if are_shipped else None)

    def describe(self) -> dict[str, Any]:
        return {"players": LEARNERS, "steps": self.steps, "start_from": self.start_from}

    def pupils(self, experiment: Experiment, home: Path) -> list[Pupil]:
        """An experiment's players. A rule set's are named after the first experiment that needed them."""
        label = experiment.slug
        if not experiment.learns_apart:
            label = self._labels.setdefault(_key(experiment.game), label)
        pupils = []
        for number in range(experiment.learners):
            seed = derive_seed(self._seed, Purpose.TRAINING, number, zlib.crc32(label.encode()))
            pupils.append(Pupil(experiment.game, home / PLAYERS / f"{label}-{number + 1}", seed))
        self.folders.update(pupil.folder for pupil in pupils)
        return pupils

    def train(self, pupils: Sequence[Pupil], workers: int) -> Iterator[None]:
        """Train these players on this machine, and yield as each is finished."""
        start = {"start_from": self.start_from} if self.start_from else {}
        teacher = _Teacher(self._trainer, {"steps": self.steps, **start})
        if pupils:
            with contextlib.closing(spread(teacher, pupils, min(workers, len(pupils)))) as finished:
                yield from finished


def part_name(experiment: str, player: int) -> str:
    return f"{experiment}, player {player}"


def share_out(experiment: Experiment, pupils: Sequence[Pupil]) -> list[Experiment]:
    """A part of the experiment for each of its trained players, with deals of its own."""
    parts = []
    for number, pupil in enumerate(pupils, 1):
        player = enter(f"{pupil.folder.resolve()}:simulations=0", f"learnt player {number}")
        part = replace(
            experiment,
            name=part_name(experiment.name, number),
            entrants=[player if entrant is LEARNT else entrant for entrant in experiment.entrants],
            least_games=experiment.games // len(pupils),
            seed=derive_seed(experiment.seed, Purpose.EVALUATION, -2, number),
            learners=0,
            judge=str(pupil.folder.resolve()),
        )
        parts.append(part)
    return parts


def deal_together(experiment: Experiment, parts: Sequence[Array]) -> Array:
    """The parts' rows as the whole experiment's, in which the deals take the players in turn."""
    return np.stack([rows.reshape(-1, experiment.deal_games) for rows in parts], axis=1).ravel()
