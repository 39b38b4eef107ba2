"""The weights file that training writes and agents read: safetensors, whose metadata names the game."""

import json
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from bee_envs.engine import RUN_FILE, Array, BadInputError, Game, require
from bee_envs.support.errors import brief
from bee_envs.support.files import read_json, replacing

WEIGHTS_FILE = "weights.safetensors"
#: The version of a run's folder and of each file in it.
FORMAT_VERSION = 1
SHIPPED = Path(__file__).parents[1] / "shipped"

Tensors = dict[str, Array]


class OtherRulesWarning(UserWarning):
    """A network is playing with other options or components than it was trained with."""


def _check_format(path: Path, version: object) -> None:
    require(version is not None, f"{path} was not written by `bee train`: it has no format_version")
    require(
        str(version) == str(FORMAT_VERSION),
        f"{path} has format_version {brief(version)}, but this bee-envs reads {FORMAT_VERSION}",
    )


def read_run_file(folder: Path) -> dict[str, Any]:
    """A run's `run.json`, if it is in a format that we read."""
    run = read_json(folder / RUN_FILE)
    _check_format(folder / RUN_FILE, run.get("format_version") if isinstance(run, dict) else None)
    return run


def write_tensors(path: Path, tensors: Tensors, metadata: Mapping[str, str]) -> None:
    """Write a safetensors file whole or not at all."""
    packed = {name: np.require(tensor, requirements="C") for name, tensor in tensors.items()}
    data = safetensors.numpy.save(packed, {"format_version": str(FORMAT_VERSION), **metadata})
    with replacing(path) as temporary, temporary.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def read_tensors(path: Path) -> tuple[Tensors, dict[str, str]]:
    """The tensors of a file from `write_tensors`, as finite float32, and its metadata."""
    require(path.is_file(), f"there is no file {path}")
    try:
        with safetensors.safe_open(path, "numpy") as file:
            metadata, names = file.metadata() or {}, file.keys()
            _check_format(path, metadata.get("format_version"))
            for name in names:
                kind = file.get_slice(name).get_dtype()
                require(kind in ("F16", "F32"), f"{path}: {brief(name)} is {kind}, not float16 or float32")
            tensors = {name: file.get_tensor(name).astype(np.float32) for name in names}
    except (safetensors.SafetensorError, OSError) as error:
        raise BadInputError(f"{path} is cut short, unreadable or not a safetensors file: {error}") from None
    for name, tensor in tensors.items():
        require(np.isfinite(tensor).all(), f"{path}: {brief(name)} has values that are not finite")
    return tensors, metadata


def check_shapes(path: Path, tensors: Tensors, shapes: Mapping[str, tuple[int, ...]]) -> None:
    """Refuse a file unless its tensors have exactly these names and shapes."""
    for name, shape in shapes.items():
        require(name in tensors, f"{path} lacks the tensor {name!r}")
        found = tensors[name].shape
        require(found == shape, f"{path}: {name!r} has the shape {found}, but should have {shape}")
    for name in tensors:
        require(name in shapes, f"{path} has an unknown tensor {brief(name)}")


def write_weights(
    path: Path,
    tensors: Tensors,
    agent: str,
    game: Game,
    command: str,
    players: Sequence[int] = (),
    search: Mapping[str, Any] | None = None,
    variants: Sequence[Mapping[str, Any]] = (),
) -> None:
    """Store what `agent` needs to play `game`, with the command and the player counts that trained it.

    `search` holds the agent's default settings with these weights, and `variants` the other options that
    training met.
    """
    metadata = {
        "agent": agent,
        "game": game.name,
        "game_version": str(game.version),
        "options": json.dumps(game.options | {"players": list(players or [game.num_players])}),
        "components": json.dumps(game.components.data),
        "command": command,
    }
    if search:
        metadata["search"] = json.dumps(search)
    if variants:
        values: dict[str, list[Any]] = {}
        for name, value in (item for variant in variants for item in variant.items()):
            values.setdefault(name, []).append(value)
        metadata["other_options"] = json.dumps(values)
    write_tensors(path, tensors, metadata)


