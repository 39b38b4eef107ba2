"""What `tomllib` does not say: the line on which a value stands, and the syntax errors after the first.

It stays the only parser. A value's line is found by parsing ever shorter beginnings of the text, and the next
error by parsing again with the last one taken out.
"""

import bisect
import re
import tomllib
from collections.abc import Callable, Container
from typing import Any, NamedTuple

from bee_envs.support.errors import BadInputError, brief
from bee_envs.support.files import TOML_QUOTED, mend_toml, parse_toml

MAX_ERRORS = 100
_HEADER = re.compile(r"""\s*\[+\s*["']?[^\W\d][\w. "'-]*\]*\s*(#.*)?$""")
_KEY = re.compile(r"""\s*([\w.-]+)\s*=""")
_CLOSERS = {"[": "]", "{": "}"}


class SyntaxMistake(NamedTuple):
    line: int
    message: str


class _Failure(NamedTuple):
    """Where the parser stopped, counted from 0, and why."""

    row: int
    column: int
    reason: str


def _failure(lines: list[str]) -> _Failure | None:
    try:
        tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError as error:
        reason, _, where = str(error).rpartition(" (at ")
        place = [int(number) - 1 for number in re.findall(r"\d+", where)]
        row, column = place or (len(lines) - 1, len(lines[-1]))
        return _Failure(row, column, reason)
    return None


def _is_header(line: str) -> bool:
    """A list such as `["log"]` is no table's header."""
    return bool(_HEADER.match(line)) and not re.match(r"""\s*\[+\s*["'][^.]*$""", line)


def _begins_statement(line: str) -> bool:
    return bool(_KEY.match(line)) or _is_header(line)


def _is_balanced(lines: list[str]) -> bool:
    code = "".join(TOML_QUOTED.split("\n".join(lines))[::2])
    return sum(map(code.count, "[{")) == sum(map(code.count, "]}"))


def _end_of_statement(lines: list[str], start: int) -> int:
    """The row after a statement that is not valid. A table's header is taken with all of its table."""
    later = range(start + 1, len(lines))
    next_table = next((row for row in later if _is_header(lines[row])), len(lines))
    if _is_header(lines[start]):
        return next_table
    if _is_balanced(lines[start : start + 1]) and not lines[start].rstrip().endswith((",", "=")):
        return start + 1
    ends = [*(row for row in range(start + 1, next_table) if _KEY.match(lines[row])), next_table]
    return next((end for end in ends if _is_balanced(lines[start:end])), ends[0])


def _gets_past(lines: list[str], row: int) -> bool:
    failure = _failure(lines)
    return failure is None or failure.row > row


