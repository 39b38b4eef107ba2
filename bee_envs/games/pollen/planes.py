"""Pollen as planes. The board lies as the observer sees it from its seat:

row 0 to 2    the rival's side, with its deepest slots first
row 3         the flowers
row 4 to 6    the observer's side
"""

from collections.abc import Iterator, Mapping
from itertools import product

from bee_envs.engine import Array, PlaneLayout, Relabelling, VectorPart, inline, jit
from bee_envs.games.pollen import actions
from bee_envs.games.pollen.actions import COLUMNS, MAX_DEPTH, SLOTS, STEP_NUMBERS, STEPS, VALUES
from bee_envs.games.pollen.components import PollenConfig
from bee_envs.games.pollen.observation import FACE_DOWN, FROM_AFAR, HOLE, INSECTS, PollenObservation
from bee_envs.games.pollen.state import MAX_HAND, MAX_SET, SEATS, TURN_POINTS, PollenRules

PLANES = (
    *("own species", "rival species", "face down", "from afar", "hole"),
    *("own side", "rival side", "flower", "own objective", "rival objective"),
    *(f"{insects} insects" for insects in range(VALUES)),
)
SPECIES, SIDE, OBJECTIVE = map(PLANES.index, ("own species", "own side", "own objective"))
IS_FACE_DOWN, IS_FROM_AFAR, IS_HOLE = map(PLANES.index, ("face down", "from afar", "hole"))
FLOWER, NO_INSECTS = map(PLANES.index, ("flower", "0 insects"))
FLAGS = ("phase", "mover", "first_player", "second_round", "last_round", "young_osmia", "old_sneaky_bee")
CARD_COUNTS = ("hands", "discards", "gifts", "undrawn", "unseen")


@inline
def row_of(side_depth: int, place: int, depth: int) -> int:
    return side_depth - 1 - depth if place else side_depth + 1 + depth


@jit
def write_planes(view: PollenObservation, rules: PollenRules, planes: Array) -> None:
    for column in range(COLUMNS):
        planes[FLOWER, rules.side_depth, column] = 1
        for place in range(SEATS):
            for row in range(planes.shape[1]):
                planes[OBJECTIVE + place, row, column] = view.objectives[place, column] > 0
            for depth in range(rules.side_depth):
                row = row_of(rules.side_depth, place, depth)
                slot = view.board[place, column * MAX_DEPTH + depth]
                planes[SIDE + place, row, column] = 1
                planes[IS_FACE_DOWN, row, column] = slot[FACE_DOWN] > 0
                planes[IS_FROM_AFAR, row, column] = slot[FROM_AFAR] > 0
                planes[IS_HOLE, row, column] = slot[HOLE] > 0
                for species in range(SEATS):
                    if slot[species]:
                        planes[SPECIES + species, row, column] = 1
                        planes[NO_INSECTS + round(slot[INSECTS] * (VALUES - 1)), row, column] = 1


def _vector(at: Mapping[str, Array]) -> dict[str, VectorPart]:
    return {
        **{name: VectorPart.scaled(at[name]) for name in (*FLAGS, "hand_shown")},
        "action_points": VectorPart.scaled(at["action_points"], TURN_POINTS),
        "score": VectorPart.points(at["score"], 4),
        **{name: VectorPart.squashed(at[name], 1) for name in CARD_COUNTS},
        "hand_sizes": VectorPart.scaled(at["hand_sizes"], MAX_HAND),
        "deck_sizes": VectorPart.scaled(at["deck_sizes"], MAX_SET),
        "gift_counts": VectorPart.scaled(at["gift_counts"], MAX_SET),
        "known": VectorPart.scaled(at["known"], MAX_HAND),
        # By how much the observer leads at each flower, and then by how much the rival does.
        "insect_lead": VectorPart.squashed(at["insect_lead"][None].repeat(SEATS, 0), [[4], [-4]]),
        "card_lead": VectorPart.squashed(at["card_lead"][None].repeat(SEATS, 0), [[2], [-2]]),
    }


def _action_cells(side_depth: int) -> dict[int, tuple[int, int]]:
    """A placement has its flower, a move the slot that it goes to, and a reveal its slot."""
    cells = {action: (side_depth, action % COLUMNS) for action in range(actions.DISCARD)}
    slots = {actions.REVEAL + slot: (1, slot) for slot in range(SLOTS)}
    for step, (_, target) in enumerate(STEPS):
        slots[actions.MOVE_NEAR + step] = (0, target)
        slots[actions.MOVE_FAR + step] = (1, target)
    for action, (place, slot) in slots.items():
        column, depth = divmod(slot, MAX_DEPTH)
        if depth < side_depth:
            cells[action] = (row_of(side_depth, place, depth), column)
    return cells


def _symmetries(config: PollenConfig, rows: int) -> Iterator[Relabelling]:
    """The mirror, if the image of each objective card is one too."""
    columns = list(reversed(range(COLUMNS)))
    cards = {frozenset(card) for card in config.components.objectives}
    images = {frozenset(columns[column] for column in card) for card in cards}
    if images != cards and not config.options.young_osmia:
        return
    slots = [column * MAX_DEPTH + depth for column, depth in product(columns, range(MAX_DEPTH))]
    moves = {actions.REVEAL + slot: actions.REVEAL + image for slot, image in enumerate(slots)}
    for first in range(0, actions.DISCARD, COLUMNS):
        moves |= {first + column: first + image for column, image in enumerate(columns)}
    for first, (origin, target) in product((actions.MOVE_NEAR, actions.MOVE_FAR), STEPS):
        moves[first + STEP_NUMBERS[origin, target]] = first + STEP_NUMBERS[slots[origin], slots[target]]
    yield Relabelling(
        "mirror",
        cells={(row, column): (row, columns[column]) for row, column in product(range(rows), columns)},
        actions=moves,
        parts={"insect_lead": (1, columns), "card_lead": (1, columns)},
    )


def plane_layout(config: PollenConfig, at: Mapping[str, Array]) -> PlaneLayout:
    rows = SEATS * config.components.side_depth + 1
    return PlaneLayout(
        rows=rows,
        columns=COLUMNS,
        planes=PLANES,
        vector=_vector(at),
        action_cells=_action_cells(config.components.side_depth),
        symmetries=lambda: _symmetries(config, rows),
    )
