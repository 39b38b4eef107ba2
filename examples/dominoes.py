"""Meadow Dominoes: a small game with hidden hands, on the placement search. docs/dominoes.md explains it.

Each half of a domino shows one of six flowers. On your turn, lay one from your hand of three beside those
on the meadow, and draw another. Each patch of one flower that it enlarges scores a point for every hex in
the patch. The game ends when no domino fits.
"""

from itertools import combinations_with_replacement
from typing import Annotated, Any

import numpy as np

from bee_envs.engine import (
    SETUP_STREAM,
    Action,
    Config,
    Features,
    FeatureSet,
    Float32s,
    GameRules,
    GameSpec,
    GameState,
    Int8,
    Int8s,
    Int64s,
    Record,
    Scene,
    activate,
    allow,
    award,
    below,
    end_game,
    end_turn,
    jit,
    leaders,
    points_of,
    scratch,
    shuffle,
    sort_small,
    squash,
)
from bee_envs.placement import (
    CELL_COUNT,
    CELL_OF_INDEX,
    CENTRE,
    COORDINATES,
    INDEX_OF_CELL,
    Cells,
    Footprint,
    StoredCells,
    allow_cells,
    cell_at,
    cell_under,
    cells_at,
    connected_group,
    count_cells,
    covered,
    covered_from_any,
    each_cell,
    fill_footprint,
    first_group,
    fits,
    has_cell,
    hexagon,
    load_cells,
    neighbours,
    no_cells,
    one_cell,
    overlaps,
    store_cells,
)

NAMES = ("aster", "borage", "clover", "daisy", "erica", "foxglove")
FLOWERS, SEATS, HAND, RADIUS = len(NAMES), 2, 3, 3
#: The flowers on the two halves of each domino in the box, which has every pair once.
DOMINOES = np.array(list(combinations_with_replacement(range(FLOWERS), 2)))
TILES = len(DOMINOES)
#: The three ways in which a domino can lie, as the step from its first half to its second.
WAYS = {"east": (1, 0), "south-east": (0, 1), "south-west": (-1, 1)}
AXES = len(WAYS)
#: Where a domino is. A seat's number stands for its hand.
PILE, LAID = SEATS, SEATS + 1
#: The first action that lays a domino. Those before it take one in hand, with one half or the other first.
LAY = FLOWERS * FLOWERS
NOTHING = -1


class Meadow(GameState, players=SEATS, actions=LAY + AXES * CELL_COUNT, score_sources=1):
    places: Annotated[Int8s, TILES]  # of each domino
    free: StoredCells
    flowers: Annotated[Int64s, FLOWERS, 2]  # the hexes of each, as StoredCells
    held: Int8  # the action that took a domino in hand, or NOTHING


class MeadowRules(GameRules):
    board: StoredCells
    footprints: Annotated[list[Footprint], AXES]


class View(Record):
    meadow: Annotated[Float32s, FLOWERS, CELL_COUNT]
    hand: Annotated[Float32s, TILES]
    laid: Annotated[Float32s, TILES]
    held: Annotated[Float32s, LAY]
    points: Annotated[Float32s, SEATS]  # the observer's first
    is_mover: Annotated[Float32s, 1]


def fill_rules(config: Config, rules: MeadowRules) -> None:
    store_cells(rules.board, cells_at(hexagon(RADIUS)))
    for axis, step in enumerate(WAYS.values()):
        fill_footprint(rules.footprints[axis], [(0, 0), step])


def name_actions(config: Config) -> list[Action]:
    takes = [Action(f"take {first} and {second}", "take") for first in NAMES for second in NAMES]
    return takes + [Action(f"lay {way} from {q},{r}", "lay") for way in WAYS for q, r in COORDINATES]


# The rules.


@jit
def draw_domino(state: Meadow, seat: int) -> None:
    pile, count = scratch(TILES), 0
    for tile in range(TILES):
        if state.places[tile] == PILE:
            pile[count] = tile
            count += 1
    if count:
        state.places[pile[below(state.streams, 1, count)]] = seat


@jit
def set_up(state: Meadow, rules: MeadowRules) -> None:
    store_cells(state.free, load_cells(rules.board))
    state.held = NOTHING
    for tile in range(TILES):
        state.places[tile] = tile % SEATS if tile < SEATS * HAND else PILE
    shuffle(state.streams, SETUP_STREAM, state.places, TILES)


