"""Lets a run finish its update and save, when it is told to stop."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def deferring_signals() -> Iterator[Callable[[], bool]]:
    """Holds back the first Ctrl-C or SIGTERM until the block ends. Yields a test of whether one has come."""
    caught: list[int] = []
    in_main = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM) if in_main}
    handlers = {number: old for number, old in handlers.items() if old not in (None, signal.SIG_IGN)}

    def put_back() -> None:
        for number, old in handlers.items():
            signal.signal(number, old)

    def catch(number: int, _: object) -> None:
        caught.append(number)
        put_back()

    for number in handlers:
        signal.signal(number, catch)
    try:
        yield lambda: bool(caught)
    finally:
        put_back()
    if caught:
        signal.raise_signal(caught[0])
