"""A results folder belongs to one command: that command may carry on in it, and any other is refused."""

import contextlib
import importlib.metadata
import json
import os
import platform
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from bee_envs.engine import BadInputError, Game, load_settings, require
from bee_envs.support.errors import brief
from bee_envs.support.files import read_json, write_json
from bee_envs.support.folders import locked_folder

MANIFEST = "manifest.json"
FORMAT = 1

FolderName = str | os.PathLike[str]


def _software() -> dict[str, str]:
    """For the record only: a run may carry on under other versions of these."""
    libraries = {name: importlib.metadata.version(name) for name in ("bee-envs", "numpy", "numba")}
    return {"python": platform.python_version(), **libraries, "platform": platform.platform()}


def read_manifest(name: FolderName | None) -> dict[str, Any]:
    """What a results folder says of its command; nothing if there is no such folder yet."""
    if name is None or not os.path.exists(path := Path(name).expanduser() / MANIFEST):
        return {}
    found = read_json(path)
    require(isinstance(found, dict) and found, f"{path} is not a manifest of results")
    return found


def game_as_stored(game: Game, settings: Any) -> Game:
    """The game with the default components that were current when these `settings` were stored."""
    return game.as_stored(settings.get("components")) if isinstance(settings, dict) and settings else game


def _with_later_options(stored: dict[str, Any]) -> dict[str, Any]:
    """Stored settings of a game, with the defaults of any options and components that it has gained since."""
    with contextlib.suppress(BadInputError):
        return stored | json.loads(json.dumps(load_settings(stored).settings()))
    return stored


def _with_unrecorded_files(stored: Any, wanted: Any) -> Any:
    """A stored agent, or a list of them. The first release did not record the files that an agent reads."""
    if isinstance(stored, list) and isinstance(wanted, list) and len(stored) == len(wanted):
        return list(map(_with_unrecorded_files, stored, wanted))
    if not (isinstance(stored, dict) and isinstance(wanted, dict)) or "files" in stored:
        return stored
    completed = stored | {"files": wanted.get("files")}
    if completed != wanted:
        return stored
    if wanted["files"]:
        warnings.warn(
            f"this folder was begun before the files that {wanted['name']} reads were recorded. If they have "
            "changed since, its games are those of another player: give another folder",
            stacklevel=1,
        )
    return completed


def _differences(found: dict[str, Any], wanted: dict[str, Any]) -> list[str]:
    def differing() -> list[str]:
        return [key for key, value in wanted.items() if found.get(key) != value]

    found = found | {
        key: _with_unrecorded_files(found.get(key), wanted.get(key)) for key in ("agent", "agents")
    }
    if {"options", "components"} & set(differing()):
        found = _with_later_options(found)
    if "other" in differing() and isinstance(found.get("other"), dict):
        found["other"] = _with_later_options(found["other"])
    return differing()


def _changed_files(stored: Any, wanted: Any) -> Iterator[str]:
    """The agents that have the same name as before, but other files."""
    if isinstance(stored, list) and isinstance(wanted, list):
        for pair in zip(stored, wanted, strict=False):
            yield from _changed_files(*pair)
    elif isinstance(stored, dict) and isinstance(wanted, dict):
        differs = any(stored.get(key, wanted.get(key)) != wanted.get(key) for key in ("sha256", "files"))
        if differs and stored.get("name") == wanted.get("name"):
            yield f": a file of {wanted['name']} has changed"


def _check_manifest(folder: Path, wanted: dict[str, Any]) -> None:
    found = read_manifest(folder)
    if not found:
        is_empty = all(path.name.startswith(".") for path in folder.iterdir())
        require(is_empty, f"{folder} holds other files; give a new or empty folder")
    elif keys := _differences(found, wanted):
        cause = next((cause for key in keys for cause in _changed_files(found.get(key), wanted[key])), "")
        raise BadInputError(
            f"{folder} holds a different command's results (it differs in {', '.join(keys)}{cause}); "
            "give another folder"
        )


def _warn_of_another_release(folder: Path) -> None:
    software, release = read_json(folder / MANIFEST).get("software"), _software()["bee-envs"]
    if isinstance(software, dict) and (first := software.get("bee-envs", release)) != release:
        warnings.warn(
            f"{folder} was begun by bee-envs {brief(first)}. Its games are kept, but any new ones are played "
            f"by {release}, whose agents may differ",
            stacklevel=2,
        )


@contextlib.contextmanager
def claim_folder(
    name: FolderName, kind: str, command: Mapping[str, Any], notes: Mapping[str, Any] | None = None
) -> Iterator[Path]:
    """Hold a results folder for one command, and yield its path.

    Args:
        name: a new or an empty folder, or one that the same command has begun.
        kind: the sort of results, such as `arena`.
        command: JSON-ready data with all that decides the results, and nothing else.
        notes: JSON-ready data that a new folder's manifest also gets, and that is never compared.

    Raises:
        BadInputError: if the folder holds anything else, or another process is writing to it.
    """
    folder = Path(name).expanduser()
    wanted = json.loads(json.dumps({"kind": kind, "format": FORMAT, **command}))
    if folder.is_dir():
        _check_manifest(folder, wanted)  # before the lock, so that a refusal leaves no file behind
    with locked_folder(folder, f"another run is writing to {folder}"):
        _check_manifest(folder, wanted)
        if (folder / MANIFEST).exists():
            _warn_of_another_release(folder)
        else:
            write_json(folder / MANIFEST, {**wanted, **(notes or {}), "software": _software()})
        yield folder
