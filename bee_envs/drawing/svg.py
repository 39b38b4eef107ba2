"""A small SVG canvas. All text and attribute values are escaped, so that users' names stay text."""

import contextlib
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from html import escape

from bee_envs.drawing.text import headline
from bee_envs.engine import Scene, counted

#: The colour of a picture's background.
PAPER = "#fbf7ec"
#: The colour of a seat's frame, and of other areas that stand out from the background.
PANEL = "#f1e9d2"
#: The colour of text and outlines.
INK = "#2b2620"
#: The colour of text that matters less.
MUTED = "#756b59"
#: The colour that marks what can be chosen.
HIGHLIGHT = "#b8430b"
#: A colour for each seat, after Okabe and Ito's palette for colour-blind readers. Text in `INK` is legible on
#: all of them.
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
    """The centre (x, y) of the hex (q, r), measured from the centre of the hex (0, 0).

    Hexes have a corner at the top, and `radius` is the distance from the centre to a corner.
    """
    return radius * math.sqrt(3) * (cell[0] + cell[1] / 2), radius * 1.5 * cell[1]


def fit_hexes(
    cells: Iterable[Sequence[int]], radius: float, width: float, height: float, most: float
) -> tuple[float, float, float]:
    """Find how to move and scale some hexes so that they fill a box and are centred in it.

    Args:
        cells: The hexes (q, r). There must be at least one.
        radius: The radius that they are drawn with, as in `hex_centre`.
        width: The width of the box.
        height: The height of the box.
        most: The largest scale to use.

    Returns:
        The x, y and scale to pass to `Svg.at`.
    """
    xs, ys = zip(*(hex_centre(cell, radius) for cell in cells), strict=True)
    scale = min(most, width / (max(xs) - min(xs) + 2 * radius), height / (max(ys) - min(ys) + 2 * radius))
    return (width - scale * (max(xs) + min(xs))) / 2, (height - scale * (max(ys) + min(ys))) / 2, scale


def ellipse(x: float, y: float, across: float, down: float) -> str:
    """The SVG path round the ellipse at (x, y) that has the radii `across` and `down`.

    Join paths with `+`, and draw them with `svg.add("path", d=path)`.
    """
    return f"M{x - across} {y}a{across} {down} 0 1 0 {2 * across} 0a{across} {down} 0 1 0 {-2 * across} 0z"


def discs(radius: float, *centres: tuple[float, float]) -> str:
    """The SVG path round a circle of `radius` at each (x, y) of `centres`. See `ellipse`."""
    return "".join(ellipse(x, y, radius, radius) for x, y in centres)