@jit
def anchors_along(state: Meadow, rules: MeadowRules, axis: int) -> Cells:
    """Where a domino's first half may go: on free hexes, at the centre or beside an earlier domino."""
    free, footprint = load_cells(state.free), rules.footprints[axis]
    contact = neighbours(load_cells(rules.board) & ~free) | one_cell(CENTRE)
    return fits(footprint, free) & overlaps(footprint, contact)


@jit
def in_reach(state: Meadow, rules: MeadowRules) -> Cells:
    """The hexes that the next domino could cover."""
    cells = no_cells()
    for axis in range(AXES):
        cells |= covered_from_any(rules.footprints[axis], anchors_along(state, rules, axis))
    return cells


@jit
def list_actions(state: Meadow, rules: MeadowRules) -> None:
    if state.held == NOTHING:
        for tile in range(TILES):
            if state.places[tile] == state.player:
                allow(state, DOMINOES[tile, 0] * FLOWERS + DOMINOES[tile, 1])
                allow(state, DOMINOES[tile, 1] * FLOWERS + DOMINOES[tile, 0])
    else:
        for axis in range(AXES):
            allow_cells(state, LAY + axis * CELL_COUNT, anchors_along(state, rules, axis))


@jit
def take_domino(state: Meadow, action: int) -> None:
    first, second = divmod(action, FLOWERS)
    state.held = action
    for tile in range(TILES):
        if DOMINOES[tile, 0] == min(first, second) and DOMINOES[tile, 1] == max(first, second):
            state.places[tile] = LAID


@jit
def patch_points(state: Meadow, flower: int, new: Cells) -> int:
    """The size of the flower's patch that holds the `new` hexes, if it has any others."""
    hexes = load_cells(state.flowers[flower])
    patch = connected_group(hexes, hexes & new)
    return count_cells(patch) if patch & ~new else 0


@jit
def lay_domino(state: Meadow, footprint: Footprint, anchor: int) -> None:
    for half, flower in enumerate(divmod(int(state.held), FLOWERS)):
        hexes = load_cells(state.flowers[flower]) | one_cell(cell_under(footprint, anchor, half))
        store_cells(state.flowers[flower], hexes)
    new = covered(footprint, anchor)
    store_cells(state.free, load_cells(state.free) & ~new)
    state.held = NOTHING
    for flower in range(FLOWERS):
        award(state, state.player, 0, patch_points(state, flower, new))


@jit
def decide(state: Meadow, rules: MeadowRules, action: int) -> None:
    if action < LAY:
        take_domino(state, action)
        return
    axis, index = divmod(action - LAY, CELL_COUNT)
    lay_domino(state, rules.footprints[axis], CELL_OF_INDEX[index])
    if in_reach(state, rules):
        state.chance_pending = True
    else:
        end_game(state, 0, leaders(state, rules, scratch(SEATS)))


@jit
def resolve_chance(state: Meadow, rules: MeadowRules) -> None:
    draw_domino(state, state.player)
    end_turn(state, 1 - state.player)


# What a player knows.


@jit
def observe(state: Meadow, rules: MeadowRules, player: int, view: View) -> None:
    for flower in range(FLOWERS):
        for cell in each_cell(load_cells(state.flowers[flower])):
            view.meadow[flower, INDEX_OF_CELL[cell]] = 1
    for tile in range(TILES):
        view.hand[tile] = state.places[tile] == player
        view.laid[tile] = state.places[tile] == LAID
    if state.held != NOTHING:
        view.held[state.held] = 1
    for seat in range(SEATS):
        view.points[seat ^ player] = squash(points_of(state, seat), 40)
    view.is_mover[0] = state.player == player


@jit
def is_unseen(state: Meadow, tile: int, player: int) -> bool:
    return state.places[tile] != player and state.places[tile] != LAID


