"""Long lists of pieces as a spreadsheet's CSV: a row for each kind of piece, with a count column."""

import difflib
import functools
import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bee_envs.engine.box.checklist import Checklist, Finding, Origin, Place, as_place
from bee_envs.support.errors import BadInputError, brief, require, unknown
from bee_envs.support.files import read_text
from bee_envs.support.folding import fold, fold_value
from bee_envs.support.spreadsheets import SEPARATORS, read_rows, write_rows

COUNT = "count"
#: Far more pieces than any game has room for.
MAX_PIECES = 5000
#: A spreadsheet saves its "Unicode text" as .txt, which a TOML file may be called too.
SUFFIXES = (".csv", ".tsv", ".txt")

Rows = list[tuple[int, list[str]]]


@dataclass
class SheetRow:
    """One row of a sheet, as the `from_rows` of a `Sheet` gets it.

    Attributes:
        cells: The text in each column, in lower case. A column that the sheet leaves out is empty.
        copies: The number in the count column.
        places: For `from_rows` to add to: each place in the value that this row fills, such as
            `(2, "tiles", 0)`. A mistake that is later found there is given this row's line.
        mistakes: For `from_rows` to add to: what is wrong with the row.
    """

    cells: dict[str, str]
    copies: int
    places: list[Place] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Sheet:
    """How a component that lists pieces goes to and from CSV.

    Attributes:
        key: The component's key.
        columns: The names of the columns, in lower case. One of them is "count".
        to_rows: `to_rows(value)` gives each row's cells, in the order of the columns.
        from_rows: `from_rows(rows, old)` gives the value that some `SheetRow`s list, which replaces `old`.
        optional: The columns that a sheet may leave out.
    """

    key: str
    columns: tuple[str, ...]
    to_rows: Callable[[Any], Iterable[Sequence[object]]]
    from_rows: Callable[[Sequence[SheetRow], Any], Any]
    optional: tuple[str, ...] = ()

    @classmethod
    def of_counts(cls, key: str, column: str, names: Iterable[object]) -> "Sheet":
        """The sheet of a list that has a count for each of the `names`, which go in `column`."""
        words = tuple(map(str, names))
        return cls(
            key, (column, COUNT), functools.partial(zip, words), functools.partial(_counts, column, words)
        )

    @classmethod
    def of_copies(cls, key: str, column: str) -> "Sheet":
        """The sheet of a list that has a piece's name once for each copy. The names go in `column`."""
        return cls(key, (column, COUNT), runs_of, functools.partial(_copies, column))


def runs_of(pieces: Iterable[str]) -> list[tuple[str, int]]:
    """Each run of equal pieces with its length. The order is kept, since a seed's deal may depend on it.

    Example:
        >>> runs_of(["log", "log", "tree", "log"])
        [('log', 2), ('tree', 1), ('log', 1)]
    """
    return [(piece, len(list(run))) for piece, run in itertools.groupby(pieces)]


def _whole_number(text: str) -> int | None:
    """A number from 0 to 999 in any format of a spreadsheet. Three digits after the mark may be thousands."""
    if not re.fullmatch(r"'?\+?\d+([.,]\d{1,2})?(e\+?\d{1,2})?", text):
        return None
    number = float(text.lstrip("'").replace(",", "."))
    return int(number) if number.is_integer() and number < 1000 else None


def _counts(column: str, names: Sequence[str], rows: Sequence[SheetRow], old: Any) -> list[int]:
    counts = dict.fromkeys(names, 0)
    for row in rows:
        number = _whole_number(row.cells[column])
        name = row.cells[column] if number is None else str(number)
        if name in counts:
            counts[name] += row.copies
            row.places.append((names.index(name),))
        else:
            row.mistakes.append(str(unknown(column, name, names)))
    return list(counts.values())


def _copies(column: str, rows: Sequence[SheetRow], old: Any) -> list[str]:
    pieces: list[str] = []
    for row in rows:
        row.places += [(len(pieces) + copy,) for copy in range(row.copies)]
        pieces += [row.cells[column]] * row.copies
    return pieces


