"""Component files: what is in the box, each value with its provenance.

A game's own file is a tree whose leaves are tables of `value`, `provenance` and `note`. A user's file is laid
over it, and may hold only what it changes, as such tables or as bare values.

When a game's own values are corrected, they become a new *edition*. The values that they replace move to a
file beside the game's own, `components.earlier.toml`, under the number of the last edition that had them. So
what was stored with an earlier edition can still be played with it.
"""

import contextlib
import copy
import functools
import json
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bee_envs.engine.spec import GameSpec
from bee_envs.support.checks import MAX_DEPTH, check_integer, plain
from bee_envs.support.errors import BadInputError, brief, require, unknown
from bee_envs.support.files import parse_toml, read_text

FORMAT = 1
PROVENANCES = ("printed", "reported", "assumed")
_LEAF_KEYS = ("value", "provenance", "note", "corrected")
_HEADING = """\
# Edit the values, or keep only those that you change, and pass the file to --components.
# A value that you change counts as "assumed". If it is what your box has, add `corrected = true` below it.

"""

ComponentSource = str | os.PathLike[str] | Mapping[str, Any] | None


@dataclass(frozen=True)
class Component:
    """One value of a game's box.

    Attributes:
        value: A number, a name, or a list or table of them.
        provenance: Where it comes from: "printed", "reported" or "assumed".
        note: What it means, and what its limits are.
        changed: Whether it differs from the value in the game's own file.
    """

    value: Any
    provenance: str
    note: str = ""
    changed: bool = False


#: Components by dotted key.
Entries = Mapping[str, Component]


def fold(text: str) -> str:
    """Text as it is compared: composed accents, ordinary letter forms, single spaces, lower case."""
    lower = unicodedata.normalize("NFKC", re.sub("[\u200b\ufeff\xad]", "", text)).lower()
    return " ".join(unicodedata.normalize("NFC", lower).split())


def fold_key(key: object) -> str:
    return re.sub("[ -]", "_", fold(str(key)))


def _fold_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    folded: dict[str, Any] = {}
    for key, value in table.items():
        require(fold_key(key) not in folded, f"the key {brief(key)} is given twice, in different spellings")
        folded[fold_key(key)] = value
    return folded


def fold_value(value: Any) -> Any:
    if isinstance(value, str):
        text = fold(value)
        if re.search("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffd]", text):
            raise BadInputError(f"{brief(text)} holds a control code or an unreadable letter; use UTF-8")
        return text
    if isinstance(value, list):
        return [fold_value(item) for item in value]
    if isinstance(value, dict):
        return {key: fold_value(item) for key, item in _fold_keys(value).items()}
    return value