@jit
def resample(state: Meadow, rules: MeadowRules, player: int) -> None:
    """Deal the dominoes that `player` has not seen among the rival's hand and the pile."""
    places, count = scratch(TILES), 0
    for tile in range(TILES):
        if is_unseen(state, tile, player):
            places[count] = state.places[tile]
            count += 1
    sort_small(places, count)
    shuffle(state.streams, SETUP_STREAM, places, count)
    for tile in range(TILES):
        if is_unseen(state, tile, player):
            count -= 1
            state.places[tile] = places[count]


# What a network learns from.

FEATURES = FeatureSet(most_active=1 + FLOWERS + 4 * TILES)
STAGE = FEATURES.group("stage", is_next=2, free_pairs=19)
OPEN_PATCH = FEATURES.group("open_patch", is_next=2, size=8, in_hand=3, room=3)
AT_RISK = FEATURES.group("patch_at_risk", is_next=2, size=8, unseen=7)
IN_HAND = FEATURES.group("in_hand", is_next=2, in_hand=4, largest_open_patch=8)


@jit
def features(state: Meadow, rules: MeadowRules, player: int, out: Features) -> None:
    is_next = (state.player == player) != state.chance_pending
    reach = in_reach(state, rules)
    activate(out, STAGE, (is_next, count_cells(load_cells(state.free)) // 2))
    for flower in range(FLOWERS):
        in_hand = unseen = largest = 0
        for tile in range(TILES):
            if DOMINOES[tile, 0] == flower or DOMINOES[tile, 1] == flower:
                in_hand += state.places[tile] == player
                unseen += is_unseen(state, tile, player)
        left = load_cells(state.flowers[flower])
        while left:
            patch = first_group(left)
            left &= ~patch
            size, room = count_cells(patch), count_cells(neighbours(patch) & reach)
            if room:
                largest = max(largest, size)
                activate(out, OPEN_PATCH, (is_next, size, in_hand, room - 1))
                activate(out, AT_RISK, (is_next, size, unseen))
        activate(out, IN_HAND, (is_next, in_hand, largest))


@jit
def is_preparing(state: Meadow, rules: MeadowRules) -> bool:
    return state.held != NOTHING


# A picture in text, from what the viewer knows.


def _letter_at(state: Meadow, cell: int) -> str:
    letters = (
        name[0] for name, hexes in zip(NAMES, state.flowers, strict=True) if has_cell(load_cells(hexes), cell)
    )
    return next(letters, ".")


def _hand_of(state: Meadow, seat: int) -> list[str]:
    return sorted(f"{NAMES[first]} and {NAMES[second]}" for first, second in DOMINOES[state.places == seat])


def to_dict(state: Meadow, rules: MeadowRules, config: Config, viewer: int | None) -> dict[str, Any]:
    rows = ([cell_at(at) for at in hexagon(RADIUS) if at[1] == r] for r in range(-RADIUS, RADIUS + 1))
    return {
        "meadow": [" ".join(_letter_at(state, cell) for cell in row) for row in rows],
        "hands": [_hand_of(state, seat) if viewer in (None, seat) else None for seat in range(SEATS)],
        "held": None if state.held == NOTHING else [NAMES[each] for each in divmod(state.held, FLOWERS)],
    }


def draw_text(scene: Scene) -> str:
    view = scene.view
    lines = [row.center(4 * RADIUS + 1).rstrip() for row in view["meadow"]]
    lines.append(f"Points: {scene.scores[0]:g} to {scene.scores[1]:g}")
    lines.append(f"Your hand: {'; '.join(view['hands'][scene.viewer])}")
    if view["held"]:
        lines.append(f"To be laid: {' and '.join(view['held'])}")
    return "\n".join(lines)


SPEC = GameSpec(
    name="dominoes",
    title="Meadow Dominoes",
    summary="Lay dominoes of flowers from a hidden hand, and enlarge the patches.",
    players=range(SEATS, SEATS + 1),
    state=Meadow,
    rules=MeadowRules,
    observation=View,
    fill_rules=fill_rules,
    actions=name_actions,
    score_sources=("patches",),
    endings=("no_room",),
    longest_game=lambda config: 2 * TILES,
    set_up=set_up,
    list_actions=list_actions,
    decide=decide,
    resolve_chance=resolve_chance,
    observe=observe,
    resample=resample,
    feature_set=FEATURES,
    features=features,
    is_preparing=is_preparing,
    to_dict=to_dict,
    draw_text=draw_text,
)
