"""The Matplotlib charts, as SVG text that is the same on every run."""

import io
import math
import warnings
from collections.abc import Callable, Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bee_benchmarks.balance.figures import Document
from bee_benchmarks.balance.wording import typed
from bee_envs.drawing.svg import HIGHLIGHT, INK, MUTED, PANEL, SEAT_COLOURS
from bee_envs.engine import Array

WIDTH, HEIGHT, COLUMNS = 4.2, 2.7, 3
MAX_LABEL = 18


def _draw(painters: Sequence[Callable[[Axes], None]]) -> str:
    columns = min(len(painters), COLUMNS)
    rows = math.ceil(len(painters) / columns)
    with matplotlib.rc_context(), warnings.catch_warnings(action="ignore"):  # a name may lack its glyphs
        matplotlib.rcdefaults()
        matplotlib.rc("svg", hashsalt="balance")
        matplotlib.rc("text", parse_math=False, color=INK)
        matplotlib.rc("axes", edgecolor=MUTED, labelcolor=MUTED, titlelocation="left", titlesize=11)
        matplotlib.rc("axes.spines", top=False, right=False, left=False)
        figure = Figure((WIDTH * columns, HEIGHT * rows), layout="constrained")
        for place, paint in enumerate(painters, 1):
            axes = figure.add_subplot(rows, columns, place, axisbelow=True)
            axes.tick_params(colors=MUTED, left=False)
            axes.grid(axis="y", color=PANEL)
            paint(axes)
        text = io.StringIO()
        figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


def _columns(figures: Sequence[Document], *keys: str) -> Array:
    return np.array([[figure[key] for figure in figures] for key in keys], float)


def histogram(title: str, unit: str, bars: Sequence[Document]) -> str:
    def paint(axes: Axes) -> None:
        first, last, share, low, high = _columns(bars, "low", "high", "value", "ci_low", "ci_high")
        axes.bar((first + last) / 2, share, 0.85 * (last - first + 1), color=SEAT_COLOURS[0])
        axes.vlines((first + last) / 2, low, high, INK, linewidth=1)
        axes.set(title=title, xlabel=unit)
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))

    return _draw([paint])


def _trace_painter(key: str, trace: Document) -> Callable[[Axes], None]:
    def paint(axes: Axes) -> None:
        settings = [place["setting"] for place in trace["points"]]
        if all(type(setting) in (int, float) for setting in settings):
            across = np.array(settings, float)
            axes.xaxis.set_major_locator(MaxNLocator(8, integer=all(across % 1 == 0)))
        else:
            across = np.arange(len(settings), dtype=float)
            axes.set_xticks(across, [typed(setting)[:MAX_LABEL] for setting in settings])
        order = np.argsort(across)
        value, low, high = _columns(trace["points"], "value", "ci_low", "ci_high")[:, order]
        axes.vlines(across[order], low, high, INK, linewidth=1.2)
        axes.plot(across[order], value, "o-", color=HIGHLIGHT, markersize=5, linewidth=1.2)
        axes.set(title=trace["label"], xlabel=key)
        if trace["is_share"]:
            axes.yaxis.set_major_formatter(PercentFormatter(1))

    return paint


def sweep(key: str, traces: Sequence[Document]) -> str:
    return _draw([_trace_painter(key, trace) for trace in traces])
