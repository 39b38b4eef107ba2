"""The vector beside the planes: numbers of the flat observation, read back as the counts they stand for."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bee_envs.engine.compiler.marks import inline, jit
from bee_envs.engine.toolkit.records import Array, Float32s, Int16, Int32, Record, new_records

#: How a number becomes bytes.
SCALED, SQUASHED, POINTS, LOOKED_UP = range(4)
MAX_BYTE = 255
POINT_BYTES = 4
_MOST_HUNDREDTHS = 100 * 256 * 256 - 1
_ZERO, _TINY, _ONE, _MOST = np.array([0, 1e-9, 1, MAX_BYTE], np.float32)


@dataclass(frozen=True, eq=False)
class VectorPart:
    """One named part of the vector. Make it with `scaled`, `squashed`, `points` or `looked_up`.

    Each takes `places`, an array of places in the flat observation, whose shape the part gets. Its `scale` or
    `typical` is a number, or an array that broadcasts to that shape. A count stops at 0 and at 255, so a
    negative scale counts how far a number is below zero.

    Example:
        `VectorPart.scaled(at["hives"][:players], MAX_HIVES)` undoes `view.hives[place] = hives / MAX_HIVES`.
    """

    places: Array
    kind: int
    scale: ArrayLike
    table: Array | None = None

    @classmethod
    def scaled(cls, places: Array, scale: ArrayLike = 1) -> "VectorPart":
        """Counts that the flat observation shows as `count / scale`. By default they are flags."""
        return cls(places, SCALED, scale)

    @classmethod
    def squashed(cls, places: Array, typical: ArrayLike) -> "VectorPart":
        """Counts that the flat observation shows as `squash(count, typical)`."""
        return cls(places, SQUASHED, typical)

    @classmethod
    def points(cls, places: Array, typical: ArrayLike) -> "VectorPart":
        """Scores that it shows as `squash(score, typical)`, which may be negative, large or fractional.

        Each gets a last axis of four bytes: 1 if it is negative, its whole 256s, the other whole points, and
        the hundredths.
        """
        return cls(places, POINTS, typical)

    @classmethod
    def looked_up(cls, places: Array, scale: ArrayLike, table: ArrayLike) -> "VectorPart":
        """Ids that it shows as `id / scale`, each replaced by `table[id]`. The id 0 always gives zeros."""
        return cls(places, LOOKED_UP, scale, np.asarray(table, np.uint8))

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of its bytes."""
        if self.table is not None:
            return self.places.shape + self.table.shape[1:]
        return (*self.places.shape, POINT_BYTES) if self.kind == POINTS else self.places.shape


class Run(Record):
    """Neighbouring numbers of the flat observation, which become neighbouring bytes in the same way."""

    first_scale: Int32
    target: Int32
    table_start: Int32
    place: Int16
    length: Int16
    kind: Int16
    width: Int16  # the bytes of each number
    last_id: Int16


class Readings(NamedTuple):
    """How the vector is filled, for kernels."""

    runs: Array
    scales: Float32s  # one for each number
    tables: Array  # end to end


def _split_at_gaps(places: Array) -> list[Array]:
    return np.split(places, np.flatnonzero(np.diff(places) != 1) + 1)


def plan_readings(parts: Iterable[VectorPart]) -> Readings:
    parts = [part for part in parts if part.places.size]
    stretches = [_split_at_gaps(part.places.ravel()) for part in parts]
    runs = new_records(Run, sum(map(len, stretches)))
    scales, tables = np.zeros(0, np.float32), np.zeros(0, np.uint8)
    first = 0
    for part, neighbours in zip(parts, stretches, strict=True):
        own = runs[first : first + len(neighbours)]
        first += len(own)
        own["place"] = [places[0] for places in neighbours]
        own["length"] = [len(places) for places in neighbours]
        own["kind"] = part.kind
        own["width"] = np.prod(part.shape[part.places.ndim :])
        scales = np.append(scales, np.broadcast_to(part.scale, part.places.shape).astype(np.float32))
        if part.table is not None:
            own["table_start"] = len(tables)
            own["last_id"] = len(part.table) - 1
            tables = np.append(tables, part.table)
    lengths = runs["length"].astype(np.int32)
    runs["first_scale"] = np.cumsum(lengths) - lengths
    runs["target"] = np.cumsum(lengths * runs["width"]) - lengths * runs["width"]
    return Readings(runs, scales, tables)


@inline
def unsquash(shown: float, typical: float) -> float:
    """The number that `squash` mapped to `shown`. Round it to get a count.

    Example:
        >>> unsquash(-0.75, 20)
        -60.0
    """
    return float(shown) * typical / max(1.0 - abs(float(shown)), 1e-9)


@inline
def _write_points(points: float, vector: Array, target: int) -> None:
    hundredths = min(round(100 * abs(points)), _MOST_HUNDREDTHS)
    vector[target] = points < 0
    vector[target + 1] = hundredths // 100 // 256
    vector[target + 2] = hundredths // 100 % 256
    vector[target + 3] = hundredths % 100


@inline
def _as_byte(count: np.float32) -> np.uint8:
    return np.uint8(np.int32(np.rint(min(max(count, _ZERO), _MOST))))


@inline
def _look_up(shown: Float32s, scales: Float32s, run: Run, tables: Array, target: Array) -> None:
    width = np.int64(run.width)
    for index in range(len(shown)):
        if shown[index]:
            row = min(max(int(np.rint(shown[index] * scales[index])), 0), run.last_id)
            entry, own = tables[run.table_start + row * width :], target[index * width :]
            for offset in range(width):
                own[offset] = entry[offset]


@jit
def write_vector(flat: Float32s, readings: Readings, vector: Array) -> None:
    """Fill a zeroed vector. The loops over a run's counts have no branch, so they use vector instructions."""
    for number in range(len(readings.runs)):
        run = readings.runs[number]
        shown = flat[run.place : run.place + run.length]
        scales, target = readings.scales[run.first_scale :], vector[run.target :]
        if run.kind == SCALED:
            for index in range(len(shown)):
                target[index] = _as_byte(shown[index] * scales[index])
        elif run.kind == SQUASHED:
            for index in range(len(shown)):
                target[index] = _as_byte(shown[index] * scales[index] / max(_ONE - abs(shown[index]), _TINY))
        elif run.kind == POINTS:
            for index in range(len(shown)):
                _write_points(unsquash(shown[index], scales[index]), target, POINT_BYTES * index)
        else:
            _look_up(shown, scales, run, readings.tables, target)
