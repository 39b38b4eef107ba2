"""Runs, chains and shaped groups, against plain searches over sets of coordinates."""

import random

import numpy as np

from bee_envs.engine import kernel
from bee_envs.engine.compiler.linker import Linker
from bee_envs.engine.compiler.wide import load_cells, store_cells
from bee_envs.placement import HEX
from bee_envs.placement.hexboard import covered_from_any, fits
from bee_envs.placement.patterns import (
    MAX_CHAIN,
    anchors_over,
    completions,
    count_shaped_groups,
    longest_chain,
    longest_run,
    run_ends,
)
from tests.placement.test_packing import BOARD, boards, cells_in, grown, placements, polyhexes


@kernel
def measure(shapes, regions, enough, found):
    shape, cells, free = shapes[0], load_cells(regions[0]), load_cells(regions[1])
    footprint = shape.footprints[0]
    store_cells(found[0], completions(shape, cells, free))
    store_cells(found[1], anchors_over(footprint, shape.hexes - 1, cells) & fits(footprint, cells | free))
    ends, reach = run_ends(cells, free)
    store_cells(found[2], ends)
    store_cells(found[3], covered_from_any(footprint, fits(footprint, cells | free)))
    return longest_run(cells), reach, longest_chain(cells, enough), count_shaped_groups(cells, shape)


MEASURE = Linker("patterns", {}).compile(measure)


def run_from(cell, step, cells):
    return 1 + run_from((cell[0] + step[0], cell[1] + step[1]), step, cells) if cell in cells else 0


def chain_from(chain, cells):
    ends = [cell for cell in HEX.neighbours(chain[-1]) if cell in cells and cell not in chain]
    ends = [cell for cell in ends if not set(HEX.neighbours(cell)) & set(chain[:-1])]
    return max((chain_from([*chain, end], cells) for end in ends), default=len(chain))


def test_patterns_agree_with_brute_force():
    dice, shaped = random.Random(0), 0
    for _ in range(400):
        shape, enough = grown(dice, dice.randint(1, 4)), dice.choice([0, 3, MAX_CHAIN, MAX_CHAIN])
        cells = set(dice.sample(sorted(BOARD), dice.randint(0, 40)))
        free, found = set(dice.sample(sorted(BOARD - cells), 30)), np.zeros((4, 2), np.int64)
        run, reach, chain, groups = MEASURE(polyhexes(shape), boards(cells, free), enough, found)
        assert run == max(
            (run_from(cell, step, cells) for cell in cells for step in HEX.directions), default=0
        )
        runs = [
            (cell, step) for cell in cells for step in HEX.directions if run_from(cell, step, cells) == run
        ]
        assert cells_in(found[2]) == free & {(q + run * dq, r + run * dr) for (q, r), (dq, dr) in runs}
        both = cells | free
        lines = [
            run_from(cell, (dq, dr), both) + run_from(cell, (-dq, -dr), both) - 1 for cell, (dq, dr) in runs
        ]
        assert reach == max(lines, default=0)
        assert chain == min(max((chain_from([cell], cells) for cell in cells), default=0), enough)
        options = list(placements(shape, cells | free, BOARD))
        copies = {frozenset(copy) for *_, copy in options}
        whole = [copy for copy in copies if copy == cells & copy.union(*map(HEX.neighbours, copy))]
        assert groups == len(whole)
        assert cells_in(found[0]) == {
            cell for copy in copies if len(copy & free) == 1 for cell in copy & free
        }
        dq, dr = shape[-1]
        assert cells_in(found[1]) == {
            (q, r) for k, (q, r), _ in options if k == 0 and (q + dq, r + dr) in cells
        }
        assert cells_in(found[3]) == {cell for k, _, copy in options if k == 0 for cell in copy}
        shaped += groups > 0 and len(shape) > 2
    assert shaped >= 10


def test_a_full_board_reaches_the_limits():
    found = np.zeros((4, 2), np.int64)
    assert MEASURE(polyhexes([(0, 0)]), boards(BOARD, ()), MAX_CHAIN, found) == (11, 11, MAX_CHAIN, 0)
