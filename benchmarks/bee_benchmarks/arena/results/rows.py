"""One row a game: in memory as a structured array, and on disk as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from bee_agents import ReplyCounts
from bee_benchmarks.arena.plan import Plan
from bee_envs.engine import Array
from bee_envs.support.errors import brief
from bee_envs.support.spreadsheets import as_cell

#: The ending of a forfeited game.
FORFEIT = -1


def new_rows(plan: Plan, games: range) -> Array:
    """These games' deals and seating, with no outcomes yet."""
    seats = (plan.game.num_players,)
    fields = [
        ("game", "i8"),
        ("deal", "i8"),
        ("seed", "u8"),
        ("steps", "i8"),
        ("ending", "i8"),
        ("forfeit", "i8"),
        ("fingerprint", "u8"),
        ("replies", "u4", (*seats, len(ReplyCounts._fields))),
        ("measures", "i4", (len(plan.measures),)),
    ]
    rows = np.zeros(
        len(games), [*fields, ("entrants", "i8", seats), ("scores", "f8", seats), ("wins", "f8", seats)]
    )
    numbers = np.arange(games.start, games.stop)
    rows["game"], rows["deal"] = numbers, numbers // plan.deal_games
    rows["seed"], rows["entrants"] = plan.deal_seeds(numbers // plan.deal_games), plan.seating(numbers)
    rows["forfeit"] = -1
    return rows


def columns(plan: Plan) -> list[str]:
    seats = range(plan.game.num_players)
    by_seat = [f"{name}_{seat}" for name in ("entrant", "agent", "score", "win") for seat in seats]
    outcome = ["steps", "ending", "forfeit_seat", "forfeit_reason"]
    return ["game", "deal", "seed", *by_seat, *outcome, *plan.measures]


def _endings(plan: Plan) -> list[str]:
    return [*map(as_cell, plan.game.spec.endings), "forfeit"]


def _texts(values: Array) -> list[list[str]]:
    """The columns of an array of numbers, as exact text. Few values differ, so each is formatted once."""
    distinct, places = np.unique(values, return_inverse=True)
    texts = np.array([repr(value).removesuffix(".0") for value in distinct.tolist()], object)
    return texts[places.reshape(values.shape).T].tolist()


def _cells(plan: Plan, rows: Array, reasons: Mapping[int, str]) -> list[list[Any]]:
    """The values of each column."""
    names = np.array([as_cell(entrant.name) for entrant in plan.entrants], object)
    games = rows["game"].tolist()
    return [
        *(games, rows["deal"].tolist(), rows["seed"].tolist()),
        *_texts(rows["entrants"]),
        *names[rows["entrants"].T].tolist(),
        *_texts(rows["scores"]),
        *_texts(rows["wins"]),
        rows["steps"].tolist(),
        np.array(_endings(plan), object)[rows["ending"]].tolist(),
        ["" if seat < 0 else seat for seat in rows["forfeit"].tolist()],
        [as_cell(reasons[game]) if game in reasons else "" for game in games],
        *rows["measures"].T.tolist(),
    ]


def to_csv(plan: Plan, rows: Array, reasons: Mapping[int, str]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(zip(*_cells(plan, rows, reasons), strict=True))
    return text.getvalue().encode()


def _read_outcomes(plan: Plan, rows: Array, cells: Mapping[str, Sequence[str]]) -> None:
    seats = plan.game.num_players
    for seat in range(seats):
        rows["scores"][:, seat] = cells[f"score_{seat}"]
        rows["wins"][:, seat] = cells[f"win_{seat}"]
    for column, name in enumerate(plan.measures):
        rows["measures"][:, column] = cells[name]
    rows["steps"] = cells["steps"]
    rows["forfeit"] = [int(float(seat or -1)) for seat in cells["forfeit_seat"]]
    endings = {name: number for number, name in enumerate(_endings(plan))}
    named = [endings.get(name, 0) for name in cells["ending"]]
    rows["ending"] = np.where(rows["forfeit"] < 0, named, FORFEIT)
    are_shares = np.all((rows["wins"] >= 0) & (rows["wins"] <= 1))
    if not (are_shares and np.isfinite(rows["scores"]).all() and rows["forfeit"].max() < seats):
        raise ValueError("a score, a win or a seat is out of range")


def from_csv(plan: Plan, first: int, lines: Sequence[str]) -> tuple[Array, dict[int, str]]:
    """The rows from game `first` on, and their reasons. Raises ValueError if they are not the plan's."""
    names, table = columns(plan), list(csv.reader(lines))
    if len(table) != len(lines) or any(len(row) != len(names) for row in table):
        raise ValueError(f"a row does not have {len(names)} cells")
    if first + len(lines) > plan.games:
        raise ValueError(f"it has more rows than the {plan.games:,} games")
    cells = dict(zip(names, zip(*table, strict=True), strict=True))
    rows = new_rows(plan, range(first, first + len(lines)))
    _read_outcomes(plan, rows, cells)
    reasons = {game: reason for game, reason in enumerate(cells["forfeit_reason"], first) if reason}
    for name, values in zip(names, _cells(plan, rows, reasons), strict=True):
        if name in ("game", "deal", "seed", "ending") or name.startswith(("entrant_", "agent_")):
            for found, wanted in zip(cells[name], map(str, values), strict=True):
                if found.strip() != wanted.strip():
                    hint = " (spreadsheets round long numbers)" if name == "seed" else ""
                    raise ValueError(f"{name} is {brief(found)} where it should be {brief(wanted)}{hint}")
    return rows, reasons
