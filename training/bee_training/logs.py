"""A run's logs: a line of JSON for each update, and the same for TensorBoard where that is installed."""

import contextlib
import importlib.util
import json
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from bee_envs.engine import Array, Game
from bee_envs.support.files import write_text

LOG_FILE = "log.jsonl"
TENSORBOARD = "tensorboard"

#: Takes the steps so far, and figures by name.
Log = Callable[[int, Mapping[str, float]], None]


def shares_of_kinds(game: Game, chosen: Array) -> dict[str, float]:
    """The share of the `chosen` actions that each kind has. A mechanic that the player ignores shows as 0."""
    counts: Counter[str] = Counter()
    for action, count in zip(game.actions, chosen.tolist(), strict=True):
        counts[action.kind] += count
    return {f"actions/{kind}": count / max(counts.total(), 1) for kind, count in counts.items()}


def _lines_up_to(path: Path, steps: int) -> Iterator[str]:
    """A kill may have cut the last line short."""
    for line in path.read_text("utf-8", "replace").splitlines() if path.exists() else []:
        with contextlib.suppress(ValueError, KeyError, TypeError):
            if json.loads(line)["steps"] <= steps:
                yield line + "\n"


@contextlib.contextmanager
def _tensorboard(folder: Path, steps: int) -> Iterator[Log]:
    """Through TensorBoard's own writer, which needs no torch."""
    from tensorboard.compat.proto.event_pb2 import Event, SessionLog
    from tensorboard.compat.proto.summary_pb2 import Summary
    from tensorboard.summary.writer.event_file_writer import EventFileWriter

    def log(steps: int, figures: Mapping[str, float]) -> None:
        values = [Summary.Value(tag=name, simple_value=value) for name, value in figures.items()]
        writer.add_event(Event(wall_time=time.time(), step=steps, summary=Summary(value=values)))

    with contextlib.closing(EventFileWriter(str(folder), flush_secs=10)) as writer:
        restart = SessionLog(status=SessionLog.START)  # hides what was logged from its step on
        writer.add_event(Event(wall_time=time.time(), step=steps + 1, session_log=restart))
        yield log


@contextlib.contextmanager
def open_logs(folder: Path, steps: int) -> Iterator[Log]:
    """Carry the logs on from `steps`, and drop what a killed run logged after its last checkpoint."""
    path = folder / LOG_FILE
    write_text(path, "".join(_lines_up_to(path, steps)))
    with contextlib.ExitStack() as stack:
        lines = stack.enter_context(path.open("a", encoding="utf-8"))
        has_tensorboard = importlib.util.find_spec("tensorboard") is not None
        board = stack.enter_context(_tensorboard(folder / TENSORBOARD, steps)) if has_tensorboard else None

        def log(steps: int, figures: Mapping[str, float]) -> None:
            print(json.dumps({"steps": steps, **figures}), file=lines, flush=True)
            if board:
                board(steps, figures)

        yield log
