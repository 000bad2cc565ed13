"""Columns whose type misleads the models: numbered places and one-off categories."""

import numpy as np
from numpy.typing import NDArray

from lfitx._core.cells import Codes, Floats

_SURE = 3.5  # In standard deviations.
_FEWEST_ROWS = 4
_RARE_SHARE = 0.1
_ROWS_PER_STRATUM = 100


def names_places(numbers: Floats, codes: Codes, groups: Codes) -> bool:
    """Tell whether whole numbers are codes, as of districts, which no smooth curve can follow.

    They are if rows with one value are more alike in their group than rows with near values.
    """
    if (numbers % 1 > 0).any():
        return False
    sizes = np.bincount(codes)
    strata = ((np.cumsum(sizes) - sizes) // _ROWS_PER_STRATUM)[codes]
    return _clustered(codes, groups, strata.astype(np.int32))


def pooled(codes: Codes, groups: Codes, lone: NDArray[np.intp]) -> Codes:
    """Merge the categories of a few rows each, if there are many and they tell nothing.

    A category of its own takes a row out of the comparison. ``lone`` has one row of each person.
    """
    rare = np.bincount(codes[lone], minlength=codes.max() + 1)[codes] < _FEWEST_ROWS
    few = lone[rare[lone]]
    if rare.mean() < _RARE_SHARE or _clustered(codes[few], groups[few], np.zeros_like(codes[few])):
        return codes
    return np.where(rare, codes[rare].min(), codes)


def _clustered(codes: Codes, groups: Codes, strata: Codes) -> bool:
    """Test whether rows that share a code stray from their stratum's shares in the same way."""
    for group in np.unique(groups):
        members = (groups == group).astype(np.float64)
        gaps = members - (np.bincount(strata, members) / np.maximum(np.bincount(strata), 1))[strata]
        sums, squares, fourths = (np.bincount(codes, x) for x in (gaps, gaps**2, (gaps**2) ** 2))
        if (sums**2 - squares).sum() > _SURE * np.sqrt(2 * (squares**2 - fourths).sum() + 1):
            return True
    return False