def write_sheet(sheet: Sheet, value: Any) -> str:
    return write_rows([sheet.columns, *sheet.to_rows(value)])


def _required(sheet: Sheet) -> list[str]:
    return [column for column in sheet.columns if column not in sheet.optional]


def _from_header(sheet: Sheet, text: str) -> Rows:
    """The rows from the one that names the sheet's columns, under whichever separator shows one."""
    for separator in SEPARATORS:
        rows = list(read_rows(text, separator))
        for index, (_, cells) in enumerate(rows):
            if len(cells) > 1 and set(map(fold, cells)).issuperset(_required(sheet)):
                return rows[index:]
    return []


def _no_header(sheets: Sequence[Sheet]) -> str:
    choices = "; or ".join(f"{', '.join(_required(sheet))} for {sheet.key}" for sheet in sheets)
    return f"no row names the columns, which are {choices}" if sheets else "this game has no lists in CSV"


def sheet_in(path: Path, text: str, sheets: Sequence[Sheet]) -> Sheet | None:
    """The sheet that a file holds, or None if it is to be read as TOML."""
    if path.suffix.lower() not in SUFFIXES:
        return None
    try:
        found = next((sheet for sheet in sheets if _from_header(sheet, text)), None)
        require(found or path.suffix.lower() == ".txt", _no_header(sheets))
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from None
    return found


def _check_header(sheet: Sheet, header: list[str]) -> None:
    """Other columns are the user's own notes, unless one looks like a column that is missing."""
    for column in sheet.columns:
        require(header.count(column) <= 1, f"there are two columns called {column}")
        if column not in header and (close := difflib.get_close_matches(column, header, 1, 0.7)):
            raise unknown("column", close[0], sheet.columns)


def _read_row(sheet: Sheet, header: list[str], cells: list[str]) -> SheetRow:
    """A row whose count cannot be read counts once, so that its piece is checked all the same."""
    given = dict(zip(header, cells, strict=False))
    row = SheetRow(dict.fromkeys(sheet.columns, ""), 1)
    for column in sheet.columns:
        try:
            row.cells[column] = fold_value(given.get(column, ""))
        except BadInputError as error:
            row.mistakes.append(str(error))
    if (copies := _whole_number(row.cells[COUNT])) is not None:
        row.copies = copies
    else:
        row.mistakes.append(f"the count must be a whole number from 0 to 999, not {brief(row.cells[COUNT])}")
    if any(cells[len(header) :]):
        row.mistakes.append("the row has more cells than the header; put a cell that has commas in quotes")
    if any("\n" in cell and re.search(r"\n.*[,;\t|]\d", cell) for cell in cells):
        row.mistakes.append("a quotation mark is not closed, so this row takes in the rows below it")
    return row


def read_sheet(sheet: Sheet, path: Path, old: Any, checks: Checklist) -> Any:
    """The value that a sheet lists. What is wrong with a row, and the line of each piece, go to `checks`."""
    text, key = read_text(path), as_place(sheet.key)
    try:
        found = _from_header(sheet, text)
        require(found, _no_header([sheet]))
        header = [fold(cell) for cell in found[0][1]]
        _check_header(sheet, header)
        body = {line: cells for line, cells in found if list(map(fold, cells)) != header}
        rows = {line: _read_row(sheet, header, cells) for line, cells in body.items()}
        pieces = sum(row.copies for row in rows.values())
        require(pieces <= MAX_PIECES, f"it lists {pieces:,} pieces, which no game has room for")
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from None
    value = sheet.from_rows(list(rows.values()), old)
    checks.origins[key] = Origin(str(path))
    for line, row in rows.items():
        origin = Origin(str(path), line)
        checks.origins |= {(*key, *place): origin for place in row.places}
        place = (*key, *(row.places[-1] if row.places else ()))
        checks.findings += [Finding(place, mistake, origin=origin) for mistake in row.mistakes]
    return value
