"""Workers for rounds of tasks, where each round needs all the results of the one before."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from bee_benchmarks.workers.child import pack
from bee_benchmarks.workers.cluster import ray_pool
from bee_benchmarks.workers.local import local_pool
from bee_benchmarks.workers.spreading import check_workers


class Team(NamedTuple):
    size: int  # the tasks that can run at once
    map: Callable[[Sequence[Any]], list[Any]]  # runs one round, and gives its results in order


@contextlib.contextmanager
def open_team(function: Callable[[Any], Any], workers: int | None, ray: str | None) -> Iterator[Team]:
    """Workers that each keep a copy of `function`: one for each core unless `workers` is given.

    One worker is this process itself. On a Ray cluster there is one for each core that it has at the start.
    """
    cores = check_workers(workers, ray)
    if ray is None and cores == 1:
        yield Team(1, lambda tasks: [function(task) for task in tasks])
        return
    pool = local_pool(pack(function), cores) if ray is None else ray_pool(pack(function), ray)
    with pool as (submit, capacity):

        def run_round(tasks: Sequence[Any]) -> list[Any]:
            started = [submit(task) for task in tasks]
            return [result() for result in started]

        yield Team(capacity(), run_round)