class Svg:
    """A canvas on which a game's `draw_svg` draws one `Scene`. `finish` returns the document.

    x grows to the right and y downwards. Further keywords of a method become SVG attributes, so
    `stroke_width=2` gives `stroke-width="2"`, and one that is None is left out. All text is escaped.

    Example:
        >>> def draw_svg(scene):
        ...     svg = Svg(scene)
        ...     for action in range(3):
        ...         with svg.choice(action):
        ...             svg.circle(60 + 80 * action, 90, 30, PANEL, **svg.edge(action))
        ...     return svg.finish(360, 140, "Cups", "lift a cup")
    """

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self._legal = set(scene.legal)
        self._parts: list[str] = []

    def add(self, tag: str, **attributes: Value) -> None:
        """Draw an SVG element that has no content, such as a "path", with the given attributes."""
        self._parts.append(f"<{tag}{_attributes(attributes)}/>")

    def rect(self, x: float, y: float, width: float, height: float, fill: str, **more: Value) -> None:
        """Draw a rectangle whose top left corner is at (x, y), in the colour `fill`."""
        self.add("rect", x=x, y=y, width=width, height=height, fill=fill, **more)

    def circle(self, x: float, y: float, radius: float, fill: str, **more: Value) -> None:
        """Draw a circle whose centre is at (x, y), in the colour `fill`."""
        self.add("circle", cx=x, cy=y, r=radius, fill=fill, **more)

    def line(self, x1: float, y1: float, x2: float, y2: float, stroke: str = INK, **more: Value) -> None:
        """Draw a line with round ends from (x1, y1) to (x2, y2), in the colour `stroke`."""
        self.add("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, stroke_linecap="round", **more)

    def polygon(self, points: Iterable[tuple[float, float]], fill: str, **more: Value) -> None:
        """Draw the polygon whose corners are the (x, y) of `points`, in the colour `fill`."""
        corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self.add("polygon", points=corners, fill=fill, stroke_linejoin="round", **more)

    def hexagon(self, x: float, y: float, radius: float, fill: str, **more: Value) -> None:
        """Draw a hex with a corner at the top, and with its centre at (x, y). See `hex_centre`."""
        angles = (math.radians(30 + 60 * corner) for corner in range(6))
        self.polygon(((x + radius * math.cos(a), y + radius * math.sin(a)) for a in angles), fill, **more)

    def text(
        self, x: float, y: float, text: object, size: float = 13, anchor: str = "start", **more: Value
    ) -> None:
        """Write one line of text, in `INK` unless a `fill` is given.

        Args:
            x: Where its `anchor` lies.
            y: The height of its middle.
            text: Anything that `str` takes. Characters that cannot be printed are dropped.
            size: The font size.
            anchor: "start", "middle" or "end".
            **more: Further attributes, such as `font_weight="bold"`.
        """
        values: dict[str, Value] = {"x": x, "y": y + 0.36 * size, "font_size": size, "text_anchor": anchor}
        printable = "".join(filter(str.isprintable, str(text)))
        self._parts.append(f"<text{_attributes(values | {'fill': INK} | more)}>{escape(printable)}</text>")

    def bee(self, x: float, y: float, size: float) -> None:
        """Draw a bee that is about `size` long, with its centre at (x, y)."""
        with self.group(transform=f"translate({x:.1f} {y:.1f}) scale({size / 10:.3g})", stroke=INK):
            for side in (-1.4, 1.6):
                self.add("ellipse", cx=side, cy=-3.4, rx=1.9, ry=2.4, fill="white", stroke_width=0.6)
            self.add("ellipse", rx=5, ry=3.2, fill="#ffd23f", stroke_width=0.8)
            self.add("path", d="M-1.7-2.9V2.9M1.2-3V3", stroke_width=1.4)

    @contextlib.contextmanager
    def group(self, **attributes: Value) -> Iterator[None]:
        """Give the attributes to all that is drawn inside the `with` block."""
        self._parts.append(f"<g{_attributes(attributes)}>")
        yield
        self._parts.append("</g>")

    def at(self, x: float, y: float, scale: float = 1) -> contextlib.AbstractContextManager[None]:
        """Inside the `with` block, draw with the origin moved to (x, y) and with sizes times `scale`."""
        return self.group(transform=f"translate({x:.1f} {y:.1f}) scale({scale:.4g})")

    def panel(
        self, x: float, y: float, width: float, height: float
    ) -> contextlib.AbstractContextManager[None]:
        """Like `at`, for a part of the picture that stands alone. A phone shows panels one below another.

        It shows nothing else, so draw either everything in panels or nothing. They do not nest.
        """
        return self.group(transform=f"translate({x:.1f} {y:.1f})", data_panel=f"{width:.0f} {height:.0f}")

    def place(self, name: str) -> contextlib.AbstractContextManager[None]:
        """What is drawn inside is the place `name`, one word, which events can list among their `places`."""
        return self.group(data_place=name)

    def label(self, place: str, x: float, y: float, size: float = 13, anchor: str = "middle") -> None:
        """At a scoring stop, a tag with the words that `Story.label` gave to `place`, set as `text` is."""
        if text := self.scene.stop and self.scene.stop["labels"].get(place):
            width = size * (0.9 + 0.66 * len(text))
            x += {"start": width / 2, "middle": 0, "end": -width / 2}[anchor]
            self.rect(x - width / 2, y - 0.8 * size, width, 1.6 * size, INK, rx=0.5 * size, stroke="white")
            self.text(x, y, text, size, "middle", fill="white", font_weight="bold")

    def points(self, place: str, points: float) -> str:
        """A score in words. At a scoring stop it is the sum of the score before and what `place` gains."""
        gain = self.scene.stop and self.scene.stop["gains"].get(place)
        if not gain:
            return counted(points, "point")
        return f"{points:g}{gain:+} = {points + gain:g}"

    def is_legal(self, *actions: int) -> bool:
        """Whether the viewer may now play at least one of `actions`, which are ids."""
        return not self._legal.isdisjoint(actions)

    def choice(self, *actions: int) -> contextlib.AbstractContextManager[None]:
        """Let what is drawn inside the `with` block stand for those of `actions` that are legal.

        In the browser, a click on it offers those actions.
        """
        legal = " ".join(str(action) for action in actions if action in self._legal)
        return self.group(data_actions=legal or None)

    def edge(self, *actions: int) -> dict[str, Value]:
        """The attributes that outline a shape if any of `actions` is legal, to pass on with `**`."""
        return {"stroke": HIGHLIGHT, "stroke_width": 2.5} if self.is_legal(*actions) else {}

    def preview(self) -> contextlib.AbstractContextManager[None]:
        """Inside a `choice`, show what this `with` block draws only while the pointer is over that choice."""
        return self.group(class_="preview", visibility="hidden", pointer_events="none", opacity=0.88)

    def button(self, x: float, y: float, label: str, *actions: int) -> float:
        """Draw a button for `actions` with its top left corner at (x, y), if any of them is legal.

        Returns:
            The x at which the next button goes.
        """
        if not self.is_legal(*actions):
            return x
        width = _button_width(label)
        with self.choice(*actions):
            self.rect(x, y, width, 28, "white", rx=14, **self.edge(*actions))
            self.text(x + width / 2, y + 14, label, anchor="middle")
        return x + width + 8

    def buttons(self, left: float, top: float, width: float, actions: Mapping[str, int]) -> None:
        """Draw a button for each legal one of `actions`, which maps labels to ids.

        They start at (left, top), and take as many rows of `width` as they need.
        """
        x, y = left, top
        for label, action in actions.items():
            if self.is_legal(action) and x + _button_width(label) > left + width:
                x, y = left, y + 35
            x = self.button(x, y, label, action)

    def seat_panel(self, seat: int, width: float, height: float, note: str = "") -> None:
        """Draw a seat's frame at the origin. It is outlined if the seat is to decide or has won.

        The top 34 units hold the seat's number and score, with `note` at the right.
        """
        view = self.scene.view
        active = seat in view["winners"] or (view["ending"] is None and view["player"] == seat)
        outline = INK if active and not self.scene.stop else None
        self.rect(0, 0, width, height, PANEL, rx=10, stroke=outline, stroke_width=2)
        with self.place(f"seat-{seat}"):
            self.circle(20, 19, 11, SEAT_COLOURS[seat], stroke=INK)
            self.text(20, 19, seat, anchor="middle", font_weight="bold")
            self.text(38, 19, self.points(f"seat-{seat}", self.scene.scores[seat]), 14, font_weight="bold")
        self.text(width - 12, 19, note, 12, "end", fill=MUTED)

    def seat_grid(
        self, left: float, width: float, height: float, draw: Callable[["Svg", int], None]
    ) -> tuple[float, float]:
        """Lay out a `panel` for each seat, in two rows below the title.

        Args:
            left: The x at which the first column begins.
            width: The width of one panel.
            height: The height of one panel.
            draw: Called as `draw(svg, seat)` inside each panel.

        Returns:
            The width and height of the whole picture, to pass to `finish`.
        """
        columns = (self.scene.config.players + 1) // 2
        for seat in range(self.scene.config.players):
            row, column = divmod(seat, columns)
            with self.panel(left + column * (width + 12), 48 + row * (height + 12), width, height):
                draw(self, seat)
        return left + columns * (width + 12) + 4, 76 + 2 * height

    def finish(self, width: float, height: float, title: str, task: str) -> str:
        """Add the title and the `headline`, which take the top 44 units, and return the SVG document.

        Args:
            width: The width of the picture.
            height: The height of the picture.
            title: The name of the game.
            task: What the mover is to do, such as "lay a tile".
        """
        return self._document(width, height, title, headline(self.scene, task))

    def _document(self, width: float, height: float, title: str, status: str) -> str:
        self.text(16, 24, title, 19, font_weight="bold")
        self.text(width - 16, 24, status, 14, "end")
        size = f'width="{width:.0f}" height="{height:.0f}"'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" {size} '
            f'font-family="{_FONTS}" role="img" aria-label="{escape(title)}. {escape(status)}">'
            f'<rect {size} rx="12" fill="{PAPER}"/>{"".join(self._parts)}</svg>'
        )
