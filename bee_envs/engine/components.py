"""Component files: what is in the box, each value with its provenance.

A game's own file is a tree whose leaves are tables of `value`, `provenance` and `note`. A user's file is laid
over it, and may hold only what it changes, as such tables or as bare values.
"""

import contextlib
import copy
import functools
import json
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from bee_envs.engine.spec import GameSpec
from bee_envs.support.checks import MAX_DEPTH, plain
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
    value: Any
    provenance: str
    note: str = ""
    changed: bool = False  # from the game's own file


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
    """A game's components by dotted key, such as `crops.grass.points`."""

    def __init__(self, game: str, own: Mapping[str, Component], own_text: str) -> None:
        self.game = game
        #: Where the values came from, for errors.
        self.source = f"the components of {game}"
        self._own, self._own_text = own, own_text
        self._entries = dict(own)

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
        """These components with the values of a file, or of a dict, laid over them."""
        if source is None:
            return self
        if isinstance(source, Components):
            fits = source.game == self.game and source.keys() <= self.keys()
            require(fits, f"these components are for {source.game}, and do not fit {self.game}")
            return self._with(source, source.source)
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

    def _with(self, changes: Mapping[str, Component], source: str) -> "Components":
        other = copy.copy(self)
        other._entries, other.source = {**self._entries, **changes}, source
        return other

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
        for name in sorted(leaf.keys() - set(_LEAF_KEYS)):
            raise unknown(f"key under {key}:", name, _LEAF_KEYS)
        require("value" in leaf, f"{key} has no value")
        old, own = self[key], self._own[key]
        note = leaf.get("note", old.note)
        try:
            require(isinstance(note, str), f"note must be text, not {brief(note)}")
            value = fold_value(leaf["value"])
            same = value == old.value and leaf.keys() <= {"value", "note"}
            provenance = old.provenance if same else _provenance(leaf, own, value != own.value)
        except BadInputError as error:
            raise BadInputError(f"{key}: {error}") from None
        return Component(value, provenance, note, changed=value != own.value)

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


def _provenance(leaf: Mapping[str, Any], own: Component, changed: bool) -> str:
    """What a user's table claims for its value. A label that was merely left in place claims nothing."""
    label, corrected = fold_value(leaf.get("provenance", own.provenance)), leaf.get("corrected", False)
    if label not in PROVENANCES:
        raise unknown("provenance", brief(label).strip("'"), PROVENANCES)
    require(isinstance(corrected, bool), f"corrected must be true or false, not {brief(corrected)}")
    if label != own.provenance:
        return label
    if corrected:
        return "printed"
    return "assumed" if changed else label


@functools.cache
def default_components(spec: GameSpec) -> Components:
    """The game's own components."""
    text = read_text(spec.components_file) if spec.components_file else ""
    tree = parse_toml(text, spec.components_file)
    leaves = _leaves({key: node for key, node in tree.items() if key not in ("format", "game")})
    entries = {
        key: Component(fold_value(leaf["value"]), leaf.get("provenance", "assumed"), leaf.get("note", ""))
        for key, leaf in leaves
    }
    return Components(spec.name, entries, text)
