"""A numeric column as its distinct values and their weights, which is all that cuts depend on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lfitx._schema.cells import Floats

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Tally:
    """Increasing ``values``, and the whole weight of each in lowest terms.

    Row order, repeated rows and the scale of the weights leave no trace in it.
    """

    values: Floats
    weights: Integers

    @classmethod
    def of(cls, values: Floats, weights: Integers | None) -> Self:
        """Tally a column that has no missing value."""
        if weights is None or not len(values):
            values = np.sort(values)
            starts = run_starts(values)
            totals = np.diff(starts, append=len(values))
        else:
            order = np.argsort(values)
            values = values[order]
            starts = run_starts(values)
            totals = np.add.reduceat(weights[order], starts)
        return cls(values[starts] + 0.0, lowest_terms(totals))  # Adding zero turns -0.0 into 0.0.

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def below(self) -> Integers:
        """The weight of the first 0, 1, ... values."""
        return np.concatenate(([0], np.cumsum(self.weights)))

    def median(self, start: int, stop: int) -> int:
        """Give the position of the weighted median of a run of values."""
        half = (int(self.below[start]) + int(self.below[stop]) + 1) // 2
        return int(np.searchsorted(self.below, half)) - 1


def run_starts(ordered: Floats) -> Integers:
    """Give the first position of each distinct value in a sorted array."""
    fresh = np.ones(len(ordered), dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=fresh[1:])
    return np.flatnonzero(fresh)


def lowest_terms(weights: Integers) -> Integers:
    """Divide out the common factor, so that float arithmetic cannot see the weights' scale."""
    if not weights.size or weights.min() == 1:
        return weights
    return weights // np.gcd.reduce(weights, axis=None)
