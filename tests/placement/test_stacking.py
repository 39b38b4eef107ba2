"""The stacking search against piles of tiles kept cell by cell."""

import random

import numpy as np
import pytest

from bee_envs.engine import kernel, new_records
from bee_envs.engine.compiler.linker import Linker
from bee_envs.engine.compiler.wide import load_cells, store_cells
from bee_envs.engine.toolkit.records import blank, narrow
from bee_envs.placement import HEX, hexagon, stacking
from bee_envs.placement.hexboard import cell_at, cells_at, covered
from bee_envs.placement.stacking import MAX_LAYERS, MAX_STACKED, NO_LAYER, Piece, Stack

LINKER = Linker("stacking_test", {})


@kernel
def clear(stacks, board):
    stacking.clear_stack(stacks[0], load_cells(board))


@kernel
def lay(stacks, pieces, anchor):
    cells = covered(pieces[0].footprint, anchor)
    stacking.stack_tile(stacks[0], cells, stacking.lowest_layer(stacks[0], cells))


@kernel
def search(stacks, pieces, highest, found):
    anchors = stacking.resting_places(stacks[0], pieces[0])
    store_cells(found, stacking.up_to_layer(stacks[0], anchors, highest))
    return stacking.lowest_layer(stacks[0], anchors), stacking.count_bare_links(stacks[0])


class Table:
    """A stack, and the same tiles as a pile on each cell."""

    def __init__(self, board):
        self.piles, self.stacks, words = (
            {cell: [] for cell in board},
            new_records(Stack),
            np.zeros(2, np.int64),
        )
        store_cells(words, cells_at(board))
        LINKER.compile(clear)(self.stacks, words)

    def check(self, shape, highest):
        """Compare the two searches, and return each anchor's layer."""
        layers = {}
        for q, r in self.piles:
            piles = [self.piles.get((q + dq, r + dr)) for dq, dr in shape]
            is_level = None not in piles and len({len(pile) for pile in piles}) == 1
            if is_level and (not piles[0] or len({pile[-1] for pile in piles}) > 1):
                layers[q, r] = len(piles[0]) + 1
        bare = {cell for cell, pile in self.piles.items() if not pile}
        links = sum(other in bare for cell in bare for other in HEX.neighbours(cell)) // 2
        found = np.zeros(2, np.int64)
        summary = LINKER.compile(search)(self.stacks, piece_of(shape), highest, found)
        assert summary == (min(layers.values(), default=NO_LAYER), links)
        assert load_cells(found) == cells_at(cell for cell, layer in layers.items() if layer <= highest)
        return layers

    def lay(self, shape, anchor):
        LINKER.compile(lay)(self.stacks, piece_of(shape), cell_at(anchor))
        tile = object()
        for dq, dr in shape:
            self.piles[anchor[0] + dq, anchor[1] + dr].append(tile)


def piece_of(shape):
    piece = blank(Piece)
    stacking.fill_piece(piece, shape)
    return narrow(Piece, piece)


def random_shape(dice):
    cells, size = [(0, 0)], dice.randint(1, 4)
    while len(cells) < size:
        cells = list(dict.fromkeys([*cells, dice.choice(HEX.neighbours(dice.choice(cells)))]))
    dice.shuffle(cells)
    return [(q - cells[0][0], r - cells[0][1]) for q, r in cells]


@pytest.mark.parametrize(("radius", "holes"), [(2, 0), (3, 0.1), (5, 0), (5, 0.3)])
def test_it_agrees_with_brute_force(radius, holes):
    dice, highest = random.Random(radius), 0
    for _ in range(4):
        table, laid = Table([cell for cell in hexagon(radius) if dice.random() >= holes]), 0
        for _ in range(150):
            shape = random_shape(dice)
            layers = table.check(shape, dice.choice([1, 2, 3, MAX_LAYERS]))
            if layers and laid < MAX_STACKED:
                anchor = dice.choice(list(layers))
                table.lay(shape, anchor)
                laid, highest = laid + 1, max(highest, layers[anchor])
    assert highest >= 3


def test_the_tallest_stack_has_room():
    table = Table([(0, 0), (1, 0), (0, 1), (1, 1)])
    along, across = [(0, 0), (1, 0)], [(0, 0), (0, 1)]
    for layer in range(MAX_STACKED // 2):
        shape, other = (across, along) if layer % 2 else (along, across)
        for anchor in other:
            assert table.check(shape, MAX_LAYERS)[anchor] == layer + 1
            table.lay(shape, anchor)
    assert set(table.check(along, MAX_LAYERS).values()) == {MAX_LAYERS}
