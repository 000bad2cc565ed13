"""Find the thresholds at which columns that act together change their effect at once.

A rule such as "over 50 or under 20 hours, but not both" has sharp edges. A surface blurs them, and
trees seldom find them, since no one cut gains anything by itself. If the group's model and the
outcome's blur the same edge, their like errors add up to a false effect.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lfitx._core.cells import Codes, Floats

_SWEEPS = 3
_RIDGE = 5.0  # In rows. It keeps a cut from setting a few outliers apart.


def corner_codes(columns: Sequence[Floats], cuts: Sequence[float]) -> Codes:
    """Number each row's corner, by its side of each cut. A missing value counts as high."""
    codes = np.zeros(len(columns[0]), dtype=np.int32)
    for numbers, cut in zip(columns, cuts, strict=True):
        codes = 2 * codes + ~(numbers <= cut)
    return codes


def sharpest_cuts(samples: Sequence[tuple[Sequence[Floats], Floats]]) -> list[float]:
    """Give a cut in each column, such that the corners explain most of some models' errors.

    Each sample has the columns of one model's rows, and a line of errors for each row. The cuts
    start at the medians, and each in turn moves to its best place.
    """
    grids = [np.unique(np.concatenate(x)) for x in zip(*(x for x, _ in samples), strict=True)]
    ranked = [
        (
            [*map(np.searchsorted, grids, columns)],
            errors / (errors.std() + 1e-12) / errors.shape[1] ** 0.5,
        )
        for columns, errors in samples
    ]
    cuts = [
        min(int(np.median(x)), len(grid) - 2) for x, grid in zip(ranked[0][0], grids, strict=True)
    ]
    for _ in range(_SWEEPS):
        before = [*cuts]
        for place, grid in enumerate(grids):
            gains = sum(_gains(ranks, errors, cuts, place, len(grid)) for ranks, errors in ranked)
            cuts[place] = int(np.argmax(np.round(gains, 6)))
        if cuts == before:
            break
    return [float(grid[cut]) for grid, cut in zip(grids, cuts, strict=True)]


def _gains(
    ranks: list[NDArray[np.intp]], errors: Floats, cuts: list[int], place: int, size: int
) -> Floats:
    """Give the sum of squares that the corners explain, for each place of one cut."""
    others = [x for x in range(len(cuts)) if x != place]
    cells = sum((ranks[x] > cuts[x]) << k for k, x in enumerate(others)) * size + ranks[place]
    count = size << len(others)
    below = np.array([np.bincount(cells, x, count) for x in (None, *errors.T)], dtype=np.float64)
    below = below.reshape(len(below), -1, size).cumsum(axis=2)
    sides = (below, below[..., -1:] - below)
    return np.sum([((x[1:] ** 2).sum(axis=0) / (x[0] + _RIDGE)).sum(axis=0) for x in sides], axis=0)
