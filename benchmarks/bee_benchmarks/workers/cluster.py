"""Tasks on a Ray cluster, with Ray's own scheduling and retries. Needs the `ray` extra."""

import contextlib
import functools
import importlib.metadata
import logging
import os
import pickle
import socket
import time
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urlsplit

from bee_benchmarks.workers.child import WorkerLostError
from bee_benchmarks.workers.local import Submit
from bee_envs.engine import BadInputError, require
from bee_envs.support.errors import brief, import_extra

#: How often Ray runs a task again after losing the worker or the node that had it.
RETRIES = 10
CONNECT_SECONDS = 5
#: How often the cluster's cores are counted, since nodes may join or leave.
COUNT_SECONDS = 10


@functools.lru_cache(maxsize=1)
def unpack(function: bytes) -> Callable[[Any], Any]:
    """A worker keeps its function from one task to the next."""
    return pickle.loads(function)


def _runner(release: str) -> Callable[[bytes, Any], tuple[str, Any]]:
    """What runs on a worker: it answers with its own release, and with a result if that is ours.

    It is a closure, which Ray sends whole, so that it also runs where bee-envs is older or missing.
    """

    def run(function: bytes, task: Any) -> tuple[str, Any]:
        import importlib.metadata

        try:
            found = importlib.metadata.version("bee-envs")
        except importlib.metadata.PackageNotFoundError:
            found = "none"
        if found != release:
            return found, None
        return found, importlib.import_module("bee_benchmarks.workers.cluster").unpack(function)(task)

    return run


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
    if address.startswith("ray://"):
        import_extra("grpc", "ray")  # which Ray's client needs
    if address != "auto":
        _check_address(address)
    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, RuntimeError, ValueError, ImportError) as error:
        raise BadInputError(f"cannot join the Ray cluster at {address}: {error}") from None


def _core_counter(ray: Any) -> Callable[[], int]:
    @functools.lru_cache(maxsize=1)
    def count(period: float) -> int:
        return max(int(ray.cluster_resources().get("CPU", 0)), 1)

    return lambda: count(time.monotonic() // COUNT_SECONDS)


@contextlib.contextmanager
def _reporting_losses(ray: Any) -> Iterator[None]:
    try:
        yield
    except (ray.exceptions.RayError, ConnectionError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise WorkerLostError(
            f"the Ray cluster could not finish a task: {type(error).__name__}: {cause}"
        ) from error


@contextlib.contextmanager
def ray_pool(function: bytes, address: str) -> Iterator[tuple[Submit, Callable[[], int]]]:
    """As `local_pool`. A connection that the caller has already made is used, and left open."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    ray = import_extra("ray", "ray")
    with contextlib.ExitStack() as stack:
        if not ray.is_initialized():
            _connect(ray, address)
            stack.callback(ray.shutdown)
        stack.enter_context(_reporting_losses(ray))
        release = importlib.metadata.version("bee-envs")
        remote = ray.remote(max_retries=RETRIES)(_runner(release))
        stored = ray.put(function)
        running: set[Any] = set()

        def result(reference: Any) -> Any:
            try:
                found, value = ray.get(reference)
            except ray.exceptions.RayTaskError as error:
                raise error.cause from error
            running.remove(reference)
            require(found == release, f"a Ray worker's bee-envs is {found}, but this one is {release}")
            return value

        def submit(task: Any) -> Callable[[], Any]:
            running.add(reference := remote.remote(stored, task))
            return functools.partial(result, reference)

        try:
            yield submit, _core_counter(ray)
        finally:
            for reference in running:
                ray.cancel(reference)
