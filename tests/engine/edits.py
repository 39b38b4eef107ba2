"""Edits that Hypothesis makes to JSON-like data: some careless, most plausible enough to pass validation."""

import copy
import json

from hypothesis import note
from hypothesis import strategies as st

EDGES = [0, 1, -1, 2, 3, 5, 8, 16, 31, 32, 63, 64, 100, 127, 128, 255, 256, 1000, 2**15, 2**31, 2**63, 10**30]
JUNK = [None, True, 0, 1.5, float("nan"), "", "?", "<é&>", [], [[]], {}, {"?": 0}]


def nodes(tree):
    yield tree
    if isinstance(tree, dict | list):
        for child in tree.values() if isinstance(tree, dict) else tree:
            yield from nodes(child)


def pick(draw, choices):
    return choices[draw(st.integers(0, len(choices) - 1))]


def pick_place(draw, tree):
    """A container and one of its keys, by a walk down that treats short and long branches alike."""
    path = []
    while True:
        path.append(pick(draw, list(tree) if isinstance(tree, dict) else range(len(tree))))
        child = tree[path[-1]]
        if not (isinstance(child, dict | list) and child) or draw(st.integers(0, 3)) == 0:
            return tree, path
        tree = child


def other_text(draw, text, samples):
    """Another string of the data, or this one with a word or a letter from one."""
    separator = pick(draw, [None, " ", ""])
    if separator is None or not text.strip():
        return pick(draw, samples)
    split = str.split if separator else list
    parts = split(text)
    parts[pick(draw, range(len(parts)))] = pick(draw, [*split(pick(draw, samples)), ""])
    return separator.join(parts)


def other_list(draw, items):
    cut = draw(st.integers(0, len(items)))
    shorter = items[:cut], items[:cut] + items[cut + 1 :]
    return pick(
        draw, [*shorter, items[::-1], items + items[cut:], items[cut : cut + 1] * len(items), items * 9]
    )


def other_value(draw, value, tree):
    alike = [node for node in nodes(tree) if type(node) is type(value) or value is None]
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return draw(
            st.sampled_from([value + 1, value - 1, 2 * value]) | st.integers(-2, 12) | st.sampled_from(EDGES)
        )
    if isinstance(value, str):
        return other_text(draw, value, alike)
    return other_list(draw, value) if isinstance(value, list) and value else pick(draw, alike)


def _move_or_swap(draw, tree, container, path):
    """Edits that keep the contents of the box."""
    key, value = path[-1], container[path[-1]]
    other, other_path = pick_place(draw, tree)
    target = other[other_path[-1]]
    if any(node is container for node in nodes(target)) or any(node is other for node in nodes(value)):
        return
    if isinstance(container, list) and isinstance(target, list) and not isinstance(value, list):
        note(f"move {path} to {other_path}")
        target.append(container.pop(key))
    elif type(value) is type(target) or None in (value, target):
        note(f"swap {path} with {other_path}")
        container[key], other[other_path[-1]] = target, value


def edited(draw, original, similar):
    """A copy of `original` with one to three edits. `similar` is other valid data to take parts from."""
    tree = copy.deepcopy(original)
    for _ in range(pick(draw, [1, 1, 1, 2, 3])):
        container, path = pick_place(draw, tree)
        key = path[-1]
        kind = pick(draw, ["change"] * 5 + ["move", "move", "borrow", "borrow", "junk", "delete"])
        if kind == "move":
            _move_or_swap(draw, tree, container, path)
        elif kind == "delete" and len(container) > 1:
            note(f"delete {path}")
            del container[key]
        else:
            if kind == "borrow":
                same_key = [node[key] for node in nodes(similar) if isinstance(node, dict) and key in node]
                value = pick(draw, same_key or [None])
            else:
                value = pick(draw, JUNK) if kind == "junk" else other_value(draw, container[key], tree)
            note(f"set {path} from {container[key]!r:.100} to {value!r:.200}")
            container[key] = json.loads(json.dumps(value))  # a copy in which no part is shared
    return tree
