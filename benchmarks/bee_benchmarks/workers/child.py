"""A function that runs in a process of its own, which may hang or die without harm to ours.

Unlike `multiprocessing`, this never runs the user's script again, so scripts need no `__main__` guard. What
the child prints goes to standard error, and the child ends when its parent does.
"""

import contextlib
import ctypes
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
import weakref
from collections.abc import Callable
from typing import IO, Any

import cloudpickle

from bee_envs.engine import BadInputError

#: The cores are shared out by process, so libraries should not each start a thread for every core.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_PR_SET_PDEATHSIG = 1

Messages = queue.SimpleQueue[bytes | None]


class WorkerLostError(RuntimeError):
    """A task could not be finished, because its workers died or their cluster was lost."""


class ChildLostError(WorkerLostError):
    """The process died, or was ended because it did not answer in time."""


def pack(value: Any) -> bytes:
    """`value` as bytes that another process can load. Closures and a script's own classes are fine."""
    try:
        return cloudpickle.dumps(value)
    except Exception as error:
        raise BadInputError(f"this cannot be sent to another process: {error}") from error


def _send(pipe: IO[bytes], message: bytes) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _listen(pipe: IO[bytes], at_end: Callable[[Messages], object]) -> Messages:
    """The messages from `pipe`, read on a thread, because a queue can be waited on with a time limit."""
    messages = Messages()

    def read() -> None:
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError), pipe:
            while True:
                messages.put(pickle.load(pipe))
        at_end(messages)

    threading.Thread(target=read, daemon=True).start()
    return messages


def _end(process: "subprocess.Popen[bytes]", owner: int) -> None:
    if os.getpid() != owner:  # a fork of the parent is exiting
        return
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)  # with any processes that it started
    process.kill()
    process.wait()
    with contextlib.suppress(OSError):
        assert process.stdin is not None
        process.stdin.close()


class Child:
    """Calls a packed function in a new process. The function keeps its state from one call to the next."""

    def __init__(self, function: bytes) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-u", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_ONE_THREAD | os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent, which then ends its children
        )
        assert self._process.stdin is not None and self._process.stdout is not None
        self._requests = self._process.stdin
        self._replies = _listen(self._process.stdout, lambda messages: messages.put(None))
        self._unsent = [function]
        self.close = weakref.finalize(self, _end, self._process, os.getpid())

    def call(self, *arguments: Any, timeout: float | None = None) -> Any:
        """The function's result, or its exception. After `ChildLostError` the child is of no more use."""
        with contextlib.suppress(OSError, ValueError):  # a dead child is reported below
            while self._unsent:
                _send(self._requests, self._unsent.pop())
            _send(self._requests, pack(arguments))
        try:
            reply = self._replies.get(timeout=timeout)
        except queue.Empty:
            self.close()
            raise ChildLostError(f"timed out after {timeout:g} s") from None
        if reply is None:
            self.close()
            raise ChildLostError(f"its process died (exit status {self._process.returncode})")
        result, error = pickle.loads(reply)
        if error is not None:
            raise error
        return result


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Keep standard input and output for messages, out of the reach of `input` and `print`."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def serve() -> None:
    """The child's side: answer calls until the parent has gone."""
    if sys.platform == "linux":  # this also ends a child that is stuck in compiled code
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    pipe, replies = _take_pipes()
    requests = _listen(pipe, lambda messages: os._exit(0))
    packed, function = requests.get(), None
    while packed and (request := requests.get()):
        try:
            function = function or pickle.loads(packed)
            reply = pack((function(*pickle.loads(request)), None))
        except Exception as error:
            error.add_note(f"In the worker:\n{traceback.format_exc()}")
            reply = pack((None, error))
        _send(replies, reply)