def _leaves(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    for key, node in _fold_keys(tree).items():
        table = _fold_keys(node) if isinstance(node, dict) else {"value": node}
        if "value" in table:
            yield prefix + key, table
        else:
            yield from _leaves(table, f"{prefix}{key}.")


def parse_value(text: str) -> Any:
    """A value typed on the command line: TOML if it is that, even a list without brackets, else the text."""
    for toml in (text, f"[{text}]") if "," in text else (text,):
        with contextlib.suppress(BadInputError):
            return parse_toml(f"value = {toml}", "the value")["value"]
    return text


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ((key, item) for key, item in value.items() if item is not None)
        return "{ " + ", ".join(f"{_toml_key(key)} = {_toml(item)}" for key, item in pairs) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _toml_key(key: str) -> str:
    return key if re.fullmatch(r"\w+", key, re.ASCII) else _toml(key)


def _toml_lines(value: Any) -> str:
    text = _toml(value)
    if len(text) <= 100 or not isinstance(value, list):
        return text
    return "[\n" + "".join(f"    {_toml(item)},\n" for item in value) + "]"


class Components(Mapping[str, Component]):
    """A game's components by dotted key, such as `crops.grass.points`. They never change.

    Get them from `game.components`. Each is a `Component`.

    Args:
        game: The game's name.
        own: The values of the game's own file.
        own_text: That file's text.
        earlier: For each earlier edition, from the first, the values that the next one replaced.
    """

    #: The keys whose values somebody chose. The others hold defaults.
    _chosen: frozenset[str] = frozenset()

    def __init__(self, game: str, own: Entries, own_text: str, earlier: Sequence[Entries] = ()) -> None:
        self.game = game
        #: Where the values came from, for errors.
        self.source = f"the components of {game}"
        self._own, self._own_text = own, own_text
        self._entries = dict(own)
        #: Every edition's values, from the first to today's.
        self._editions = [own]
        for replaced in reversed(earlier):
            self._editions.insert(0, {**self._editions[0], **replaced})
        self._corrected = sorted({key for replaced in earlier for key in replaced})

    def __getitem__(self, key: str) -> Component:
        return self._entries[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    @property
    def data(self) -> dict[str, Any]:
        """The plain tree of values, as a fresh copy."""
        tree: dict[str, Any] = {}
        for key, component in self.items():
            *parents, name = key.split(".")
            table = functools.reduce(lambda table, part: table.setdefault(part, {}), parents, tree)
            table[name] = copy.deepcopy(component.value)
        return tree

    def overlaid(self, source: ComponentSource, label: str = "components") -> "Components":
        """These components with other values laid over them.

        Args:
            source: A component file's path, a dict of the same shape, or None for no change.
            label: What errors call a dict.
        """
        if source is None:
            return self
        if isinstance(source, Components):
            return self.restored(source.stored())
        if not isinstance(source, Mapping):
            is_path = isinstance(source, str | os.PathLike)
            require(is_path, f"components must be a path or a dict: {brief(source)}")
            label = str(source)
            source = parse_toml(read_text(source), label)
        changes: dict[str, Component] = {}
        try:
            for key, leaf in self._edits(self._without_heading(_fold_keys(plain(source)))):
                require(key not in changes, f"{key} is given twice")
                changes[key] = self._edited(key, leaf)
        except BadInputError as error:
            raise BadInputError(f"{label}: {error}") from None
        return self._with(changes, label)

    def _with(self, changes: Entries, source: str) -> "Components":
        other = copy.copy(self)
        other.source = source
        other._chosen = self._chosen.union(changes)
        other._entries = dict(self._entries)
        for key, component in changes.items():
            other._entries[key] = replace(component, changed=component.value != self._own[key].value)
        return other

    def stored(self) -> dict[str, Any]:
        """These components as plain data for `restored`. Unlike `data`, it keeps provenance and notes."""
        return {
            "game": self.game,
            "source": self.source,
            "entries": {key: [c.value, c.provenance, c.note] for key, c in self.items()},
            "chosen": [key for key, c in self.items() if c.changed or key in self._chosen],
        }

    def restored(self, stored: Mapping[str, Any]) -> "Components":
        """These components with what `stored` gave laid over them."""
        fits = stored["game"] == self.game and stored["entries"].keys() <= self.keys()
        require(fits, f"these components are for {stored['game']}, and do not fit {self.game}")
        entries = {key: Component(*entry) for key, entry in stored["entries"].items()}
        other = self._with(entries, stored["source"])
        other._chosen = frozenset(stored["chosen"])
        return other

    @property
    def editions(self) -> int:
        """The number of today's edition of the game's own values. It is 1 until they are first corrected."""
        return len(self._editions)

    @property
    def edition(self) -> int:
        """The latest edition whose corrections these components have taken up, or 1 if there is none."""
        numbers = [1]
        for key in self._corrected:
            defaults = self._defaults(key)
            if self[key].value in defaults:
                numbers.append(defaults.index(self[key].value) + 1)
        return max(numbers)

    def _defaults(self, key: str) -> list[Any]:
        return [edition[key].value for edition in self._editions]

    def at_edition(self, edition: int) -> "Components":
        """These components with the defaults of an edition, counted from 1. Chosen values stay."""
        number = check_integer(f"the edition of {self.game}'s components", edition, 1, self.editions)
        return self._with_defaults({key: self._editions[number - 1][key] for key in self._corrected})

    def as_stored(self, data: Any) -> "Components":
        """These components with whichever earlier defaults `data`, a stored `Components.data`, holds."""
        earlier = {
            key: edition[key]
            for key in self._corrected
            for edition in self._editions
            if edition[key].value == _look_up(data, key)
        }
        return self._with_defaults(earlier)

    def _with_defaults(self, defaults: Entries) -> "Components":
        changes = {
            key: component
            for key, component in defaults.items()
            if key not in self._chosen and component.value != self[key].value
        }
        return self._with(changes, self.source) if changes else self

    def matches(self, data: Any) -> bool:
        """Whether `data`, a stored `Components.data`, has these values, but for corrected defaults."""
        for key, component in self.items():
            stored, defaults = _look_up(data, key), self._defaults(key)
            if stored != component.value and not (stored in defaults and component.value in defaults):
                return False
        return True

    def _without_heading(self, tree: dict[str, Any]) -> dict[str, Any]:
        version, game = tree.pop("format", FORMAT), tree.pop("game", self.game)
        known = version in (FORMAT, str(FORMAT))
        require(known, f"format is {brief(version)}, but this release reads format {FORMAT}")
        ours = isinstance(game, str) and fold_key(game) == self.game
        require(ours, f"game is {brief(game)}, so these components are not for {self.game}")
        return tree

    def _edits(self, tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
        """Each component that a user's tree names, with its table. A bare value becomes such a table."""
        for name, node in _fold_keys(tree).items():
            key = prefix + name
            table = _fold_keys(node) if isinstance(node, dict) else None
            if key in self:
                is_bare = table is None or (isinstance(self[key].value, dict) and "value" not in table)
                yield key, {"value": node} if is_bare else table or {}
            elif table is not None and any(known.startswith(f"{key}.") for known in self):
                yield from self._edits(table, f"{key}.")
            else:
                raise self._unknown_key(key)

    def _unknown_key(self, key: str) -> BadInputError:
        """The error lists only the keys beside the unknown one, since a game may have a hundred."""
        parts = key.split(".")
        for depth in reversed(range(min(len(parts), MAX_DEPTH))):
            beside = [known.split(".") for known in self if known.split(".")[:depth] == parts[:depth]]
            if beside:
                break
        choices = dict.fromkeys(".".join(known[: depth + 1]) for known in beside)
        if key in choices:
            return BadInputError(f"{key} is a table of: {', '.join(k for k in self if k.startswith(key))}")
        return unknown("key", key, choices)

    def _edited(self, key: str, leaf: dict[str, Any]) -> Component:
        if strays := sorted(leaf.keys() - set(_LEAF_KEYS)):
            raise unknown(f"key under {key}:", strays[0], _LEAF_KEYS)
        require("value" in leaf, f"{key} has no value")
        old, owns = self[key], [edition[key] for edition in self._editions]
        note = leaf.get("note", old.note)
        try:
            require(isinstance(note, str), f"note must be text, not {brief(note)}")
            value = fold_value(leaf["value"])
            if isinstance(old.value, list) and isinstance(value, int | float | str):
                value = [value]  # a list of one is typed without a comma
            same = value == old.value and leaf.keys() <= {"value", "note"}
            provenance = old.provenance if same else _provenance(leaf, owns, value)
        except BadInputError as error:
            raise BadInputError(f"{key}: {error}") from None
        return Component(value, provenance, note)

    def to_toml(self) -> str:
        """The whole component file, ready to edit. Unedited, it is the game's own, with its comments."""
        if self._own_text and self._entries == self._own:
            return _HEADING + self._own_text
        tables = [
            f"[{key}]\nvalue = {_toml_lines(c.value)}\n"
            + "corrected = true\n" * (c.changed and c.provenance == "printed")
            + f"provenance = {_toml(c.provenance)}\nnote = {_toml(c.note)}\n"
            for key, c in self.items()
        ]
        return _HEADING + "\n".join([f'format = {FORMAT}\ngame = "{self.game}"\n', *tables])


def _look_up(data: Any, key: str) -> Any:
    """The value of a dotted key in a tree, or None."""
    for name in key.split("."):
        data = data.get(name) if isinstance(data, Mapping) else None
    return data


def _provenance(leaf: Mapping[str, Any], owns: Sequence[Component], value: Any) -> str:
    """What a user's table claims for its value. A label that was merely left in place claims nothing.

    `owns` is the game's own component in each edition, since the table may be from any of them.
    """
    own = owns[-1]
    label, corrected = fold_value(leaf.get("provenance", own.provenance)), leaf.get("corrected", False)
    if label not in PROVENANCES:
        raise unknown("provenance", brief(label).strip("'"), PROVENANCES)
    require(isinstance(corrected, bool), f"corrected must be true or false, not {brief(corrected)}")
    if corrected and any(label == earlier.provenance for earlier in owns):
        return "printed"
    return "assumed" if label == own.provenance and value != own.value else label


def _entries(tree: Mapping[str, Any]) -> Entries:
    leaves = _leaves({key: node for key, node in tree.items() if key not in ("format", "game")})
    return {
        key: Component(fold_value(leaf["value"]), leaf.get("provenance", "assumed"), leaf.get("note", ""))
        for key, leaf in leaves
    }


def _read_earlier(path: Path, own: Entries) -> list[Entries]:
    """For each earlier edition, from the first, the values that the next one replaced."""
    tree = parse_toml(read_text(path), path) if path.exists() else {}
    numbers = [str(number + 1) for number in range(len(tree))]
    require(set(tree) == set(numbers), f"{path}: its tables must be numbered from 1, one for each edition")
    earlier = [_entries(tree[number]) for number in numbers]
    strangers = [key for replaced in earlier for key in replaced if key not in own]
    require(not strangers, f"{path}: the game has no component called {', '.join(strangers)}")
    return earlier


@functools.cache
def default_components(spec: GameSpec) -> Components:
    """The game's own components."""
    if not spec.components_file:
        return Components(spec.name, {}, "")
    text = read_text(spec.components_file)
    own = _entries(parse_toml(text, spec.components_file))
    earlier = _read_earlier(Path(spec.components_file).with_suffix(".earlier.toml"), own)
    return Components(spec.name, own, text, earlier)