class TomlText:
    """A TOML text, read as far as it can be.

    Args:
        text: The text.
        source: What an error calls it.
        stand_in: The TOML of a value that takes the place of each one that cannot be read.

    Attributes:
        tree: Its values.
        mistakes: Its syntax errors.
        unread: The lines on which something was taken out.
    """

    def __init__(self, text: str, source: object, stand_in: str) -> None:
        self._lines, self._stand_in = mend_toml(text, source).split("\n"), stand_in
        self.mistakes: list[SyntaxMistake] = []
        self.unread: set[int] = set()
        try:
            while len(self.mistakes) < MAX_ERRORS and (failure := _failure(self._lines)):
                if not self._add_comma(failure):
                    self._take_out(failure)
        except (RecursionError, ValueError):  # too deep, or a number too long: the next parse says so
            pass
        try:
            self.tree: dict[str, Any] = parse_toml("\n".join(self._lines), source)
        except BadInputError:
            if not self.mistakes:
                raise
            self._lines, self.tree = [""], {}
        self._cuts = self._find_cuts()

    def _add_comma(self, failure: _Failure) -> bool:
        """Mend a missing comma, if the parser then gets past the item that follows it."""
        row, column, reason = failure
        lines, line = list(self._lines), self._lines[row]
        begins_line = not line[:column].strip()
        if (
            not reason.startswith("Unclosed")
            or not line[column:]
            or (begins_line and _begins_statement(line))
        ):
            return False
        lines[row] = f"{line[:column]},{line[column:]}"
        after = _failure(lines)
        if after and after.row == row and not (after.reason == reason and after.column > column + 1):
            return False
        self._lines = lines
        if begins_line:
            row = max(above for above in range(row) if lines[above].partition("#")[0].strip())
            message = f"a comma is missing at the end of the line: {brief(lines[row].strip())}"
        else:
            message = f"a comma is missing before {brief(line[column:].strip(), 30)}"
        self.mistakes.append(SyntaxMistake(row + 1, message))
        return True

    def _take_out(self, failure: _Failure) -> None:
        """Take out the line of a long list that the error is on, or else its whole statement."""
        lines, row = self._lines, failure.row
        if not _failure(lines[:row] or [""]):
            self._report(row, failure.reason)
            self._take_out_statement(row)
            return
        starts = (above for above in reversed(range(row)) if _begins_statement(lines[above]))
        start = next((above for above in starts if not _failure(lines[:above] or [""])), 0)
        if _begins_statement(lines[row]) or (
            not lines[row][failure.column :].strip() and row == len(lines) - 1
        ):
            self._report(start, "a bracket or a quotation mark that opens here is not closed")
            self._take_out_statement(start)
            return
        self._report(row, failure.reason)
        shorter = [*lines[:row], f"{self._stand_in},", *lines[row + 1 :]]
        if _is_balanced(lines[row : row + 1]) and _gets_past(shorter, row):
            self._lines = shorter
            self.unread.add(row + 1)
        else:
            self._take_out_statement(start)

    def _report(self, row: int, reason: str) -> None:
        message = f"not valid TOML: {reason[0].lower()}{reason[1:]}: {brief(self._lines[row].strip())}"
        self.mistakes.append(SyntaxMistake(row + 1, message))

    def _take_out_statement(self, start: int) -> None:
        """A value leaves its key behind, unless that is the error."""
        lines, key = self._lines, _KEY.match(self._lines[start])
        end = _end_of_statement(lines, start)
        lines[start:end] = [""] * (end - start)
        self.unread.add(start + 1)
        if key and not _failure([*lines[:start], kept := f"{key[1]} = {self._stand_in}"]):
            lines[start] = kept

    def _find_cuts(self) -> list[tuple[int, str]]:
        """The number of each line that ends outside a string, with the brackets that close what is open."""
        cuts: list[tuple[int, str]] = []
        open_brackets: list[str] = []
        line = 1
        for index, piece in enumerate(TOML_QUOTED.split("\n".join(self._lines) + "\n")):
            if index % 2:
                line += piece.count("\n")
                continue
            for mark in re.findall(r"[][{}\n]", piece):
                if mark == "\n":
                    cuts.append((line, "".join(reversed(open_brackets))))
                    line += 1
                elif mark in _CLOSERS:
                    open_brackets.append(_CLOSERS[mark])
                else:
                    open_brackets.pop()
        return cuts

    def line_finder(
        self, places_in: Callable[[dict[str, Any]], Container[Any]]
    ) -> Callable[[Any], int | None]:
        """Make a function that gives the first line by which `places_in(tree)` holds a place, or None."""
        known: dict[int, Container[Any]] = {}

        def places_until(cut: tuple[int, str]) -> Container[Any]:
            line, closers = cut
            if line not in known:
                known[line] = places_in(tomllib.loads("\n".join([*self._lines[:line], closers])))
            return known[line]

        def line_of(place: Any) -> int | None:
            if place not in places_until(self._cuts[-1]):
                return None
            index = bisect.bisect_left(self._cuts, True, key=lambda cut: place in places_until(cut))
            return self._cuts[index - 1][0] + 1 if index else 1

        return line_of
