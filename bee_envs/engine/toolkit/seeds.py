"""Seeds: integers in [0, 2**64), and how one seed gives many that never meet."""

import enum
import secrets
from typing import Any

from bee_envs.engine.compiler.intrinsics import signed, unsigned
from bee_envs.engine.compiler.marks import inline
from bee_envs.engine.toolkit.chance import combine
from bee_envs.support.checks import check_integer


class Purpose(enum.IntEnum):
    """What derived seeds are for. Different purposes share no deals, whatever seeds users choose."""

    PLAY = 0
    TRAINING = 1
    EVALUATION = 2
    SUITE = 3
    AGENT = 4
    RESAMPLE = 5
    SEAT = 6


def check_seed(seed: Any) -> int:
    """A valid seed. None draws one from the operating system."""
    return secrets.randbits(64) if seed is None else check_integer("a seed", seed, 0, 2**64 - 1)


@inline
def derive_word(seed: int, purpose: int, slot: int, index: int) -> int:
    return combine(combine(combine(seed, purpose), slot), index)


def derive_seed(seed: int, purpose: Purpose, slot: int = 0, index: int = 0) -> int:
    """The seed of game `index` in `slot`."""
    return unsigned(derive_word(signed(seed), purpose, slot, index))
