"""Queenz's field shapes, as the balance lab counts and forces them."""

import functools
from collections.abc import Iterator, Sequence

from bee_envs.engine import PieceSet, Step, Use, blank
from bee_envs.games.queenz.actions import CHOOSE_FIELD, FIELD_SQUARES, LETTERS, OUTLINES
from bee_envs.games.queenz.components import QueenzConfig
from bee_envs.games.queenz.position import LETTER_OF_OUTLINE
from bee_envs.games.queenz.state import FILL, HONEY, QueenzRules, QueenzState, Seat
from bee_envs.games.queenz.tableau import lay_field
from bee_envs.placement import to_corner


def _newest_shape(seat: Seat) -> int:
    squares = slice(seat.squares - FIELD_SQUARES, seat.squares)
    cells = list(zip(seat.x[squares].tolist(), seat.y[squares].tolist(), strict=True))
    return LETTERS.index(LETTER_OF_OUTLINE[tuple(to_corner(cells))])


def _count_fields(shapes: Sequence[int], step: Step, rules: QueenzRules) -> Iterator[Use]:
    if step.action - CHOOSE_FIELD in shapes:
        for piece, shape in enumerate(shapes):
            yield Use(piece, step.legal[CHOOSE_FIELD + shape], taken=step.action == CHOOSE_FIELD + shape)
    mover = step.before.player
    if honey := int(step.after.points[mover, HONEY]) - int(step.before.points[mover, HONEY]):
        yield Use(shapes.index(_newest_shape(step.after.seats[mover])), points=honey)


def _exchange(state: QueenzState, given: int, wanted: int) -> bool:
    """Put one field in the place of another, in the pile or on display. False if neither has that one."""
    pile = state.field_pile[: state.field_pile_count].tolist()
    if wanted in pile:
        state.field_pile[pile.index(wanted)] = given
    elif state.display[wanted]:
        state.display[wanted] -= 1
        state.display[given] += 1
    else:
        return False
    return True


def _force_field(
    shapes: Sequence[int], state: QueenzState, rules: QueenzRules, piece: int, player: int
) -> bool:
    """Exchange the player's first field once it is laid, before it is filled."""
    seat = state.seats[player]
    if not seat.squares:
        return False
    if (
        state.phase == FILL
        and state.player == player
        and _exchange(state, _newest_shape(seat), shapes[piece])
    ):
        alone = blank(Seat)
        lay_field(alone, OUTLINES[shapes[piece], 0], 0, 0)
        for name in ("x", "y", "touching", "around"):
            getattr(seat, name)[:] = getattr(alone, name)
    return True


def piece_sets(config: QueenzConfig) -> Iterator[PieceSet]:
    shapes = [shape for shape, copies in enumerate(config.components.field_copies) if copies]
    yield PieceSet(
        name="fields",
        pieces=[f"the {LETTERS[shape].upper()} field" for shape in shapes],
        note="A shape is offered when it is on display and a player takes a field. Its yield is the honey "
        "that it makes as it blooms. It is forced by exchanging one player's first field for it.",
        count=functools.partial(_count_fields, shapes),
        force=functools.partial(_force_field, shapes),
        is_held=True,
    )


def name_drawn(config: QueenzConfig, draw: str, item: str) -> str:
    return f"the {item.upper()} field"
