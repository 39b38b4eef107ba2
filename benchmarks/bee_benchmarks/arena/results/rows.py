"""One row a game: in memory as a structured array, and on disk as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence

import numpy as np

from bee_benchmarks.arena.plan import Plan
from bee_envs.engine import Array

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


def as_cell(text: str) -> str:
    """Text on one line, which no spreadsheet takes for a formula."""
    line = "".join(filter(str.isprintable, text))
    return f"'{line}" if line.lstrip().startswith(("=", "+", "-", "@")) else line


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


def to_csv(plan: Plan, rows: Array, reasons: Mapping[int, str]) -> bytes:
    names = np.array([as_cell(entrant.name) for entrant in plan.entrants], object)
    games = rows["game"].tolist()
    cells = [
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
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(zip(*cells, strict=True))
    return text.getvalue().encode()


def from_csv(plan: Plan, first: int, lines: Sequence[bytes]) -> tuple[Array, dict[int, str]]:
    """The rows from game `first` on, and their reasons. Raises ValueError if they are not the plan's."""
    rows = new_rows(plan, range(first, first + len(lines)))
    cells = dict(zip(columns(plan), zip(*csv.reader(map(bytes.decode, lines)), strict=True), strict=True))
    for seat in range(plan.game.num_players):
        rows["scores"][:, seat], rows["wins"][:, seat] = cells[f"score_{seat}"], cells[f"win_{seat}"]
    endings = {name: number for number, name in enumerate(_endings(plan))}
    rows["steps"] = cells["steps"]
    for column, name in enumerate(plan.measures):
        rows["measures"][:, column] = cells[name]
    rows["forfeit"] = [int(seat or -1) for seat in cells["forfeit_seat"]]
    rows["ending"] = np.where(
        rows["forfeit"] < 0, [endings.get(name, 0) for name in cells["ending"]], FORFEIT
    )
    reasons = {game: reason for game, reason in enumerate(cells["forfeit_reason"], first) if reason}
    is_sound = np.isfinite(rows["scores"]).all() and np.all((rows["wins"] >= 0) & (rows["wins"] <= 1))
    is_sound &= rows["forfeit"].max() < plan.game.num_players and first + len(rows) <= plan.games
    if not is_sound or to_csv(plan, rows, reasons) != b"".join(lines):
        raise ValueError("the rows are not those of this run")
    return rows, reasons
