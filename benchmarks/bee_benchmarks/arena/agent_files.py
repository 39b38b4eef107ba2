"""The files that an agent's play or a user's game depends on, each pinned by its SHA-256."""

import ast
import functools
import hashlib
import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bee_envs.engine import Game
from bee_envs.engine.agents import PATH_SETTING, RUN_FILE
from bee_envs.engine.registry import game_file

#: Packages whose agents are known to decide from resampled states alone, so that they may see the real batch.
BUILTIN_PACKAGES = ("bee_agents", "bee_benchmarks", "bee_training")
#: These are installed, so a folder of the same name beside a user's file is no helper of that file.
_INSTALLED = {"bee_envs", *BUILTIN_PACKAGES, *sys.stdlib_module_names}


def sha256_of(*files: Path) -> str:
    """The digest of these files' bytes, one after another."""
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


@functools.lru_cache(maxsize=1024)
def _sha256_while(stamps: object, files: tuple[Path, ...]) -> str:
    """The digest, which is not worked out again while the files' sizes and times stay the same."""
    return sha256_of(*files)


@dataclass(frozen=True)
class Pin:
    """One or more files, with the digest that they had when the agent was entered."""

    files: tuple[Path, ...]
    sha256: str

    @classmethod
    def of(cls, *files: Path) -> "Pin":
        return cls(files, sha256_of(*files))

    def holds(self) -> bool:
        """Whether the files are the same now, on this machine."""
        try:
            stamps = tuple(
                (s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in map(os.stat, self.files)
            )
            return _sha256_while(stamps, self.files) == self.sha256
        except OSError:
            return False


def run_files(folder: Path) -> list[Path]:
    """A training run's description and its networks."""
    return [folder / RUN_FILE, *sorted(folder.glob("*.safetensors"))]


def is_path_setting(key: str, value: Any) -> bool:
    """Whether a setting is surely a path or a list of paths, and not a word that some file is also called."""
    if isinstance(value, list):
        return bool(value) and all(is_path_setting(key, item) for item in value)
    if not isinstance(value, str) or not value:
        return False
    looks_like_one = key == PATH_SETTING or bool(os.path.dirname(value) or os.path.splitext(value)[1])
    return looks_like_one and os.path.exists(os.path.expanduser(value))


def _files_in(folder: Path) -> list[Path]:
    if (folder / RUN_FILE).is_file():
        return run_files(folder)
    inside = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return [
        folder / path for path in inside if not any(p.startswith((".", "__pycache__")) for p in path.parts)
    ]


def pin_settings(settings: Mapping[str, Any]) -> dict[str, Pin]:
    """Every file that a setting names, and every file in a folder that one names."""
    pins: dict[str, Pin] = {}
    for key, value in settings.items():
        text = os.path.expanduser(value) if isinstance(value, str) else ""
        if isinstance(value, list):
            pins |= pin_settings({f"{key}.{place}": item for place, item in enumerate(value)})
        elif os.path.isfile(text):
            pins[key] = Pin.of(Path(text))
        elif os.path.isdir(text):
            files = _files_in(Path(text))
            pins |= {f"{key}/{file.relative_to(text).as_posix()}": Pin.of(file) for file in files}
    return pins


def _imports(file: Path, root: Path) -> Iterator[tuple[Path, list[str]]]:
    """For each name that a file imports: the folder to look in, and the name's parts."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):  # running it will say what is wrong
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((root, alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= len(file.parents):
            folder = file.parents[node.level - 1] if node.level else root
            module = node.module.split(".") if node.module else []
            yield from ((folder, [*module, alias.name]) for alias in node.names)


def _helpers(file: Path, root: Path) -> Iterator[Path]:
    for folder, parts in _imports(file, root):
        if folder == root and parts[0] in _INSTALLED:
            continue
        for depth in range(1, len(parts) + 1):
            place = folder.joinpath(*parts[:depth])
            yield from filter(os.path.isfile, (place.with_suffix(".py"), place / "__init__.py"))


def pin_helpers(file: Path) -> dict[str, Pin]:
    """The modules beside a user's file that it imports, and those that they import. Nothing is run."""
    found, unread = {file}, [file]
    while unread:
        new = set(_helpers(unread.pop(), file.parent)) - found
        found |= new
        unread += new
    helpers = sorted(found - {file})
    return {Path(os.path.relpath(helper, file.parent)).as_posix(): Pin.of(helper) for helper in helpers}


def describe_game(game: Game) -> dict[str, Any]:
    """A game's settings for a manifest, with the digests of its code if it was loaded from a file."""
    files = filter(None, map(game_file, dict.fromkeys([game.spec, game.spec.original])))
    pins = [pin for file in files for pin in (Pin.of(file), *pin_helpers(file).values())]
    return game.settings() | {"game_files": [pin.sha256 for pin in pins] or None}
