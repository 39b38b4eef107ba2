"""Primitives: Python functions that jitted code replaces with a few machine instructions.

The Python body is the definition, and is what runs when the JIT is off. Words are *signed* 64-bit integers
everywhere, since Numba turns a mix of signed and unsigned ones into floats.
"""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, models, register_model
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])
Codegen = Callable[[Any, Any, Any, Any], Any]  # Numba's (context, builder, signature, values)

WORD = types.int64
I64 = ir.IntType(64)
_ALL = 2**64 - 1
CACHE_LINE = 64
_MOST_PREFETCHED = 4096


def define(function: Any, typer: Callable[..., Any], codegen: Codegen, *kinds: Any) -> None:
    """Teach Numba to call `function` on arguments of `kinds`; `typer` gives the signature, or None."""

    class Template(AbstractTemplate):
        key = function
        prefer_literal = True

        def generic(self, args: Any, keywords: Any) -> Any:
            matches = len(args) == len(kinds) and all(map(isinstance, args, kinds))
            return typer(*args) if matches and not keywords else None

    infer_global(function, types.Function(Template))
    lower_builtin(function, *kinds)(codegen)


def primitive(result: Any, *parameters: Any, codegen: Codegen) -> Callable[[F], F]:
    """Decorate a primitive. A parameter is a Numba type, or a class of them such as `types.Array`."""

    def typer(*args: Any) -> Any:
        taken = (arg if isinstance(p, type) else p for p, arg in zip(parameters, args, strict=True))
        return signature(result, *taken)

    def decorate(function: F) -> F:
        define(function, typer, codegen, *(p if isinstance(p, type) else type(p) for p in parameters))
        return function

    return decorate


def emits(build: Callable[..., Any]) -> Codegen:
    """A codegen that needs only the builder and the argument values."""
    return lambda context, builder, sig, values: build(builder, *values)


def trailing_zeros(builder: Any, value: Any) -> Any:
    count = builder.cttz(value, cgutils.false_bit)
    return count if value.type == I64 else builder.trunc(count, I64)


def without_lowest(builder: Any, value: Any) -> Any:
    return builder.and_(value, builder.sub(value, value.type(1)))


def signed(word: int) -> int:
    """The signed word with the same low 64 bits as `word`. For Python only, as when passing a seed.

    Example:
        >>> signed(2**64 - 1)
        -1
    """
    return ((int(word) + 2**63) & _ALL) - 2**63


def unsigned(word: int) -> int:
    """The low 64 bits of `word`, as a number from 0. For Python only."""
    return int(word) & _ALL


@primitive(WORD, WORD, codegen=emits(lambda b, index: b.shl(I64(1), index)))
def bit(index: int) -> int:
    """The word with only bit `index` (0 to 63) set. Bit 63 is the sign.

    Example:
        >>> bit(3)
        8
    """
    return signed(1 << int(index))


@primitive(types.boolean, WORD, WORD, codegen=emits(lambda b, w, i: b.trunc(b.lshr(w, i), ir.IntType(1))))
def has_bit(word: int, index: int) -> bool:
    """Whether bit `index` (0 to 63) of `word` is set.

    Example:
        >>> has_bit(0b100, 2)
        True
    """
    return bool(int(word) >> int(index) & 1)


@primitive(WORD, WORD, codegen=emits(lambda b, word: b.ctpop(word)))
def count_bits(word: int) -> int:
    """How many of the 64 bits of `word` are set.

    Example:
        >>> count_bits(0b1011)
        3
    """
    return unsigned(word).bit_count()


@primitive(WORD, WORD, codegen=emits(trailing_zeros))
def lowest_bit(word: int) -> int:
    """The index of the lowest set bit of `word`, or 64 if none is set.

    Example:
        >>> lowest_bit(0b1100)
        2
    """
    return (int(word) & -int(word)).bit_length() - 1 if word else 64


