"""Tasks on this machine's cores, one process for each."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from bee_benchmarks.workers.child import Child, ChildLostError

#: Starts a task, and returns the function that waits for its result.
Submit = Callable[[Any], Callable[[], Any]]


@contextlib.contextmanager
def local_pool(function: bytes, workers: int) -> Iterator[tuple[Submit, Callable[[], int]]]:
    """Yields how to start a task, and how many can run at once. Processes start as they are needed."""
    children: dict[int, Child] = {}
    lock, closing = threading.Lock(), threading.Event()

    def run(task: Any, retries: int = 1) -> Any:
        thread = threading.get_ident()
        with lock:
            if closing.is_set():
                return None
            if thread not in children:
                children[thread] = Child(function)
        try:
            return children[thread].call(task)
        except ChildLostError as error:
            with lock:
                del children[thread]
            if not retries:
                raise ChildLostError(f"a task failed on two workers in turn: {error}") from None
            return run(task, retries - 1)

    with ThreadPoolExecutor(workers) as threads:
        try:
            yield (lambda task: threads.submit(run, task).result), lambda: workers
        finally:
            with lock:
                closing.set()
                for child in children.values():
                    child.close()
