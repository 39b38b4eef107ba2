"""The look-ahead, against a search over sets of coordinates that takes no shortcut."""

import random
from collections import Counter

import numpy as np

from bee_envs.engine import kernel
from bee_envs.engine.compiler.linker import Linker
from bee_envs.engine.compiler.wide import each_cell, load_cells, store_cells
from bee_envs.engine.toolkit.records import blank, narrow
from bee_envs.placement import HEX, hexagon
from bee_envs.placement.hexboard import cells_at, coordinates_of
from bee_envs.placement.packing import (
    Polyhex,
    can_go_first,
    can_lay_all,
    fill_polyhex,
    safe_anchors,
    safe_rotations,
)

BOARD = set(hexagon(5))


def grown(dice, size, start=(0, 0), within=BOARD):
    cells = [start][:size]
    while len(cells) < size:
        near = dice.choice(HEX.neighbours(dice.choice(cells[-3:] if dice.random() < 0.7 else cells)))
        if near in within and near not in cells:
            cells.append(near)
    return cells


def polyhexes(*shapes):
    records = [blank(Polyhex) for _ in shapes]
    for record, shape in zip(records, shapes, strict=True):
        if shape:
            fill_polyhex(record, shape)
    return np.concatenate([narrow(Polyhex, record) for record in records])


def boards(*sets):
    words = np.zeros((len(sets), 2), np.int64)
    for row, cells in zip(words, sets, strict=True):
        store_cells(row, cells_at(cells))
    return words


def cells_in(words):
    return set(map(coordinates_of, each_cell(load_cells(words))))


def placements(shape, free, contact):
    for rotation in range(6):
        turned = HEX.transform(shape, rotation)
        for q, r in free:
            cells = {(q + dq, r + dr) for dq, dr in turned}
            if cells <= free and cells & contact:
                yield rotation, (q, r), cells


def after(cells, free, contact):
    return free - cells, contact.union(*map(HEX.neighbours, cells))


def all_fit(shapes, free, contact):
    return not shapes or any(
        all_fit(shapes[:index] + shapes[index + 1 :], *after(cells, free, contact))
        for index, shape in enumerate(shapes)
        for cells in {frozenset(cells) for *_, cells in placements(shape, free, contact)}
    )


@kernel
def look_ahead(shapes, regions, anchors):
    first, second, third, free, contact = (
        shapes[0],
        shapes[1],
        shapes[2],
        load_cells(regions[0]),
        load_cells(regions[1]),
    )
    for rotation in range(6):
        store_cells(anchors[rotation], safe_anchors(first.footprints[rotation], second, third, free, contact))
    return (
        can_lay_all(first, second, third, free, contact),
        can_go_first(first, second, third, free, contact),
        safe_rotations(first, second, third, free, contact),
    )


def test_the_look_ahead_agrees_with_brute_force():
    dice, search, seen = random.Random(0), Linker("packing", {}).compile(look_ahead), Counter()
    for _ in range(2000):
        shapes = [grown(dice, dice.randint(fewest, 4)) for fewest in (1, 0, 0)]
        hand, laid_count = [shape for shape in shapes if shape], dice.randint(0, 2)
        needed = sum(map(len, hand))
        spaces = grown(dice, max(laid_count + needed + dice.randint(-1, 5), 2), dice.choice(sorted(BOARD)))
        laid = set(spaces[:laid_count])
        free, contact = after(laid, set(spaces), {spaces[0]})
        anchors = np.zeros((6, 2), np.int64)
        fits, goes_first, rotations = search(polyhexes(*shapes), boards(free, contact & BOARD), anchors)
        assert fits == all_fit(hand, free, contact), (shapes, free, contact)
        if needed > len(free):
            continue
        options = list(placements(hand[0], free, contact))
        safe = {
            (k, anchor) for k, anchor, cells in options if all_fit(hand[1:], *after(cells, free, contact))
        }
        assert {(k, anchor) for k in range(6) for anchor in cells_in(anchors[k])} == safe, (
            shapes,
            free,
            contact,
        )
        assert (goes_first, rotations) == (bool(safe), sum({1 << k for k, _ in safe}))
        large = [shape for shape in hand if len(shape) > 1]
        seen.update(
            no_room=not fits,
            order_matters=fits and not safe,
            some_strand=0 < len(safe) < len(options),
            single_is_a_bridge=fits and not all_fit(large, free, contact),
        )
    assert min(seen.values()) >= 20, seen
