"""Threads: a lock for objects that threads may share, and a way to run a few jobs at once."""

import _thread
import functools
import os
from collections.abc import Callable, Sequence
from concurrent import futures
from typing import Any, TypeVar

Part = TypeVar("Part")

MAX_THREADS = 1024


class Guard(_thread.RLock):  # type: ignore[misc]
    """A lock for an object whose memory kernels write, since they run without the GIL.

    Hold it with `with` from the checks of the input to the end of the kernel, and other threads wait their
    turn. One thread may hold it several times over. A deep copy or a pickle of the object gets a new one.
    """

    def __reduce__(self) -> tuple[Any, ...]:
        return Guard, ()


@functools.cache
def _pool(process: int, workers: int) -> futures.ThreadPoolExecutor:
    """One for each process, since a forked child has none of its parent's threads."""
    return futures.ThreadPoolExecutor(workers, "bee-envs")


def run_together(job: Callable[[Part], None], parts: Sequence[Part]) -> None:
    """Run `job` on each part, the first in this thread and the others in threads of their own.

    All have ended when this returns or raises.
    """
    others = [_pool(os.getpid(), len(parts) - 1).submit(job, part) for part in parts[1:]]
    try:
        job(parts[0])
    finally:
        errors = [other.exception() for other in others]
    for error in errors:
        if error:
            raise error
