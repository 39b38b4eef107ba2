"""Rows of float32 as single values, which jitted code keeps in vector registers.

Numba leaves a short loop of fixed length scalar, which makes a small network several times slower. Rows of
one length combine with `+`, `-`, `*` and `/`, and a row may be multiplied by, or added to, a number on its
right. In Python a row is a numpy array. Nothing is fused or reordered, so every processor gives the same.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import signature
from numba.extending import models, register_model
from numpy.typing import NDArray

from bee_envs.engine.compiler.intrinsics import WORD, Codegen, define

#: Floats that jitted code holds as one value. It cannot be stored in a record, or passed to a kernel.
Row = NDArray[np.floating[Any]]

_FLOAT = ir.FloatType()
_I32 = ir.IntType(32)


class _RowType(types.Type):
    def __init__(self, length: int) -> None:
        self.length = length
        self.vector = ir.VectorType(_FLOAT, length)
        super().__init__(f"Row{length}")


@register_model(_RowType)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _RowType) -> None:
        super().__init__(manager, kind, kind.vector)


def _lanes(builder: Any, row: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(row, row, ir.VectorType(_I32, len(lanes))(lanes))


def _define_arithmetic(function: Callable[..., Any], instruction: str) -> None:
    def of_rows(context: Any, builder: Any, sig: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*values)

    def with_number(context: Any, builder: Any, sig: Any, values: Any) -> Any:
        row, number = values
        first = builder.insert_element(row.type(ir.Undefined), number, _I32(0))
        return getattr(builder, instruction)(row, _lanes(builder, first, [0] * row.type.count))

    define(function, lambda a, b: signature(a, a, b) if a == b else None, of_rows, _RowType, _RowType)
    define(function, lambda a, b: signature(a, a, types.float32), with_number, _RowType, types.Number)


_define_arithmetic(operator.add, "fadd")
_define_arithmetic(operator.sub, "fsub")
_define_arithmetic(operator.mul, "fmul")
_define_arithmetic(operator.truediv, "fdiv")


def _address(context: Any, builder: Any, sig: Any, values: Any, vector: Any) -> Any:
    data = context.make_array(sig.args[0])(context, builder, values[0]).data
    if context.enable_boundscheck:
        size = context.make_array(sig.args[0])(context, builder, values[0]).nitems
        for index in (values[1], builder.add(values[1], values[1].type(vector.count - 1))):
            cgutils.do_boundscheck(context, builder, index, size)
    return builder.bitcast(
        builder.gep(builder.bitcast(data, vector.element.as_pointer()), [values[1]]), vector.as_pointer()
    )


def _holds_floats(array: Any) -> bool:
    return array.dtype == types.float32 and array.ndim == 1 and array.layout == "C"


def load_row(array: NDArray[np.float32], start: int, length: int) -> Row:
    """The `length` floats of a flat array from `start` on. `length` is a constant."""
    return array[start : start + length].copy()


def _type_load(array: Any, start: Any, length: Any) -> Any:
    return signature(_RowType(length.literal_value), array, WORD, length) if _holds_floats(array) else None


def _load(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return builder.load(_address(context, builder, sig, values, sig.return_type.vector), align=4)


define(load_row, _type_load, _load, types.Array, types.Integer, types.IntegerLiteral)


def load_bytes(array: NDArray[np.int8], start: int, length: int) -> Row:
    """The `length` numbers of a flat int8 array from `start` on, as floats. `length` is a constant."""
    return array[start : start + length].astype(np.float32)


def _type_load_bytes(array: Any, start: Any, length: Any) -> Any:
    holds_bytes = array.dtype == types.int8 and array.ndim == 1 and array.layout == "C"
    return signature(_RowType(length.literal_value), array, WORD, length) if holds_bytes else None


def _load_bytes(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    floats = sig.return_type.vector
    address = _address(context, builder, sig, values, ir.VectorType(ir.IntType(8), floats.count))
    return builder.sitofp(builder.load(address, align=1), floats)


define(load_bytes, _type_load_bytes, _load_bytes, types.Array, types.Integer, types.IntegerLiteral)


def row_of_bits(word: int, length: int) -> Row:
    """The lowest `length` bits of a word, each as 0 or 1. `length` is a constant of at most 64."""
    return np.array([int(word) >> place & 1 for place in range(length)], np.float32)


def _type_row_of_bits(word: Any, length: Any) -> Any:
    return signature(_RowType(length.literal_value), WORD, length)


def _row_of_bits(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    floats = sig.return_type.vector
    flags = builder.bitcast(values[0], ir.VectorType(ir.IntType(1), 64))
    return builder.uitofp(_lanes(builder, flags, list(range(floats.count))), floats)


define(row_of_bits, _type_row_of_bits, _row_of_bits, types.Integer, types.IntegerLiteral)


def store_row(array: NDArray[np.float32], start: int, row: Row) -> None:
    """Write a row into a flat array, from `start` on."""
    array[start : start + len(row)] = row


def _type_store(array: Any, start: Any, row: Any) -> Any:
    return signature(types.none, array, WORD, row) if _holds_floats(array) else None


def _store(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    builder.store(values[2], _address(context, builder, sig, values, sig.args[2].vector), align=4)
    return context.get_dummy_value()


define(store_row, _type_store, _store, types.Array, types.Integer, _RowType)


def add_to_row(array: NDArray[np.float32], start: int, row: Row) -> None:
    """Add a row to the floats of a flat array from `start` on."""
    array[start : start + len(row)] += row


def _add_to(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    address = _address(context, builder, sig, values, sig.args[2].vector)
    builder.store(builder.fadd(builder.load(address, align=4), values[2]), address, align=4)
    return context.get_dummy_value()


define(add_to_row, _type_store, _add_to, types.Array, types.Integer, _RowType)


def _of_rows(codegen: Codegen, count: int, result: Any = None) -> Callable[[Any], Any]:
    """Decorate a primitive that takes `count` rows of one length, and gives `result` or such a row."""

    def typer(*rows: Any) -> Any:
        return signature(result or rows[0], *rows) if len(set(rows)) == 1 else None

    def decorate(function: Any) -> Any:
        define(function, typer, codegen, *[_RowType] * count)
        return function

    return decorate


def _where_positive(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    zeros = values[0].type(None)
    return builder.select(builder.fcmp_ordered(">", values[0], zeros), values[1], zeros)


@_of_rows(_where_positive, 2)
def where_positive(test: Row, row: Row) -> Row:
    """`row` where `test` is above 0, and 0 elsewhere. With one row for both, this is a ReLU."""
    return np.where(test > 0, row, np.float32(0))


def _zero_flags(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    (row,) = values
    return builder.uitofp(builder.fcmp_ordered("==", row, row.type(None)), row.type)


@_of_rows(_zero_flags, 1)
def zero_flags(row: Row) -> Row:
    """1 where a number is 0, and 0 elsewhere."""
    return (row == 0).astype(np.float32)


def _positive_places(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    (row,) = values
    bits = builder.bitcast(builder.fcmp_ordered(">", row, row.type(None)), ir.IntType(row.type.count))
    return bits if row.type.count == 64 else builder.zext(bits, ir.IntType(64))


@_of_rows(_positive_places, 1, WORD)
def positive_places(row: Row) -> int:
    """A bit for each number above 0, in a row of up to 64."""
    return int(np.packbits(np.pad(row > 0, (0, 64 - len(row))), bitorder="little").view("<i8")[0])


def _row_sqrt(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    vector = values[0].type
    kind = ir.FunctionType(vector, [vector])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{vector.count}f32"), values
    )


@_of_rows(_row_sqrt, 1)
def row_sqrt(row: Row) -> Row:
    """The square root of each number."""
    return np.sqrt(row)


def _row_sum(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    (row,) = values
    while half := row.type.count // 2:
        row = builder.fadd(*(_lanes(builder, row, list(range(at, at + half))) for at in (0, half)))
    return builder.extract_element(row, _I32(0))


@_of_rows(_row_sum, 1, types.float32)
def row_sum(row: Row) -> np.float32:
    """The sum of a row whose length is a power of two, by adding its halves until one number is left."""
    while half := len(row) // 2:
        row = row[:half] + row[half:]
    return row[0]
