"""Component files: what is in the box, each value with its provenance.

A game's own file is a tree whose leaves are tables of `value`, `provenance` and `note`. A user's file is laid
over it, and may hold only what it changes, as such tables or as bare values.
"""

import copy
import functools
import json
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from bee_envs.engine.errors import BadInputError, brief, require, unknown
from bee_envs.engine.files import parse_toml, read_text
from bee_envs.engine.spec import GameSpec
from bee_envs.engine.validation import plain

FORMAT = 1
PROVENANCES = ("printed", "reported", "assumed")

ComponentSource = str | os.PathLike[str] | Mapping[str, Any] | None


@dataclass(frozen=True)
class Component:
    value: Any
    provenance: str
    note: str = ""
    changed: bool = False  # from the game's own file


def fold(text: str) -> str:
    """Text as it is compared: composed accents, single spaces, lower case."""
    return " ".join(unicodedata.normalize("NFC", text).lower().split())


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
        return fold(value)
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


def _tidy(text: str) -> str:
    """Mend what word processors and hurried typing do to TOML, outside its strings and comments."""
    string_or_comment = r"""("{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*)"""
    pieces = re.split(string_or_comment, text)
    for index in range(0, len(pieces), 2):
        piece = re.sub(r"(?i)\b(true|false)\b", lambda match: match[0].lower(), pieces[index])
        pieces[index] = piece.translate({0xA0: " ", 0x2212: "-", 0x201C: '"', 0x201D: '"', 0x200B: None})
    return "".join(pieces)


def parse_value(text: str) -> Any:
    """A value typed on the command line: TOML if it is that, else the text itself."""
    try:
        return parse_toml(f"value = {_tidy(text)}", "the value")["value"]
    except BadInputError:
        return text


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _toml_lines(value: Any) -> str:
    text = _toml(value)
    if len(text) <= 100 or not isinstance(value, list):
        return text
    return "[\n" + "".join(f"    {_toml(item)},\n" for item in value) + "]"


class Components(Mapping[str, Component]):
    """A game's components by dotted key, such as `crops.grass.points`."""

    def __init__(self, game: str, entries: Mapping[str, Component], source: str) -> None:
        self.game = game
        self.source = source
        self._entries = dict(entries)

    def __getitem__(self, key: str) -> Component:
        return self._entries[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    @property
    def values(self) -> dict[str, Any]:  # type: ignore[override]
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
            source = {key: {"value": c.value, "provenance": c.provenance} for key, c in source.items()}
        elif not isinstance(source, Mapping):
            require(
                isinstance(source, str | os.PathLike), f"components must be a path or a dict: {brief(source)}"
            )
            label = str(source)
            source = parse_toml(_tidy(read_text(source)), label)
        try:
            tree = self._without_heading(_fold_keys(plain(source)))
            changes = {key: self._changed(key, leaf) for key, leaf in _leaves(tree)}
        except BadInputError as error:
            raise BadInputError(f"{label}: {error}") from None
        return Components(self.game, self._entries | changes, label)

    def _without_heading(self, tree: dict[str, Any]) -> dict[str, Any]:
        version, game = tree.pop("format", FORMAT), tree.pop("game", self.game)
        require(version == FORMAT, f"format is {brief(version)}, but this release reads format {FORMAT}")
        require(fold_key(game) == self.game, f"these components are for {brief(game)}, not for {self.game}")
        return tree

    def _changed(self, key: str, leaf: dict[str, Any]) -> Component:
        if key not in self:
            raise unknown("key", key, self)
        for name in leaf.keys() - {"value", "provenance", "note"}:
            raise unknown(f"key under {key}:", name, ("value", "provenance", "note"))
        old, value = self[key], fold_value(leaf["value"])
        differs = repr(value) != repr(old.value)
        provenance = fold_value(leaf.get("provenance", "assumed" if differs else old.provenance))
        if provenance not in PROVENANCES:
            raise unknown(f"provenance of {key}:", provenance, PROVENANCES)
        note = str(leaf.get("note", old.note))
        return replace(old, value=value, provenance=provenance, note=note, changed=old.changed or differs)

    def to_toml(self) -> str:
        """The whole component file, ready to edit."""
        tables = [
            f"[{key}]\nvalue = {_toml_lines(c.value)}\nprovenance = {_toml(c.provenance)}\nnote = {_toml(c.note)}\n"
            for key, c in self.items()
        ]
        return "\n".join([f'format = {FORMAT}\ngame = "{self.game}"\n', *tables])


@functools.cache
def default_components(spec: GameSpec) -> Components:
    """The game's own components."""
    tree = parse_toml(read_text(spec.components_file), spec.components_file) if spec.components_file else {}
    leaves = _leaves({key: node for key, node in tree.items() if key not in ("format", "game")})
    entries = {
        key: Component(fold_value(leaf["value"]), leaf.get("provenance", "assumed"), leaf.get("note", ""))
        for key, leaf in leaves
    }
    return Components(spec.name, entries, f"the components of {spec.name}")
