"""Figures of a column's bins and of a comparison. pyplot and its global state are left alone."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lfitx._core import cells
from lfitx._core.attributes import Attribute, Intervals
from lfitx._core.condition import number_text, value_text
from lfitx._core.errors import InputError, listing
from lfitx._core.hashes import parts_of
from lfitx._core.names import find_column
from lfitx._core.schema import Schema
from lfitx._core.text import printable
from lfitx._core.weights import read_weights

_BARS = 60
_MOST_LABELLED_CUTS = 20
_MOST_CLASSES = 10
_MOST_ATTRIBUTES = 30
_LONGEST_LABEL = 40


def plot_bins(fitted: Any, frame: pd.DataFrame, column: Hashable, *, weight: Any = None) -> Figure:
    """Draw one column's cuts over its distribution, as a matplotlib figure.

    Parameters
    ----------
    fitted : Program or fitted discretizer
        Holds the cuts. If ``frame`` has a program's only target, the bars are split by outcome.
    frame : DataFrame
    column : name
    weight : name or array-like, optional
    """
    schema = getattr(fitted, "schema", getattr(fitted, "_schema", None))
    if not isinstance(schema, Schema):
        raise InputError(f"Expected a Program or a fitted discretizer, got {fitted!r}.")
    return plot_cuts({"": schema}, schema.rows(frame), str(column), weight)


def plot_cuts(schemas: dict[str, Schema], frame: pd.DataFrame, name: str, weight: Any) -> Figure:
    """Draw a panel of one column's cuts for each labelled schema."""
    name = find_column(name, frame.columns)
    values = cells.numbers(frame[name])
    read = read_weights(frame, weight)
    weights = read.units * float(read.unit)
    rows = ~np.isnan(values) & (weights > 0)
    if not rows.any():
        raise InputError(f"Column {name!r} has no number to draw.")
    figure = Figure((8, 0.9 + 2.3 * len(schemas)), layout="constrained")
    panels = figure.subplots(len(schemas), sharex=True, squeeze=False)[:, 0]
    for axes, (label, schema) in zip(panels, schemas.items(), strict=True):
        cuts = _intervals(schema, name).cuts
        target = _outcome(schema, frame, name)
        codes = np.zeros(len(frame)) if target is None else target.encode(frame)
        present = np.unique(codes[rows]).astype(int)
        parts = [rows & (codes == code) for code in present]
        _, _, bars = axes.hist(
            [values[part] for part in parts],
            _bar_edges(values[rows]),
            weights=[weights[part] for part in parts],
            stacked=True,
        )
        for cut in cuts:
            axes.axvline(cut, color="black", linewidth=1, linestyle="--")
        if len(cuts) <= _MOST_LABELLED_CUTS:
            top = axes.secondary_xaxis("top")
            top.set_xticks(cuts, map(number_text, cuts), rotation=45, ha="left", fontsize=8)
        axes.set_title(_text(label), loc="left")
        axes.set_ylabel("rows" if weight is None else "weight")
        if target is not None and len(parts) > 1 and axes is panels[0]:
            labels = [value_text(target.labels[code]) if code >= 0 else "other" for code in present]
            figure.legend(bars, _texts(labels), title=_text(target.name), loc="outside right upper")
    missing = int((np.isnan(values) & (weights > 0)).sum())
    panels[-1].set_xlabel(_text(name) + (f" ({missing:,} rows missing)" if missing else ""))
    return figure


def plot_comparison(scores: pd.DataFrame, shares: pd.DataFrame, baseline: float) -> Figure:
    """Draw accuracy, rules and conflicts as bars, above a map of NP."""
    shown = shares.loc[shares.mean(axis=1).nlargest(_MOST_ATTRIBUTES).index]
    heights = [1 + 0.3 * len(scores), 1.2 + 0.27 * len(shown)]
    figure = Figure((9, sum(heights)), layout="constrained")
    upper, lower = figure.subfigures(2, squeeze=False, height_ratios=heights)[:, 0]
    panels = upper.subplots(1, 3, sharey=True)
    places = np.arange(len(scores))
    for axes, (name, title, spec) in zip(
        panels,
        [
            ("accuracy", "Held-out accuracy ± sd\n(dashed: commonest outcome)", ".3f"),
            ("rules", "Rules", ",.0f"),
            ("conflict_share", "Rows in conflict", ".1%"),
        ],
        strict=True,
    ):
        errors = scores["accuracy_sd"] if name == "accuracy" else None
        bars = axes.barh(places, scores[name], xerr=errors, color="#6b9bc7")
        axes.bar_label(bars, [format(x, spec) for x in scores[name]], padding=3, fontsize=8)
        axes.set_title(title, fontsize=10)
        axes.set_xlim(0, 1.35 * scores[name].max() or 1)
        axes.set_xticks([])
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    panels[0].axvline(baseline, color="black", linewidth=1, linestyle="--")
    panels[0].set_yticks(places, _texts(scores.index))
    panels[0].invert_yaxis()
    _draw_shares(lower.subplots(), shown, len(shares))
    return figure


def _draw_shares(axes: Axes, shown: pd.DataFrame, total: int) -> None:
    grid = shown.to_numpy()
    # The scale stops short of its dark end, so that black figures stay legible.
    axes.imshow(grid, cmap="Blues", vmin=0, vmax=1.6 * np.nanmax(grid, initial=0.01), aspect="auto")
    for (row, column), share in np.ndenumerate(grid):
        if not np.isnan(share):
            axes.text(column, row, f"{share:.1%}", ha="center", va="center", fontsize=8)
    axes.set_xticks(range(shown.shape[1]), _texts(shown.columns), rotation=20, ha="right")
    axes.set_yticks(range(len(shown)), _texts(shown.index))
    part = f" (the first {len(shown)} of {total})" if total > len(shown) else ""
    axes.set_title(f"NP: each attribute's share of the conditions{part}", fontsize=10)


def _intervals(schema: Schema, name: str) -> Intervals:
    parts = parts_of((*schema.features, *schema.targets))
    cut = {part.name: part for part in parts if isinstance(part, Intervals)}
    if name not in cut:
        raise InputError(
            f"{name!r} is not cut into intervals of its own, so it has no bins to draw. "
            f"These are: {listing(cut) or 'none'}."
        )
    return cut[name]


def _outcome(schema: Schema, frame: pd.DataFrame, name: str) -> Attribute | None:
    if len(schema.targets) != 1:
        return None
    (target,) = schema.targets
    return target if name != target.name in frame and target.size <= _MOST_CLASSES else None


def _bar_edges(values: cells.Floats) -> list[float]:
    """Give whole numbers bars of a whole width, as uneven counts would draw false peaks."""
    low, high = values.min(), values.max()
    if (values == np.rint(values)).all() and max(-low, high) < 2**50:
        width = np.ceil((high - low + 1) / (2 * _BARS))
        return np.arange(low - 0.5, high + width, width).tolist()
    return np.histogram_bin_edges(values, _BARS).tolist()


def _text(label: object) -> str:
    """Keep a label from being read as mathematics."""
    text = printable(label)
    text = text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"
    return text.replace("$", r"\$")


def _texts(labels: Iterable[object]) -> list[str]:
    return [_text(label) for label in labels]
