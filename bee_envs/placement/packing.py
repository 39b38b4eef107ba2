"""Packing on a hex board: whether up to three shapes can all be laid, and where the next one may go.

A shape must lie on `free` cells and cover a `contact` cell, and its neighbours then become contact cells too.
So the order matters: one shape may be the bridge to the only room for another. Every free cell must be joined
to a contact cell through free cells. Laying a shape keeps that true.

Two shortcuts spare most of the search, and neither changes an answer:

- While any cell is free, some free cell is a contact cell. So if there are enough free cells for all the
  shapes, single hexes always fit last, and matter only as bridges.
- A *witness* is one way to lay the other shapes. It clears every placement that does not overlap it.
"""

from collections.abc import Sequence
from typing import Annotated

from bee_envs.engine import Int8, Record, bit, each_bit, inline, jit
from bee_envs.engine.compiler.wide import (
    Cells,
    backward_by_all,
    backward_by_any,
    count_cells,
    each_cell,
    first_cell,
    forward,
    no_cells,
    one_cell,
)
from bee_envs.engine.toolkit.piles import as_bits
from bee_envs.placement.hexboard import Footprint, covered, fill_footprint, neighbours, overlaps
from bee_envs.placement.shapes import HEX, Cell

#: The number of ways to turn a shape on the hex board, which is 6.
ROTATIONS = len(HEX.directions)


class Polyhex(Record):
    """A record for a connected shape of up to four hexes in every rotation. `fill_polyhex` fills it.

    A zeroed one stands for no shape, which is how to ask about fewer than three.

    Attributes:
        footprints: The shape in each of the six rotations.
        rotations: One bit for each rotation that gives a new outline.
        repeats: One bit for each rotation that gives the first outline.
        hexes: The number of hexes.
    """

    footprints: Annotated[list[Footprint], ROTATIONS]
    rotations: Int8
    repeats: Int8
    hexes: Int8


def distinct_rotations(shape: Sequence[Cell], contents: Sequence[object] | None = None) -> int:
    """Find the rotations of a shape that look like no earlier one. Plain Python only.

    Args:
        shape: Its hexes (q, r).
        contents: What is printed on each hex, if that tells rotations apart.

    Returns:
        One bit for each such rotation.

    Example:
        >>> domino = [(0, 0), (1, 0)]
        >>> bin(distinct_rotations(domino)), bin(distinct_rotations(domino, ["tree", "log"]))
        ('0b111', '0b111111')
    """
    return as_bits(HEX.orientations(shape, False, contents))


def fill_polyhex(polyhex: Polyhex, shape: Sequence[Cell]) -> None:
    """Write a shape into a `Polyhex`. Plain Python only, as in a game's `fill_rules`.

    Args:
        polyhex: The record to fill.
        shape: One to four connected hexes (q, r), which is not checked. The first is the anchor.
    """
    for rotation in range(ROTATIONS):
        fill_footprint(polyhex.footprints[rotation], HEX.transform(shape, rotation))
    polyhex.rotations = distinct_rotations(shape)
    polyhex.repeats = (2**ROTATIONS - 1) // polyhex.rotations
    polyhex.hexes = len(shape)


@inline
def anchors_of(footprint: Footprint, free: Cells, contact: Cells) -> Cells:
    """Find every anchor at which the shape lies on `free` cells and covers at least one `contact` cell.

    Where a tile must touch earlier ones, `contact` is their `neighbours`. `safe_anchors` also leaves room
    for the tiles that are still to come.
    """
    offsets = footprint.offsets  # as `fits(...) & overlaps(...)`, with one shift fewer
    return forward(backward_by_all(free, offsets) & backward_by_any(contact, offsets), offsets[0])


@jit
def first_fit(shape: Polyhex, free: Cells, contact: Cells) -> Cells:
    """Find one placement, in any rotation, that lies on `free` cells and covers a `contact` cell.

    Returns:
        The cells under the shape there. The set is empty if there is no such placement.
    """
    for rotation in each_bit(shape.rotations):
        footprint = shape.footprints[rotation]
        anchors = anchors_of(footprint, free, contact)
        if anchors:
            return covered(footprint, first_cell(anchors))
    return no_cells()


@inline
def _are_singles(one: Polyhex, other: Polyhex) -> bool:
    return max(one.hexes, other.hexes) <= 1


@jit
def _witness(one: Polyhex, other: Polyhex, free: Cells, contact: Cells) -> Cells:
    """The cells under a first try at laying two shapes, single hexes aside. None proves nothing."""
    if one.hexes < other.hexes:
        one, other = other, one
    cells = first_fit(one, free, contact)
    if other.hexes <= 1 or not cells:
        return cells
    more = first_fit(other, free & ~cells, contact | neighbours(cells))
    return cells | more if more else more


