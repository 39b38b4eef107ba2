"""Two values wider than a word, which jitted code keeps in registers and combines with `&`, `|`, `^` and `~`.

- `Cells` has 128 bits, a whole hex board. In Python it is an int. It also has `==`, `!=` and truth.
- `Window` has 32 rows of 32 bits, as one SIMD vector. In Python it is a numpy array.

Neither can be stored in a record or passed to a kernel: use `load`, `store`, `window` and `store_window`.
"""

import functools
import operator
from collections.abc import Iterator
from typing import Annotated, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import signature
from numba.extending import models, register_model

from bee_envs.engine.compiler.intrinsics import (
    I64,
    WORD,
    BitIterator,
    define,
    emits,
    primitive,
    signed,
    start_bit_iterator,
    trailing_zeros,
    unsigned,
)
from bee_envs.engine.toolkit.records import Array, Int64s

#: A set of up to 128 cells, one bit each. Combine sets with `&`, `|`, `^` and `~`.
Cells = int
#: A record's field that holds one `Cells`. For several, write `Annotated[Int64s, count, 2]`.
StoredCells = Annotated[Int64s, 2]
#: A square of bits that is searched at once.
Window = Array
#: The rows of a `Window`, and the bits in each.
WINDOW = 32

_ALL = 2**128 - 1
_I128 = ir.IntType(128)
_I32 = ir.IntType(32)
_ROWS = ir.VectorType(_I32, WINDOW)


class _CellsType(types.Type):
    pass


class _WindowType(types.Type):
    pass


CELLS = _CellsType("Cells")
_WINDOW = _WindowType("Window")


