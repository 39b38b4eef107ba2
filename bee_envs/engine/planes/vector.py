"""The vector beside the planes: numbers of the flat observation, read back as the counts they stand for."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bee_envs.engine.compiler.marks import inline, jit
from bee_envs.engine.toolkit.records import Array, Float32, Float32s, Int16, Int32, Record, new_records

#: How a number becomes bytes.
SCALED, SQUASHED, POINTS, LOOKED_UP = range(4)
MAX_BYTE = 255
POINT_BYTES = 4
_MOST_HUNDREDTHS = 100 * 256 * 256 - 1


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


class Reading(Record):
    """How one number of the flat observation becomes bytes of the vector."""

    scale: Float32
    target: Int32
    table_start: Int32
    place: Int16
    kind: Int16
    width: Int16
    last_id: Int16


def plan_readings(parts: Iterable[VectorPart]) -> tuple[Array, Array]:
    """A `Reading` for each number of the parts, in order, and their tables end to end."""
    parts = list(parts)
    readings = new_records(Reading, sum(part.places.size for part in parts))
    tables, first = np.zeros(0, np.uint8), 0
    for part in parts:
        own = readings[first : first + part.places.size]
        first += len(own)
        own["place"] = part.places.ravel()
        own["kind"] = part.kind
        own["scale"] = np.broadcast_to(part.scale, part.places.shape).ravel()
        own["width"] = np.prod(part.shape[part.places.ndim :])
        if part.table is not None:
            own["table_start"] = len(tables)
            own["last_id"] = len(part.table) - 1
            tables = np.append(tables, part.table)
    readings["target"] = np.cumsum(readings["width"]) - readings["width"]
    return readings, tables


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


@jit
def write_vector(flat: Float32s, readings: Array, tables: Array, vector: Array) -> None:
    """Fill a zeroed vector."""
    for index in range(len(readings)):
        reading = readings[index]
        shown = flat[reading.place]
        if shown == 0:
            continue
        if reading.kind == SCALED:
            vector[reading.target] = min(max(round(shown * reading.scale), 0), MAX_BYTE)
        elif reading.kind == SQUASHED:
            vector[reading.target] = min(max(round(unsquash(shown, reading.scale)), 0), MAX_BYTE)
        elif reading.kind == POINTS:
            _write_points(unsquash(shown, reading.scale), vector, reading.target)
        else:
            row = min(max(round(shown * reading.scale), 0), reading.last_id)
            for offset in range(reading.width):
                vector[reading.target + offset] = tables[reading.table_start + row * reading.width + offset]