@dataclass(frozen=True)
class Weights:
    """A weights file, read."""

    path: Path
    tensors: Tensors
    game_id: str
    options: dict[str, Any]
    components: dict[str, Any]
    #: The default settings of the search that plays with them, as far as the file gives any.
    search: dict[str, Any]
    #: For some options, a list of the further values that it was trained with.
    other_options: dict[str, Any] = field(default_factory=dict)

    def check_layout(self, game: Game) -> None:
        """Refuse another game or version. A variant has the layout of its original."""
        fits = self.game_id in (game.id, f"{game.spec.original.name}-v{game.version}")
        require(fits, f"{self.path} was trained for {brief(self.game_id)}, not {game.id}")

    def check_game(self, game: Game) -> None:
        """As `check_layout`, and warn of other rules, options or components, which keep the layout."""
        self.check_layout(game)
        options = json.loads(json.dumps(game.options))
        trained = dict(self.options)
        if isinstance(trained.get("players"), list) and game.num_players in trained["players"]:
            del trained["players"]
        for name, values in self.other_options.items():
            if isinstance(values, list) and options.get(name) in values:
                trained.pop(name, None)
        other = [
            f"{name}={brief(value)}"
            for name, value in trained.items()
            if options.get(name) != value and (name != "head_start" or any(game.head_start))
        ]
        if not game.components.matches(self.components):
            other.append("other components")
        if self.game_id != game.id:
            other.append(f"the rules of {game.spec.original.name}")
        if other:
            which = f"The shipped {self.path.name}" if self.path.parent == SHIPPED else self.path
            message = f"{which} was trained with {', '.join(other)}, so it may play worse in this game"
            warnings.warn(message, OtherRulesWarning, stacklevel=2)


def _stored_dict(path: Path, metadata: Mapping[str, str], key: str) -> dict[str, Any]:
    try:
        value = json.loads(metadata[key])
    except (KeyError, ValueError, RecursionError):
        value = None
    require(isinstance(value, dict), f"{path}: its metadata does not give the game's {key}")
    return value


def read_weights(path: str | os.PathLike[str], agent: str) -> Weights:
    """The weights of `agent`, from a run's folder or from the file itself."""
    require(isinstance(path, str | os.PathLike), f"path must name a folder or a file, not {brief(path)}")
    file = Path(path).expanduser()
    if file.is_dir():
        read_run_file(file)
        file /= WEIGHTS_FILE
    tensors, metadata = read_tensors(file)
    require(metadata.get("agent") == agent, f"{file} does not hold the weights of a {agent} agent")
    game_id = f"{metadata.get('game')}-v{metadata.get('game_version')}"
    options, components = (_stored_dict(file, metadata, key) for key in ("options", "components"))
    search, other_options = (
        _stored_dict(file, metadata, key) if key in metadata else {} for key in ("search", "other_options")
    )
    return Weights(file, tensors, game_id, options, components, search, other_options)


def shipped_file(agent: str, game: str, folder: Path = SHIPPED, players: int | None = None) -> Path:
    """Where the weights for every player count lie, or else those for these `players` alone."""
    count = "" if players is None else f"-{players}p"
    return folder / f"{game}-{agent}{count}.safetensors"


def shipped_choice(agent: str, game: Game) -> Path:
    """The file for this game's player count if one is shipped, and otherwise the one for every count."""
    name = game.spec.original.name
    own = shipped_file(agent, name, players=game.num_players)
    return own if own.is_file() else shipped_file(agent, name)


def shipped_weights(agent: str, game: Game) -> Weights:
    """The weights that a bare `ppo` or `champion` plays with."""
    algo = "zero" if agent == "champion" else agent
    file = shipped_choice(agent, game)
    require(
        file.is_file(),
        f"no {agent} weights are shipped for {game.name}: "
        f"run `bee train {game.name} --algo {algo} --out DIR`, and name DIR as the agent",
    )
    return read_weights(file, agent)
