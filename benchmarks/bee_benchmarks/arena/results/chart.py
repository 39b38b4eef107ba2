"""A tournament's win rates and ratings with their intervals, as SVG text."""

import math
from collections.abc import Sequence
from html import escape

from bee_benchmarks.arena.results.result import Result
from bee_envs.drawing.svg import HIGHLIGHT, INK, MUTED, PANEL, PAPER

ROW, TOP, AXIS, SPACING = 28, 84, 280, 90
MAX_NAME = 40
FONTS = "DejaVu Sans, Verdana, sans-serif"

Estimate = tuple[float, float, float]  # the value, and its interval's ends


def _text(x: float, y: float, text: str, anchor: str = "start", size: int = 13, fill: str = INK) -> str:
    words = escape("".join(filter(str.isprintable, text)))
    place = f'x="{x:.1f}" y="{y + 4:.1f}" text-anchor="{anchor}"'
    return f'<text {place} font-size="{size}" fill="{fill}">{words}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, stroke: str, width: float) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{stroke}" stroke-width="{width}"/>'


def _round_ticks(low: float, high: float) -> list[int]:
    """A handful of round numbers that reach from `low` to `high`."""
    step = next(
        size * 10**power for power in range(9) for size in (1, 2, 5) if 5 * size * 10**power >= high - low
    )
    first = math.floor(low / step)
    return [step * tick for tick in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _panel(left: float, title: str, estimates: Sequence[Estimate], ticks: list[int], form: str) -> list[str]:
    """One axis, with a dot and a bar for each agent. The tick at `ticks[0]` is at `left`."""

    def across(value: float) -> float:
        return left + AXIS * (value - ticks[0]) / (ticks[-1] - ticks[0])

    bottom = TOP + ROW * (len(estimates) - 0.5)
    parts = [_text(left, TOP - 30, title)]
    for tick in ticks:
        parts.append(_line(across(tick), TOP - ROW / 2, across(tick), bottom, PANEL, 1.5))
        parts.append(_text(across(tick), bottom + 12, str(tick), "middle", 11, MUTED))
    for row, (value, low, high) in enumerate(estimates):
        y = TOP + ROW * row
        parts.append(_line(across(low), y, across(high), y, INK, 2))
        parts.append(f'<circle cx="{across(value):.1f}" cy="{y}" r="4.5" fill="{HIGHLIGHT}"/>')
        parts.append(_text(left + AXIS + 58, y, format(value, form), "end"))
    return parts


def _shorten(name: str) -> str:
    return name if len(name) <= MAX_NAME else "…" + name[1 - MAX_NAME :]


def draw_chart(result: Result) -> str:
    agents = sorted(result.agents, key=lambda agent: -agent.rating)
    names = [_shorten(agent.name) for agent in agents]
    left = 36 + 8 * max(map(len, names))
    width, height = left + 2 * (AXIS + SPACING) - 14, TOP + ROW * len(agents) + 22
    wins = [(100 * agent.win_rate, 100 * agent.ci_low, 100 * agent.ci_high) for agent in agents]
    ratings = [(agent.rating, agent.rating_low, agent.rating_high) for agent in agents]
    ticks = _round_ticks(min(map(min, ratings)), max(map(max, ratings)))
    anchor = _shorten(result.agents[result.anchor].name)
    parts = [
        _text(16, 22, f"{result.headline()}, with 95% intervals", size=16),
        *(_text(16, TOP + ROW * row, name) for row, name in enumerate(names)),
        *_panel(left, "Win rate, %", wins, _round_ticks(0, 100), ".1f"),
        *_panel(left + AXIS + SPACING, f"Elo above {anchor}", ratings, ticks, "+.0f"),
    ]
    size = f'width="{width}" height="{height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" {size} '
        f'font-family="{FONTS}"><rect {size} fill="{PAPER}"/>{"".join(parts)}</svg>\n'
    )
