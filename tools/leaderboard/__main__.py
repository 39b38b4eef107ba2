"""The command. Its matches are kept in FOLDER, so it carries on after a stop."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

import bee_envs
from bee_benchmarks.pages import split_page, write_figures
from bee_envs.engine import unknown
from tools.leaderboard.matches import Board
from tools.leaderboard.training import draw_curves, training_table
from tools.measure_zero import FIVE

#: Each has its own marks in the page. The slowest come last.
PARTS = ("training", "pairs", "tables", "solo", "ratings", "timed", "exploitability")
#: A page of the first release has one pair of marks, around these parts.
RELEASED_MARK, RELEASED_PARTS = "leaderboard", ("pairs", "tables", "solo", "training")


def _training(board: Board, page: Path) -> Iterator[str]:
    draw_curves(board.games, page.parent / "pictures" / "learning.png")
    yield training_table(board.games)
    yield "![Learning curves](pictures/learning.png)"


def _blocks(page: Path, board: Board, part: str) -> list[str]:
    return list(_training(board, page) if part == "training" else getattr(board, part)())


def write_leaderboard(page: Path, board: Board, parts: Sequence[str], readme: Path | None = None) -> None:
    if wrong := [part for part in parts if part not in PARTS]:
        raise unknown("part", wrong[0], PARTS)
    if page.is_file() and f"<!-- {RELEASED_MARK}: begin -->" in page.read_text(encoding="utf-8"):
        blocks = [block for part in RELEASED_PARTS for block in _blocks(page, board, part)]
        write_figures(page, RELEASED_MARK, blocks)
        return
    for part in parts:  # refuse a wrong page before the long play
        split_page(page, part)
    for part in parts:
        write_figures(page, part, _blocks(page, board, part))
        if part == "pairs" and readme:
            write_figures(readme, "strength", list(board.headlines()))


def main(
    page: Path,
    folder: Path,
    games: Annotated[list[str] | None, typer.Argument()] = None,
    part: Annotated[list[str] | None, typer.Option(help=f"Only this one of {', '.join(PARTS)}.")] = None,
    shrink: Annotated[float, typer.Option(min=1, help="Divide the games of every match by this.")] = 1,
    readme: Annotated[Path | None, typer.Option(help="A page that repeats the headline figures.")] = None,
    workers: int | None = None,
) -> None:
    """Play the shipped agents' matches into FOLDER, and rewrite the figures in PAGE."""
    board = Board([bee_envs.load(name, players=2) for name in games or FIVE], folder, workers, shrink)
    write_leaderboard(page, board, part or PARTS, readme)


if __name__ == "__main__":
    typer.run(main)