@primitive(WORD, WORD, WORD, codegen=emits(lambda b, word, places: b.lshr(word, places)))
def shift_down(word: int, places: int) -> int:
    """`word` shifted right by 0 to 63 `places`. It brings in zeros, where `>>` would copy the sign.

    Example:
        >>> shift_down(-1, 60)
        15
    """
    return signed(unsigned(word) >> int(places))


@primitive(WORD, WORD, WORD, codegen=emits(lambda b, word, places: b.shl(word, places)))
def shift_up(word: int, places: int) -> int:
    """`word` shifted left by 0 to 63 `places`. What leaves the word is dropped, in Python too.

    Example:
        >>> shift_up(0b11, 63) == bit(63)
        True
    """
    return signed(int(word) << int(places))


@primitive(WORD, WORD, WORD, codegen=emits(lambda b, x, y: b.add(x, y)))
def wrapping_add(x: int, y: int) -> int:
    """The low 64 bits of `x + y`. Use it wherever a sum may overflow, as in a hash.

    Example:
        >>> wrapping_add(2**63 - 1, 1) == -(2**63)
        True
    """
    return signed(int(x) + int(y))


def _nth_bit(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    word, n = values
    if "+bmi2" in context.codegen().magic_tuple()[2]:
        kind = ir.FunctionType(I64, [I64, I64])
        deposit = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
        return trailing_zeros(builder, builder.call(deposit, [builder.shl(I64(1), n), word]))
    index = I64(0)
    for width in (32, 16, 8, 4, 2, 1):  # a binary search without branches
        low = builder.ctpop(builder.and_(builder.lshr(word, index), I64(2**width - 1)))
        higher = builder.icmp_unsigned(">=", n, low)
        n = builder.select(higher, builder.sub(n, low), n)
        index = builder.select(higher, builder.add(index, I64(width)), index)
    return index


@primitive(WORD, WORD, WORD, codegen=_nth_bit)
def nth_bit(word: int, n: int) -> int:
    """The index of the set bit of `word` that has `n` set bits below it. There must be such a bit.

    Example:
        >>> nth_bit(0b10110, 1)
        2
    """
    return list(each_bit(word))[n]


_SPLITMIX = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))


def _scramble(builder: Any, word: Any) -> Any:
    for places, factor in _SPLITMIX:
        word = builder.mul(builder.xor(word, builder.lshr(word, I64(places))), I64(signed(factor)))
    return word


@primitive(WORD, WORD, codegen=emits(_scramble))
def scramble(word: int) -> int:
    """A one-to-one mix of all 64 bits of `word`, for hashing: the output function of splitmix64.

    Example:
        >>> scramble(1) != scramble(2)
        True
    """
    word = unsigned(word)
    for places, factor in _SPLITMIX:
        word = (word ^ word >> places) * factor & _ALL
    return signed(word)


class BitIterator(types.SimpleIteratorType):
    """Yields the indices of the set bits of an integer that is `width` bits wide."""

    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"BitIterator{width}", WORD)


@register_model(BitIterator)
class _BitIteratorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: BitIterator) -> None:
        super().__init__(manager, kind, ir.IntType(kind.width).as_pointer())


def start_bit_iterator(builder: Any, value: Any) -> Any:
    return cgutils.alloca_once_value(builder, value)


