"""Piles of cards, tiles and tokens in plain Python: as lists, as counts of each kind, and as bits."""

import random
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from bee_envs.support.errors import brief, require

Item = TypeVar("Item", bound=Hashable)


def spell_out(kinds: Iterable[Item], counts: Iterable[int]) -> list[Item]:
    """Make a pile that has each of `kinds` as many times as its entry in `counts`. Plain Python only.

    Example:
        >>> spell_out(["red", "blue"], [2, 1])
        ['red', 'red', 'blue']
    """
    return [kind for kind, count in zip(kinds, counts, strict=True) for _ in range(count)]


def tally(kinds: Iterable[Item], pile: Sequence[Item]) -> list[int]:
    """Count how many of each of `kinds` the pile holds, which undoes `spell_out`. Plain Python only.

    Example:
        >>> tally(["red", "blue"], ["red", "blue", "red"])
        [2, 1]
    """
    return list(map(pile.count, kinds))


def as_bits(indices: Iterable[int]) -> int:
    """Make the word that has the bits at `indices` set, which `each_bit` lists again. Plain Python only.

    Example:
        >>> bin(as_bits([0, 3]))
        '0b1001'
    """
    return sum({1 << index for index in indices})


def shown_if(is_visible: bool, pile: Sequence[Item]) -> Sequence[Item | None]:
    """The pile as a viewer sees it, for `to_dict`. A hidden pile gives away only its size. Plain Python only.

    Example:
        >>> shown_if(False, ["ace", "king"])
        [None, None]
    """
    return pile if is_visible else [None] * len(pile)


def rest_of_box(
    what: str, box: Iterable[Item], seen: Iterable[Item], pile: Sequence[Item] | None
) -> list[Item]:
    """Check that a position neither loses nor invents pieces, and return its hidden pile. Plain Python only.

    Args:
        what: What the pieces are called in an error, such as "cards".
        box: Every piece of this kind that the game has.
        seen: The pieces that lie elsewhere in the position.
        pile: The hidden pile. None stands for whatever is left, in an arbitrary but fixed order.

    Raises:
        BadInputError: `seen` and `pile` together are not the contents of the `box`.

    Example:
        >>> rest_of_box("cards", ["ace", "king", "king"], ["king", "ace"], None)
        ['king']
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
