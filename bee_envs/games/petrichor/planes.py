"""Petrichor as planes: the field, with the rows and columns that the actions name.

A count on a tile has a plane for "at least 1", one for "at least 2", and so on. The vector has it exactly.
"""

from collections.abc import Iterator, Mapping
from itertools import product

from bee_envs.engine import Array, PlaneLayout, Relabelling, VectorPart, each_bit, inline, jit, unsquash
from bee_envs.games.petrichor import actions
from bee_envs.games.petrichor.actions import CELLS, SIDE
from bee_envs.games.petrichor.components import PetrichorConfig, cells_of, colours_in, layout_of
from bee_envs.games.petrichor.observation import (
    HONEY,
    POLLEN,
    SCORE,
    WHEAT,
    WINS,
    PetrichorObservation,
)
from bee_envs.games.petrichor.state import CROP_NAMES, PetrichorRules
from bee_envs.placement import SQUARE, to_corner

#: In the order of the observation's `tile_marks` and `tile_counts`.
MARKS = ("thunder", "growing", "developed", "bee", "source", "target", "waiting")
COUNTS = ("dormant", "germinated", "cloud size", "drops short")
#: How many planes a count has: most counts, and the drops that ants carry.
STEPS, CARRIED_STEPS = 7, 2


def _at_least(name: str, steps: int) -> list[str]:
    return [f"{name} {count}+" for count in range(1, steps + 1)]


SHARED_PLANES = ("tile", *CROP_NAMES, *MARKS, *(plane for name in COUNTS for plane in _at_least(name, STEPS)))
COLOUR_PLANES = (*_at_least("drops", STEPS), *_at_least("cloud", STEPS), *_at_least("carried", CARRIED_STEPS))
TILE, FIRST_CROP, FIRST_MARK, FIRST_COUNT = map(
    SHARED_PLANES.index, ("tile", "grass", "thunder", "dormant 1+")
)
FIRST_COLOUR, EACH_COLOUR = len(SHARED_PLANES), len(COLOUR_PLANES)
#: The parts of the vector that have the tiles, in reading order, on their last axis.
BY_TILE = ("tile_counts", "drops", "clouds", "carried")


@inline
def mark_count(planes: Array, first: int, steps: int, cell: int, shown: float) -> None:
    if shown:
        for step in range(min(round(unsquash(shown, 3)), steps)):
            planes[first + step, cell // SIDE, cell % SIDE] = 1


@jit
def write_planes(view: PetrichorObservation, rules: PetrichorRules, planes: Array) -> None:
    for cell in each_bit(rules.cells):
        row, column = divmod(cell, SIDE)
        planes[TILE, row, column] = 1
        for crop in range(FIRST_MARK - FIRST_CROP):
            planes[FIRST_CROP + crop, row, column] = view.crops[cell, crop] > 0
        for mark in range(FIRST_COUNT - FIRST_MARK):
            planes[FIRST_MARK + mark, row, column] = view.tile_marks[cell, mark] > 0
        for count in range(view.tile_counts.shape[1]):
            mark_count(planes, FIRST_COUNT + count * STEPS, STEPS, cell, view.tile_counts[cell, count])
        for place in range(rules.colours):
            first = FIRST_COLOUR + place * EACH_COLOUR
            mark_count(planes, first, STEPS, cell, view.drops[place, cell])
            mark_count(planes, first + STEPS, STEPS, cell, view.clouds[place, cell])
            mark_count(planes, first + 2 * STEPS, CARRIED_STEPS, cell, view.carried[place, cell])


def _vector(config: PetrichorConfig, at: Mapping[str, Array]) -> dict[str, VectorPart]:
    colours, seats, rounds, cells = (
        colours_in(config),
        config.players,
        config.options.rounds,
        cells_of(config),
    )
    holdings = at["holdings"][:colours]
    counts = {
        **{name: at[name] for name in ("count", "dice", "steps_to_harvest", "box", "solo_discards")},
        "pieces": holdings[:, POLLEN:],
        "voting_wins": holdings[:, WINS],
        "votes": at["votes"][:colours],
        **{name: at[name][:rounds] for name in ("hand", "discards")},
        **{name: at[name][:rounds, :seats] for name in ("hand_sizes", "spent")},
        "tile_counts": at["tile_counts"][cells].T,
        **{name: at[name][:colours, cells] for name in ("drops", "clouds", "carried")},
    }
    flags = ("phase", "part", "action", "ant_moved", "options", "rounds_left", "selected")
    return {
        **{name: VectorPart.scaled(at[name]) for name in flags},
        "roles": VectorPart.scaled(at["roles"][:colours]),
        "score": VectorPart.points(holdings[:, SCORE], 30),
        "wheat": VectorPart.squashed(holdings[:, WHEAT], 1),
        "honey": VectorPart.squashed(holdings[:, HONEY], 5),
        **{name: VectorPart.squashed(places, 3) for name, places in counts.items()},
    }


def _bee_starts(config: PetrichorConfig) -> list[int]:
    """Where the Bee may begin: on its own tile, or on the next one if the Lake lies there."""
    cells, (row, column) = cells_of(config), layout_of(config).bee
    start = row * SIDE + column
    following = min(cells, key=lambda cell: (cell - start - 1) % CELLS)
    return [start, following] if config.options.lake else [start]


def _symmetries(config: PetrichorConfig) -> Iterator[Relabelling]:
    """The turns and mirrors that keep the field and the Bee's start. In solo, ties go by reading order."""
    if config.players == 1:
        return
    cells = cells_of(config)
    places = [divmod(cell, SIDE) for cell in cells]
    top, left = map(min, zip(*places, strict=True))
    seen = [cells]
    for orientation in range(1, 8):
        turned = to_corner(SQUARE.transform([(column, row) for row, column in places], orientation))
        images = [(y + top) * SIDE + x + left for x, y in turned]
        image_of = dict(zip(cells, images, strict=True))
        keeps_field = sorted(turned) == sorted((column - left, row - top) for row, column in places)
        if not keeps_field or images in seen or any(image_of[cell] != cell for cell in _bee_starts(config)):
            continue
        seen.append(images)
        yield Relabelling(
            f"orientation {orientation}",
            cells={divmod(old, SIDE): divmod(new, SIDE) for old, new in image_of.items()},
            actions={
                first + old: first + new
                for first, (old, new) in product((actions.TILE, actions.ANT_AT), image_of.items())
            },
            parts=dict.fromkeys(BY_TILE, (-1, [cells.index(image) for image in images])),
        )


def plane_layout(config: PetrichorConfig, at: Mapping[str, Array]) -> PlaneLayout:
    cells = cells_of(config)
    colours = [f"colour +{place} {name}" for place, name in product(range(colours_in(config)), COLOUR_PLANES)]
    return PlaneLayout(
        rows=max(cell // SIDE for cell in cells) + 1,
        columns=max(cell % SIDE for cell in cells) + 1,
        planes=[*SHARED_PLANES, *colours],
        vector=_vector(config, at),
        action_cells={
            first + cell: divmod(cell, SIDE) for first, cell in product((actions.TILE, actions.ANT_AT), cells)
        },
        symmetries=lambda: _symmetries(config),
    )
