"""Folders that one process at a time writes to: a training run's, and those of results."""

import contextlib
import itertools
from collections.abc import Iterator
from pathlib import Path

import filelock

from bee_envs.support.errors import BadInputError, require

LOCK_FILE = ".lock"


@contextlib.contextmanager
def locked_folder(folder: Path, refusal: str) -> Iterator[None]:
    """Make the folder if need be, and keep other processes out of it. The system unlocks it after a kill.

    Raises:
        BadInputError: with the message `refusal`, if another process holds the folder.
    """
    require(folder.is_dir() or not folder.exists(), f"{folder} is a file, not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / LOCK_FILE).acquire(blocking=False)
    except filelock.Timeout:
        raise BadInputError(refusal) from None
    with lock:
        yield


def new_numbered_folder(parent: Path, stem: str) -> Path:
    """Make the first of `stem-1`, `stem-2` and so on that is free. No two processes get the same one."""
    parent.mkdir(parents=True, exist_ok=True)  # refuses a file in the way
    numbers = itertools.count(1)
    while True:
        folder = parent / f"{stem}-{next(numbers)}"
        with contextlib.suppress(FileExistsError):
            folder.mkdir(parents=True)
            return folder
