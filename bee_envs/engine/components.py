"""Component files: what is in the box, each value with its provenance.

A game's own file is a tree whose leaves are tables of `value`, `provenance` and `note`. A user's file is laid
over it, and may hold only what it changes, as such tables or as bare values. A long list may be in a sheet: a
CSV file whose name is given as the value.

When a game's own values are corrected, they become a new *edition*. The values that they replace move to a
file beside the game's own, `components.earlier.toml`, under the number of the last edition that had them. So
what was stored with an earlier edition can still be played with it.
"""

import contextlib
import copy
import functools
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from bee_envs.engine.box.checklist import Checklist
from bee_envs.engine.box.component import FORMAT, Component, Entries
from bee_envs.engine.box.edits import EditReader
from bee_envs.engine.box.sheets import Sheet, sheet_in, write_sheet
from bee_envs.engine.spec import GameSpec
from bee_envs.support.checks import check_integer
from bee_envs.support.errors import BadInputError, brief, require, unknown
from bee_envs.support.files import parse_toml, read_text
from bee_envs.support.folding import fold_key, fold_keys, fold_value
from bee_envs.support.toml_writing import toml_block, toml_value

_HEADING = """\
# Edit the values, or keep only those that you change, and pass the file to --components.
# A value that you change counts as "assumed". If it is what your box has, add `corrected = true` below it.

"""

ComponentSource = str | os.PathLike[str] | Mapping[str, Any] | None


def _leaves(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    for key, node in fold_keys(tree).items():
        table = fold_keys(node) if isinstance(node, dict) else {"value": node}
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


class Components(Mapping[str, Component]):
    """A game's components by dotted key, such as `crops.grass.points`. They never change.

    Get them from `game.components`. Each is a `Component`.

    Args:
        game: The game's name.
        own: The values of the game's own file.
        own_text: That file's text.
        earlier: For each earlier edition, from the first, the values that the next one replaced.
        sheets: The lists that can go to and from CSV.
    """

    #: The keys whose values somebody chose. The others hold defaults.
    _chosen: frozenset[str] = frozenset()
    #: Components that an earlier release pickled have none of their own.
    _sheets: Mapping[str, Sheet] = {}

    def __init__(
        self,
        game: str,
        own: Entries,
        own_text: str,
        earlier: Sequence[Entries] = (),
        sheets: Sequence[Sheet] = (),
    ) -> None:
        self.game = game
        self._sheets = {sheet.key: sheet for sheet in sheets}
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
            source: The path of a component file or a sheet, a dict of the same shape, or None for no change.
            label: What errors call a dict.
        """
        if source is None:
            return self
        if isinstance(source, Components):
            return self.restored(source.stored())
        checks, folder = Checklist(), None
        if not isinstance(source, Mapping):
            is_path = isinstance(source, str | os.PathLike)
            require(is_path, f"components must be a path or a dict: {brief(source)}")
            label, text, path = str(source), read_text(source), Path(source)
            sheet = sheet_in(path, text, list(self._sheets.values()))
            source, folder = {sheet.key: path.name} if sheet else parse_toml(text, label), path.parent
        components = self.edited(source, label, checks, folder)
        if checks.findings:
            first = checks.findings[0]
            raise BadInputError(f"{first.origin or label}: {first.message}")
        return components

    def edited(
        self, tree: Mapping[str, Any], label: str, checks: Checklist, folder: Path | None
    ) -> "Components":
        """Like `overlaid` for a dict, but each mistake goes to `checks`, and the rest is read.

        A value can name a sheet only if there is a `folder`, so that stored data never makes us open a file.
        """
        reader = EditReader(self.game, self, self._editions, self._sheets, checks, folder)
        return self._with(reader.read(tree), label)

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

    def to_csv(self, key: str) -> str:
        """The list with this `key` as a spreadsheet's CSV, which can be given as a component file."""
        if fold_key(key) not in self._sheets:
            raise unknown(f"list of {self.game} in CSV:", key, self._sheets)
        return write_sheet(self._sheets[fold_key(key)], self[fold_key(key)].value)

    def to_toml(self) -> str:
        """The whole component file, ready to edit. Unedited, it is the game's own, with its comments."""
        if self._own_text and self._entries == self._own:
            return _HEADING + self._own_text
        tables = [
            f"[{key}]\nvalue = {toml_block(c.value)}\n"
            + "corrected = true\n" * (c.changed and c.provenance == "printed")
            + f"provenance = {toml_value(c.provenance)}\nnote = {toml_value(c.note)}\n"
            for key, c in self.items()
        ]
        return _HEADING + "\n".join([f'format = {FORMAT}\ngame = "{self.game}"\n', *tables])


def _look_up(data: Any, key: str) -> Any:
    """The value of a dotted key in a tree, or None."""
    for name in key.split("."):
        data = data.get(name) if isinstance(data, Mapping) else None
    return data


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
        return Components(spec.original.name, {}, "")
    text = read_text(spec.components_file)
    own = _entries(parse_toml(text, spec.components_file))
    earlier = _read_earlier(Path(spec.components_file).with_suffix(".earlier.toml"), own)
    return Components(spec.original.name, own, text, earlier, spec.box.sheets)
