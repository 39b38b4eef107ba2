"""Planet Bee's box as people type it in: its checks, its printed totals, and its tiles as a sheet."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from bee_envs.engine import BoxGuide, Checklist, Count, Sheet, SheetRow, counted, require, runs_of, unknown
from bee_envs.games.planet_bee import box_picture
from bee_envs.games.planet_bee.components import PlanetBeeConfig, Shape, spaces_of, species_of
from bee_envs.games.planet_bee.pieces import name_drawn, piece_sets
from bee_envs.games.planet_bee.state import CARDS, COLOURS, HABITAT, MAX_TILES, SPRING, WORDS
from bee_envs.placement import HEX, check_drawing, fits_somewhere, read_drawing

MARKS = ("d", "dw", "do", "l", "lw", "lo")
SIDES = ("two_or_three_players", "four_players")
PRINTED_ANIMALS = {"sheep": ("Sheep", 9), "rabbit": ("Rabbits", 10), "bird": ("Birds", 11)}


def _check_side(rows: list[str], checks: Checklist, key: str) -> None:
    if check_drawing(rows, MARKS, checks, key):
        marks = read_drawing(rows)
        with checks.at(key, len(rows) // 2):
            require((0, 0) in marks, "the centre must be a space")
        with checks.at(key):
            require(any("d" in mark for mark in marks.values()), "some space must be dark")


def _check_tiles(shape: Shape, number: int, checks: Checklist) -> None:
    for index, words in enumerate(map(str.split, shape.tiles)):
        for word in words:
            if word not in WORDS[:SPRING]:
                with checks.at("shapes", number, "tiles", index):
                    raise unknown("word", word, WORDS[:SPRING])
        with checks.at("shapes", number, "tiles", index):
            needed = len(shape.cells)
            require(len(words) == needed, f"each tile needs {needed} words, not {len(words)}")


def _check_shapes(shapes: list[Shape], checks: Checklist) -> None:
    taken = ["spring"]
    for number, shape in enumerate(shapes):
        with checks.at("shapes", number, "name"):
            require(shape.name not in taken, "the names must differ, and none may be spring")
            taken.append(shape.name)
        with checks.at("shapes", number):
            _check_tiles(shape, number, checks)
    tiles = sum(len(shape.tiles) for shape in shapes)
    require(tiles <= MAX_TILES, f"there is room for {MAX_TILES} tiles, not {tiles}")


def check(config: PlanetBeeConfig, checks: Checklist) -> None:
    box = config.components
    for side in SIDES:
        with checks.at("dome", side):
            _check_side(getattr(box.dome, side), checks, f"dome.{side}")
    with checks.at("shapes"):
        _check_shapes(box.shapes, checks)
    with checks.at("development_tiles"):
        names = [shape.name for shape in box.shapes]
        for slot, spaces in enumerate(box.development_tiles):
            for space, name in enumerate(spaces):
                if name not in names:
                    with checks.at("development_tiles", slot, space, causes=["shapes"]):
                        raise unknown("shape", name, names)
    with checks.at("slot_costs", causes=["development_tiles"]):
        slots = len(box.development_tiles)
        require(len(box.slot_costs) == slots, f"slot_costs needs {slots} numbers, one a Development tile")
    with checks.at("water_track.spaces", causes=["water_track"]):
        track = box.water_track
        is_open = track.spaces > max(track.covered_for_three, track.covered_for_two)
        require(is_open, "at least one space must stay open")


def _doubt_side(config: PlanetBeeConfig, checks: Checklist) -> None:
    for side in SIDES:
        with checks.at("dome", side):
            is_whole = HEX.is_connected(read_drawing(getattr(config.components.dome, side)))
            require(is_whole, "some spaces are cut off from the centre, so no tile can reach them")


def doubt(config: PlanetBeeConfig, checks: Checklist) -> None:
    box = config.components
    _doubt_side(config, checks)
    dealt = Counter(name for spaces in box.development_tiles for name in spaces)
    for number, shape in enumerate(box.shapes):
        with checks.at("shapes", number, causes=["development_tiles"]):
            tiles, spaces = counted(len(shape.tiles), "tile"), counted(dealt[shape.name], "space")
            require(
                dealt[shape.name], f"it is never dealt, since no Development tile shows it; it has {tiles}"
            )
            require(
                len(shape.tiles) >= dealt[shape.name], f"it has only {tiles} for {spaces} in the first row"
            )
            require(fits_somewhere(shape.cells, spaces_of(config)), "it fits nowhere in the dome")
    hexes = Counter(word for shape in box.shapes for tile in shape.tiles for word in tile.split())
    for habitat, (name, species) in zip(WORDS[HABITAT:], species_of(config).items(), strict=False):
        with checks.at("animals", name, causes=["shapes"]):
            has_room = hexes[habitat] >= len(species.cells)
            require(
                has_room, f"it can never be bought, since the tiles have {hexes[habitat]} {habitat} hexes"
            )


def name_piece(place: tuple[Any, ...], data: Any) -> str:
    match place:
        case ("shapes", int(shape), "tiles", int(tile), *_):
            return f"{data['shapes'][shape]['name']!r} tile {data['shapes'][shape]['tiles'][tile]!r}"
        case ("shapes", int(shape), "cells" | "tiles" as part, *_):
            return f"the {part} of {data['shapes'][shape]['name']!r}"
        case ("shapes", int(shape), *_):
            return f"the shape {data['shapes'][shape]['name']!r}"
        case ("development_tiles", int(slot), *_):
            return f"Development tile {slot + 1}"
        case ("slot_costs", int(slot)):
            return f"slot {slot + 1}"
        case ("harvest_tiles", int(tile)):
            return f"Harvest tile {tile + 1}"
        case ("dome", _, int(row)):
            return f"row {row + 1}"
        case ("objectives", card, *_) if card in CARDS:
            return f"card {CARDS.index(card) + 1}"
    return ""


def counts(config: PlanetBeeConfig) -> Iterator[Count]:
    box = config.components
    yield Count("Ecosystem tiles", sum(len(shape.tiles) for shape in box.shapes), 112, "shapes")
    yield Count("Development tiles", len(box.development_tiles), 6, "development_tiles")
    yield Count("Harvest tiles", len(box.harvest_tiles), 3, "harvest_tiles")
    yield Count("Spring tiles", box.springs, 5, "springs")
    yield Count("Bees tiles", COLOURS * box.bees_per_colour, 21, "bees_per_colour")
    for name, species in species_of(config).items():
        pieces, total = PRINTED_ANIMALS[name]
        yield Count(pieces, species.supply, total, f"animals.{name}.supply")


def _tile_rows(shapes: list[dict[str, Any]]) -> Iterator[tuple[str, str, int, str]]:
    """Only the first row of a shape has its cells."""
    for shape in shapes:
        cells = " ".join(map(str, shape["cells"]))
        for index, (tile, copies) in enumerate(runs_of(shape["tiles"]) or [("", 0)]):
            yield shape["name"], tile, copies, "" if index else cells


def _typed_cells(row: SheetRow) -> list[list[int]]:
    """Pairs of numbers, with any brackets and commas round them."""
    text = re.sub("[−–]", "-", row.cells["cells"])
    numbers = [int(number) for number in re.findall(r"-?\d{1,3}", text)]
    if len(numbers) % 2 or re.sub(r"-?\d{1,3}(?!\d)|[][(),; ]", "", text):
        row.mistakes.append(f"write the cells as pairs, such as [0, 0] [1, 0], not {text[:40]!r}")
        return []
    return [numbers[first : first + 2] for first in range(0, len(numbers), 2)]


def _read_tiles(rows: Sequence[SheetRow], old: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Any row of a shape may give its cells. If none does, it keeps those that it had."""
    known = {shape["name"]: shape["cells"] for shape in old}
    shapes: list[dict[str, Any]] = []
    for name in dict.fromkeys(row.cells["shape"] for row in rows):
        own = [row for row in rows if row.cells["shape"] == name]
        number, tiles, cells = len(shapes), list[str](), None
        for row in own:
            if typed := _typed_cells(row):
                if cells is None:
                    cells = typed
                    row.places.append((number, "cells"))
                elif typed != cells:
                    row.mistakes.append(f"an earlier row gives this shape other cells: {cells}")
            row.places += [(number, "tiles", len(tiles) + copy) for copy in range(row.copies)]
            tiles += [row.cells["tile"]] * row.copies
        own[0].places.insert(0, (number,))
        if name and (cells or name in known):
            shapes.append({"name": name, "cells": cells or known[name], "tiles": tiles})
            continue
        for row in own:
            row.places.clear()
            hint = str(unknown("shape", name, known)).partition(";")[0]
            row.mistakes.append(f"{hint}; a new shape needs its cells" if name else "the row names no shape")
    return shapes


GUIDE = BoxGuide(
    check=check,
    doubt=doubt,
    name_piece=name_piece,
    counts=counts,
    stuck_endings=("stuck",),
    sheets=[
        Sheet("shapes", ("shape", "tile", "count", "cells"), _tile_rows, _read_tiles, optional=("cells",))
    ],
    draw_svg=box_picture.draw_svg,
    piece_sets=piece_sets,
    name_drawn=name_drawn,
)
