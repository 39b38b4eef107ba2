"""The results of a speed run: as rows, as JSON, and as the table and chart in the manual."""

import math
import os
import platform
import re
import statistics
from dataclasses import asdict, dataclass, field
from html import escape
from importlib import metadata
from pathlib import Path
from typing import Any

from bee_benchmarks.pages import markdown_table, write_figures

FORMAT = 1
PACKAGES = ("bee-envs", "numba", "numpy", "gymnasium", "pettingzoo", "open-spiel", "pgx", "jax", "torch")
COLUMNS = ("measure", "game", "peer", "ours", "theirs", "ratio", "spread")


def _short(value: float) -> str:
    power = 2 if value >= 1e6 else 1 if value >= 1e3 else 0
    return f"{value / 1000**power:.3g}{('', 'k', 'M')[power]}".replace("1e+03", "1000")


@dataclass(frozen=True)
class Comparison:
    """Our rate and a peer's in each round. Higher is better."""

    measure: str
    game: str
    ours: list[float]
    peer: str = ""
    theirs: list[float] = field(default_factory=list)
    aim: float | None = None

    @property
    def ratios(self) -> list[float]:
        return [ours / theirs for ours, theirs in zip(self.ours, self.theirs, strict=False)]

    @property
    def ratio(self) -> float | None:
        return statistics.median(self.ratios) if self.theirs else None

    def row(self) -> tuple[str, ...]:
        """Its cells in the table."""
        ours = _short(statistics.median(self.ours))
        if self.ratio is None:
            spread = f"{_short(min(self.ours))}–{_short(max(self.ours))}"
            return self.measure, self.game, "", ours, "", "", spread
        theirs = _short(statistics.median(self.theirs))
        spread = f"{min(self.ratios):.3g}–{max(self.ratios):.3g}"
        return self.measure, self.game, self.peer, ours, theirs, f"{self.ratio:.3g}×", spread


@dataclass(frozen=True)
class Fact:
    """A figure that has no peer."""

    measure: str
    game: str
    value: float
    unit: str = ""
    note: str = ""

    def text(self) -> str:
        """The value with its unit and its note."""
        return f"{_short(self.value)}{self.unit}" + (f" ({self.note})" if self.note else "")


def describe_machine() -> dict[str, str]:
    cpus = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpus.read_text()) if cpus.is_file() else None
    versions = {}
    for package in PACKAGES:
        for distribution in metadata.distributions(name=package):
            versions[package] = distribution.version
    processor = (
        f"{named[1] if named else platform.processor()} ({platform.machine()}), {os.cpu_count()} cores"
    )
    return {
        "processor": processor,
        "system": platform.system(),
        "Python": platform.python_version(),
        **versions,
    }


@dataclass(frozen=True)
class SpeedReport:
    """What `measure_speed` found, and on which machine."""

    comparisons: list[Comparison]
    facts: list[Fact]
    machine: dict[str, str] = field(default_factory=describe_machine)

    def to_dict(self) -> dict[str, Any]:
        """What `bee bench --json` prints."""
        comparisons = [asdict(comparison) | {"ratio": comparison.ratio} for comparison in self.comparisons]
        facts = [asdict(fact) for fact in self.facts]
        return {"format": FORMAT, "machine": self.machine, "comparisons": comparisons, "facts": facts}

    def tables(self) -> list[tuple[list[str], list[list[str]]]]:
        """The comparisons; then the facts, a game a row, in one table for each set of measures."""
        tables = [(list(COLUMNS), [list(comparison.row()) for comparison in self.comparisons])]
        by_game: dict[str, dict[str, str]] = {}
        for fact in self.facts:
            by_game.setdefault(fact.game, {})[fact.measure] = fact.text()
        for game, facts in by_game.items():
            columns = ["game", *facts]
            if columns not in [table[0] for table in tables]:
                tables.append((columns, []))
            next(rows for heading, rows in tables if heading == columns).append([game, *facts.values()])
        return tables

    def machine_line(self) -> str:
        """The processor, the system and the libraries' versions."""
        processor, system, *_ = self.machine.values()
        return f"{processor}, {system}; " + ", ".join(f"{k} {v}" for k, v in list(self.machine.items())[2:])

    def chart(self) -> str:
        """A bar for each ratio to another project, on a log scale."""
        shown = [
            c for c in self.comparisons if c.ratio and c.aim and c.aim >= 1 and not c.peer.startswith("our")
        ]
        top = math.log(max([10.0, *(max(c.ratios) for c in shown)]) * 1.4)
        parts, y, heading = [], 16, None

        def x_of(ratio: float) -> float:
            return 210 + 520 * max(math.log(ratio), 0) / top

        for c in shown:
            assert c.ratio
            if heading != (c.measure, c.peer):
                heading, y = (c.measure, c.peer), y + 26
                parts.append(
                    f'<text x="12" y="{y - 8}" font-weight="bold">{escape(c.measure)}: '
                    f"{escape(c.peer)} = 1</text>"
                )
            parts.append(
                f'<text x="202" y="{y + 11}" text-anchor="end">{escape(c.game)}</text>'
                f'<rect x="210" y="{y}" width="{x_of(c.ratio) - 210:.1f}" height="14" fill="#f2b53c"/>'
                f'<text x="{x_of(c.ratio) + 6:.1f}" y="{y + 11}">{c.ratio:.3g}×</text>'
            )
            y += 18
        parts.append(f'<text x="12" y="{y + 20}">Median ratios on a log scale.</text>')
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="780" height="{y + 32}" '
            'font-family="DejaVu Sans, Verdana, sans-serif" font-size="12">'
            f'<rect width="780" height="{y + 32}" fill="white"/>{"".join(parts)}</svg>\n'
        )

    def write_into(self, page: Path) -> None:
        """Replace the marked part of a Markdown page, and the chart in `pictures/` beside it."""
        picture = page.parent / "pictures" / "speed.svg"
        picture.parent.mkdir(exist_ok=True)
        picture.write_text(self.chart(), encoding="utf-8")
        blocks = [f"Measured on {self.machine_line()}.", "![Speed ratios](pictures/speed.svg)"]
        blocks += [markdown_table(*table) for table in self.tables()]
        write_figures(page, "speed", blocks)
