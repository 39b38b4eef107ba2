"""Patterns among the cells of a hex board: straight runs, chains, and groups of an exact shape."""

from bee_envs.engine import each_bit, inline, jit, scratch
from bee_envs.engine.compiler.wide import (
    Cells,
    backward,
    count_cells,
    each_cell,
    first_cell,
    forward,
    load_cells,
    no_cells,
    one_cell,
    store_cells,
)
from bee_envs.placement.hexboard import STEPS, Footprint, first_group, neighbours
from bee_envs.placement.packing import Polyhex, first_fit

#: The number of axes of the hex board. They are the first three directions of `HEX`; the other three are
#: their opposites.
AXES = 3
MAX_CHAIN = 15
_STACK_WORDS = 4 * (MAX_CHAIN + 1)


@inline
def continued(cells: Cells, axis: int) -> Cells:
    """Those of `cells` whose next cell along `axis` (0 to 2, a direction of `HEX`) is one of them too."""
    return cells & backward(cells, STEPS[axis])


@jit
def longest_run(cells: Cells) -> int:
    """The length of the longest unbroken straight line among `cells`, on any axis."""
    longest = 0
    for axis in range(AXES):
        starts = cells
        length = 0
        while starts:
            starts = continued(starts, axis)
            length += 1
        longest = max(longest, length)
    return longest


@jit
def run_ends(cells: Cells, free: Cells) -> tuple[Cells, int]:
    """Find where the longest straight lines among `cells` could go on.

    Returns:
        The `free` cells just beyond the ends of those lines, and the greatest length that one of the lines
        could reach through `cells` and `free` ones.
    """
    length, ends, longest = longest_run(cells), no_cells(), 0
    for axis in range(AXES):
        step, starts = STEPS[axis], cells
        for _ in range(length - 1):
            starts = continued(starts, axis)
        ends |= backward(starts, step)
        for start in each_cell(starts):
            line = one_cell(start)
            for _ in range(length):
                line = forward(line, step)
            ends |= line
            line, before = one_cell(start), no_cells()
            while line != before:
                line, before = line | (forward(line, step) | backward(line, step)) & (cells | free), line
            longest = max(longest, count_cells(line))
    return ends & free, longest


@jit
def longest_chain(cells: Cells, enough: int) -> int:
    """The length of the longest path through `cells` on which only consecutive cells touch.

    Args:
        cells: The cells that the path may use.
        enough: The search stops at this length, and returns it. It may be at most 15.
    """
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
        clear = load_cells(frame[2:]) & ~end
        near = neighbours(end)
        store_cells(frame[4:], clear & near)
        store_cells(frame[6:], clear & ~near)
        length += 1
        longest = max(longest, length)
    return longest


@jit
def count_shaped_groups(cells: Cells, shape: Polyhex) -> int:
    """Count the connected groups of `cells` that are exactly `shape`, turned but not mirrored.

    A larger group that contains the shape does not count. `shape` may not be a zeroed record.
    """
    count = 0
    while count_cells(cells) >= shape.hexes:
        group = first_group(cells)
        cells &= ~group
        if count_cells(group) == shape.hexes and first_fit(shape, group, group):
            count += 1
    return count


@jit
def completions(shape: Polyhex, cells: Cells, free: Cells) -> Cells:
    """Find the `free` cells that would each complete a copy of `shape`, in any rotation.

    Args:
        shape: The shape to make.
        cells: The cells that can supply all of its hexes but one. None of them may be free.
        free: The cells on which the missing hex may lie.
    """
    found = no_cells()
    for rotation in each_bit(shape.rotations):
        offsets = shape.footprints[rotation].offsets
        whole = ~no_cells()
        one_short = no_cells()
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
    """Find the anchors at which one hex of the shape lies on `cells`. `part` counts the listed hexes from 0.

    The result may hold anchors that are off the board, so combine it with that of `fits`, using `&`.
    """
    return forward(backward(cells, footprint.offsets[part]), footprint.offsets[0])
