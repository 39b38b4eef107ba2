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
#: Above every layer.
NO_LAYER = 127

#: From a cell to the far end of each kind of link: east, south-west, south-east, and (for a lone hex) itself.
LINK_STEPS = np.array([1, STRIDE - 1, STRIDE, 0])
LINK_KINDS = len(LINK_STEPS)
TO_ITSELF = LINK_KINDS - 1


class Stack(Record):
    layers: Annotated[Int64s, MAX_LAYERS, 2]  # the cells that each layer's tiles lie on
    level: Annotated[Int64s, LINK_KINDS, 2]  # the cells whose link ends on the board, at their own height
    joined: Annotated[Int64s, LINK_KINDS, 2]  # the cells whose link ends on their own top tile


class Piece(Record):
    """A connected shape in one rotation, with the links that hold it together."""

    footprint: Footprint
    link_offsets: Annotated[Int8s, MAX_TILE - 1]  # where each link starts, as in the footprint
    link_kinds: Annotated[Int8s, MAX_TILE - 1]
    links: Int8


def fill_piece(piece: Piece, shape: Sequence[Cell]) -> None:
    fill_footprint(piece.footprint, shape)
    offsets, steps = piece.footprint.offsets[: len(shape)].tolist(), LINK_STEPS.tolist()
    reached, links = offsets[:1], []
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
    return cells & backward(cells, LINK_STEPS[kind])


@jit
def clear_stack(stack: Stack, board: Cells) -> None:
    """Make it the bare `board`."""
    clear_record(stack)
    for kind in range(LINK_KINDS):
        store_cells(stack.level[kind], links_within(board, kind))


@inline
def platform(stack: Stack, layer: int) -> Cells:
    """The cells whose top tile is on `layer`."""
    return load_cells(stack.layers[layer - 1]) & ~load_cells(stack.layers[layer])


@inline
def stack_tile(stack: Stack, cells: Cells, layer: int) -> None:
    """Lay a tile where it can rest. A stack holds up to `MAX_STACKED`."""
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
    """The anchors, on all layers, at which the piece lies level, and not on a single tile."""
    kind, offset = piece.link_kinds[0], piece.link_offsets[0]
    level, joined = (
        backward(load_cells(stack.level[kind]), offset),
        backward(load_cells(stack.joined[kind]), offset),
    )
    for link in range(1, piece.links):
        kind, offset = piece.link_kinds[link], piece.link_offsets[link]
        level &= backward(load_cells(stack.level[kind]), offset)
        joined &= backward(load_cells(stack.joined[kind]), offset)
    return forward(level & ~joined, piece.footprint.offsets[0])


@inline
def up_to_layer(stack: Stack, cells: Cells, layer: int) -> Cells:
    """Those of `cells` on which a tile would lie on `layer` or lower."""
    return cells & ~load_cells(stack.layers[layer - 1])


@inline
def lowest_layer(stack: Stack, cells: Cells) -> int:
    """The lowest layer on which a tile would lie at any of `cells`, or `NO_LAYER` if there are none."""
    if not cells:
        return NO_LAYER
    layer = 1
    while not up_to_layer(stack, cells, layer):
        layer += 1
    return layer


@inline
def count_bare_links(stack: Stack) -> int:
    """How many pairs of neighbouring cells are both bare."""
    links = 0
    for kind in range(TO_ITSELF):
        links += count_cells(up_to_layer(stack, load_cells(stack.level[kind]), 1))
    return links
