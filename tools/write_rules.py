"""Copies each game's `rules_text` into its page of the manual: `python -m tools.write_rules`."""

import json
import re
import textwrap
from pathlib import Path

import bee_envs

PAGES = Path(__file__).parents[1] / "docs" / "games"
#: The text goes between two comments. The first may hold options, as JSON.
BLOCK = re.compile(r"(<!-- rules_text(?P<options> \{.*?\})? -->\n).*?(<!-- end -->)", re.S)


def _wrapped(block: str) -> str:
    """A paragraph or a list at the manual's width; a heading or a table as it is."""
    if block.startswith(("#", "|")):
        return block
    items = re.split(r"\n(?=- |\d\. )", block)
    indents = [" " * len(marker[0]) if (marker := re.match(r"- |\d\. ", item)) else "" for item in items]
    return "\n".join(
        textwrap.fill(" ".join(item.split()), 110, subsequent_indent=indent, break_on_hyphens=False)
        for item, indent in zip(items, indents, strict=True)
    )


def _sections(name: str, options: dict[str, object]) -> dict[str, str]:
    """The rules under these options, by heading."""
    sections = re.split(r"^(?=### )", bee_envs.load(name, **options).rules_text, flags=re.M)[1:]
    return {text.partition("\n")[0]: text.strip() for text in sections}


def written(page: Path) -> str:
    """The page with today's texts. A block with options gets only the sections that they add."""

    def fill(found: re.Match[str]) -> str:
        sections = _sections(page.stem, {})
        if found["options"]:
            variant = _sections(page.stem, json.loads(found["options"]))
            sections = {heading: text for heading, text in variant.items() if heading not in sections}
        blocks = re.split(r"\n\n+", "\n\n".join(sections.values()))
        return found[1] + "\n\n".join(map(_wrapped, blocks)) + f"\n\n{found[3]}"

    return BLOCK.sub(fill, page.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for path in PAGES.glob("*.md"):
        path.write_text(written(path), encoding="utf-8")
