"""A training run's folder.

run.json                  the game, the settings, the commands and the progress
weights.safetensors       what the agent plays with
checkpoint.safetensors    the whole network, the optimiser and the progress, for resuming
log.jsonl                 the figures of each update
tensorboard/              the same, if TensorBoard is installed
curve.png                 the learning curve, if Matplotlib is installed
"""

import contextlib
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from bee_agents.networks.weights import (
    FORMAT_VERSION,
    WEIGHTS_FILE,
    check_shapes,
    read_run_file,
    read_tensors,
    write_tensors,
    write_weights,
)
from bee_envs.engine import BadInputError, Game, Schema, require
from bee_envs.engine.agents import RUN_FILE
from bee_envs.support.checks import validate
from bee_envs.support.errors import brief
from bee_envs.support.files import write_json
from bee_envs.support.folders import LOCK_FILE, locked_folder
from bee_training.curve import CURVE_FILE, Point
from bee_training.learner import Learner
from bee_training.logs import LOG_FILE

CHECKPOINT_FILE = "checkpoint.safetensors"


class Progress(Schema):
    """The training done so far, over every resumption."""

    steps: int = Field(default=0, ge=0)
    games: int = Field(default=0, ge=0)
    seconds: float = Field(default=0.0, ge=0)


class Goal(Schema):
    """The progress at which training stops. One of the two is given."""

    steps: int | None = None
    seconds: float | None = None

    def left(self, progress: Progress) -> float:
        """The steps or the seconds still to go."""
        return (self.seconds or 0) - progress.seconds if self.steps is None else self.steps - progress.steps

    def share(self, progress: Progress) -> float:
        return 1 - self.left(progress) / (self.steps or self.seconds or 1)


class Run(Schema):
    """What `run.json` holds."""

    format_version: int = FORMAT_VERSION
    agent: str
    algo: str
    game: dict[str, Any]
    settings: dict[str, Any]
    #: The command that began the run, and each that resumed it.
    commands: list[str] = Field(min_length=1)
    goal: Goal
    progress: Progress
    #: The player counts that it trains on.
    players: list[int]
    curve: list[Point]


def _leftovers(folder: Path) -> list[Path]:
    """Temporary files, which a kill in mid-checkpoint leaves behind."""
    names = RUN_FILE, WEIGHTS_FILE, CHECKPOINT_FILE, CURVE_FILE, LOG_FILE
    found = [path for name in names for path in folder.glob(f".*.{name}")]
    return [path for path in found if path.name.split(".")[1].isdigit()]


def check_unused(folder: Path) -> None:
    """Refuse any place but a new or an empty folder."""
    taken = (folder / RUN_FILE).exists()
    require(not taken, f"{folder} already holds a run: carry it on with --resume, or choose another folder")
    if os.path.lexists(folder):
        require(folder.is_dir(), f"{folder} is not a folder")
        others = set(folder.iterdir()) - {folder / LOCK_FILE, *_leftovers(folder)}
        require(not others, f"{folder} holds other files: choose a new or an empty folder")


def read_run(folder: Path) -> Run:
    require((folder / RUN_FILE).is_file(), f"there is no run to resume in {folder}: it has no {RUN_FILE}")
    return validate(Run, read_run_file(folder), str(folder / RUN_FILE))


def check_same(folder: Path, stored: Any, given: Any, name: str = "") -> None:
    """Refuse to resume unless each value that is given equals the run's."""
    if isinstance(stored, dict) and isinstance(given, dict):
        for key, value in given.items():
            check_same(folder, stored.get(key), value, key)
    elif stored != json.loads(json.dumps(given)):
        raise BadInputError(f"cannot resume {folder}: its {name} is {brief(stored)}, not {brief(given)}")


@contextlib.contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Keep other trainers out of the folder, and clear what a killed one left in it."""
    with locked_folder(folder, f"{folder} is being trained by another process"):
        for path in _leftovers(folder):
            path.unlink()
        yield


def write_run(folder: Path, run: Run) -> None:
    write_json(folder / RUN_FILE, run.model_dump())


def check_finite(folder: Path, values: Iterable[Any]) -> None:
    """Stop a run whose numbers have overflowed, before they replace its checkpoint."""
    is_finite = all(np.isfinite(value).all() for value in values)
    require(is_finite, f"training has diverged; {folder} keeps its last checkpoint")


def save(folder: Path, run: Run, game: Game, learner: Learner) -> None:
    """Each file is replaced whole and is usable alone, so a kill between two of them does no harm."""
    command, weights, state = "; ".join(run.commands), learner.weights(), learner.state()
    check_finite(folder, state.values())
    write_run(folder, run)
    variants = game.spec.variant_options if run.settings.get("mix_variants") else ()
    write_weights(
        folder / WEIGHTS_FILE, weights, run.agent, game, command, run.players, learner.search, variants
    )
    write_tensors(folder / CHECKPOINT_FILE, state, {"progress": run.progress.model_dump_json()})


def restore(folder: Path, run: Run, learner: Learner) -> Progress | None:
    """Put the last checkpoint into `learner`, and return its progress; None if the run has yet to begin."""
    path = folder / CHECKPOINT_FILE
    if not run.progress.steps and not path.exists():  # killed while the folder was being made
        return None
    state, metadata = read_tensors(path)
    check_shapes(path, state, {name: tensor.shape for name, tensor in learner.state().items()})
    try:
        progress = Progress.model_validate_json(metadata.get("progress", ""))
    except ValueError:
        raise BadInputError(f"{path}: its metadata does not give the run's progress") from None
    learner.restore(state)
    return progress
