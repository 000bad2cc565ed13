"""Columns whose type misleads the models: numbers that are codes, and one-off categories."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from lfitx._core.cells import Codes, Floats

FEW_NUMBERS = 12
"""A column with no more numbers than this can afford a term for each."""

_SURE = 3.5  # In standard deviations.
_FEWEST_ROWS = 4  # A smaller category's own term takes a third or more of each row.
_RARE_SHARE = 0.1  # To lose fewer rows than this costs too little power to merge for.
_ROWS_PER_STRATUM = 100  # Enough to know a stratum's mix of groups to about five points.


def are_codes(numbers: Floats, codes: Codes, groups: Codes, outcome: Floats) -> bool:
    """Tell whether whole numbers are codes, as of districts, which no smooth curve can follow.

    They are if rows with one value are more alike in their group than rows with near values,
    or if the outcome jumps from one value to the next.
    """
    if (numbers % 1 > 0).any():
        return False
    sizes = np.bincount(codes)
    strata = ((np.cumsum(sizes) - sizes) // _ROWS_PER_STRATUM)[codes]
    return is_jagged(codes, outcome) or _clustered(codes, _members(groups), strata.astype(np.int32))


def is_jagged(codes: Codes | NDArray[np.intp], outcome: Floats) -> bool:
    """Tell whether the outcome jumps from one number to the next, as it does between job codes.

    It does if the numbers' own means explain clearly more than chance, and over twice as much as
    a cubic curve through them. ``codes`` ranks the numbers.
    """
    codes = (np.cumsum(np.bincount(codes) > 0) - 1)[codes]
    sizes = np.bincount(codes)
    means, spare = np.bincount(codes, outcome - outcome.mean()) / sizes, len(sizes) - 4
    if not 0 < spare <= (within := len(codes) - len(sizes)):
        return False
    ranks = np.linspace(-1, 1, len(sizes))
    curve = np.polynomial.Polynomial.fit(ranks, means, 3, w=np.sqrt(sizes))(ranks)
    noise = max(len(codes) * outcome.var() - sizes @ means**2, 0) / within
    jumps = sizes @ (means - curve) ** 2 - spare * noise
    chance = noise * np.sqrt(2 * spare * (1 + spare / within))
    return bool(jumps > max(_SURE * chance, sizes @ curve**2, 1e-9))


def pooled(codes: Codes, groups: Codes, outcome: Floats, lone: NDArray[np.intp]) -> Codes:
    """Merge the categories of a few rows each, if there are many and they tell nothing.

    A category of its own takes a row out of the comparison. But where a column sets the outcome, as
    job titles set pay, its rare values do too. ``lone`` has one row of each person.
    """
    rare = np.bincount(codes[lone], minlength=codes.max() + 1)[codes] < _FEWEST_ROWS
    if rare.mean() < _RARE_SHARE:
        return codes
    few = lone[rare[lone]]
    if _clustered(codes[lone], [outcome[lone]]) or _clustered(codes[few], _members(groups[few])):
        return codes
    return np.where(rare, codes[rare].min(), codes)


def _members(groups: Codes) -> Iterator[Floats]:
    return ((groups == group).astype(np.float64) for group in np.unique(groups))


def _clustered(codes: Codes, responses: Iterable[Floats], strata: Codes | None = None) -> bool:
    """Test whether rows that share a code stray from their stratum's means in the same way."""
    strata = np.zeros_like(codes) if strata is None else strata
    for values in responses:
        gaps = values - (np.bincount(strata, values) / np.maximum(np.bincount(strata), 1))[strata]
        sums, squares, fourths = (np.bincount(codes, x) for x in (gaps, gaps**2, (gaps**2) ** 2))
        if (sums**2 - squares).sum() > _SURE * np.sqrt(2 * (squares**2 - fourths).sum() + 1):
            return True
    return False
