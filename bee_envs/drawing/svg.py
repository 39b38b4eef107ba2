"""A small SVG canvas. All text and attribute values are escaped, so that users' names stay text."""

import contextlib
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from html import escape

from bee_envs.drawing.text import headline
from bee_envs.engine import Scene

PAPER = "#fbf7ec"
PANEL = "#f1e9d2"
INK = "#2b2620"
MUTED = "#756b59"
HIGHLIGHT = "#b8430b"
#: After Okabe and Ito's palette for colour-blind readers; all carry INK lettering.
SEAT_COLOURS = ("#f2b53c", "#7cc2ee", "#4fc39c", "#dfa1c4", "#ee8f5a", "#c9c9c9", "#f0e442")

_FONTS = "DejaVu Sans, Verdana, Segoe UI, Helvetica, Arial, sans-serif"

Value = str | float | None


def _attributes(values: dict[str, Value]) -> str:
    pairs = []
    for name, value in values.items():
        if value is not None:
            text = escape(value) if isinstance(value, str) else f"{value:.5g}"
            pairs.append(f' {name.rstrip("_").replace("_", "-")}="{text}"')
    return "".join(pairs)


def _button_width(label: str) -> float:
    return 20 + 7.6 * len(label)


def hex_centre(cell: Sequence[int], radius: float) -> tuple[float, float]:
    """The centre of the pointy-topped hex (q, r), from the centre of (0, 0)."""
    return radius * math.sqrt(3) * (cell[0] + cell[1] / 2), radius * 1.5 * cell[1]


def fit_hexes(
    cells: Iterable[Sequence[int]], radius: float, width: float, height: float, most: float
) -> tuple[float, float, float]:
    """The origin and the scale, of at most `most`, that centre hexes in a box."""
    xs, ys = zip(*(hex_centre(cell, radius) for cell in cells), strict=True)
    scale = min(most, width / (max(xs) - min(xs) + 2 * radius), height / (max(ys) - min(ys) + 2 * radius))
    return (width - scale * (max(xs) + min(xs))) / 2, (height - scale * (max(ys) + min(ys))) / 2, scale


def ellipse(x: float, y: float, across: float, down: float) -> str:
    """The path round an ellipse with these two radii. Paths can be added together."""
    return f"M{x - across} {y}a{across} {down} 0 1 0 {2 * across} 0a{across} {down} 0 1 0 {-2 * across} 0z"


def discs(radius: float, *centres: tuple[float, float]) -> str:
    """The path round a circle at each centre."""
    return "".join(ellipse(x, y, radius, radius) for x, y in centres)


