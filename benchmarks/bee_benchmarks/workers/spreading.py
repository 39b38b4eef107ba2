"""`spread`: `map`, over cores or a cluster."""

import collections
import itertools
import os
import time
from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

from bee_benchmarks.workers.child import pack
from bee_benchmarks.workers.cluster import ray_pool
from bee_benchmarks.workers.local import local_pool
from bee_envs.engine import require
from bee_envs.support.checks import check_integer

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

#: A worker takes about this long to start, so shorter jobs are not worth spreading.
START_SECONDS = 1.5
#: Tasks handed out for each core, so that one slow task does not leave the other cores idle.
TASKS_AHEAD = 4
MAX_WORKERS = 1024


def _count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_workers(workers: int | None, ray: str | None) -> int:
    """The number of local processes that `spread` would use."""
    require(ray is None or workers in (None, 1), "give workers or a Ray address, not both")
    return _count_cores() if workers is None else check_integer("workers", workers, 1, MAX_WORKERS)


def spread(
    function: Callable[[Task], Outcome],
    tasks: Iterable[Task],
    workers: int | None = None,
    ray: str | None = None,
) -> Generator[Outcome, None, None]:
    """Yield `function(task)` for each task, in order.

    `workers=1` runs in this process, and more run in that many others. None starts here, and moves to every
    core once the job has proved long enough. `ray` is a cluster's address.

    Each worker gets one copy of `function` and keeps it, so it may cache. A task whose worker dies is run
    again. Tasks are drawn only a few ahead, so they may be endless. Closing the generator ends the workers.
    """
    cores, remaining = check_workers(workers, ray), iter(tasks)
    if ray is None and (workers is None or cores == 1):
        started = time.monotonic()
        for task in remaining:
            if cores > 1 and time.monotonic() - started > START_SECONDS:
                remaining = itertools.chain([task], remaining)
                break
            yield function(task)
        else:
            return
    pool = local_pool(pack(function), cores) if ray is None else ray_pool(pack(function), ray)
    with pool as (submit, capacity):
        waiting: collections.deque[Callable[[], Outcome]] = collections.deque()
        for task in remaining:
            waiting.append(submit(task))
            while len(waiting) >= TASKS_AHEAD * capacity():
                yield waiting.popleft()()
        while waiting:
            yield waiting.popleft()()
