"""Connected groups and cell numbering, jitted and as plain Python, against sets of coordinates."""

import random
from typing import Annotated

import numpy as np
import pytest

from bee_envs.engine import GameState, Int64s, kernel, new_records
from bee_envs.engine.compiler.linker import Linker
from bee_envs.engine.compiler.wide import load_cells, store_cells
from bee_envs.placement import HEX, hexboard
from bee_envs.placement.groups import connected_pieces

FIRST_ACTION = 50


class Board(GameState, players=1, actions=FIRST_ACTION + hexboard.CELL_COUNT):
    cells: Annotated[Int64s, 2]


@kernel
def describe(boards, touching, pieces):
    cells = load_cells(boards[0].cells)
    hexboard.allow_cells(boards[0], FIRST_ACTION, cells)
    return hexboard.count_groups(cells), hexboard.largest_group(cells), connected_pieces(touching, pieces, 1)


def groups_of(cells):
    left, groups = list(cells), []
    while left:
        groups.append([left.pop(0)])
        for cell in groups[-1]:
            groups[-1] += [near for near in HEX.neighbours(cell) if near in left]
            left = [other for other in left if other not in groups[-1]]
    return groups


@pytest.mark.parametrize(
    "run", [describe, Linker("test_groups", {}).compile(describe)], ids=["python", "jitted"]
)
def test_groups_and_actions_match_the_coordinates(run):
    dice = random.Random(0)
    for _ in range(100):
        cells, boards = dice.sample(hexboard.COORDINATES, dice.randint(1, 60)), new_records(Board)
        store_cells(boards["cells"][0], hexboard.cells_at(cells))
        touching = np.array(
            [sum(1 << cells.index(n) for n in HEX.neighbours(c) if n in cells) for c in cells]
        )
        groups = groups_of(cells)
        first = sum(1 << cells.index(cell) for cell in groups[0])
        assert run(boards, touching, 2 ** len(cells) - 1) == (len(groups), max(map(len, groups)), first)
        allowed = np.flatnonzero(np.unpackbits(boards["legal"].view(np.uint8), bitorder="little"))
        assert {hexboard.COORDINATES[action - FIRST_ACTION] for action in allowed} == set(cells)
