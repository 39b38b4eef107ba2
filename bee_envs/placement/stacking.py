"""The placement search for tiles that stack: each lies level, on a hex board or on two or more others.

A *link* joins a cell to a neighbour. A `Stack` knows which links are level and which lie within one tile. A
shape is held together by up to three links, so it can rest wherever all of those are level and not all are
within one tile. That searches every layer at once. Layers count from 1.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from bee_envs.engine import Int8, Int8s, Int64s, Record, clear_record, inline, jit
from bee_envs.engine.compiler.wide import Cells, backward, count_cells, forward, load_cells, store_cells
from bee_envs.placement.hexboard import MAX_TILE, STRIDE, Footprint, fill_footprint
from bee_envs.placement.shapes import Cell

MAX_STACKED = 52
#: Every layer that bears another has two tiles, and the search looks one layer above the highest.
MAX_LAYERS = MAX_STACKED // 2 + 1
#: A number above every layer, which `lowest_layer` gives for no cells.
NO_LAYER = 127

#: From a cell to the far end of each kind of link: east, south-west, south-east, and (for a lone hex) itself.
LINK_STEPS = np.array([1, STRIDE - 1, STRIDE, 0])
LINK_KINDS = len(LINK_STEPS)
#: The kind of link from a cell to itself. It is also the number of the other kinds, which come before it: to
#: the east, the south-west and the south-east.
TO_ITSELF = LINK_KINDS - 1


class Stack(Record):
    """A record for a hex board on which up to 52 tiles lie in layers. Begin with `clear_stack`.

    A tile lies level, either on the bare board or on at least two other tiles. Layers count from 1. A *link*
    joins a cell to one of its neighbours.

    Attributes:
        layers: For each layer, the cells that its tiles lie on.
        level: For each kind of link, the cells whose link ends on the board at their own height.
        joined: For each kind of link, the cells whose link ends on their own top tile.

    Example:
        >>> from bee_envs.engine import blank
        >>> from bee_envs.placement import cells_at
        >>> stack, domino = blank(Stack), blank(Piece)
        >>> fill_piece(domino, [(0, 0), (1, 0)])
        >>> clear_stack(stack, cells_at([(0, 0), (1, 0), (2, 0), (3, 0)]))
        >>> stack_tile(stack, cells_at([(0, 0), (1, 0)]), 1)
        >>> stack_tile(stack, cells_at([(2, 0), (3, 0)]), 1)
        >>> resting_places(stack, domino) == cells_at([(1, 0)])  # only across the two
        True
    """

    layers: Annotated[Int64s, MAX_LAYERS, 2]
    level: Annotated[Int64s, LINK_KINDS, 2]
    joined: Annotated[Int64s, LINK_KINDS, 2]


class Piece(Record):
    """A record for a shape in one rotation that can be laid on a `Stack`. `fill_piece` fills it.

    Attributes:
        footprint: The shape, for `covered` and `cell_under`.
        link_offsets: Where each link that holds the shape together starts, as in the footprint's `offsets`.
        link_kinds: The direction of each link.
        links: The number of links.
    """

    footprint: Footprint
    link_offsets: Annotated[Int8s, MAX_TILE - 1]
    link_kinds: Annotated[Int8s, MAX_TILE - 1]
    links: Int8


def fill_piece(piece: Piece, shape: Sequence[Cell]) -> None:
    """Write a shape into a zeroed `Piece`. Plain Python only, as in a game's `fill_rules`.

    Args:
        piece: The record to fill.
        shape: One to four connected hexes (q, r), which is not checked. The first is the anchor.
    """
    fill_footprint(piece.footprint, shape)
    offsets = piece.footprint.offsets[: len(shape)].tolist()
    steps = LINK_STEPS.tolist()
    reached = offsets[:1]
    links = []
    for start in reached:
        for end in offsets:
            if end not in reached and abs(end - start) in steps:
                reached.append(end)
                links.append((min(start, end), steps.index(abs(end - start))))
    for link in links or [(0, TO_ITSELF)]:
        piece.link_offsets[piece.links], piece.link_kinds[piece.links] = link
        piece.links += 1


@inline
def links_within(cells: Cells, kind: int) -> Cells:
    """Those of `cells` whose link of this `kind` ends on one of them too."""
    return cells & backward(cells, LINK_STEPS[kind])


@jit
def clear_stack(stack: Stack, board: Cells) -> None:
    """Take every tile off the stack, and give it a bare board that is made of the cells of `board`."""
    clear_record(stack)
    for kind in range(LINK_KINDS):
        store_cells(stack.level[kind], links_within(board, kind))


@inline
def platform(stack: Stack, layer: int) -> Cells:
    """The cells whose top tile is on `layer`."""
    return load_cells(stack.layers[layer - 1]) & ~load_cells(stack.layers[layer])


@inline
def stack_tile(stack: Stack, cells: Cells, layer: int) -> None:
    """Lay a tile on the stack. Nothing is checked, and a stack holds at most 52 tiles.

    Args:
        stack: The stack to change.
        cells: The cells that are `covered` at one of the tile's `resting_places`.
        layer: The layer that it will lie on, which is the `lowest_layer` of those cells.
    """
    store_cells(stack.layers[layer - 1], load_cells(stack.layers[layer - 1]) | cells)
    raised = platform(stack, layer)
    for kind in range(LINK_KINDS):
        untouched = ~(cells | backward(cells, LINK_STEPS[kind]))
        store_cells(stack.level[kind], load_cells(stack.level[kind]) & untouched | links_within(raised, kind))
        store_cells(
            stack.joined[kind], load_cells(stack.joined[kind]) & untouched | links_within(cells, kind)
        )


@inline
def resting_places(stack: Stack, piece: Piece) -> Cells:
    """Find every anchor, on any layer, at which the piece lies level and not on just one tile."""
    kind = piece.link_kinds[0]
    offset = piece.link_offsets[0]
    level = backward(load_cells(stack.level[kind]), offset)
    joined = backward(load_cells(stack.joined[kind]), offset)
    for link in range(1, piece.links):
        kind = piece.link_kinds[link]
        offset = piece.link_offsets[link]
        level &= backward(load_cells(stack.level[kind]), offset)
        joined &= backward(load_cells(stack.joined[kind]), offset)
    return forward(level & ~joined, piece.footprint.offsets[0])


@inline
def up_to_layer(stack: Stack, cells: Cells, layer: int) -> Cells:
    """Those of `cells` on which a new tile would lie on `layer` or lower. Layer 1 gives the bare ones."""
    return cells & ~load_cells(stack.layers[layer - 1])


@inline
def lowest_layer(stack: Stack, cells: Cells) -> int:
    """The lowest layer on which a new tile would lie at any of `cells`, or `NO_LAYER` if there are none."""
    if not cells:
        return NO_LAYER
    layer = 1
    while not up_to_layer(stack, cells, layer):
        layer += 1
    return layer


@inline
def count_bare_links(stack: Stack) -> int:
    """Count the pairs of neighbouring cells that are both bare, as a measure of the room that is left."""
    links = 0
    for kind in range(TO_ITSELF):
        links += count_cells(up_to_layer(stack, load_cells(stack.level[kind]), 1))
    return links
