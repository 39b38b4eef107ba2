"""Seeds: integers in [0, 2**64), and how one seed gives many that never meet."""

import enum
import operator
import secrets
from typing import Any

from bee_envs.engine.chance import combine
from bee_envs.engine.compiler import inline
from bee_envs.engine.errors import BadInputError, brief
from bee_envs.engine.native import signed, unsigned


class Purpose(enum.IntEnum):
    """What derived seeds are for. Different purposes share no deals, whatever seeds users choose."""

    PLAY = 0
    TRAINING = 1
    EVALUATION = 2
    SUITE = 3
    AGENT = 4
    RESAMPLE = 5
    SEAT = 6


def as_integer(value: Any) -> int | None:
    """A Python or numpy integer as an int; None for anything else, a bool included."""
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None


def check_integer(what: str, value: Any, low: int, high: int | None = None) -> int:
    """`value` as an int from `low` to `high`, or an error that names `what` it is."""
    number = as_integer(value)
    if number is None or number < low or (high is not None and number > high):
        limits = f"of at least {low}" if high is None else f"from {low} to {high}"
        raise BadInputError(f"{what} must be an integer {limits}, not {brief(value)}")
    return number


def check_seed(seed: Any) -> int:
    """A valid seed. None draws one from the operating system."""
    return secrets.randbits(64) if seed is None else check_integer("a seed", seed, 0, 2**64 - 1)


@inline
def derive_word(seed: int, purpose: int, slot: int, index: int) -> int:
    return combine(combine(combine(seed, purpose), slot), index)


def derive_seed(seed: int, purpose: Purpose, slot: int = 0, index: int = 0) -> int:
    """The seed of game `index` in `slot`."""
    return unsigned(derive_word(signed(seed), purpose, slot, index))
