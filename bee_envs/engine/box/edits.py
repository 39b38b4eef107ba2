"""`EditReader`: reads the values that a user lays over a game's components, and notes each mistake."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bee_envs.engine.box.checklist import UNREAD, Checklist
from bee_envs.engine.box.component import FORMAT, PROVENANCES, Component, Entries
from bee_envs.engine.box.sheets import SUFFIXES, Sheet, read_sheet
from bee_envs.support.checks import MAX_DEPTH, plain
from bee_envs.support.errors import BadInputError, brief, require, unknown
from bee_envs.support.folding import fold_key, fold_keys, fold_value

_LEAF_KEYS = ("value", "provenance", "note", "corrected")


@dataclass(frozen=True)
class EditReader:
    """Reads one user's file or dict.

    Attributes:
        game: The game's name.
        entries: The components that are edited.
        editions: The game's own values in each edition, from the first.
        sheets: The lists that can come from CSV, by key.
        checks: Gets each mistake.
        folder: Where the sheets are, or None if no file may be opened.
    """

    game: str
    entries: Entries
    editions: Sequence[Entries]
    sheets: Mapping[str, Sheet]
    checks: Checklist
    folder: Path | None

    def read(self, tree: Mapping[str, Any]) -> Entries:
        """The components that `tree` gives."""
        changes: dict[str, Component] = {}
        with self.checks.at():
            tree = self._without_heading(plain(tree))
            for key, leaf in self._edits(tree):
                with self.checks.at(key):
                    require(key not in changes, f"{key} is given twice")
                    changes[key] = self._edited(key, leaf)
        return changes

    def _without_heading(self, tree: dict[str, Any]) -> dict[str, Any]:
        """Nothing is left of a tree that is in another format or for another game."""
        heading = fold_keys({key: tree.pop(key) for key in list(tree) if fold_key(key) in ("format", "game")})
        version, game = heading.get("format", FORMAT), heading.get("game", self.game)
        known = version in (FORMAT, str(FORMAT), UNREAD)
        ours = game == UNREAD or (isinstance(game, str) and fold_key(game) == self.game)
        with self.checks.at("game" if known else "format"):
            require(known, f"format is {brief(version)}, but this release reads format {FORMAT}")
            require(ours, f"game is {brief(game)}, so these components are not for {self.game}")
            return tree
        return {}

    def _edits(self, tree: Mapping[str, Any], prefix: str = "") -> list[tuple[str, dict[str, Any]]]:
        """Each component that a user's tree names, with its table. A bare value becomes such a table."""
        edits = []
        for name, node in tree.items():
            key = prefix + fold_key(name)
            with self.checks.at(key):
                if key in self.entries:
                    table = fold_keys(node) if isinstance(node, dict) else None
                    is_bare = table is None or (
                        isinstance(self.entries[key].value, dict) and "value" not in table
                    )
                    edits.append((key, {"value": node} if is_bare else table or {}))
                elif isinstance(node, dict) and any(known.startswith(f"{key}.") for known in self.entries):
                    edits += self._edits(node, f"{key}.")
                else:
                    raise self._unknown_key(key)
        return edits

    def _unknown_key(self, key: str) -> BadInputError:
        """The error lists only the keys beside the unknown one, since a game may have a hundred."""
        parts = key.split(".")
        for depth in reversed(range(min(len(parts), MAX_DEPTH))):
            beside = [known.split(".") for known in self.entries if known.split(".")[:depth] == parts[:depth]]
            if beside:
                break
        choices = dict.fromkeys(".".join(known[: depth + 1]) for known in beside)
        if key in choices:
            return BadInputError(
                f"{key} is a table of: {', '.join(k for k in self.entries if k.startswith(key))}"
            )
        return unknown("key", key, choices)

    def _edited(self, key: str, leaf: dict[str, Any]) -> Component:
        strangers = sorted(leaf.keys() - set(_LEAF_KEYS))
        for name in strangers:
            with self.checks.at(key, name):
                raise unknown(f"key under {key}:", name, _LEAF_KEYS)
        old, owns = self.entries[key], [edition[key] for edition in self.editions]
        value, provenance, note = UNREAD, old.provenance, leaf.get("note", old.note)
        with _about(key, "note", self.checks):
            require(isinstance(note, str), f"note must be text, not {brief(note)}")
        with self.checks.at(key):
            require("value" in leaf or strangers, f"{key} has no value")
        with _about(key, None, self.checks):
            value = self._typed_value(key, leaf.get("value", UNREAD))
        with _about(key, "corrected", self.checks):
            corrected = leaf.get("corrected", False)
            require(isinstance(corrected, bool), f"corrected must be true or false, not {brief(corrected)}")
        with _about(key, "provenance", self.checks):
            if value != old.value or not leaf.keys() <= {"value", "note"}:
                provenance = _provenance(leaf, owns, value)
        return Component(value, provenance, note)

    def _typed_value(self, key: str, typed: Any) -> Any:
        old = self.entries[key].value
        if key in self.sheets and isinstance(typed, str) and typed.strip().lower().endswith(SUFFIXES):
            if self.folder is None:
                raise BadInputError(
                    "only a component file can name a sheet; or give the sheet itself as that file"
                )
            return read_sheet(
                self.sheets[key], self.folder / Path(typed.strip()).expanduser(), old, self.checks
            )
        value = fold_value(typed)
        is_lone = isinstance(old, list) and isinstance(value, int | float | str)
        return [value] if is_lone else value  # a list of one is typed without a comma


@contextlib.contextmanager
def _about(key: str, part: str | None, checks: Checklist) -> Iterator[None]:
    """A check of one part of a component's table, whose message is to begin with the component's key."""
    with checks.at(key, *filter(None, [part])):
        try:
            yield
        except BadInputError as error:
            raise BadInputError(f"{key}: {error}") from None


def _provenance(leaf: Mapping[str, Any], owns: Sequence[Component], value: Any) -> str:
    """What a user's table claims for its value. A label that was merely left in place claims nothing.

    `owns` is the game's own component in each edition, since the table may be from any of them.
    """
    own = owns[-1]
    label, corrected = fold_value(leaf.get("provenance", own.provenance)), leaf.get("corrected", False)
    if label not in PROVENANCES:
        raise unknown("provenance", brief(label).strip("'"), PROVENANCES)
    if corrected and any(label == earlier.provenance for earlier in owns):
        return "printed"
    return "assumed" if label == own.provenance and value != own.value else label
