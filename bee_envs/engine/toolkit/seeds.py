"""Seeds: integers in [0, 2**64), and how one seed gives many that never meet."""

import enum
import secrets
from typing import Any

from bee_envs.engine.compiler.intrinsics import signed, unsigned
from bee_envs.engine.compiler.marks import inline
from bee_envs.engine.toolkit.chance import combine
from bee_envs.support.checks import check_integer


class Purpose(enum.IntEnum):
    """What a seed from `derive_seed` is for.

    Two purposes give unrelated seeds, whatever seeds users choose. So an agent that was trained with seed 0
    (`TRAINING`) is not judged on the same deals by an arena with seed 0 (`EVALUATION`).
    """

    PLAY = 0
    TRAINING = 1
    EVALUATION = 2
    SUITE = 3
    AGENT = 4
    RESAMPLE = 5
    SEAT = 6


def check_seed(seed: Any) -> int:
    """Return a user's seed as an int. For None, draw one from the operating system.

    Raises:
        BadInputError: It is not an integer from 0 to 2**64 - 1.
    """
    return secrets.randbits(64) if seed is None else check_integer("a seed", seed, 0, 2**64 - 1)


@inline
def derive_word(seed: int, purpose: int, slot: int, index: int) -> int:
    """`derive_seed` for jitted code, in which seeds are signed words."""
    return combine(combine(combine(seed, purpose), slot), index)


def derive_seed(seed: int, purpose: Purpose, slot: int = 0, index: int = 0) -> int:
    """Derive one of many unrelated seeds from a user's seed. Plain Python only: jitted code has `combine`.

    Args:
        seed: The user's seed, from 0 to 2**64 - 1.
        purpose: What the new seed is for.
        slot: Which of several sequences it belongs to, such as a slot of a batch.
        index: Its place in that sequence, such as the number of a game.

    Returns:
        A seed from 0 to 2**64 - 1, which is always the same for the same arguments.
    """
    return unsigned(derive_word(signed(seed), purpose, slot, index))
