"""Radioactive Bees as planes. The hex (q, r) is at row `r + radius`, column `q + radius`.

It lists no turn or mirror of the board. A tile that looks the same after a turn is offered in only some
rotations, so the image of an action would depend on the tile.
"""

from collections.abc import Iterator, Mapping
from itertools import islice, permutations, product

import numpy as np

from bee_envs.engine import Array, PlaneLayout, Relabelling, VectorPart, jit, unsquash
from bee_envs.games.radioactive_bees import actions
from bee_envs.games.radioactive_bees.components import (
    RadioactiveConfig,
    board_cells,
    colours_in_play,
    shapes_in_hand,
    turned_cells,
)
from bee_envs.games.radioactive_bees.observation import RadioactiveObservation
from bee_envs.games.radioactive_bees.state import (
    ACTION_SHAPE,
    ALL_TILES,
    FREEZER,
    LEVELS,
    MAX_SEATS,
    RadioactiveRules,
)
from bee_envs.placement import CELL_COUNT, COORDINATES, RADIUS, TO_ITSELF, ring

#: The last of these planes also has every higher pile. The vector has the exact heights.
HEIGHTS = 8
#: A hex is joined to each neighbour that its top tile covers too. Each colour's bees follow, by their rings.
SHARED_PLANES = (
    "board",
    *(f"height {height}" for height in range(HEIGHTS)),
    *(f"joined {direction}" for direction in ("east", "south-west", "south-east")),
)
BOARD, BARE, JOINED, FIRST_COLOUR = 0, 1, 1 + HEIGHTS, len(SHARED_PLANES)
HEXES = np.array(COORDINATES)


@jit
def write_planes(view: RadioactiveObservation, rules: RadioactiveRules, planes: Array) -> None:
    radius = planes.shape[1] // 2
    for index in range(CELL_COUNT):
        if not view.heights[index]:
            continue
        row, column = HEXES[index, 1] + radius, HEXES[index, 0] + radius
        height = round(unsquash(view.heights[index], 4)) - 1
        planes[BOARD, row, column] = 1
        planes[BARE + min(height, HEIGHTS - 1), row, column] = 1
        for kind in range(TO_ITSELF):
            planes[JOINED + kind, row, column] = view.joins[kind, index] > 0
        for place in range(rules.colours):
            if view.visible_bees[place, index]:
                level = round(view.visible_bees[place, index] * LEVELS) - 1
                planes[FIRST_COLOUR + place * (rules.queen_level + 1) + level, row, column] = 1


def _levels(config: RadioactiveConfig) -> int:
    """From no ring up to a queen's."""
    return len(config.components.values.covered) + 1


def _tiles(config: RadioactiveConfig) -> list[int]:
    """The regular tiles in play, and then the action tiles."""
    return [*range(colours_in_play(config) * len(shapes_in_hand(config))), *range(FREEZER, ALL_TILES)]


def _tiles_vector(config: RadioactiveConfig, at: Mapping[str, Array]) -> dict[str, VectorPart]:
    tiles = _tiles(config)
    regular = [tile for tile in tiles if tile < FREEZER]
    parts = max(len(turned_cells(config, shape, 0)) for shape in range(ACTION_SHAPE))
    level_flags = np.eye(_levels(config) + 1)[:, 1:]
    places = at["tile_places"][tiles]
    return {
        "tile_levels": VectorPart.looked_up(at["tile_levels"][regular, :parts], LEVELS, level_flags),
        "tile_layers": VectorPart.squashed(places[:, 0], 4),
        "tile_rotations": VectorPart.squashed(places[:, 1], 4),
        # How far q, and then r, is above zero and below it.
        "tile_anchors": VectorPart.scaled(places[:, 2:, None].repeat(2, 2), [RADIUS, -RADIUS]),
        "chosen_tile": VectorPart.scaled(at["chosen_tile"][tiles]),
        "chosen_levels": VectorPart.looked_up(at["chosen_levels"][:parts], LEVELS, level_flags),
        **{name: VectorPart.scaled(at[name]) for name in ("chosen_shape", "chosen_rotation")},
    }


def _table_vector(config: RadioactiveConfig, at: Mapping[str, Array]) -> dict[str, VectorPart]:
    seats = config.players
    on_board = sorted(COORDINATES.index((q, r)) for q, r in board_cells(config))
    flags = ("mover", "starter", "holds_action_tile", "action_tiles")
    return {
        "step": VectorPart.scaled(at["step"]),
        "has_action_tiles": VectorPart.scaled(at["options"][:1]),
        "hard_losses": VectorPart.scaled(at["options"][3:]),
        "round_number": VectorPart.squashed(at["round_number"], 4),
        "passes": VectorPart.scaled(at["passes"], MAX_SEATS),
        "lowest_fit": VectorPart.squashed(at["lowest_fit"], 4),
        "heights": VectorPart.squashed(at["heights"][on_board], 4),
        **{name: VectorPart.scaled(at[name][:seats]) for name in flags},
        "score": VectorPart.points(at["score"][:seats], 40),
        "head_start": VectorPart.points(at["head_start"][:seats], 10),
        "duty": VectorPart.squashed(at["duty"][:seats], 4),
        "hand": VectorPart.squashed(at["hand"][:seats], 4),
        "bees": VectorPart.squashed(at["bees"][: colours_in_play(config), : _levels(config)], 4),
    }


def _bee_plane(place: int, level: int) -> str:
    return f"colour +{place} with {level} rings"


def _symmetries(config: RadioactiveConfig) -> Iterator[Relabelling]:
    """In solo one seat plays all the colours, so they can be exchanged."""
    if config.players > 1:
        return
    each = len(shapes_in_hand(config))
    for colours in islice(permutations(range(colours_in_play(config))), 1, None):
        regular = [colour * each + number for colour, number in product(colours, range(each))]
        tiles = [*regular, *range(len(regular), len(_tiles(config)))]
        yield Relabelling(
            f"colours become {' '.join(map(str, colours))}",
            planes={
                _bee_plane(old, level): _bee_plane(new, level)
                for level, (old, new) in product(range(_levels(config)), enumerate(colours))
            },
            actions={actions.CHOOSE_TILE + old: actions.CHOOSE_TILE + new for old, new in enumerate(regular)},
            parts={
                "bees": (0, colours),
                "tile_levels": (0, regular),
                **dict.fromkeys(("tile_layers", "tile_rotations", "tile_anchors", "chosen_tile"), (0, tiles)),
            },
        )


def plane_layout(config: RadioactiveConfig, at: Mapping[str, Array]) -> PlaneLayout:
    board = board_cells(config)
    radius = max(map(ring, board))
    bees = product(range(colours_in_play(config)), range(_levels(config)))
    return PlaneLayout(
        rows=2 * radius + 1,
        columns=2 * radius + 1,
        planes=[*SHARED_PLANES, *(_bee_plane(place, level) for place, level in bees)],
        vector=_table_vector(config, at) | _tiles_vector(config, at),
        action_cells={
            actions.PLACE_AT + COORDINATES.index((q, r)): (r + radius, q + radius) for q, r in board
        },
        symmetries=lambda: _symmetries(config),
    )
