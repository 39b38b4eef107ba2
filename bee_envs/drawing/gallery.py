"""`Gallery`: the picture of all that is in a game's box, laid out in rows under headings."""

import contextlib
from collections import Counter
from collections.abc import Iterator

from bee_envs.drawing.svg import MUTED, PANEL, Svg
from bee_envs.engine import Game, Scene, listed

WIDTH, MARGIN, GAP = 1160, 16, 8
CAPTION_HEIGHT, HEADING_HEIGHT = 18, 40


class Gallery(Svg):
    """A canvas on which the `draw_svg` of a `BoxGuide` draws every piece and board.

    Its scene has the game's config, and no position. `close` returns the document.

    Example:
        >>> def draw_box(game):
        ...     gallery = Gallery(game)
        ...     gallery.heading("Cups", "cups")
        ...     for cup in game.config.components.cups:
        ...         with gallery.piece(60, 60, cup):
        ...             gallery.circle(30, 30, 24, "white")
        ...     return gallery.close()
    """

    def __init__(self, game: Game) -> None:
        super().__init__(Scene({}, 0, (), (), game.config))
        self._game = game
        self._left: float = MARGIN
        self._top: float = 40
        self._bottom: float = self._top

    def _new_row(self) -> None:
        self._left, self._top = MARGIN, self._bottom

    def heading(self, title: str, *keys: str) -> None:
        """Begin a section. It shows the provenance of the components at these `keys`, or under them."""
        labels = Counter(
            component.provenance
            for key, component in self._game.components.items()
            if any(f"{key}.".startswith(f"{wanted}.") for wanted in keys)
        )
        provenance = listed(
            labels if len(labels) == 1 else (f"{n} {label}" for label, n in labels.most_common())
        )
        self._new_row()
        self.text(MARGIN, self._top + 20, title, 15, font_weight="bold")
        self.text(
            WIDTH - MARGIN, self._top + 20, provenance and f"Values: {provenance}", 12, "end", fill=MUTED
        )
        self.line(MARGIN, self._top + 32, WIDTH - MARGIN, self._top + 32, MUTED, stroke_width=0.6)
        self._bottom += HEADING_HEIGHT
        self._new_row()

    @contextlib.contextmanager
    def piece(self, width: float, height: float, *captions: str, copies: int | None = None) -> Iterator[None]:
        """Inside the `with` block, draw one piece in the next free frame, from that frame's top left corner.

        Args:
            width: The width of the frame.
            height: The height of the frame, without the captions.
            *captions: Lines to write below the piece.
            copies: How many there are, to write in the corner. A piece of which there are none is faint.
        """
        if self._left + width > WIDTH - MARGIN:
            self._new_row()
        whole = height + CAPTION_HEIGHT * len(captions)
        with self.at(self._left, self._top):
            self.rect(0, 0, width, whole, PANEL, rx=8)
            with self.group(opacity=0.3 if copies == 0 else None):
                yield
            for index, caption in enumerate(captions):
                size = min(11, 1.65 * width / max(len(caption), 1))
                self.text(width / 2, height + 6 + CAPTION_HEIGHT * index, caption, size, "middle")
            if copies is not None:
                self.text(width - 5, 10, f"×{copies}", 11, "end", font_weight="bold")
        self._left += width + GAP
        self._bottom = max(self._bottom, self._top + whole + GAP)

    def close(self) -> str:
        """Add the title, and return the SVG document."""
        return self._document(WIDTH, self._bottom + GAP, self._game.spec.title, "What is in the box")
