"""Patterns among the cells of a hex board: straight runs, chains, and groups of an exact shape."""

from bee_envs.engine import each_bit, inline, jit, scratch
from bee_envs.engine.compiler.wide import (
    Cells,
    backward,
    count_cells,
    first_cell,
    forward,
    load_cells,
    no_cells,
    one_cell,
    store_cells,
)
from bee_envs.placement.hexboard import STEPS, Footprint, first_group, neighbours
from bee_envs.placement.packing import Polyhex, first_fit

#: The first three directions of `HEX`; the others are their opposites.
AXES = 3
MAX_CHAIN = 15
_STACK_WORDS = 4 * (MAX_CHAIN + 1)


@inline
def continued(cells: Cells, axis: int) -> Cells:
    """Those of `cells` whose next cell along `axis` is one of them too."""
    return cells & backward(cells, STEPS[axis])


@jit
def longest_run(cells: Cells) -> int:
    """The length of the longest unbroken straight line."""
    longest = 0
    for axis in range(AXES):
        starts, length = cells, 0
        while starts:
            starts = continued(starts, axis)
            length += 1
        longest = max(longest, length)
    return longest


@jit
def longest_chain(cells: Cells, enough: int) -> int:
    """The length of the longest path on which only consecutive cells touch, up to `enough` (≤ MAX_CHAIN)."""
    # For each length so far: the cells still to try next, and those that the chain does not yet touch.
    stack = scratch(_STACK_WORDS)
    store_cells(stack, cells)
    store_cells(stack[2:], cells)
    longest = length = 0
    while length >= 0 and longest < enough:
        frame = stack[4 * length :]
        untried = load_cells(frame)
        if not untried:
            length -= 1
            continue
        end = one_cell(first_cell(untried))
        store_cells(frame, untried & ~end)
        clear, near = load_cells(frame[2:]) & ~end, neighbours(end)
        store_cells(frame[4:], clear & near)
        store_cells(frame[6:], clear & ~near)
        length += 1
        longest = max(longest, length)
    return longest


@jit
def count_shaped_groups(cells: Cells, shape: Polyhex) -> int:
    """How many whole connected groups are exactly `shape`, turned but not mirrored."""
    count = 0
    while count_cells(cells) >= shape.hexes:
        group = first_group(cells)
        cells &= ~group
        if count_cells(group) == shape.hexes and first_fit(shape, group, group):
            count += 1
    return count


@jit
def completions(shape: Polyhex, cells: Cells, free: Cells) -> Cells:
    """The `free` cells that would each make a copy of `shape` with some of `cells`, which are not free."""
    found = no_cells()
    for rotation in each_bit(shape.rotations):
        offsets = shape.footprints[rotation].offsets
        whole, one_short = ~no_cells(), no_cells()
        for part in range(shape.hexes):
            present = backward(cells, offsets[part])
            one_short = one_short & present | whole & backward(free, offsets[part])
            whole &= present
        if one_short:
            for part in range(shape.hexes):
                found |= forward(one_short, offsets[part])
    return found & free


@inline
def anchors_over(footprint: Footprint, part: int, cells: Cells) -> Cells:
    """The anchors at which the shape's hex number `part` lies on `cells`. AND the result with `fits`."""
    return forward(backward(cells, footprint.offsets[part]), footprint.offsets[0])
