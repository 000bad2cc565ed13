"""CAIM (Kurgan and Cios, 2004), from cumulative class counts."""

import numpy as np

from lfitx._discretize.cuts import between
from lfitx._discretize.tally import Integers, lowest_terms
from lfitx._schema.cells import Codes, Floats

_TIE = 1e-12


def caim_cuts(
    values: Floats, classes: Codes, weights: Integers | None, least: int | None
) -> tuple[float, ...]:
    """Add the best cut while it raises the score, or there are too few intervals."""
    distinct, position = np.unique(values, return_inverse=True)
    counts = np.zeros((classes.max() + 1, len(distinct) + 1), dtype=np.int64)
    np.add.at(counts, (classes, position + 1), 1 if weights is None else weights)
    below = np.cumsum(lowest_terms(counts[counts.any(axis=1)]), axis=1)
    least = max(least or 1, len(below))

    def score(counts: Integers) -> Floats:
        return counts.max(axis=0).astype(float) ** 2 / counts.sum(axis=0)

    gains = np.full(len(distinct), -np.inf)
    edges = [0, len(distinct)]
    fresh = [(0, len(distinct))]
    while len(edges) <= len(distinct):
        for start, stop in fresh:
            low, inner, high = below[:, [start]], below[:, start + 1 : stop], below[:, [stop]]
            gains[start + 1 : stop] = score(inner - low) + score(high - inner) - score(high - low)
        total = score(np.diff(below[:, edges])).sum()
        best = int(np.argmax(gains >= gains.max() - _TIE * total))
        if len(edges) > least and gains[best] <= total / (len(edges) - 1) * (1 + _TIE):
            break
        gains[best] = -np.inf
        at = int(np.searchsorted(edges, best))
        fresh = [(edges[at - 1], best), (best, edges[at])]
        edges.insert(at, best)
    return tuple(between(distinct[at - 1], distinct[at]) for at in edges[1:-1])
