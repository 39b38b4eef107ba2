"""Figures in a page of the manual, between the lines `<!-- NAME: begin -->` and `<!-- NAME: end -->`."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from bee_envs.engine import require
from bee_envs.support.files import write_text


def markdown_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join("| " + " | ".join(cells) + " |" for cells in lines)


def split_page(page: Path, name: str) -> tuple[str, str]:
    """The page up to and including the first mark, and from the second on."""
    begin, end = f"<!-- {name}: begin -->", f"<!-- {name}: end -->"
    require(page.is_file(), f"there is no page {page}")
    # Not `read_text` of the engine, which would drop code fences.
    before, begins, rest = page.read_text(encoding="utf-8").partition(begin)
    _, ends, after = rest.partition(end)
    require(begins and ends, f"{page} needs the lines {begin} and {end} around the figures")
    return before + begin, end + after


def write_figures(page: Path, name: str, blocks: Iterable[str]) -> None:
    before, after = split_page(page, name)
    write_text(page, "\n\n".join([before, *blocks, after]))
