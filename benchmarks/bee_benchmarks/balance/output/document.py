"""A command's document, and its files: JSON, a CSV table with a row for each figure, and one page."""

import csv
import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from bee_benchmarks.arena.repeats import REPEATS_ADVICE, RepeatedGamesWarning
from bee_benchmarks.balance.analyses import players, second_player
from bee_benchmarks.balance.figures import Document
from bee_benchmarks.balance.lab import Lab
from bee_benchmarks.balance.wording import (
    FINDING,
    OBSERVATION,
    OPEN,
    Statement,
    counted,
    sort_statements,
    typed,
    value_of,
)
from bee_envs.engine import Game
from bee_envs.support.files import write_json, write_text
from bee_envs.support.spreadsheets import as_cell

FORMAT = 1
COLUMNS = ("section", "item", "value", "ci_low", "ci_high", "p_value", "p_adjusted", "verdict", "text")
#: Keys of a document that hold users' own data, or repeat another key.
NOT_FIGURES = ("settings", "tuned", "rests_on", "differences", "best", "options", "values", "seats")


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
    for said in document[FINDING]:
        if check := said.get("second_player"):
            yield check | {"section": "second_player", "item": said["headline"], "text": check["agent"]}
    for section in (key for key in document if key not in (*NOT_FIGURES, FINDING)):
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


def _write_files(folder: Path, document: Document) -> None:
    from bee_benchmarks.balance.output import charts, page

    write_json(folder / "results.json", document)
    write_text(folder / "results.csv", to_csv(document))
    write_text(folder / "report.html", page.render(document))
    if document["kind"] == "sweep":
        write_text(folder / "plot.svg", charts.sweep(document["key"], document["metrics"]))


def _assumptions(game: Game) -> list[Document]:
    """The components that are stand-ins, or that the user changed."""
    return [
        {
            "name": key,
            "value": part.value,
            "changed": part.changed,
            "provenance": part.provenance,
            "note": part.note,
        }
        for key, part in game.components.items()
        if part.changed or part.provenance == "assumed"
    ]


def _describe_repeats(lab: Lab) -> list[Statement]:
    if not lab.repeats:
        return []
    first, *others = lab.repeats
    more = f", and the games repeated in {counted(len(others), 'other experiment')}" if others else ""
    detail = f"{first}{more}. Only as many games count as were distinct. {REPEATS_ADVICE}"
    warnings.warn(detail, RepeatedGamesWarning, stacklevel=4)
    return [
        Statement(OBSERVATION, "repeats", "The same games came again", f"{detail[0].upper()}{detail[1:]}.")
    ]


def publish(lab: Lab, statements: Sequence[Statement], body: Mapping[str, Any]) -> Document:
    """The command's document, which is also written to the lab's folder if it has one."""
    game, learning = lab.game, players.measure_learning(lab)
    ordered = (
        statements if lab.defaults.is_first_edition else sorted(statements, key=lambda said: said.concern)
    )
    statements = second_player.check_headlines(lab, ordered)
    cautions = [*_describe_repeats(lab), *players.describe_other_rules(lab)]
    document = {
        "kind": lab.kind,
        "format": FORMAT,
        "game": game.name,
        "title": game.spec.title,
        "players": game.num_players,
        "agent": lab.entrant.name,
        "seed": lab.seed,
        "opening_turns": int(lab.opening_turns),
        "total_games": lab.total_games,
        **sort_statements([*cautions, *statements, *players.describe_learning(learning)]),
        **body,
        "learning": learning,
        "rests_on": _assumptions(game),
        "settings": game.settings(),
    }
    if lab.progress:
        lab.progress(1000, 1000)
    if lab.folder:
        _write_files(lab.folder, document)
    return document
