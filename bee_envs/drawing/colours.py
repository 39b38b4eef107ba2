"""Fills for colours that a component file names."""

import re
from collections.abc import Sequence

#: The usual colour words, each light enough to carry INK lettering. The first ones also stand in for others.
FILLS = {
    "white": "#ffffff",
    "yellow": "#f7dc4d",
    "pink": "#f3b1d2",
    "blue": "#7cc2ee",
    "red": "#ee7a55",
    "green": "#7fcb7a",
    "purple": "#b48be0",
    "orange": "#f7a940",
    "brown": "#bb8f63",
    "grey": "#bdbdbd",
    "gray": "#bdbdbd",
    "black": "#858585",
    "violet": "#c79bf2",
    "lilac": "#d9c2f0",
    "lavender": "#d3cdf5",
    "mauve": "#d3a5cf",
    "indigo": "#9a98e6",
    "navy": "#7f95cf",
    "magenta": "#ee82dd",
    "rose": "#f59cae",
    "crimson": "#ec6f7f",
    "scarlet": "#f26d5b",
    "coral": "#fa9c80",
    "peach": "#fccba5",
    "cyan": "#86e5ee",
    "turquoise": "#66d9cb",
    "teal": "#5cb8b0",
    "lime": "#c0e65e",
    "olive": "#b3b566",
    "gold": "#e8bd3a",
    "silver": "#d9dce0",
    "cream": "#fbf0cf",
    "beige": "#e6d7b8",
}


def colour_fills(names: Sequence[str]) -> list[str]:
    """A different fill for each name: that of the colour word in it, such as "Dark green", or a spare one."""
    fills: list[str | None] = []
    for name in names:
        named = [FILLS[word] for word in re.findall("[a-z]+", name.lower()) if word in FILLS]
        fills.append(named[-1] if named and named[-1] not in fills else None)
    spare = (fill for fill in dict.fromkeys(FILLS.values()) if fill not in fills)
    return [fill or next(spare) for fill in fills]
