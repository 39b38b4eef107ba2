"""Records: fixed-size structures declared once, as annotated classes.

    class Seat(Record):
        hives: Int8
        supply: Annotated[Int8s, 5, 4]

    class Table(Record):
        seats: Annotated[list[Seat], 4]

Jitted code gets a bare pointer to such a record, and mypy checks its field names. Python code gets a *wide*
copy, in which every integer has 64 bits, because numpy's small integers wrap where Numba's are promoted.
"""

from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numba import config
from numpy.typing import NDArray

from bee_envs.support.errors import require

Array = NDArray[Any]

Bool = Annotated[bool, np.bool_]
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Int64 = Annotated[int, np.int64]
Float32 = Annotated[float, np.float32]
Float64 = Annotated[float, np.float64]

Bools = Annotated[Array, np.bool_]
Int8s = Annotated[Array, np.int8]
Int16s = Annotated[Array, np.int16]
Int32s = Annotated[Array, np.int32]
Int64s = Annotated[Array, np.int64]
Float32s = Annotated[Array, np.float32]
Float64s = Annotated[Array, np.float64]


class Record:
    """Base of all record declarations. Records are made by `new_records`, never by calling the class."""


R = TypeVar("R", bound=Record)

_DTYPES: dict[tuple[type, bool], np.dtype[Any]] = {}


def _field(name: str, hint: Any, wide: bool) -> tuple[Any, ...]:
    def nested(record: type) -> np.dtype[Any]:
        # np.record gives Python its `.field` syntax, but loses the alignment that Numba needs.
        return _dtype(record, wide) if wide else _struct(record, wide)

    if hasattr(np.record, name):
        raise TypeError(f"a record's field cannot be called {name!r}: numpy uses that name")
    if get_origin(hint) is not Annotated:
        if not (isinstance(hint, type) and issubclass(hint, Record)):
            raise TypeError(f"field {name!r} needs a sized type such as Int8 or Annotated[Int8s, 4]")
        return name, nested(hint)
    base, *details = get_args(hint)
    if get_origin(base) is list:
        return name, nested(get_args(base)[0]), tuple(details)
    element, *shape = details
    return name, np.int64 if wide and np.issubdtype(element, np.integer) else element, tuple(shape)


def _struct(record: type, wide: bool) -> np.dtype[Any]:
    hints = get_type_hints(record, include_extras=True)
    return np.dtype([_field(name, hint, wide) for name, hint in hints.items()], align=True)


def _dtype(record: type, wide: bool) -> np.dtype[Any]:
    if (record, wide) not in _DTYPES:
        _DTYPES[record, wide] = np.dtype((np.record, _struct(record, wide)))
    return _DTYPES[record, wide]


def dtype_of(record: type[Record]) -> np.dtype[Any]:
    """The dtype that kernels take. Always the same object, which keeps calls from Python fast."""
    return _dtype(record, bool(config.DISABLE_JIT))


def new_records(record: type[Record], count: int = 1) -> Array:
    """An array of zeroed records, to pass to a kernel."""
    return np.zeros(count, dtype_of(record))


def blank(record: type[R]) -> R:
    """One zeroed wide record, for Python code to fill."""
    return cast(R, np.zeros(1, _dtype(record, True))[0])


def widen(record: type[R], records: Array) -> R:
    """A wide copy of `records[0]`, for Python code to read."""
    return cast(R, records[:1].astype(_dtype(record, True))[0])


def narrow(record: type[R], wide: R) -> Array:
    """A wide record as an array of one, for kernels. A value too large for its field is refused."""
    source: Any = wide
    records = new_records(record)
    records[0] = source
    back: Any = widen(record, records)
    if back != source:
        for name in source.dtype.names:
            require(np.array_equal(back[name], source[name]), f"a value is too large for the game's {name}")
    return records
