"""`BoxGuide`: what a game tells `bee components` about the pieces in its box."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from bee_envs.engine.box.checklist import Checklist, Place
from bee_envs.engine.box.pieces import PieceSet
from bee_envs.engine.box.sheets import Sheet


class Count(NamedTuple):
    """How many pieces of one kind the components give, beside how many the real box has.

    Attributes:
        pieces: Their name, in the plural.
        found: How many the components give.
        total: How many the box has.
        key: The component, or the table of components, that holds them.
        provenance: Where the total comes from: "printed" or "reported".
    """

    pieces: str
    found: int
    total: int
    key: str
    provenance: str = "printed"


def _no_checks(config: Any, checks: Checklist) -> None:
    pass


@dataclass(frozen=True, kw_only=True)
class BoxGuide:
    """What a game tells `bee components` about the pieces in its box. Every part may be left out."""

    #: `check(config, checks)` finds what the schema's types and limits cannot, with `Checklist.at`. A game is
    #: loaded only if it finds nothing, so `fill_rules` may rely on it.
    check: Callable[[Any, Checklist], None] = _no_checks
    #: `doubt(config, checks)` finds, in the same way, what can be played but is probably not meant.
    doubt: Callable[[Any, Checklist], None] = _no_checks
    #: `name_piece(place, data)` names the piece at a place, such as `("cards", 3)`, in the unchecked tree of
    #: values. It gives "" where the key says enough.
    name_piece: Callable[[Place, Any], str] = lambda place, data: ""
    #: `counts(config)`: a `Count` for each kind of piece whose real total is known.
    counts: Callable[[Any], Iterable[Count]] = lambda config: ()
    #: The endings that stop a game which is getting nowhere.
    stuck_endings: Sequence[str] = ()
    #: The lists that can go to and from a spreadsheet.
    sheets: Sequence[Sheet] = ()
    #: `draw_svg(game)` draws all the pieces and boards, most easily on a `bee_envs.drawing.Gallery`.
    draw_svg: Callable[[Any], str] | None = None
    #: `piece_sets(config)`: a `PieceSet` for each kind of piece that `bee balance pieces` should compare.
    piece_sets: Callable[[Any], Iterable[PieceSet]] = lambda config: ()
    #: `name_drawn(config, draw, item)` puts an item of `GameSpec.setup_draws` into words for a report.
    name_drawn: Callable[[Any, str, str], str] = lambda config, draw, item: item.replace("_", " ")
