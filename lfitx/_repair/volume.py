"""Make a program give the good outcome as often as the decisions in use do."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lfitx._core.attributes import Intervals
from lfitx._core.cells import Floats
from lfitx._core.condition import Condition
from lfitx._core.matcher import Matcher
from lfitx._core.schema import Schema
from lfitx._core.table import Table
from lfitx._discretize.columns import sort_rows
from lfitx._discretize.cuts import cuts_before
from lfitx._discretize.tally import Tally

_MOST_GAP, _MOST_RELATIVE_GAP = 0.01, 0.04


def allowed_gap(volume: float) -> float:
    """Give how far a program's share of good outcomes may be from this one, and still hold it."""
    return min(_MOST_GAP, _MOST_RELATIVE_GAP * min(volume, 1 - volume))


def volume_bins(table: Table, schema: Schema, volume: float) -> dict[str, list[float]]:
    """Add the cuts at which a numeric column alone, such as a model's score, has this volume."""
    bins = {}
    for feature in schema.features:
        if isinstance(feature, Intervals) and feature.cuts:
            values, _, weights = sort_rows(table[feature.name].numbers, None, table.weights.units)
            tally = Tally.of(values, weights)
            shares = tally.below[1:-1] / tally.below[-1]
            places = {int(abs(shares - share).argmin()) + 1 for share in (volume, 1 - volume)}
            places -= set(np.searchsorted(tally.values, feature.cuts, side="right").tolist())
            bins[feature.name] = sorted([*feature.cuts, *cuts_before(tally, places)])
    return bins


def threshold_for(
    volume: float,
    matcher: Matcher,
    totals: NDArray[np.int64],
    weights: Floats,
    gains: Floats,
    choices: Sequence[Sequence[Condition]],
) -> tuple[int, Condition | None]:
    """Give the least total of points to select, and any condition that must get one more point.

    Many rows share a total, so no threshold alone may come near the volume. One point for one
    more condition then parts the rows at the margin. ``choices`` has lists of such conditions,
    and a later list is used only if the earlier cannot hold the volume. The arrays go by state.
    """
    shares, most = weights / weights.sum(), allowed_gap(volume)
    levels, level_of = np.unique(-totals, return_inverse=True)
    selected = np.bincount(level_of, shares).cumsum()
    level = min(int(np.searchsorted(selected, volume)), len(levels) - 1)
    total, tied = -int(levels[level]), np.flatnonzero(level_of == level)
    lacking = volume - (selected[level] - shares[tied].sum())

    def rank(chosen: NDArray[np.intp], plain: bool) -> tuple[float, bool, float]:
        gap = abs(shares[chosen].sum() - lacking)
        return -max(gap, most / 4), plain, float(gains[chosen].sum())

    options: list[tuple[tuple[float, bool, float], int, Condition | None]]
    options = [(rank(tied, True), total, None), (rank(tied[:0], True), total + 1, None)]
    for conditions in choices:
        options += [(rank(tied[matcher.meets(c)[tied]], False), total + 1, c) for c in conditions]
        best, threshold, condition = max(options, key=lambda option: option[0])
        if -best[0] <= most:
            break
    return threshold, condition
