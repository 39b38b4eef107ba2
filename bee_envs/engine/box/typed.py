"""`TypedBox`: a component file read past its mistakes, which knows the line and the piece at each place."""

import contextlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from bee_envs.engine.box.checklist import UNREAD, Checklist, Finding, Origin, Place, as_place, labelled
from bee_envs.engine.box.sheets import sheet_in
from bee_envs.engine.components import default_components
from bee_envs.engine.spec import GameSpec
from bee_envs.support.checks import spelled
from bee_envs.support.files import read_text
from bee_envs.support.folding import fold_key
from bee_envs.support.toml_lines import TomlText

SETTINGS = "--set"


class Remark(NamedTuple):
    """A mistake or a warning, as the user is told it. `line`, `key` and `piece` are None if there is none."""

    file: str
    line: int | None
    key: str | None
    piece: str | None
    message: str

    def __str__(self) -> str:
        text = (
            f"{self.key} ({self.piece}): {self.message}"
            if self.piece
            else labelled(self.key or "", self.message)
        )
        return f"{Origin(self.file, self.line)}: {text}"


def _places(node: Any, place: Place = ()) -> Iterator[Place]:
    """Each place in a typed tree. What lies in a table's `value` counts as lying in the table."""
    if isinstance(node, list):
        for index, item in enumerate(node):
            yield (*place, index)
            yield from _places(item, (*place, index))
    elif isinstance(node, dict):
        for key, item in node.items():
            parts = as_place(fold_key(key))
            yield from ((*place, *parts[: length + 1]) for length in range(len(parts)))
            yield from _places(item, (*place, *(parts[:-1] if parts[-1] == "value" else parts)))


class TypedBox:
    """A component file, or a sheet, with the values of `--set` laid over it.

    Attributes:
        components: The values. One that could not be read is `UNREAD`.
        mistakes: What is wrong with the file's syntax, keys and labels, and with its sheets' rows.
    """

    def __init__(self, spec: GameSpec, path: Path, settings: Mapping[str, Any]) -> None:
        self._spec, self._file, self._settings = spec, str(path), [as_place(key) for key in settings]
        text = read_text(path)
        sheet = sheet_in(path, text, spec.box.sheets)
        toml = TomlText("" if sheet else text, path, UNREAD.isoformat())
        self._line_of = toml.line_finder(lambda tree: set(_places(tree)))

        self._checks = checks = Checklist()
        tree = {sheet.key: path.name} if sheet else toml.tree
        self.components = default_components(spec).edited(tree, self._file, checks, path.parent)
        if settings:
            self.components = self.components.overlaid(settings, f"{path} with {SETTINGS}")
        self._data = self.components.data
        self.mistakes = [Remark(self._file, line, None, None, message) for line, message in toml.mistakes]
        for remark in map(self.remark, checks.findings):
            if remark.file != self._file or remark.line not in toml.unread:
                self.mistakes.append(remark)

    def remark(self, finding: Finding) -> Remark:
        place = finding.place
        origins = (self._origin(where) for where in (place, *map(as_place, finding.causes)))
        origin = finding.origin or next(filter(None, origins), Origin(self._file))
        piece = None
        with contextlib.suppress(LookupError, TypeError):  # the values are not checked yet
            piece = self._spec.box.name_piece(place, self._data) or None
        key = spelled(self._key_of(place) if piece else place) or None
        return Remark(origin.file, origin.line, key, piece, finding.message)

    def _key_of(self, place: Place) -> Place:
        """The beginning of a place that is a component's key, or else all of it."""
        beginnings = (place[:length] for length in range(1, len(place)))
        return next((key for key in beginnings if spelled(key) in self.components), place)

    def _origin(self, place: Place) -> Origin | None:
        """Where the place was typed, or else the nearest list or table round it within its component."""
        key = self._key_of(place)
        if key in self._settings:
            return Origin(SETTINGS)
        for length in range(len(place), len(key) - 1, -1):
            around = place[:length]
            if around in self._checks.origins:
                return self._checks.origins[around]
            in_table = spelled(around) in self.components and self._line_of((*around, "value"))
            if line := in_table or self._line_of(around):
                return Origin(self._file, line)
        return None
