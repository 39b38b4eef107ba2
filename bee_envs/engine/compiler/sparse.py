"""Primitives that write a sparse list of features. One instruction sequence each, so they compile at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import signature
from numpy.typing import NDArray

from bee_envs.engine.compiler.intrinsics import I64, WORD, _array_at, define, primitive

_I32 = ir.IntType(32)


def activate(out: Any, group: tuple[int, ...], coordinates: Sequence[int], amount: float = 1.0) -> None:
    """Add one feature of a group to the active ones.

    Args:
        out: The record that the game's `features` function was given.
        group: What `FeatureSet.group` returned.
        coordinates: A tuple with an integer or a bool for each axis of the group. One below 0 counts as 0,
            and one beyond its axis as the last, so the last place of an axis means "this many or more".
        amount: How much of the feature there is. A feature that is added twice counts twice.

    Example:
        `activate(out, AREA, (is_rival, size))`
    """
    index = 0
    for coordinate, length in zip(coordinates, group[1:], strict=True):
        index = index * length + min(max(int(coordinate), 0), length - 1)
    if out.count == len(out.ids):
        out.overflowed = True
        return
    out.ids[out.count] = group[0] + index
    out.amounts[out.count] = amount
    out.count += 1


def _type_activate(out: Any, group: Any, coordinates: Any, amount: Any = None) -> Any:
    is_whole = all(isinstance(kind, types.Integer | types.Boolean) for kind in coordinates)
    if not is_whole or len(coordinates) != len(group) - 1:
        return None
    return signature(types.none, out, group, coordinates, *([] if amount is None else [types.float32]))


def _feature_id(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    first, *lengths = cgutils.unpack_tuple(builder, values[1])
    index = I64(0)
    for length, kind, value in zip(
        lengths, sig.args[2], cgutils.unpack_tuple(builder, values[2]), strict=True
    ):
        place, last = context.cast(builder, value, kind, WORD), builder.sub(length, I64(1))
        place = builder.select(builder.icmp_signed("<", place, I64(0)), I64(0), place)
        place = builder.select(builder.icmp_signed(">", place, last), last, place)
        index = builder.add(builder.mul(index, length), place)
    return builder.trunc(builder.add(first, index), _I32)


def _activate(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    record = sig.args[0]

    def field(name: str, kind: Any) -> Any:
        return cgutils.get_record_member(builder, values[0], record.offset(name), kind)

    count = builder.load(field("count", _I32))
    is_full = builder.icmp_signed("==", count, _I32(record.typeof("ids").shape[0]))
    with builder.if_else(is_full, likely=False) as (full, has_room):
        with full:
            builder.store(ir.IntType(8)(1), field("overflowed", ir.IntType(8)))
        with has_room:
            amount = values[3] if len(values) > 3 else ir.FloatType()(1)
            builder.store(
                _feature_id(context, builder, sig, values), builder.gep(field("ids", _I32), [count])
            )
            builder.store(amount, builder.gep(field("amounts", ir.FloatType()), [count]))
            builder.store(builder.add(count, _I32(1)), field("count", _I32))
    return context.get_dummy_value()


define(activate, _type_activate, _activate, types.Record, types.BaseTuple, types.BaseTuple)
define(activate, _type_activate, _activate, types.Record, types.BaseTuple, types.BaseTuple, types.Number)


def _record_floats(context: Any, builder: Any, sig: Any, values: Any) -> Any:
    return _array_at(context, builder, sig.return_type, values[0], sig.args[0].size // 4)


@primitive(types.float32[::1], types.Record, codegen=_record_floats)
def record_floats(record: Any) -> NDArray[Any]:
    """A record of float32 fields as one array, to be read only."""
    return np.frombuffer(record.tobytes(), np.float32)