def _define_bitwise(kind: types.Type, machine_type: Any) -> None:
    class Model(models.PrimitiveModel):
        def __init__(self, manager: Any, numba_type: Any) -> None:
            super().__init__(manager, numba_type, machine_type)

    register_model(type(kind))(Model)
    for name, method in {"and": ir.IRBuilder.and_, "or": ir.IRBuilder.or_, "xor": ir.IRBuilder.xor}.items():
        for function in (getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")):
            primitive(kind, kind, kind, codegen=emits(method))(function)
    primitive(kind, kind, codegen=emits(ir.IRBuilder.not_))(operator.invert)


_define_bitwise(CELLS, _I128)
_define_bitwise(_WINDOW, _ROWS)
primitive(types.boolean, CELLS, CELLS, codegen=emits(lambda b, x, y: b.icmp_unsigned("==", x, y)))(
    operator.eq
)
primitive(types.boolean, CELLS, CELLS, codegen=emits(lambda b, x, y: b.icmp_unsigned("!=", x, y)))(
    operator.ne
)
primitive(types.boolean, CELLS, codegen=emits(lambda b, x: b.icmp_unsigned("!=", x, _I128(0))))(bool)
primitive(types.boolean, CELLS, codegen=emits(lambda b, x: b.icmp_unsigned("==", x, _I128(0))))(operator.not_)


@primitive(CELLS, codegen=emits(lambda b: _I128(0)))
def no_cells() -> Cells:
    """The empty set of cells. In jitted code a plain 0 is a word, and does not combine with `Cells`."""
    return 0


@primitive(CELLS, WORD, codegen=emits(lambda b, cell: b.shl(_I128(1), b.zext(cell, _I128))))
def one_cell(cell: int) -> Cells:
    """The set that holds only `cell` (0 to 127).

    Example:
        >>> list(each_cell(one_cell(3) | one_cell(100)))
        [3, 100]
    """
    return 1 << int(cell)


@primitive(CELLS, WORD, WORD, codegen=emits(lambda b, w, cell: b.shl(b.zext(w, _I128), b.zext(cell, _I128))))
def word_at(word: int, cell: int) -> Cells:
    """The set with the bits of `word`, the lowest of them at `cell`."""
    return unsigned(word) << int(cell) & _ALL


def _word_from(builder: Any, cells: Any, cell: Any) -> Any:
    return builder.trunc(builder.lshr(cells, builder.zext(cell, _I128)), I64)


@primitive(WORD, CELLS, WORD, codegen=emits(_word_from))
def word_from(cells: Cells, cell: int) -> int:
    """The 64 bits that start at `cell`."""
    return signed((cells & _ALL) >> int(cell))


@primitive(
    types.boolean, CELLS, WORD, codegen=emits(lambda b, s, c: b.trunc(_word_from(b, s, c), ir.IntType(1)))
)
def has_cell(cells: Cells, cell: int) -> bool:
    """Whether the set `cells` holds `cell` (0 to 127).

    Example:
        >>> has_cell(one_cell(100), 100)
        True
    """
    return bool(cells >> int(cell) & 1)


@primitive(WORD, CELLS, codegen=emits(lambda b, cells: b.trunc(b.ctpop(cells), I64)))
def count_cells(cells: Cells) -> int:
    """How many cells the set `cells` holds.

    Example:
        >>> count_cells(one_cell(3) | one_cell(100))
        2
    """
    return (cells & _ALL).bit_count()


@primitive(WORD, CELLS, codegen=emits(trailing_zeros))
def first_cell(cells: Cells) -> int:
    """The lowest cell of the set `cells`, or 128 if it is empty.

    Example:
        >>> first_cell(one_cell(3) | one_cell(100))
        3
    """
    return (cells & -cells).bit_length() - 1 if cells else 128


@primitive(BitIterator(128), CELLS, codegen=emits(start_bit_iterator))
def each_cell(cells: Cells) -> Iterator[int]:
    """The cells of the set `cells`, lowest first, for a `for` loop."""
    return (cell for cell in range(128) if cells >> cell & 1)


def _short(builder: Any, places: Any) -> Any:
    return builder.zext(builder.and_(places, I64(63)), _I128)


@primitive(CELLS, CELLS, WORD, codegen=emits(lambda b, cells, places: b.shl(cells, _short(b, places))))
def forward(cells: Cells, places: int) -> Cells:
    """Each cell moved 0 to 63 bits up."""
    return cells << int(places) & _ALL


@primitive(CELLS, CELLS, WORD, codegen=emits(lambda b, cells, places: b.lshr(cells, _short(b, places))))
def backward(cells: Cells, places: int) -> Cells:
    """Each cell moved 0 to 63 bits down."""
    return (cells & _ALL) >> int(places)


def _pointer(context: Any, builder: Any, sig: Any, values: Any, target: Any, index: Any = None) -> Any:
    data = context.make_array(sig.args[0])(context, builder, values[0]).data
    return builder.bitcast(data if index is None else builder.gep(data, [index]), target.as_pointer())


def _load(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return builder.load(_pointer(context, builder, sig, values, _I128), align=8)


def _store(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    builder.store(values[1], _pointer(context, builder, sig, values, values[1].type), align=4)
    return context.get_dummy_value()


def _window(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    rows = builder.load(_pointer(context, builder, sig, values, _ROWS, values[2]), align=4)
    places = builder.insert_element(_ROWS(ir.Undefined), builder.trunc(values[1], _I32), _I32(0))
    return builder.lshr(rows, builder.shuffle_vector(places, places, _ROWS(None)))


def load_cells(words: Array) -> Cells:
    """Read a set of cells from a record.

    Args:
        words: A `StoredCells` field, or any two contiguous int64 words.

    Returns:
        The set that they hold.
    """
    return unsigned(words[0]) | unsigned(words[1]) << 64


def store_cells(words: Array, cells: Cells) -> None:
    """Write a set of cells into a record.

    Args:
        words: A `StoredCells` field, or any two contiguous int64 words.
        cells: The set that they are to hold.
    """
    words[0], words[1] = signed(cells), signed(cells >> 64)


def window(rows: Array, x: int, y: int) -> Window:
    """32 int32 rows from row `y`, moved `x` bits down. `rows` must be that long."""
    return (rows[y : y + WINDOW].astype("int64") & 0xFFFFFFFF) >> x


def store_window(rows: Array, value: Window) -> None:
    """Write the window `value` over the first 32 of the int32 `rows`."""
    rows[:WINDOW] = value.astype("int32")


def backward_by_all(cells: Cells, places: Array) -> Cells:
    """The cells that `backward` gives for every one of four int8 `places`."""
    return functools.reduce(operator.and_, (backward(cells, each) for each in places[:4]))


def backward_by_any(cells: Cells, places: Array) -> Cells:
    """The cells that `backward` gives for at least one of four int8 `places`."""
    return functools.reduce(operator.or_, (backward(cells, each) for each in places[:4]))


def _backward_by_four(combine: Any) -> Any:
    """The four shifts run side by side in one vector, which is quicker than four shifts of 128 bits."""

    def codegen(context: Any, builder: Any, sig: Any, values: Any) -> Any:
        def pick(one: Any, other: Any, lanes: list[int]) -> Any:
            return builder.shuffle_vector(one, other, ir.VectorType(_I32, len(lanes))(lanes))

        words, four_bytes = ir.VectorType(I64, 4), ir.VectorType(ir.IntType(8), 4)
        data = context.make_array(sig.args[1])(context, builder, values[1]).data
        places = builder.zext(builder.load(builder.bitcast(data, four_bytes.as_pointer()), align=1), words)
        places = builder.and_(places, words([63] * 4))
        halves = builder.bitcast(values[0], ir.VectorType(I64, 2))
        low, high = (pick(halves, halves, [half] * 4) for half in (0, 1))
        kind = ir.FunctionType(words, [words] * 3)
        funnel_shift = cgutils.get_or_insert_function(builder.module, kind, "llvm.fshr.v4i64")
        low, high = builder.call(funnel_shift, [high, low, places]), builder.lshr(high, places)
        pairs = combine(builder, pick(low, high, [0, 4, 2, 6]), pick(low, high, [1, 5, 3, 7]))
        return builder.bitcast(
            combine(builder, pick(pairs, pairs, [0, 1]), pick(pairs, pairs, [2, 3])), _I128
        )

    return codegen


def _type_backward_by_four(cells: Any, places: Any) -> Any:
    return signature(CELLS, CELLS, places) if places.dtype == types.int8 and places.layout == "C" else None


define(backward_by_all, _type_backward_by_four, _backward_by_four(ir.IRBuilder.and_), _CellsType, types.Array)
define(backward_by_any, _type_backward_by_four, _backward_by_four(ir.IRBuilder.or_), _CellsType, types.Array)


def _on_rows_of(element: Any, result: Any, *others: Any) -> Any:
    """A typer for contiguous arrays of `element` only, since the code above reads them as raw bytes."""

    def typer(array: Any, *_: Any) -> Any:
        fits = array.dtype == element and array.ndim == 1 and array.layout == "C"
        return signature(result, array, *others) if fits else None

    return typer


define(load_cells, _on_rows_of(WORD, CELLS), _load, types.Array)
define(store_cells, _on_rows_of(WORD, types.none, CELLS), _store, types.Array, _CellsType)
define(
    window, _on_rows_of(types.int32, _WINDOW, WORD, WORD), _window, types.Array, types.Integer, types.Integer
)
define(store_window, _on_rows_of(types.int32, types.none, _WINDOW), _store, types.Array, _WindowType)
