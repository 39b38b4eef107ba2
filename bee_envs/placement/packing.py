"""The exact look-ahead on a hex board: can up to three shapes all be laid, and where may the next one go?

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
from bee_envs.engine.compiler.wide import Cells, count_cells, each_cell, first_cell, no_cells, one_cell
from bee_envs.engine.toolkit.piles import as_bits
from bee_envs.placement.hexboard import Footprint, covered, fill_footprint, fits, neighbours, overlaps
from bee_envs.placement.shapes import HEX, Cell

ROTATIONS = len(HEX.directions)


class Polyhex(Record):
    """A connected shape of up to four hexes in every rotation. A zeroed one stands for no shape."""

    footprints: Annotated[list[Footprint], ROTATIONS]
    rotations: Int8  # a bit for each one that gives a new outline
    repeats: Int8  # a bit for each one that gives the first outline
    hexes: Int8


def distinct_rotations(shape: Sequence[Cell], contents: Sequence[object] | None = None) -> int:
    """A bit for each rotation that looks like no lower one, with `contents` (one a cell) on the shape."""
    return as_bits(HEX.orientations(shape, False, contents))


def fill_polyhex(polyhex: Polyhex, shape: Sequence[Cell]) -> None:
    for rotation in range(ROTATIONS):
        fill_footprint(polyhex.footprints[rotation], HEX.transform(shape, rotation))
    polyhex.rotations = distinct_rotations(shape)
    polyhex.repeats = (2**ROTATIONS - 1) // polyhex.rotations
    polyhex.hexes = len(shape)


@inline
def anchors_of(footprint: Footprint, free: Cells, contact: Cells) -> Cells:
    """Where the shape can be laid now, whatever becomes of the others."""
    return fits(footprint, free) & overlaps(footprint, contact)


@jit
def first_fit(shape: Polyhex, free: Cells, contact: Cells) -> Cells:
    """The cells under one placement of the shape, in any rotation; none if it has no placement."""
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
    free, contact = free & ~cells, contact | neighbours(cells)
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
    """Whether `shape` can be laid so that the other two still can. There must be enough free cells."""
    for rotation in each_bit(shape.rotations):
        if _has_safe_anchor(shape.footprints[rotation], one, other, free, contact):
            return True
    return False


@jit
def can_lay_all(first: Polyhex, second: Polyhex, third: Polyhex, free: Cells, contact: Cells) -> bool:
    """Whether all three can be laid, in some order."""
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
    """A bit for each of the six rotations in which `shape` can go first. See `can_go_first`."""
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
    """Every anchor at which the shape leaves room for the other two. See `can_go_first`."""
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
