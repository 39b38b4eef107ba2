"""A command's document as files: JSON, a CSV table with a row for each figure, and one page."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bee_benchmarks.arena.results.rows import as_cell
from bee_benchmarks.balance.figures import Document
from bee_benchmarks.balance.output.wording import FINDING, OBSERVATION, OPEN, typed, value_of
from bee_envs.support.errors import import_extra
from bee_envs.support.files import write_json, write_text

FORMAT = 1
COLUMNS = ("section", "item", "value", "ci_low", "ci_high", "p_value", "p_adjusted", "verdict", "text")
#: Keys of a document that hold users' own data, or repeat another key.
NOT_FIGURES = ("settings", "tuned", "rests_on", "differences", "best", "options", "values", "seats")


def check_extra() -> None:
    for module in ("jinja2", "matplotlib"):
        import_extra(module, "balance")


def _figures(node: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Document]]:
    """Every figure, with the keys and names that lead to it."""
    if isinstance(node, list):
        for item in node:
            if isinstance(item, dict):
                yield from _figures(item, (*path, item.get("name", "")))
    elif isinstance(node, dict):
        if "ci_low" in node:
            yield path, node
        for key in (key for key in node if key != "setting"):
            yield from _figures(node[key], (*path, key))


def _rows(document: Document) -> Iterator[Document]:
    for standing in (FINDING, OBSERVATION, OPEN):
        for said in document[standing]:
            yield {"section": standing, "item": said["headline"], "text": said["detail"]}
    for section in (key for key in document if key not in NOT_FIGURES):
        for path, figure in _figures(document[section], ()):
            yield figure | {"section": section, "item": " / ".join(path), "value": value_of(figure)}
    for change in document.get("differences", ()):
        yield {"section": "differences", "item": change["name"], "text": typed(change["after"])}
    for part in document["rests_on"]:
        yield {"section": "rests_on", "item": part["name"], "text": typed(part["value"])}


def to_csv(document: Document) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for row in _rows(document):
        writer.writerow({key: as_cell(cell) if isinstance(cell, str) else cell for key, cell in row.items()})
    return text.getvalue()


def write_files(folder: Path, document: Document) -> None:
    from bee_benchmarks.balance.output import charts, page

    write_json(folder / "results.json", document)
    write_text(folder / "results.csv", to_csv(document))
    write_text(folder / "report.html", page.render(document))
    if document["kind"] == "sweep":
        write_text(folder / "plot.svg", charts.sweep(document["key"], document["metrics"]))