@inline
def _fits_nowhere(shape: Polyhex, free: Cells) -> bool:
    return shape.hexes > 1 and not first_fit(shape, free, free)


@jit
def _can_lay_in_order(first: Polyhex, second: Polyhex, free: Cells, contact: Cells) -> bool:
    for rotation in each_bit(first.rotations):
        footprint = first.footprints[rotation]
        for anchor in each_cell(anchors_of(footprint, free, contact)):
            cells = covered(footprint, anchor)
            if first_fit(second, free & ~cells, contact | neighbours(cells)):
                return True
    return False


@jit
def _leaves_room(cells: Cells, one: Polyhex, other: Polyhex, free: Cells, contact: Cells) -> bool:
    """Whether two shapes, not both single, can be laid in some order once `cells` are covered."""
    free = free & ~cells
    contact = contact | neighbours(cells)
    if one.hexes < other.hexes:
        one, other = other, one
    if other.hexes <= 1:
        reach = contact | neighbours(contact & free) if other.hexes else contact
        return bool(first_fit(one, free, reach))
    return _can_lay_in_order(one, other, free, contact) or _can_lay_in_order(other, one, free, contact)


@jit
def _has_safe_anchor(footprint: Footprint, one: Polyhex, other: Polyhex, free: Cells, contact: Cells) -> bool:
    anchors = anchors_of(footprint, free, contact)
    if _are_singles(one, other):
        return bool(anchors)
    for anchor in each_cell(anchors):
        if _leaves_room(covered(footprint, anchor), one, other, free, contact):
            return True
    return False


@jit
def can_go_first(shape: Polyhex, one: Polyhex, other: Polyhex, free: Cells, contact: Cells) -> bool:
    """Whether `shape` can be laid now so that two other shapes can still be laid afterwards, in some order.

    Args:
        shape: The shape to lay first.
        one: Another shape, or a zeroed `Polyhex` for none.
        other: The same.
        free: The empty cells. There must be at least as many as the three shapes have hexes, and each must
            be joined to a `contact` cell through free cells.
        contact: A shape must cover one of these. The neighbours of each shape that is laid are added.
    """
    for rotation in each_bit(shape.rotations):
        if _has_safe_anchor(shape.footprints[rotation], one, other, free, contact):
            return True
    return False


@jit
def can_lay_all(first: Polyhex, second: Polyhex, third: Polyhex, free: Cells, contact: Cells) -> bool:
    """Whether three shapes can all be laid, in some order. The answer is exact.

    The arguments are those of `can_go_first`, except that there may be too few `free` cells.
    """
    if first.hexes + second.hexes + third.hexes > count_cells(free):
        return False
    if second.hexes < third.hexes:
        second, third = third, second
    if first.hexes < third.hexes:
        first, third = third, first
    if _are_singles(first, second) or (third.hexes <= 1 and _witness(first, second, free, contact)):
        return True
    if _fits_nowhere(first, free) or _fits_nowhere(second, free) or _fits_nowhere(third, free):
        return False
    return (
        can_go_first(first, second, third, free, contact)
        or can_go_first(second, first, third, free, contact)
        or can_go_first(third, first, second, free, contact)
    )


@jit
def safe_rotations(shape: Polyhex, one: Polyhex, other: Polyhex, free: Cells, contact: Cells) -> int:
    """Find the rotations in which `shape` can be laid so that `one` and `other` still can.

    The arguments are those of `can_go_first`.

    Returns:
        One bit for each of the six rotations that is safe, including those that repeat an outline.
    """
    witness = no_cells() if _are_singles(one, other) else _witness(one, other, free, contact)
    is_proof = bool(witness) or _are_singles(one, other)
    safe = 0
    for rotation in each_bit(shape.rotations):
        footprint = shape.footprints[rotation]
        is_clear = is_proof and bool(anchors_of(footprint, free & ~witness, contact))
        if is_clear or _has_safe_anchor(footprint, one, other, free, contact):
            safe |= bit(rotation)
    return safe * shape.repeats


@jit
def safe_anchors(footprint: Footprint, one: Polyhex, other: Polyhex, free: Cells, contact: Cells) -> Cells:
    """Find every anchor at which the shape can be laid so that `one` and `other` still can.

    The arguments are those of `can_go_first`, except that `footprint` is the shape in one rotation.
    """
    safe = anchors_of(footprint, free, contact)
    in_doubt = no_cells() if _are_singles(one, other) else safe
    while in_doubt:
        anchor = first_cell(in_doubt)
        cells = covered(footprint, anchor)
        witness = _witness(one, other, free & ~cells, contact)
        if witness:
            in_doubt &= overlaps(footprint, witness)
        else:
            in_doubt &= ~one_cell(anchor)
            if not _leaves_room(cells, one, other, free, contact):
                safe &= ~one_cell(anchor)
    return safe