class Svg:
    """Draws one `Scene`. Keywords become attributes: `stroke_width=2` is `stroke-width="2"`."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._legal = set(scene.legal)
        self._parts: list[str] = []

    def add(self, tag: str, **attributes: Value) -> None:
        self._parts.append(f"<{tag}{_attributes(attributes)}/>")

    def rect(self, x: float, y: float, width: float, height: float, fill: str, **more: Value) -> None:
        self.add("rect", x=x, y=y, width=width, height=height, fill=fill, **more)

    def circle(self, x: float, y: float, radius: float, fill: str, **more: Value) -> None:
        self.add("circle", cx=x, cy=y, r=radius, fill=fill, **more)

    def line(self, x1: float, y1: float, x2: float, y2: float, stroke: str = INK, **more: Value) -> None:
        self.add("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, stroke_linecap="round", **more)

    def polygon(self, points: Iterable[tuple[float, float]], fill: str, **more: Value) -> None:
        corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self.add("polygon", points=corners, fill=fill, stroke_linejoin="round", **more)

    def hexagon(self, x: float, y: float, radius: float, fill: str, **more: Value) -> None:
        angles = (math.radians(30 + 60 * corner) for corner in range(6))
        self.polygon(((x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles), fill, **more)

    def text(
        self, x: float, y: float, text: object, size: float = 13, anchor: str = "start", **more: Value
    ) -> None:
        """Text whose middle is at height `y`."""
        values: dict[str, Value] = {"x": x, "y": y + 0.36 * size, "font_size": size, "text_anchor": anchor}
        printable = "".join(filter(str.isprintable, str(text)))
        self._parts.append(f"<text{_attributes(values | {'fill': INK} | more)}>{escape(printable)}</text>")

    def bee(self, x: float, y: float, size: float) -> None:
        """A bee about `size` long."""
        with self.group(transform=f"translate({x:.1f} {y:.1f}) scale({size / 10:.3g})", stroke=INK):
            for side in (-1.4, 1.6):
                self.add("ellipse", cx=side, cy=-3.4, rx=1.9, ry=2.4, fill="white", stroke_width=0.6)
            self.add("ellipse", rx=5, ry=3.2, fill="#ffd23f", stroke_width=0.8)
            self.add("path", d="M-1.7-2.9V2.9M1.2-3V3", stroke_width=1.4)

    @contextlib.contextmanager
    def group(self, **attributes: Value) -> Iterator[None]:
        self._parts.append(f"<g{_attributes(attributes)}>")
        yield
        self._parts.append("</g>")

    def at(self, x: float, y: float, scale: float = 1) -> contextlib.AbstractContextManager[None]:
        """Draw with the origin moved to (x, y)."""
        return self.group(transform=f"translate({x:.1f} {y:.1f}) scale({scale:.4g})")

    def panel(
        self, x: float, y: float, width: float, height: float
    ) -> contextlib.AbstractContextManager[None]:
        """Like `at`, for a part of the picture that stands alone. A phone shows panels one below another.

        It shows nothing else, so draw either everything in panels or nothing. They do not nest.
        """
        return self.group(transform=f"translate({x:.1f} {y:.1f})", data_panel=f"{width:.0f} {height:.0f}")

    def is_legal(self, *actions: int) -> bool:
        return not self._legal.isdisjoint(actions)

    def choice(self, *actions: int) -> contextlib.AbstractContextManager[None]:
        """What is drawn inside stands for those of `actions` that are legal: a click offers them."""
        legal = " ".join(str(action) for action in actions if action in self._legal)
        return self.group(data_actions=legal or None)

    def edge(self, *actions: int) -> dict[str, Value]:
        """The attributes that outline a shape if any of `actions` is legal; otherwise none."""
        return {"stroke": HIGHLIGHT, "stroke_width": 2.5} if self.is_legal(*actions) else {}

    def preview(self) -> contextlib.AbstractContextManager[None]:
        """Inside a `choice`: drawn only while the pointer is over that choice."""
        return self.group(class_="preview", visibility="hidden", pointer_events="none", opacity=0.88)

    def button(self, x: float, y: float, label: str, *actions: int) -> float:
        """A button, if any of `actions` is legal. Returns the x at which the next one goes."""
        if not self.is_legal(*actions):
            return x
        width = _button_width(label)
        with self.choice(*actions):
            self.rect(x, y, width, 28, "white", rx=14, **self.edge(*actions))
            self.text(x + width / 2, y + 14, label, anchor="middle")
        return x + width + 8

    def buttons(self, left: float, top: float, width: float, actions: Mapping[str, int]) -> None:
        """A button for each legal one of `actions`, by label, in as many rows of `width` as they need."""
        x, y = left, top
        for label, action in actions.items():
            if self.is_legal(action) and x + _button_width(label) > left + width:
                x, y = left, y + 35
            x = self.button(x, y, label, action)

    def seat_panel(self, seat: int, width: float, height: float, note: str = "") -> None:
        """A seat's frame at the origin, with a 34-unit heading that has its number and score."""
        view = self.scene.view
        active = seat in view["winners"] or (view["ending"] is None and view["player"] == seat)
        self.rect(0, 0, width, height, PANEL, rx=10, stroke=INK if active else None, stroke_width=2)
        self.circle(20, 19, 11, SEAT_COLOURS[seat], stroke=INK)
        self.text(20, 19, seat, anchor="middle", font_weight="bold")
        self.text(38, 19, f"{self.scene.scores[seat]:g} points", 14, font_weight="bold")
        self.text(width - 12, 19, note, 12, "end", fill=MUTED)

    def seat_grid(
        self, left: float, width: float, height: float, draw: Callable[["Svg", int], None]
    ) -> tuple[float, float]:
        """A panel for each seat, in two rows below the title. Returns the size of the whole picture."""
        columns = (self.scene.config.players + 1) // 2
        for seat in range(self.scene.config.players):
            row, column = divmod(seat, columns)
            with self.panel(left + column * (width + 12), 48 + row * (height + 12), width, height):
                draw(self, seat)
        return left + columns * (width + 12) + 4, 76 + 2 * height

    def finish(self, width: float, height: float, title: str, task: str) -> str:
        """The document. The top 44 units are kept for the title and for who is to do `task`."""
        status = headline(self.scene, task)
        self.text(16, 24, title, 19, font_weight="bold")
        self.text(width - 16, 24, status, 14, "end")
        size = f'width="{width:.0f}" height="{height:.0f}"'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" {size} '
            f'font-family="{_FONTS}" role="img" aria-label="{escape(title)}. {escape(status)}">'
            f'<rect {size} rx="12" fill="{PAPER}"/>{"".join(self._parts)}</svg>'
        )
