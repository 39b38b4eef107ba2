"""Tables as spreadsheets save and open them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from bee_envs.support.errors import BadInputError

SEPARATORS = ",;\t|"
_ESCAPED = re.compile(r"'+[=+@-]")


def as_cell(text: str) -> str:
    """Text on one line, which no spreadsheet takes for a formula."""
    line = "".join(filter(str.isprintable, text))
    return f"'{line}" if line.lstrip().startswith(("=", "+", "-", "@")) else line


def write_rows(rows: Iterable[Sequence[object]]) -> str:
    """CSV that `read_rows` reads back. Its byte-order mark tells a spreadsheet that it is UTF-8."""
    text = io.StringIO()
    for row in rows:
        cells = (f"'{cell}" if _ESCAPED.match(cell) else as_cell(cell) for cell in map(str, row))
        csv.writer(text).writerow(cells)
    return "\ufeff" + text.getvalue()


def read_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the number of its first line. Cells lose their stray spaces."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield line, [cell[1:] if _ESCAPED.match(cell) else cell for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadInputError(f"line {line} is not valid CSV: {error}") from None
