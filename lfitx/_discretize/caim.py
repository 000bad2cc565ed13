"""CAIM (Kurgan and Cios, 2004), from cumulative class counts.

A scheme's score is the mean, over its intervals, of (largest class count)² / (interval count).
The largest count left of every candidate is a running maximum of the rows' own cumulative counts.
So after one sort a cut costs one pass over the interval that it splits, for any number of classes.
"""

from bisect import bisect
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lfitx._discretize.cuts import between
from lfitx._discretize.tally import Integers, lowest_terms
from lfitx._schema.cells import Codes, Floats

_TIE = 1e-12
"""Scores this close are equal but for rounding. The lowest such cut wins."""


def caim_cuts(
    values: Floats, classes: Codes, weights: Integers | None, least: int | None
) -> tuple[float, ...]:
    """Cut sorted values while that raises the score, or while there are too few intervals.

    Too few is fewer than ``least``, or than the classes present.
    """
    rows = _Rows(classes, weights)
    least = max(least or 1, len(rows.members), 2)  # From a score of 0, the first cut always gains.
    size = len(values)
    # Entry i scores the rows of its interval up to row i (left), or from row i on (right).
    left, right = rows.scores(0, size), rows.scores(0, size, backward=True)
    barred = values[1:] == values[:-1]
    gains = np.empty(size - 1)

    def rate(start: int, stop: int) -> None:
        inside = gains[start : stop - 1]
        np.add(left[start : stop - 1], right[start + 1 : stop], out=inside)
        inside -= right[start]
        np.copyto(inside, -np.inf, where=barred[start : stop - 1])

    rate(0, size)
    edges = [0, size]
    while (gain := gains.max(initial=-np.inf)) > -np.inf:
        total = right[edges[:-1]].sum()
        if len(edges) > least and gain <= total / (len(edges) - 1) * (1 + _TIE):
            break
        cut = int(np.argmax(gains >= gain - _TIE * total)) + 1
        at = bisect(edges, cut)
        start, stop = edges[at - 1 : at + 1]
        edges.insert(at, cut)
        right[start:cut] = rows.scores(start, cut, backward=True)
        left[cut:stop] = rows.scores(cut, stop)
        gains[cut - 1] = -np.inf
        rate(start, cut)
        rate(cut, stop)
    return tuple(between(values[at - 1], values[at]) for at in edges[1:-1])


class _Rows:
    """Sorted rows, each with the weight of its own class up to it."""

    def __init__(self, classes: Codes, weights: Integers | None) -> None:
        # Narrow integers sort by radix, and halve the memory that each pass reads.
        narrow = classes.astype(np.min_scalar_type(classes.max()))
        order = np.argsort(narrow, kind="stable")
        names = np.arange(classes.max() + 1, dtype=narrow.dtype)
        bounds = np.searchsorted(narrow[order], names)
        self.members = {
            name: rows for name, rows in enumerate(np.split(order, bounds[1:])) if len(rows)
        }
        self.classes = narrow
        self.class_count = len(names)
        self.weights: NDArray[np.signedinteger[Any]] = (
            np.ones(len(classes), np.int32) if weights is None else lowest_terms(weights)
        )
        self.through = np.empty_like(self.weights)
        for rows in self.members.values():
            self.through[rows] = np.cumsum(self.weights[rows], dtype=self.weights.dtype)

    def scores(self, start: int, stop: int, *, backward: bool = False) -> Floats:
        """Score every run of rows that begins at ``start``, or, backward, that ends at ``stop``."""
        weights = self.weights[start:stop]
        counts = self._before(stop if backward else start).take(self.classes[start:stop])
        if backward:
            counts -= self.through[start:stop]
            counts += weights
        else:
            np.subtract(self.through[start:stop], counts, out=counts)
        way = slice(None, None, -1 if backward else 1)
        scores = np.square(np.maximum.accumulate(counts[way]), dtype=np.float64)
        scores /= np.cumsum(weights[way], dtype=weights.dtype)
        return scores[way]

    def _before(self, row: int) -> NDArray[np.signedinteger[Any]]:
        """Give the weight of each class among the rows before this one."""
        counts = np.zeros(self.class_count, dtype=self.weights.dtype)
        for name, rows in self.members.items():
            if seen := np.searchsorted(rows, row):
                counts[name] = self.through[rows[seen - 1]]
        return counts
