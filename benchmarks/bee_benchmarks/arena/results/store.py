"""`Store`: a tournament's files. `games.csv` alone says how far it has come, so a kill cannot confuse it."""

import contextlib
import csv
import itertools
import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from bee_benchmarks.arena.plan import Plan
from bee_benchmarks.arena.referee import Played
from bee_benchmarks.arena.repeats import COMPARED_GAMES
from bee_benchmarks.arena.results.chart import draw_chart
from bee_benchmarks.arena.results.folder import FolderName, claim_folder, read_manifest
from bee_benchmarks.arena.results.result import Result
from bee_benchmarks.arena.results.rows import columns, from_csv, to_csv
from bee_envs.engine import Array, BadInputError
from bee_envs.engine.agents import AgentName
from bee_envs.engine.replay import Replay
from bee_envs.support.files import read_json, replacing, write_json, write_text

#: Rotations that are read back at a time.
BLOCK = 4096
#: A manifest's key for the digest of each entrant's shipped weights. The first release did not write it.
SHIPPED_WEIGHTS = "shipped_weights"


class _FieldFile:
    """One field of the rows, as little-endian numbers at each game's own place. A game not there has 0."""

    def __init__(self, path: Path, field: str) -> None:
        self.path, self._field = path, field

    def read(self, rows: Array) -> None:
        if self.path.exists():
            values = rows[self._field]
            size = values[0].nbytes
            with self.path.open("rb") as file:
                file.seek(int(rows["game"][0]) * size)
                data = file.read(len(rows) * size)
            count = len(data) // size
            stored = np.frombuffer(data[: count * size], values.dtype.newbyteorder("<"))
            values[:count] = stored.reshape(count, *values.shape[1:])

    def write(self, rows: Array) -> None:
        if len(rows):
            values = rows[self._field]
            self.path.touch()
            with self.path.open("r+b") as file:
                file.seek(int(rows["game"][0]) * values[0].nbytes)
                file.write(values.astype(values.dtype.newbyteorder("<")).tobytes())


class Store:
    def __init__(self, folder: Path, plan: Plan) -> None:
        self._folder, self._plan = folder, plan
        self._rows = folder / "games.csv"
        self._timing = folder / "timing.json"
        self._fingerprints = _FieldFile(folder / "fingerprints.bin", "fingerprint")
        self._replies = _FieldFile(folder / "replies.bin", "replies")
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

    def _damaged(self, cause: str) -> BadInputError:
        return BadInputError(
            f"{self._rows} has been changed or damaged: {cause}. "
            "Put it back, or delete it to play its games again"
        )

    def _blocks(self) -> Iterator[tuple[Array, dict[int, str]]]:
        """The whole rotations in the file, with their reasons, whatever its line ends and its quoting."""
        plan, first = self._plan, 0
        with self._rows.open(encoding="utf-8-sig", errors="replace") as file:
            filled = filter(str.strip, file)
            if [name.strip().strip('"') for name in next(filled, self._header).split(",")] != columns(plan):
                raise self._damaged("its first line is not the columns' names, in UTF-8 with commas between")
            while lines := list(itertools.islice(filled, BLOCK * plan.rotation_games)):
                whole = len(lines) - (not lines[-1].endswith("\n"))
                del lines[whole - whole % plan.rotation_games :]
                if not lines:
                    break
                try:
                    yield from_csv(plan, first, lines)
                except (ValueError, OverflowError, csv.Error) as error:
                    raise self._damaged(f"at or after game {first}, {error}") from None
                first += len(lines)

    def read_rows(self) -> Iterator[Played]:
        """The games played so far. A last rotation that a kill cut short is dropped, to be played again.

        A file that an editor has saved in its own way is then written again in ours, ready for more rows.
        """
        with self._rows.open("rb") as file:
            is_ours = file.readline() == self._header.encode()
            for rows, reasons in self._blocks():
                expected = to_csv(self._plan, rows, reasons)
                is_ours = is_ours and file.read(len(expected)) == expected
                self._fingerprints.read(rows)
                self._replies.read(rows)
                yield Played(rows, np.zeros((len(self._plan.entrants), 2)), reasons)
            end = file.tell()
        if is_ours:
            os.truncate(self._rows, end)
            return
        with replacing(self._rows) as temporary, temporary.open("wb") as copy:
            copy.write(self._header.encode())
            copy.writelines(to_csv(self._plan, *block) for block in self._blocks())

    def add(self, played: Played, clock: Array | None = None) -> None:
        """The other files go first, so that a game with a row never lacks them."""
        for row in played.rows[played.rows["game"] < self._plan.recorded]:
            number, names = (
                int(row["game"]),
                [self._plan.entrants[entrant].name for entrant in row["entrants"]],
            )
            (self._folder / "replays").mkdir(exist_ok=True)
            replay = Replay.record(self._plan.game, int(row["seed"]), played.actions[number], names)
            replay.save(self._folder / "replays" / f"{number:06}.json")
        self._fingerprints.write(played.rows[played.rows["game"] < COMPARED_GAMES])
        if played.rows["replies"].any() or self._replies.path.exists():
            self._replies.write(played.rows)
        with self._rows.open("ab") as file:
            file.write(to_csv(self._plan, played.rows, played.reasons))
        if clock is not None:
            write_json(self._timing, {"format": 1, "seconds_and_moves": clock.tolist()})

    def finish(self, result: Result) -> None:
        write_json(self._folder / "results.json", result.to_dict())
        write_text(self._folder / "chart.svg", draw_chart(result))


def _warn_of_other_players(plan: Plan, manifest: dict[str, Any], shipped: list[str | None]) -> None:
    """The same command may mean another player: an object has no files, and an upgrade brings new weights."""
    stored = manifest.get(SHIPPED_WEIGHTS)
    for entrant, digest in zip(plan.entrants, shipped, strict=True):
        if not isinstance(entrant.source, AgentName):
            doubt = "was given as an object, so nothing shows that it is the player"
        elif digest and not (isinstance(stored, list) and digest in stored):
            doubt = "may have other shipped weights now than the player"
        else:
            continue
        message = f"{entrant.name} {doubt} that began the results folder. Its stored games are kept"
        warnings.warn(f"{message}: if the player has changed, give another folder", stacklevel=1)


@contextlib.contextmanager
def open_store(name: FolderName, plan: Plan) -> Iterator[Store]:
    shipped, manifest = [entrant.shipped_digest(plan.game) for entrant in plan.entrants], read_manifest(name)
    with claim_folder(name, "arena", plan.describe(), {SHIPPED_WEIGHTS: shipped}) as folder:
        if manifest:
            _warn_of_other_players(plan, manifest, shipped)
        yield Store(folder, plan)