@lower_builtin("iternext", BitIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_bit(context: Any, builder: Any, sig: Any, values: Any, result: Any) -> None:
    left = builder.load(values[0])
    result.set_valid(builder.icmp_unsigned("!=", left, left.type(0)))
    result.yield_(trailing_zeros(builder, left))
    builder.store(without_lowest(builder, left), values[0])


@primitive(BitIterator(64), WORD, codegen=emits(start_bit_iterator))
def each_bit(word: int) -> Iterator[int]:
    """The indices of the set bits of `word`, lowest first, for a `for` loop.

    Example:
        >>> list(each_bit(0b10110))
        [1, 2, 4]
    """
    return (index for index in range(64) if int(word) >> index & 1)


def _copy_record(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    cgutils.raw_memcpy(builder, values[0], values[1], I64(sig.args[0].size), 1)
    return context.get_dummy_value()


@primitive(types.none, types.Record, types.Record, codegen=_copy_record)
def copy_record(target: Any, source: Any) -> None:
    """Overwrite one record with another. In jitted code `target = source` would only rename it.

    Args:
        target: The record to overwrite, such as `pool[0]`.
        source: Another record of the same type.
    """
    for name in source.dtype.names:
        target[name] = source[name]


def _clear_record(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    cgutils.memset(builder, values[0], I64(sig.args[0].size), 0)
    return context.get_dummy_value()


@primitive(types.none, types.Record, codegen=_clear_record)
def clear_record(record: Any) -> None:
    """Set every field of `record` to zero, in place."""
    copy_record(record, np.zeros(1, record.dtype)[0])


def _prefetch(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    word, byte_pointer = ir.IntType(32), ir.IntType(8).as_pointer()
    kind = ir.FunctionType(ir.VoidType(), [byte_pointer, word, word, word])
    fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    start = builder.bitcast(values[0], byte_pointer)
    to_read, into_every_cache, as_data = word(0), word(3), word(1)
    for offset in range(0, min(sig.args[0].size, _MOST_PREFETCHED), CACHE_LINE):
        builder.call(fetch, [builder.gep(start, [I64(offset)]), to_read, into_every_cache, as_data])
    return context.get_dummy_value()


@primitive(types.none, types.Record, codegen=_prefetch)
def prefetch(record: Any) -> None:
    """Ask the processor to bring `record` into its cache, while the code goes on with other work."""


def _array_at(context: Any, builder: Any, kind: Any, data: Any, length: int) -> Any:
    element = context.get_data_type(kind.dtype)
    size = I64(context.get_abi_sizeof(element))
    array = context.make_array(kind)(context, builder)
    data = builder.bitcast(data, element.as_pointer())
    context.populate_array(array, data=data, shape=[I64(length)], strides=[size], itemsize=size, meminfo=None)
    return array._getvalue()


def _record_words(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return _array_at(context, builder, sig.return_type, values[0], sig.args[0].size // 8)


@primitive(WORD[::1], types.Record, codegen=_record_words)
def record_words(record: Any) -> NDArray[Any]:
    """The memory of `record` as 64-bit words, for hashing.

    Returns:
        An int64 array, to be read only. Any bytes after the last whole word are left out.
    """
    data = record.tobytes()
    return np.frombuffer(data, np.int64, len(data) // 8)


def scratch(length: int, dtype: Any = np.int64) -> NDArray[Any]:
    """A zeroed array on the stack: the only new array that jitted code can make. Never return it.

    Args:
        length: A literal or a global constant, not a sum.
        dtype: A numpy number type. In plain Python, every integer type gives int64.

    Example:
        >>> scratch(3).tolist()
        [0, 0, 0]
    """
    return np.zeros(length, np.int64 if np.issubdtype(dtype, np.integer) else dtype)


def _type_scratch(length: Any, dtype: Any = None) -> Any:
    if dtype is None:
        return signature(WORD[::1], length)
    return signature(dtype.dtype[::1], length, dtype)


def _scratch(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    length, element = sig.args[0].literal_value, context.get_data_type(sig.return_type.dtype)
    with builder.goto_entry_block():
        data = builder.alloca(ir.ArrayType(element, length))
    cgutils.memset(builder, data, I64(length * context.get_abi_sizeof(element)), 0)
    return _array_at(context, builder, sig.return_type, data, length)


define(scratch, _type_scratch, _scratch, types.IntegerLiteral)
define(scratch, _type_scratch, _scratch, types.IntegerLiteral, types.NumberClass)
