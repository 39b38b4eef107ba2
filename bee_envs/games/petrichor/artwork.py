"""The small drawings of Petrichor. Each is centred on the origin, and about 30 units across."""

from bee_envs.drawing import INK, SEAT_COLOURS, Svg, discs

LEAF, STRAW, BROWN, WATER = "#6fae5a", "#eccb62", "#a9794b", "#8fc7ee"


_SPRIG = ("M0-7Q1-15 10-14Q8-6 0-7z", LEAF)
_DROP = "M0-13Q9-2 9 3A9 9 0 0 1-9 3Q-9-2 0-13z"
_GRAINS = "".join(f"M0 {y}q-8 0-7-8q7 1 7 8q0-7 7-8q1 8-7 8z" for y in (-5, 2, 9))

#: Each drawing is a list of outlines with their fills.
ICONS: dict[str, list[tuple[str, str]]] = {
    "grass": [("M-8 13Q-8 0-14-7Q-5-2-3 6Q-4-6 0-14Q4-6 3 6Q5-2 14-7Q8 0 8 13z", LEAF)],
    "cotton": [(discs(7, (-6, 1), (6, 1), (0, -6)), "white"), ("M-9 7L0 4L9 7L0 14z", BROWN)],
    "potato": [
        ("M-13 3Q-12-9 2-9Q14-8 13 2Q11 11-2 11Q-13 10-13 3z", "#d2ac78"),
        ("M-6 0h2M3-3h2M2 5h2", "none"),
    ],
    "wheat": [("M0 15V-14", "none"), (_GRAINS, STRAW)],
    "corn": [
        ("M-6 6Q-7-14 0-14Q7-14 6 6z", "#f7dc4d"),
        ("M0 14Q-12 10-12-4Q-3 1 0 8Q3 1 12-4Q12 10 0 14z", LEAF),
    ],
    "coffee": [("M-9 9Q-15-2-4-10Q5-14 10-8Q15 3 3 11Q-5 14-9 9z", BROWN), ("M-8 9Q-5 0 0 0T9-8", "none")],
    "rice": [("M-13 0H13Q12 12 0 12T-13 0z", WATER), ("M-11 0Q-9-11 0-11T11 0z", "white")],
    "blueberry": [_SPRIG, (discs(7, (-6, 5)), "#6f83d6"), (discs(7, (6, 2)), "#8c9ce6")],
    "apple": [("M0-6Q-13-11-12 3Q-9 16 0 12Q9 16 12 3Q13-11 0-6z", "#e9674f"), _SPRIG],
    "passion_fruit": [
        (discs(12, (0, 1)), "#96609f"),
        (discs(7, (0, 1)), STRAW),
        ("M-3-1h1M2-2h1M0 4h1", "none"),
    ],
    "watermelon": [("M-14-5A14 15 0 0 0 14-5z", LEAF), ("M-10-5A10 11 0 0 0 10-5z", "#f08080")],
    "anthill": [("M-14 12Q-7-12 0-12T14 12z", BROWN), ("M-4 12Q0-1 4 12z", INK)],
    "lake": [("M-14-4q3.5-5 7 0t7 0t7 0t7 0M-14 5q3.5-5 7 0t7 0t7 0t7 0", "none")],
    "frost": [("M0-12V12M-10-6L10 6M-10 6L10-6M-4-10L0-6L4-10M-4 10L0 6L4 10", "none")],
    "sun": [("M0-13V13M-13 0H13M-9-9L9 9M-9 9L9-9", "none"), (discs(7, (0, 0)), "#ffd23f")],
    "wind": [("M-12-4H4A4 4 0 1 0 0-8M-12 1H12M-12 6H2A3.5 3.5 0 1 1-1 10", "none")],
    "rain": [
        ("M-8 2A5 5 0 0 1-7-7A7 7 0 0 1 6-7A5 5 0 0 1 8 2z", WATER),
        ("M-6 6l-2 6M1 6l-2 6M8 6l-2 6", "none"),
    ],
    "ant": [
        ("M-7-5L7 5M-7 5L7-5M0-6V6", "none"),
        (discs(3, (-7, 0)) + discs(2, (0, 0)) + discs(3, (7, 0)), INK),
    ],
    "bolt": [("M3-13L-7 2H-1L-4 13L7-3H1z", "#ffd23f")],
    "cloud": [("M-66 20A15 15 0 0 1-62-10Q-52-26-28-16Q-2-32 24-16Q50-26 62-10A15 15 0 0 1 66 20z", "white")],
}


def draw_icon(svg: Svg, x: float, y: float, name: str, scale: float = 1, fill: str = "") -> None:
    with svg.at(x, y, scale), svg.group(stroke=INK, stroke_linecap="round", stroke_linejoin="round"):
        for outline, own_fill in ICONS[name]:
            svg.add("path", d=outline, fill=fill or own_fill, stroke_width=1.2)


def draw_drop(svg: Svg, x: float, y: float, colour: int) -> None:
    """A drop carries its owner's number."""
    svg.add("path", d=_DROP, fill=SEAT_COLOURS[colour], stroke=INK, transform=f"translate({x:.1f} {y:.1f})")
    svg.text(x, y + 3, colour, 11, "middle")
