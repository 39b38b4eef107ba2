"""`PieceSet`: what a game tells `bee balance pieces` about pieces that can be compared with each other."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from bee_envs.engine.toolkit.records import Array


class Step(NamedTuple):
    """One decision of a game, together with the automatic steps that follow it.

    Attributes:
        before: The state record in which the mover chose.
        after: The state record at the next decision, or at the end.
        legal: For each action, whether the mover could choose it.
        action: The action that was chosen.
        explain: Gives the step's events, as `State.explain` does. It is slow, so call it for few steps.
    """

    before: Any
    after: Any
    legal: Array
    action: int
    explain: Callable[[], list[dict[str, Any]]]


class Use(NamedTuple):
    """What happened to one piece in a step.

    Attributes:
        piece: Its place among the names of its set.
        offered: How often it could be taken.
        taken: How often it was.
        points: What it paid.
    """

    piece: int
    offered: int = 0
    taken: int = 0
    points: int = 0


@dataclass(frozen=True, kw_only=True)
class PieceSet:
    """Pieces that can stand in each other's place, such as the cards of one deck.

    Its functions are plain Python. They get the rules record, and state records whose integers may have as
    few as 8 bits, so use `int` before any arithmetic.
    """

    #: What the pieces are called together, in the plural.
    name: str
    #: Each piece's name.
    pieces: Sequence[str]
    #: `count(step, rules)` gives a `Use` for each piece that was offered, taken or paid in a `Step`.
    #: Without it, there is no take rate and no yield.
    count: Callable[[Step, Any], Iterable[Use]] | None = None
    #: For the reader: sentences that say what counts as offered and as taken, what the yield is, and what
    #: `force` does.
    note: str
    #: Whether nobody chooses them. The yield is then the points for each offer, and not for each take.
    is_dealt: bool = False
    #: False where no points can be traced to one piece, so that there is no yield.
    pays: bool = True
    #: `force(state, rules, piece, seat)` changes the state so that the piece is in play. It is called before
    #: each decision until it returns True. Without it, no effect is measured.
    force: Callable[[Any, Any, int, int], bool] | None = None
    #: Whether `force` concerns that `seat` alone. The effect is then on its lead, and not on all the scores.
    is_held: bool = False
    #: Whether `force` takes the piece out of play instead.
    is_forced_out: bool = False
