"""Queenz as planes: each seat's tableau, with a margin above it and to its left where a field may go.

A tableau that runs past the last row or column comes in again at the first. The vector lists every square's
true place as well, so nothing is lost even where a very long tableau meets itself. The garden is in the
vector, since what matters there is a token's line and not its neighbours.
"""

from collections.abc import Iterator, Mapping
from itertools import islice, permutations, product

from bee_envs.engine import Array, PlaneLayout, Relabelling, VectorPart, inline, jit
from bee_envs.games.queenz import actions
from bee_envs.games.queenz.actions import (
    BEE_COUNTS,
    COLOURS,
    CORNERS,
    FIELD_SQUARES,
    MARGIN,
    MAX_FIELDS,
    MAX_GARDEN,
    MAX_SQUARES,
)
from bee_envs.games.queenz.components import QueenzConfig
from bee_envs.games.queenz.observation import BEES, SPECIAL, TOKEN, QueenzObservation
from bee_envs.games.queenz.state import MAX_BLACK, MAX_COPIES, MAX_HIVES, MAX_SEATS, QueenzRules

SIDE = 16
#: The first planes are of the mover's tableau, while a field is being filled.
NEXT_SQUARE, UNFILLED, FIRST_SEAT = range(3)
#: Each seat then has these. The colours are numbered as in the component `colours`.
SEAT_PLANES = (
    *(f"colour {colour}" for colour in range(COLOURS)),
    "queen",
    "2 bees",
    "3 bees",
    "hive",
    "square",
)
ONE_BEE, HIVE, SQUARE = map(SEAT_PLANES.index, ("queen", "hive", "square"))
EACH_SEAT = len(SEAT_PLANES)

#: A token's colour and its mark are flags, and its bees a count.
TOKEN_SCALES = [BEE_COUNTS - 1 if feature == BEES else 1 for feature in range(TOKEN)]
#: The parts of the vector whose last axis is a token, and those whose last axis is a colour.
TOKEN_PARTS = ("line", "garden", "square_tokens", "revealed")
COLOUR_PARTS = ("pots", "planted", "next_square_areas", "queens")


@inline
def line_of(coordinate: int) -> int:
    """The row of a tableau's y, or the column of its x."""
    return (coordinate + MARGIN) % SIDE


@inline
def cell_of(view: QueenzObservation, place: int, square: int) -> tuple[int, int]:
    x = round(view.square_places[place, square, 0] * MAX_SQUARES) - 1
    y = round(view.square_places[place, square, 1] * MAX_SQUARES) - 1
    return line_of(y), line_of(x)


@jit
def write_planes(view: QueenzObservation, rules: QueenzRules, planes: Array) -> None:
    for place in range(rules.players):
        first = FIRST_SEAT + place * EACH_SEAT
        squares = round(view.fields[place] * MAX_SQUARES)
        unfilled = squares
        for square in range(FIELD_SQUARES):
            if view.mover[place] and view.next_square[square]:
                unfilled = squares - FIELD_SQUARES + square
        for square in range(squares):
            row, column = cell_of(view, place, square)
            token = view.square_tokens[place, square]
            planes[first + SQUARE, row, column] = 1
            for colour in range(COLOURS):
                planes[first + colour, row, column] |= token[colour] > 0
            if token[BEES]:
                planes[first + ONE_BEE - 1 + round(token[BEES] * (BEE_COUNTS - 1)), row, column] = 1
            planes[first + HIVE, row, column] |= token[SPECIAL] > 0
            planes[UNFILLED, row, column] |= square >= unfilled
            planes[NEXT_SQUARE, row, column] |= square == unfilled


def _table_vector(config: QueenzConfig, at: Mapping[str, Array]) -> dict[str, VectorPart]:
    size = config.components.garden_size
    garden = at["garden"].reshape(MAX_GARDEN, MAX_GARDEN, TOKEN)[:size, :size]
    flags = ("phase", "black_orchids", "field", "orientation", "next_square", "queens")
    return {
        **{name: VectorPart.scaled(at[name]) for name in flags},
        "black_discarded": VectorPart.scaled(at["black_discarded"], MAX_BLACK),
        "gardener": VectorPart.scaled(at["gardener"][: 4 * size]),
        "line": VectorPart.scaled(at["line"][:size], TOKEN_SCALES),
        "garden": VectorPart.scaled(garden, TOKEN_SCALES),
        "revealed": VectorPart.scaled(at["revealed"], TOKEN_SCALES),
        "display": VectorPart.scaled(at["display"], MAX_COPIES),
        "field_pile": VectorPart.scaled(at["field_pile"], MAX_COPIES),
        "next_square_areas": VectorPart.squashed(at["next_square_areas"], 2),
        "next_square_bees": VectorPart.squashed(at["next_square_bees"], 3),
        "next_square_hives": VectorPart.squashed(at["next_square_hives"], 1),
    }


def _seats_vector(config: QueenzConfig, at: Mapping[str, Array]) -> dict[str, VectorPart]:
    seats, squares = config.players, config.components.fields_to_end * FIELD_SQUARES
    return {
        **{name: VectorPart.scaled(at[name][:seats]) for name in ("mover", "ender", "pots")},
        "score": VectorPart.points(at["score"][:seats], 30),
        "hive_points": VectorPart.squashed(at["hive_points"][:seats], 10),
        "hives": VectorPart.scaled(at["hives"][:seats], MAX_HIVES),
        "fields": VectorPart.scaled(at["fields"][:seats], MAX_FIELDS),
        "diversity": VectorPart.scaled(at["diversity"][:seats], MAX_SEATS),
        "supply": VectorPart.squashed(at["supply"][:seats].reshape(seats, COLOURS, BEE_COUNTS), 1),
        "planted": VectorPart.squashed(at["planted"][:seats], 4),
        "square_places": VectorPart.scaled(at["square_places"][:seats, :squares], MAX_SQUARES),
        "square_tokens": VectorPart.scaled(at["square_tokens"][:seats, :squares], TOKEN_SCALES),
    }


def _symmetries(players: int) -> Iterator[Relabelling]:
    """Every exchange of colours. The box holds the same orchids of each, whatever the components."""
    for colours in islice(permutations(range(COLOURS)), 1, None):
        yield Relabelling(
            f"colours become {' '.join(map(str, colours))}",
            planes={
                f"seat +{place} colour {old}": f"seat +{place} colour {new}"
                for place, (old, new) in product(range(players), enumerate(colours))
            },
            actions={
                actions.FILL_WITH + old * BEE_COUNTS + bees: actions.FILL_WITH + new * BEE_COUNTS + bees
                for bees, (old, new) in product(range(BEE_COUNTS), enumerate(colours))
            },
            parts={
                "supply": (1, colours),
                **dict.fromkeys(COLOUR_PARTS, (-1, colours)),
                **dict.fromkeys(TOKEN_PARTS, (-1, (*colours, BEES, SPECIAL))),
            },
        )


def plane_layout(config: QueenzConfig, at: Mapping[str, Array]) -> PlaneLayout:
    seats = [f"seat +{place} {name}" for place, name in product(range(config.players), SEAT_PLANES)]
    return PlaneLayout(
        rows=SIDE,
        columns=SIDE,
        planes=["next square", "unfilled", *seats],
        vector=_table_vector(config, at) | _seats_vector(config, at),
        action_cells={actions.LAY_AT + k: (line_of(y), line_of(x)) for k, (x, y) in enumerate(CORNERS)},
        symmetries=lambda: _symmetries(config.players),
    )
