"""Draw a chart with matplotlib, narrow enough for a phone and clear in black and white."""

import textwrap
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lfitx._core.text import printable
from lfitx._pages.chart import Chart
from lfitx._pages.page import plain_text
from lfitx._pages.wording import shortened


def draw(chart: Chart) -> Figure:
    """Give a new figure of the chart."""
    names = [textwrap.fill(shortened(name, 84), 30) for name in chart.names]
    keyed = [name for name in chart.series if name and name not in chart.faint]
    step = max([0.3, *(0.18 * (name.count("\n") + 1) for name in names)])
    with plain_text():
        height = 0.7 + 0.35 * bool(keyed) + step * max(len(names), 2)
        figure = Figure(figsize=(5.8, height), layout="constrained")
        axes = figure.add_subplot()
        axes.set_yticks(range(len(names)), names, parse_math=False)
        axes.set_ylim(max(len(names), 1) - 0.4, -0.6)
        axes.set_xlim(chart.ends)
        figure.supxlabel(printable(chart.label), fontsize="medium", x=0.98, ha="right")
        axes.spines[["top", "right", "left"]].set_visible(False)
        axes.tick_params(left=False)
        axes.set_xticks(chart.ticks)
        axes.grid(axis="x", color="#e9ecf0")
        axes.set_axisbelow(True)
        handles = {"dots": _dots, "bars": _bars, "curves": _curves}[chart.style](axes, chart)
        if chart.line is not None:
            axes.axvline(chart.line, color="#566170", linestyle="--", linewidth=1)
        if not names:
            axes.text(0.5, 0.5, "nothing to show", ha="center", transform=axes.transAxes)
        elif keyed:
            key = [handles[name] for name in keyed], list(map(shortened, keyed))
            figure.legend(*key, loc="outside upper right", ncols=3, frameon=False)
    return figure


def _dots(axes: Axes, chart: Chart) -> dict[str, Any]:
    for name, marks in chart.series.items():
        for place, mark in enumerate(marks):
            (value, *ends), color = np.array(mark[:3], dtype=float), chart.color(name, mark)
            axes.plot(ends, [place, place], color=color, linewidth=2)
            axes.plot(value, place, "D" if mark.flagged else "o", color=color, markersize=6)
    return {}


def _bars(axes: Axes, chart: Chart) -> dict[str, Any]:
    handles, height = {}, 0.76 / len(chart.series)
    for index, (name, marks) in enumerate(chart.series.items()):
        places = np.arange(len(marks)) + (index - (len(chart.series) - 1) / 2) * height
        values, low, high = np.array([mark[:3] for mark in marks], dtype=float).reshape(-1, 3).T
        colors = [chart.color(name, mark) for mark in marks]
        handles[name] = axes.barh(places, np.nan_to_num(values), height, color=colors)
        axes.hlines(places, low, high, "black", linewidth=1)
        for place in places[np.isnan(values)]:
            axes.text(0, place, " undefined", va="center", fontsize=7)
    return handles


def _curves(axes: Axes, chart: Chart) -> dict[str, Any]:
    handles, markers = {}, cycle("Dos^v")
    for name, marks in chart.series.items():
        values, faint = np.array([mark.value for mark in marks], dtype=float), name in chart.faint
        (handles[name],) = axes.plot(
            values,
            range(len(marks)),
            color=chart.color(name),
            marker="." if faint else next(markers),
            zorder=2 if faint else 3,
        )
    return handles
