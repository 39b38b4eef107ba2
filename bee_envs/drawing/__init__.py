"""SVG and text pieces that the games' pictures share.

Colour never carries meaning alone: every coloured thing also has a letter, a number or a shape of its own.
"""

from bee_envs.drawing.colours import colour_fills
from bee_envs.drawing.gallery import Gallery
from bee_envs.drawing.svg import (
    HIGHLIGHT,
    INK,
    MUTED,
    PANEL,
    PAPER,
    SEAT_COLOURS,
    Svg,
    discs,
    ellipse,
    fit_hexes,
    hex_centre,
)
from bee_envs.drawing.text import headline, hex_grid

__all__ = [
    "HIGHLIGHT",
    "INK",
    "MUTED",
    "PANEL",
    "PAPER",
    "SEAT_COLOURS",
    "Gallery",
    "Svg",
    "colour_fills",
    "discs",
    "ellipse",
    "fit_hexes",
    "headline",
    "hex_centre",
    "hex_grid",
]
