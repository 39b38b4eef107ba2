"""Our own drawings of Planet Bee's pieces. Each word has its own emblem, and each flower its own letter."""

import math
from collections.abc import Sequence

from bee_envs.drawing import HIGHLIGHT, INK, Svg, discs, ellipse, fit_hexes, hex_centre

#: A hex's radius. Everything is drawn at this size and scaled.
RADIUS = 24
WATER, OXYGEN, WOOD, LEAF = "#4aa8e0", "#e6fbf1", "#b07d48", "#3f9152"

GROUNDS = {
    **dict.fromkeys(("wheat", "yellow"), "#fbeeb0"),
    **dict.fromkeys(("apple", "red"), "#fbd3c4"),
    **dict.fromkeys(("berries", "purple"), "#e3d2f2"),
    **dict.fromkeys(("fence", "log", "birdhouse"), "#ecdcc0"),
    **dict.fromkeys(("puddle", "spring"), "#cbe8f7"),
    "tree": "#cde7bb",
}
#: The number and colour of each flower's petals.
PETALS = {"yellow": (8, "#f7cf2e"), "red": (5, "#ea5f45"), "purple": (4, "#a277d6")}


_GRAINS = "".join(f"M0 {y}q-8-1-8-8q8 1 8 8q0-7 8-8q0 7-8 8" for y in (10, 3, -4))
#: Each emblem is a list of SVG paths with their fills, from the back.
EMBLEMS = {
    "wheat": [("M0 16V-6", "none"), (_GRAINS + "M0-7q-5-5 0-10q5 5 0 10", "#e7ae25")],
    "apple": [
        ("M0-6C-16-14-15 12-4 13q4-2 8 0C15 12 16-14 0-6z", "#df4a35"),
        ("M0-6q0-9 9-9q-1 7-9 7", LEAF),
    ],
    "berries": [
        ("M0-7q-9 0-9-8q9 0 9 8q0-8 9-8q0 8-9 8", LEAF),
        (discs(5.5, (-6, -2), (6, -2), (0, 8)), "#6d3fa8"),
    ],
    "fence": [
        ("M-15-4h30v4h-30zM-15 5h30v4h-30z", WOOD),
        ("".join(f"M{x} 13V-8l3-5l3 5V13z" for x in (-12, -3, 6)), "#fffaf0"),
    ],
    "log": [
        ("M-10-7H10V7H-10a5 7 0 0 1 0-14M-9-2h9M-5 2h8", WOOD),
        (ellipse(10, 0, 5, 7) + ellipse(10, 0, 1.5, 2.5), "#f2d8a7"),
    ],
    "birdhouse": [
        ("M0 9V17M-8-3V9H8V-3L0-11z", "#fffaf0"),
        ("M-13-1L0-15L13-1h-4L0-10L-9-1z", WOOD),
        (discs(2.8, (0, 1)), INK),
    ],
    "tree": [("M-2.5 5h5v11h-5z", WOOD), ("M0-17L8-6H4L13 8H-13L-4-6H-8z", LEAF)],
    "puddle": [(ellipse(0, 1, 15, 9), WATER), ("M-8 0q2-3 4 0t4 0t4 0t4 0", "none")],
    "spring": [
        (ellipse(0, 10, 12, 4.5), WATER),
        ("M-2 10C-2-6-9-9-13-2C-12-13-3-13 0-5C3-13 12-13 13-2C9-9 2-6 2 10z", "white"),
    ],
    "sheep": [
        ("M-6 8v7M6 8v7", "none"),
        (
            "M-13-4a6 6 0 0 1 8-6a6 6 0 0 1 11 0a6 6 0 0 1 8 7"
            "a6 6 0 0 1-3 11a6 6 0 0 1-10 1a6 6 0 0 1-11-1a6 6 0 0 1-3-12z",
            "white",
        ),
        (ellipse(14, -4, 6, 4.5), INK),
    ],
    "rabbit": [
        (discs(3.5, (-12, 7)) + ellipse(4, -11, 2.2, 7) + ellipse(9, -11, 2.2, 7), "white"),
        (ellipse(-2, 6, 10, 7.5), "#d9d2c7"),
        (ellipse(8, -1, 6, 5), "#d9d2c7"),
        (discs(0.6, (10, -2)), INK),
    ],
    "bird": [
        ("M10-7l6 2l-6 2M-1 9v4M3 9v4", "#f7cf2e"),
        ("M-15-4L1-3C1-12 12-12 11-3C11 12-9 14-15-4zM-6 1q5 6 10 0", "#6cb8ea"),
        (discs(0.6, (7, -6)), INK),
    ],
    "water": [("M0-11C10 1 8 9 0 9S-10 1 0-11z", WATER)],
    "oxygen": [(discs(8, (0, 0)), OXYGEN), (discs(3.5, (0, 0)), "none")],
}


