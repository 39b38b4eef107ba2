"""Reads the slots that a caller names, and the values that it gives for them."""

import warnings
from typing import Any

import numpy as np

from bee_envs.engine.toolkit.records import Array
from bee_envs.support.errors import BadInputError, IllegalActionError, brief


def _as_array(values: Any) -> Array:
    try:
        return np.asarray(values)
    except ValueError:  # a ragged list
        return np.asarray(None)


def slot_numbers(what: str, given: Any, size: int) -> Array:
    """A fresh int64 array of slots, in the order given, from their numbers or from one bool a slot."""
    listed = _as_array(given)
    if listed.dtype == np.bool_ and listed.shape == (size,):
        return np.flatnonzero(listed)
    are_numbers = listed.ndim == 1 and (listed.dtype.kind in "iu" or listed.size == 0)
    if not are_numbers or (listed.size and (listed.min() < 0 or listed.max() >= size)):
        raise BadInputError(f"{what} must be {size} bools, or slot numbers below that, not {brief(given)}")
    return listed.astype(np.int64)


def as_mask(what: str, slots: Array, size: int) -> Array:
    """One bool a slot, from slot numbers that may not repeat."""
    mask = np.zeros(size, np.bool_)
    mask[slots] = True
    if np.count_nonzero(mask) < len(slots):
        looks_like_mask = len(slots) == size and slots.max() <= 1
        hint = "; if it is a mask, give it as bools, with .astype(bool)" if looks_like_mask else ""
        raise BadInputError(f"{what} names slot {np.argmax(np.bincount(slots) > 1)} more than once{hint}")
    return mask


def select(where: Any, size: int) -> Array:
    """A fresh array of one bool a slot, from such an array, from slot numbers, or from None for all."""
    if where is None:
        return np.ones(size, np.bool_)
    listed = _as_array(where)
    if listed.dtype == np.bool_ and listed.shape == (size,):
        return np.array(listed)
    mask = as_mask("where", slot_numbers("where", where, size), size)
    if len(listed) == size <= 2 and listed.itemsize == 1:
        warnings.warn(
            f"where={listed.tolist()} is read as slot numbers; if it is a mask, give it as bools",
            stacklevel=4,
        )
    return mask


def spread(what: str, values: Array, where: Any, size: int) -> Array:
    """One value a slot, from that or from one value for each slot that a checked `where` chooses."""
    if values.shape == (size,):
        if where is not None and len(where) == size:
            _warn_if_out_of_order(what, np.asarray(where))
        return values
    slots = np.arange(size) if where is None else slot_numbers("where", where, size)
    if values.shape != slots.shape:
        error = IllegalActionError if what == "actions" else BadInputError
        raise error(f"expected {size} {what}, one a slot, but their shape is {values.shape}")
    full = np.zeros(size, values.dtype)
    full[slots] = values
    return full


def _warn_if_out_of_order(what: str, where: Array) -> None:
    if where.dtype != np.bool_ and (where[1:] < where[:-1]).any():
        warnings.warn(
            f"where lists every slot, out of order, so the {what} could be in either order. They are read as "
            f"one a slot: the first is for slot 0. To say so, leave out where. If they are in the order of "
            f"where, give np.asarray({what})[np.argsort(where)], and leave out where.",
            stacklevel=5,
        )


def pair(what: str, count: int, where: Any, size: int) -> tuple[Array, Array]:
    """The chosen slots, and for each the place of its value among `count` values.

    There is a value for each chosen slot, in the order of `where`, or else one for each slot of the batch.
    """
    select(where, size)
    slots = np.arange(size) if where is None else slot_numbers("where", where, size)
    if count == len(slots):
        return slots, np.arange(count)
    if count == size:
        return slots, slots
    raise BadInputError(f"expected {what} for {len(slots)} chosen slots, not for {count}")
