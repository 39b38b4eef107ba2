"""`Store`: a tournament's files. `games.csv` alone says how far it has come, so a kill cannot confuse it."""

import contextlib
import csv
import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bee_benchmarks.arena.plan import Plan
from bee_benchmarks.arena.referee import Played
from bee_benchmarks.arena.results.chart import draw_chart
from bee_benchmarks.arena.results.folder import FolderName, claim_folder
from bee_benchmarks.arena.results.result import Result
from bee_benchmarks.arena.results.rows import columns, from_csv, to_csv
from bee_envs.engine import Array, BadInputError, require
from bee_envs.engine.replay import Replay
from bee_envs.support.files import read_json, write_json, write_text

#: Rotations that are read back at a time.
BLOCK = 4096


class Store:
    def __init__(self, folder: Path, plan: Plan) -> None:
        self._folder, self._plan = folder, plan
        self._rows, self._timing = folder / "games.csv", folder / "timing.json"
        self._header = ",".join(columns(plan)) + "\n"
        if not self._rows.exists():
            write_text(self._rows, self._header)

    def read_clock(self) -> Array:
        """Times are kept apart from the rows, which must repeat exactly. Lost times start again from 0."""
        shape = len(self._plan.entrants), 2
        try:
            return np.array(read_json(self._timing)["seconds_and_moves"], float).reshape(shape)
        except (ValueError, KeyError, TypeError):
            return np.zeros(shape)

    def read_rows(self) -> Iterator[Played]:
        """The games played so far. A last rotation that a kill cut short is dropped, to be played again."""
        plan, first, damaged = self._plan, 0, f"{self._rows} has been changed or damaged"
        with self._rows.open("r+b") as file:
            require(
                file.readline().strip() == self._header.strip().encode(), f"{damaged}: see its first line"
            )
            end = file.tell()
            while lines := list(itertools.islice(file, BLOCK * plan.rotation_games)):
                whole = len(lines) - (not lines[-1].endswith(b"\n"))
                del lines[whole - whole % plan.rotation_games :]
                if not lines:
                    break
                try:
                    rows, reasons = from_csv(plan, first, lines)
                except (ValueError, OverflowError, csv.Error):
                    raise BadInputError(f"{damaged}, at or after game {first}") from None
                yield Played(rows, np.zeros((len(plan.entrants), 2)), reasons)
                first, end = first + len(lines), end + sum(map(len, lines))
            file.truncate(end)

    def add(self, played: Played, clock: Array | None = None) -> None:
        """Replays go first, so that a game with a row never lacks its replay."""
        for row in played.rows[played.rows["game"] < self._plan.recorded]:
            number, names = (
                int(row["game"]),
                [self._plan.entrants[entrant].name for entrant in row["entrants"]],
            )
            (self._folder / "replays").mkdir(exist_ok=True)
            replay = Replay.record(self._plan.game, int(row["seed"]), played.actions[number], names)
            replay.save(self._folder / "replays" / f"{number:06}.json")
        with self._rows.open("ab") as file:
            file.write(to_csv(self._plan, played.rows, played.reasons))
        if clock is not None:
            write_json(self._timing, {"format": 1, "seconds_and_moves": clock.tolist()})

    def finish(self, result: Result) -> None:
        write_json(self._folder / "results.json", result.to_dict())
        write_text(self._folder / "chart.svg", draw_chart(result))


@contextlib.contextmanager
def open_store(name: FolderName, plan: Plan) -> Iterator[Store]:
    with claim_folder(name, "arena", plan.describe()) as folder:
        yield Store(folder, plan)
