"""Piles of cards, tiles and tokens in plain Python: as lists, as counts of each kind, and as bits."""

import random
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from bee_envs.support.errors import brief, require

Item = TypeVar("Item", bound=Hashable)


def spell_out(kinds: Iterable[Item], counts: Iterable[int]) -> list[Item]:
    """Each kind, as many times as its count."""
    return [kind for kind, count in zip(kinds, counts, strict=True) for _ in range(count)]


def tally(kinds: Iterable[Item], pile: Sequence[Item]) -> list[int]:
    """How many of each kind the pile holds."""
    return list(map(pile.count, kinds))


def as_bits(indices: Iterable[int]) -> int:
    """The word with these bits set, which `each_bit` lists again."""
    return sum({1 << index for index in indices})


def shown_if(is_visible: bool, pile: Sequence[Item]) -> Sequence[Item | None]:
    """The pile as a viewer sees it: one that is hidden gives away only its size."""
    return pile if is_visible else [None] * len(pile)


def rest_of_box(
    what: str, box: Iterable[Item], seen: Iterable[Item], pile: Sequence[Item] | None
) -> list[Item]:
    """Check that the things `seen` and a hidden `pile` make up the `box`, and return the pile.

    A pile of None stands for whatever is left, in an arbitrary but fixed order.
    """
    left = Counter(box)
    left.subtract([*seen, *(pile or ())])
    for item, count in left.items():
        require(count >= 0, f"{what}: {-count} more of {brief(item)} than the box holds")
        require(count == 0 or pile is None, f"{what}: {count} of {brief(item)} missing")
    if pile is not None:
        return list(pile)
    rest = list(left.elements())
    random.Random(0).shuffle(rest)
    return rest
