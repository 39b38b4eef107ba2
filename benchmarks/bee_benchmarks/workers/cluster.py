"""Tasks on a Ray cluster, with Ray's own scheduling and retries. Needs the `ray` extra."""

import contextlib
import functools
import logging
import os
import pickle
import socket
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urlsplit

from bee_benchmarks.workers.local import Submit
from bee_envs.engine import BadInputError, require
from bee_envs.support.errors import brief, import_extra

#: How often Ray runs a task again after losing the worker or the node that had it.
RETRIES = 10
CONNECT_SECONDS = 5


@functools.lru_cache(maxsize=1)
def _unpack(function: bytes) -> Callable[[Any], Any]:
    return pickle.loads(function)


def _run(function: bytes, task: Any) -> Any:
    return _unpack(function)(task)


def _check_address(address: str) -> None:
    """Ray would retry a wrong address for many minutes."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    require(host and port, f"a Ray address is HOST:PORT or auto, not {brief(address)}")
    try:
        socket.create_connection((host, port or 0), CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise BadInputError(f"no Ray cluster answers at {address}: {error}") from None


def _connect(ray: Any, address: str) -> None:
    if address != "auto":
        _check_address(address)
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, RuntimeError) as error:
        raise BadInputError(f"cannot join the Ray cluster at {address}: {error}") from None


@contextlib.contextmanager
def ray_pool(function: bytes, address: str) -> Iterator[tuple[Submit, Callable[[], int]]]:
    """As `local_pool`. A connection that the caller has already made is used, and left open."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    ray = import_extra("ray", "ray")
    with contextlib.ExitStack() as stack:
        if not ray.is_initialized():
            _connect(ray, address)
            stack.callback(ray.shutdown)
        remote, stored = ray.remote(max_retries=RETRIES)(_run), ray.put(function)
        running: set[Any] = set()

        def result(reference: Any) -> Any:
            try:
                value = ray.get(reference)
            except ray.exceptions.RayTaskError as error:
                raise error.cause from error
            running.remove(reference)
            return value

        def submit(task: Any) -> Callable[[], Any]:
            running.add(reference := remote.remote(stored, task))
            return functools.partial(result, reference)

        try:
            yield submit, lambda: max(int(ray.cluster_resources().get("CPU", 0)), 1)
        finally:
            for reference in running:
                ray.cancel(reference)
