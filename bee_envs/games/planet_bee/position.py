"""A Planet Bee position as a dict. The rules that it must keep are in `invariants`."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from bee_envs.engine import each_bit, require, shown_if
from bee_envs.games.planet_bee.actions import SPECIES_NAMES
from bee_envs.games.planet_bee.components import PlanetBeeConfig, kind_numbers, shape_numbers
from bee_envs.games.planet_bee.dome import contact_spaces, free_spaces, place_animal, place_bee, put_hex
from bee_envs.games.planet_bee.invariants import DomePosition, PlanetBeePosition, harvest_pile, tile_piles
from bee_envs.games.planet_bee.rules import can_lay, holds_tiles, stock_supplies
from bee_envs.games.planet_bee.scoring import count_objective
from bee_envs.games.planet_bee.state import (
    CELL,
    DECK_NAMES,
    DECKS,
    HABITAT,
    HARVEST_NAMES,
    MARK,
    NOTHING,
    PHASES,
    ROTATION,
    WORDS,
    Dome,
    PlanetBeeRules,
    PlanetBeeState,
)
from bee_envs.placement import (
    INDEX_OF_CELL,
    STEPS,
    Cell,
    Cells,
    cell_at,
    cells_at,
    coordinates_of,
    each_cell,
    load_cells,
    store_cells,
)


def _listed(cells: Cells) -> list[Cell]:
    return sorted(map(coordinates_of, each_cell(cells)))


def _pieces_on_top(dome: Dome) -> list[list[Cell]]:
    """The cells of each bee and animal."""
    pieces = {cell: 1 << cell for cell in each_cell(load_cells(dome.topped))}
    for cell in pieces:
        for axis in each_bit(-dome.marks[INDEX_OF_CELL[cell]] % MARK):
            whole = pieces[cell] | pieces[cell + STEPS[axis]]
            pieces.update(dict.fromkeys(each_cell(whole), whole))
    return sorted(map(_listed, set(pieces.values())))


def _dome_to_dict(dome: Dome) -> dict[str, Any]:
    words = {cell: word for word, cells in enumerate(dome.hexes) for cell in _listed(load_cells(cells))}
    pieces = [(words[cells[0]], cells) for cells in _pieces_on_top(dome)]
    return {
        "water": dome.water,
        "oxygen": dome.oxygen,
        "hexes": [[q, r, WORDS[word]] for (q, r), word in sorted(words.items())],
        "bees": [cells for word, cells in pieces if word < HABITAT],
        "animals": [
            {"species": SPECIES_NAMES[word - HABITAT], "cells": cells}
            for word, cells in pieces
            if word >= HABITAT
        ],
    }


def _tiles_to_dict(
    state: PlanetBeeState, rules: PlanetBeeRules, config: PlanetBeeConfig, viewer: int | None
) -> dict[str, Any]:
    tiles = {kind: tile for tile, kind in kind_numbers(config).items()}
    words = {NOTHING: None} | {kind: tile[1] for kind, tile in tiles.items()}
    names = {number: name for name, number in shape_numbers(config).items()}
    piles = {
        name: state.piles[rules.pile_starts[shape] :][: state.pile_sizes[shape]][::-1].tolist()
        for shape, name in names.items()
    }
    row = [
        list(zip(slot.shapes.tolist(), slot.tiles.tolist(), strict=True)) for slot in state.row[: rules.slots]
    ]
    hand = [kind for kind in state.hand.tolist() if kind != NOTHING]
    laid = Counter(dict(enumerate(rules.copies.tolist())))
    laid.subtract([*state.piles.tolist(), *hand, *(kind for slot in row for _, kind in slot)])
    laid_tiles = sorted(tiles[kind] for kind in laid.elements())
    return {
        "row": [
            [{"shape": names[shape], "tile": words[kind]} for shape, kind in slot if shape] for slot in row
        ],
        "piles": {
            name: shown_if(viewer is None, [words[kind] for kind in pile]) for name, pile in piles.items()
        },
        "laid": {name: [tile for shape, tile in laid_tiles if shape == name] for name in piles},
        "hand": [{"shape": tiles[kind][0], "tile": words[kind]} for kind in hand],
    }


def to_dict(
    state: PlanetBeeState, rules: PlanetBeeRules, config: PlanetBeeConfig, viewer: int | None
) -> dict[str, Any]:
    harvests = [HARVEST_NAMES[kind] for kind in state.harvests[: state.harvests_left][::-1]]
    has_chosen = state.phase in (ROTATION, CELL)
    return {
        "objectives": state.objectives + 1,
        "harvests": [kind if viewer is None or depth == 0 else None for depth, kind in enumerate(harvests)],
        "used_harvests": sorted(
            (Counter[str](config.components.harvest_tiles) - Counter(harvests)).elements()
        ),
        "track": state.track,
        "harvests_due": state.harvests_due,
        "passes": state.passes,
        "domes": [_dome_to_dict(dome) for dome in state.domes[: config.players]],
        **_tiles_to_dict(state, rules, config, viewer),
        "phase": PHASES[state.phase],
        "piece": state.chosen if has_chosen and holds_tiles(state) else None,
        "animal": SPECIES_NAMES[state.chosen] if has_chosen and not holds_tiles(state) else None,
        "rotation": state.rotation if state.phase == CELL else None,
        "flowers": _listed(load_cells(state.flowers)),
    }


def setup_draws(position: Mapping[str, Any]) -> dict[str, list[str]]:
    cards = zip(DECK_NAMES, position["objectives"], strict=True)
    objectives = {f"{deck}_objective": [f"card {card}"] for deck, card in cards}
    return objectives | {"first_harvest": position["harvests"][:1]}


def _dome_from_dict(data: DomePosition, dome: Dome, state: PlanetBeeState, rules: PlanetBeeRules) -> None:
    dome.water, dome.oxygen = data.water, data.oxygen
    for q, r, word in data.hexes:
        put_hex(dome, cell_at((q, r)), WORDS.index(word))
        state.springs -= word == "spring"
    for flower, partner in data.bees:
        place_bee(state, dome, cell_at(flower), cell_at(partner))
    for animal in data.animals:
        place_animal(state, rules, dome, SPECIES_NAMES.index(animal.species), cells_at(animal.cells))
    for deck in range(DECKS):
        count_objective(state, rules, dome, deck)


def _tiles_from_dict(
    position: PlanetBeePosition, state: PlanetBeeState, rules: PlanetBeeRules, config: PlanetBeeConfig
) -> None:
    kinds, shapes = kind_numbers(config), shape_numbers(config)
    for name, pile in tile_piles(position, config).items():
        state.pile_sizes[shapes[name]] = len(pile)
        state.piles[rules.pile_starts[shapes[name]] :][: len(pile)] = [
            kinds[name, tile] for tile in pile[::-1]
        ]
    for spaces, slot in zip(position.row, state.row, strict=False):
        for index, space in enumerate(spaces):
            slot.shapes[index] = shapes[space.shape]
            slot.tiles[index] = NOTHING if space.tile is None else kinds[space.shape, space.tile]
    for entry, held in enumerate(position.hand):
        state.hand[entry] = kinds[held.shape, held.tile]
        state.springs -= held.shape == "spring"


def from_dict(
    position: PlanetBeePosition, state: PlanetBeeState, rules: PlanetBeeRules, config: PlanetBeeConfig
) -> None:
    stock_supplies(state, rules)
    state.objectives[:] = [card - 1 for card in position.objectives]
    harvests = harvest_pile(position, config)
    state.harvests_left = len(harvests)
    state.harvests[: len(harvests)] = [HARVEST_NAMES.index(kind) for kind in reversed(harvests)]
    state.track, state.harvests_due, state.passes = position.track, position.harvests_due, position.passes
    for data, dome in zip(position.domes, state.domes, strict=False):
        _dome_from_dict(data, dome, state, rules)
    _tiles_from_dict(position, state, rules, config)

    state.phase, state.rotation = PHASES.index(position.phase), position.rotation or 0
    state.chosen = SPECIES_NAMES.index(position.animal) if position.animal else position.piece or 0
    store_cells(state.flowers, cells_at(position.flowers))
    dome = state.domes[state.player]
    require(
        can_lay(rules, state.hand, free_spaces(dome, rules), contact_spaces(dome)),
        "the tiles in hand cannot all be laid",
    )