def draw_emblem(svg: Svg, name: str, x: float, y: float, scale: float = 1) -> None:
    """A word, an animal or a token, centred on (x, y)."""
    with svg.at(x, y, scale):
        if name not in PETALS:
            with svg.group(stroke=INK, stroke_width=1.1, stroke_linejoin="round", stroke_linecap="round"):
                for path, fill in EMBLEMS[name]:
                    svg.add("path", d=path, fill=fill)
            return
        count, fill = PETALS[name]
        for angle in (2 * math.pi * petal / count for petal in range(count)):
            svg.circle(9 * math.sin(angle), -9 * math.cos(angle), 9.5 - 0.65 * count, fill, stroke=INK)
        svg.circle(0, 0, 6.8, "white", stroke=INK)
        svg.text(0, 0, name[0].upper(), 10, "middle", font_weight="bold")


def draw_hex(svg: Svg, cell: Sequence[int], word: str | None) -> None:
    """One hex of a tile; without a word, the empty space for it."""
    x, y = hex_centre(cell, RADIUS)
    if word is None:
        svg.hexagon(x, y, RADIUS, "none", stroke="#a39880", stroke_dasharray="4 4")
    else:
        svg.hexagon(x, y, RADIUS, GROUNDS[word], stroke="#6f6552", stroke_width=1.2)
        draw_emblem(svg, word, x, y)


def draw_on_top(svg: Svg, cells: Sequence[Sequence[int]], name: str) -> None:
    """A bee between its two flowers, or an animal on a patch of grass that covers its hexes."""
    centres = [hex_centre(cell, RADIUS) for cell in cells]
    x, y = (sum(values) / len(cells) for values in zip(*centres, strict=True))
    if name == "bee":
        svg.circle(x, y, 12, "white", stroke=INK)
        svg.bee(x, y + 2, 18)
        return
    near = [(a, b) for a in centres for b in centres if a <= b and math.dist(a, b) < 2 * RADIUS]
    band = "".join(f"M{a[0]:.1f} {a[1]:.1f}L{b[0]:.1f} {b[1]:.1f}" for a, b in near)
    for stroke, width in ((INK, 35), ("#9fd08a", 32.5)):
        svg.add("path", d=band, stroke=stroke, stroke_width=width, stroke_linecap="round")
    draw_emblem(svg, name, x, y, 0.6 + 0.28 * len(cells))


def draw_anchor(svg: Svg, cell: Sequence[int]) -> None:
    """The dot that marks a piece's first hex, and each space where that may go."""
    x, y = hex_centre(cell, RADIUS)
    svg.circle(x, y + 16, 5, HIGHLIGHT, stroke="white", stroke_width=1.5)


def draw_tile(
    svg: Svg,
    cells: Sequence[Sequence[int]],
    words: Sequence[str | None],
    box: tuple[float, ...],
    scale: float,
    is_anchored: bool = False,
) -> None:
    """A tile in the middle of a `box` (x, y, width, height), at `scale` or as much less as makes it fit."""
    left, top, width, height = box
    x, y, scale = fit_hexes(cells, RADIUS, width, height, scale)
    with svg.at(left + x, top + y, scale):
        for cell, word in zip(cells, words, strict=True):
            draw_hex(svg, cell, word)
        if is_anchored:
            draw_anchor(svg, cells[0])
