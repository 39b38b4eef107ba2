"""Finds games through the entry-point group `bee_envs.games`, or in a Python file.

An entry named `queenz` is version 0 of that game, and `queenz-v1` would be version 1.
"""

import functools
import hashlib
import importlib.util
import os
import re
import warnings
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from bee_envs.engine.spec import CONTRACT_VERSION, GameSpec
from bee_envs.support.errors import BadInputError, require, unknown
from bee_envs.support.folding import fold_key
from bee_envs.support.modules import import_file


@dataclass(frozen=True)
class GameFile:
    """Where a game that is not installed came from. Pickled, it comes back as that file's `SPEC`."""

    path: Path
    sha256: str

    @classmethod
    def of(cls, path: Path) -> "GameFile":
        require(path.is_file(), f"there is no game file {path}")
        return cls(path, hashlib.sha256(path.read_bytes()).hexdigest())

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (str(self.path), self.sha256)


#: The games that this process has loaded from files, the latest last. Their names then work too.
_FILES: dict[GameSpec, GameFile] = {}


def _split(name: str) -> tuple[str, int | None]:
    match = re.fullmatch(r"(.+)_v(\d{1,6})", fold_key(name))
    return (match[1], int(match[2])) if match else (fold_key(name), None)


@functools.cache
def installed_games() -> dict[str, dict[int, EntryPoint]]:
    """Each game's entry points by version. No game is imported."""
    games: dict[str, dict[int, EntryPoint]] = {}
    for entry in entry_points(group="bee_envs.games"):
        name, version = _split(entry.name)
        games.setdefault(name, {})[version or 0] = entry
    return games


def available_games() -> list[str]:
    """The names of the installed games, plug-ins included."""
    return sorted(installed_games())


def _spec_in(loaded: object, source: str) -> GameSpec:
    spec = getattr(loaded, "SPEC", loaded)
    if not isinstance(spec, GameSpec):
        raise BadInputError(f"{source} has no GameSpec called SPEC")
    require(spec.contract <= CONTRACT_VERSION, f"{source} needs a newer bee-envs (contract {spec.contract})")
    return spec


def _installed_spec(game: str) -> GameSpec:
    name, version = _split(game)
    if name not in installed_games():
        raise unknown("game", game, [*available_games(), "FILE.py"])
    versions = installed_games()[name]
    version = max(versions) if version is None else version
    if version not in versions:
        raise unknown("game version", game, [f"{name}-v{number}" for number in sorted(versions)])
    spec = _spec_in(versions[version].load(), versions[version].value)
    require(
        (spec.name, spec.version) == (name, version), f"{game} is registered for {spec.name}-v{spec.version}"
    )
    return spec


def _load_file(file: str) -> GameSpec:
    spec = _spec_in(import_file(file, "game"), file)
    _FILES.pop(spec, None)
    _FILES[spec] = GameFile.of(Path(file).expanduser().resolve())
    return spec


def _unpickle(path: str, sha256: str) -> GameSpec:
    """Pickles name this function, so it keeps its name and its module."""
    is_same = GameFile.of(Path(path)).sha256 == sha256
    require(is_same, f"{path} has changed since this game was made, or is not the same on every worker")
    return _load_file(path)


def _warn_if_the_name_is_taken(spec: GameSpec, file: str) -> None:
    entry = installed_games().get(spec.name, {}).get(spec.version)
    module = importlib.util.find_spec(entry.module) if entry else None
    if module and module.origin and not os.path.samefile(module.origin, _FILES[spec].path):
        warnings.warn(
            f"{file} has the name of the installed game {spec.name}, so its replays and weights will pass "
            "for that game's. Give it a name of its own in SPEC",
            stacklevel=1,
        )


def find_spec(game: str | os.PathLike[str]) -> GameSpec:
    """The game called `queenz` (its newest version) or `queenz-v0`, or the `SPEC` in a file like `mine.py`.

    Once a file has been loaded, its game's name finds it too, unless an installed game has that name.
    """
    text = os.fspath(game) if isinstance(game, os.PathLike) else game
    if str(text).endswith(".py"):
        spec = _load_file(text)
        _warn_if_the_name_is_taken(spec, text)
        return spec
    name, version = _split(text)
    if name not in installed_games():
        for spec in reversed(_FILES):
            if spec.name == name and version in (None, spec.version):
                return spec
    return _installed_spec(text)


def game_file(spec: GameSpec) -> Path | None:
    """The file that a game was loaded from, if it was named by one."""
    return _FILES[spec].path if spec in _FILES else None


def portable(spec: GameSpec) -> str | GameFile | GameSpec:
    """What to pickle so that another process finds this game: its file, its name, or else all of it."""
    if spec in _FILES:
        return _FILES[spec]
    name = f"{spec.name}-v{spec.version}"
    try:
        return name if _installed_spec(name) is spec else spec
    except BadInputError:
        return spec
