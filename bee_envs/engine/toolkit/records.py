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

#: Any numpy array, for annotating the arguments of jitted functions.
Array = NDArray[Any]

#: A record's field that holds one truth value.
Bool = Annotated[bool, np.bool_]
#: A record's field that holds one integer from -128 to 127.
Int8 = Annotated[int, np.int8]
#: A record's field that holds one integer from -32,768 to 32,767.
Int16 = Annotated[int, np.int16]
#: A record's field that holds one signed 32-bit integer.
Int32 = Annotated[int, np.int32]
#: A record's field that holds one signed 64-bit integer, such as a set of bits.
Int64 = Annotated[int, np.int64]
#: A record's field that holds one 32-bit float, as in an observation.
Float32 = Annotated[float, np.float32]
#: A record's field that holds one 64-bit float.
Float64 = Annotated[float, np.float64]

#: An array of `Bool`. As a record's field it needs a shape: `Annotated[Bools, 5, 4]`.
Bools = Annotated[Array, np.bool_]
#: An array of `Int8`, with a shape as for `Bools`.
Int8s = Annotated[Array, np.int8]
#: An array of `Int16`, with a shape as for `Bools`.
Int16s = Annotated[Array, np.int16]
#: An array of `Int32`, with a shape as for `Bools`.
Int32s = Annotated[Array, np.int32]
#: An array of `Int64`, with a shape as for `Bools`.
Int64s = Annotated[Array, np.int64]
#: An array of `Float32`, with a shape as for `Bools`.
Float32s = Annotated[Array, np.float32]
#: An array of `Float64`, with a shape as for `Bools`.
Float64s = Annotated[Array, np.float64]


class Record:
    """The base of a structure of fixed size that jitted code can read and write.

    Declare the fields as annotations. A field is a number such as `Int8`, an array such as
    `Annotated[Int8s, 5, 4]`, another record, or an array of records such as `Annotated[list[Seat], 4]`. Its
    name may not be one that `numpy.record` uses, such as `size` or `data`. Make records with `new_records`,
    never by calling the class.

    Example:
        >>> class Seat(Record):
        ...     hives: Int8
        ...     supply: Annotated[Int8s, 5]
        >>> new_records(Seat, 4)["supply"].shape
        (4, 5)
    """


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
    """Make an array of `count` zeroed records of the class `record`, to pass to a kernel.

    The kernel indexes the array to get one record. With `NUMBA_DISABLE_JIT=1`, every integer field has 64
    bits.
    """
    return np.zeros(count, dtype_of(record))


def blank(record: type[R]) -> R:
    """Make one zeroed record of the class `record`, for Python code to fill and then to pass to `narrow`.

    The record is *wide*: its integers have 64 bits, so that Python's arithmetic on them does not wrap.
    """
    return cast(R, np.zeros(1, _dtype(record, True))[0])


def widen(record: type[R], records: Array) -> R:
    """Copy `records[0]`, of the class `record`, into a wide record for Python code to read. See `blank`."""
    return cast(R, records[:1].astype(_dtype(record, True))[0])


def narrow(record: type[R], wide: R) -> Array:
    """Turn a wide record from `blank` or `widen` into an array of one record, to pass to a kernel.

    Raises:
        BadInputError: A value is too large for the type of its field.

    Example:
        >>> class Seat(Record):
        ...     hives: Int8
        >>> seat = blank(Seat)
        >>> seat.hives = 3
        >>> narrow(Seat, seat)["hives"].tolist()
        [3]
    """
    source: Any = wide
    records = new_records(record)
    records[0] = source
    back: Any = widen(record, records)
    if back != source:
        for name in source.dtype.names:
            require(np.array_equal(back[name], source[name]), f"a value is too large for the game's {name}")
    return records
