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

from bee_envs.engine import require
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


def _check_manifest(folder: Path, wanted: dict[str, Any]) -> None:
    if not (folder / MANIFEST).exists():
        is_empty = all(path.name.startswith(".") for path in folder.iterdir())
        require(is_empty, f"{folder} holds other files; give a new or empty folder")
        return
    found = read_json(folder / MANIFEST)
    require(isinstance(found, dict), f"{folder / MANIFEST} is not a manifest of results")
    differences = ", ".join(key for key, value in wanted.items() if found.get(key) != value)
    require(
        not differences,
        f"{folder} holds a different command's results (it differs in {differences}); give another folder",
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
def claim_folder(name: FolderName, kind: str, command: Mapping[str, Any]) -> Iterator[Path]:
    """Hold the folder of a `command`: JSON-ready data with all that decides the results, and nothing else."""
    folder = Path(name).expanduser()
    wanted = json.loads(json.dumps({"kind": kind, "format": FORMAT, **command}))
    if folder.is_dir():
        _check_manifest(folder, wanted)  # before the lock, so that a refusal leaves no file behind
    with locked_folder(folder, f"another run is writing to {folder}"):
        _check_manifest(folder, wanted)
        if (folder / MANIFEST).exists():
            _warn_of_another_release(folder)
        else:
            write_json(folder / MANIFEST, wanted | {"software": _software()})
        yield folder
