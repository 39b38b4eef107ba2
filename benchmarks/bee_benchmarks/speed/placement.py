"""The placement search against jitted cell-by-cell loops, on tableaus from real games of Queenz."""

from typing import Any

import numpy as np

import bee_agents
from bee_benchmarks.speed.timing import Probe
from bee_envs import Game
from bee_envs.engine import Array, bit, kernel
from bee_envs.engine.compiler.wide import WINDOW
from bee_envs.placement import PENTOMINOES, SQUARE
from bee_envs.placement.rows import BOARD_ROWS, find_anchors, mark, mark_square_neighbours
from bee_envs.placement.shapes import to_corner

GAMES = 10
MARGIN = 5
#: All 63 orientations of the pentominoes.
SHAPES = np.array(
    [
        to_corner(cells)
        for shape in PENTOMINOES.values()
        for cells in SQUARE.orientations(shape, True).values()
    ]
)


@kernel
def by_bitboards(squares: Array, counts: Array, shapes: Array, rows: Array, anchors: Array) -> None:
    for tableau in range(len(counts)):
        rows[:] = 0
        for square in squares[tableau, : counts[tableau]]:
            mark(rows[0], square[0], square[1])
            mark_square_neighbours(rows[1], square[0], square[1])
        for shape in range(len(shapes)):
            find_anchors(rows[0], rows[1], shapes[shape], anchors[tableau, shape])


@kernel
def by_cells(squares: Array, counts: Array, shapes: Array, grid: Array, anchors: Array) -> None:
    """Tries only anchors from which the shape could touch the tableau's box, and gives up at an overlap."""
    for tableau in range(len(counts)):
        grid[:] = 0
        right = bottom = 0
        for square in squares[tableau, : counts[tableau]]:
            grid[square[1] + 1, square[0] + 1] = 1
            right, bottom = max(right, square[0]), max(bottom, square[1])
        for shape in range(len(shapes)):
            cells, found = shapes[shape], anchors[tableau, shape]
            found[:] = 0
            width = height = 0
            for cell in range(len(cells)):
                width, height = max(width, cells[cell, 0] + 1), max(height, cells[cell, 1] + 1)
            for top in range(MARGIN - height, bottom + 2):
                for left in range(MARGIN - width, right + 2):
                    touches = 0
                    for cell in range(len(cells)):
                        x, y = left + cells[cell, 0] + 1, top + cells[cell, 1] + 1
                        if grid[y, x]:
                            touches = 0
                            break
                        touches |= grid[y - 1, x] | grid[y + 1, x] | grid[y, x - 1] | grid[y, x + 1]
                    if touches:
                        found[top] |= bit(left)


def _tableaus(game: Game) -> list[list[tuple[int, int]]]:
    """The mover's squares, with a margin, whenever `greedy` is about to lay a field beside them."""
    agent, found = bee_agents.make("greedy:beam=8", 0), []
    for seed in range(GAMES):
        state = game.new_state(seed)
        while not state.is_over:
            action = agent.act(state)
            if game.actions[action].kind == "lay":
                squares = state.to_dict()["seats"][state.player]["squares"]
                found.append([(x + MARGIN, y + MARGIN) for x, y, _ in squares])
            state.apply(action)
    return found


def placement_probes(game: Game) -> tuple[Probe, Probe]:
    """Bitboards, then loops. Each counts whole searches: one tableau, every orientation of every shape."""
    tableaus = _tableaus(game)
    counts = np.array([len(tableau) for tableau in tableaus])
    squares = np.array([tableau + [(0, 0)] * (counts.max() - len(tableau)) for tableau in tableaus])
    outputs = np.zeros((2, len(tableaus), len(SHAPES), WINDOW), np.int32)

    def probe_of(search: Any, board: Array, anchors: Array) -> Probe:
        def probe() -> float:
            game.compile(search)(squares, counts, SHAPES, board, anchors)
            return len(tableaus)

        probe()
        return probe

    fast = probe_of(by_bitboards, np.zeros((2, BOARD_ROWS), np.int32), outputs[0])
    slow = probe_of(by_cells, np.zeros((BOARD_ROWS, BOARD_ROWS), np.int8), outputs[1])
    if not (outputs.any() and np.array_equal(*outputs)):
        raise AssertionError("the two searches found different placements")
    return fast, slow
