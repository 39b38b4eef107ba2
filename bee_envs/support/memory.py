"""Refuses a size that cannot fit in memory, before the system ends the process for it."""

import contextlib
import os
from collections.abc import Iterator

from bee_envs.support.errors import BadInputError


def installed_bytes() -> int | None:
    """The machine's memory. None on Windows, which refuses a large array itself, when it is made."""
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") if hasattr(os, "sysconf") else None


@contextlib.contextmanager
def allocating(what: str, needed: int) -> Iterator[None]:
    """Around the making of arrays of `needed` bytes in all. `what` is plural, as in "100 playouts"."""
    refusal = BadInputError(f"{what} need {needed // 10**6:,} MB, which is more memory than there is")
    if needed > (installed_bytes() or 2**62):
        raise refusal
    try:
        yield
    except MemoryError:
        raise refusal from None
