"""Shares of weighted rows, their intervals and their tests, with a person's rows counted once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, ndtri
from scipy.stats import fisher_exact
from statsmodels.stats.proportion import proportion_confint

from lfitx._core.cells import Codes, Floats

LEVEL = 0.05
Z_95 = float(ndtri(0.975))

Interval = tuple[float, float]


@dataclass(frozen=True)
class Estimate:
    """A figure and its interval."""

    value: float
    low: float
    high: float

    @property
    def interval(self) -> tuple[float, float]:
        """Both ends."""
        return self.low, self.high


@dataclass(frozen=True)
class Rate(Estimate):
    """A weighted share, and the number of separate people that it is worth."""

    size: float


@dataclass(frozen=True)
class Sample:
    """What each row weighs and, where rows repeat people, whose it is."""

    weights: Floats
    people: Codes | None = None

    def take(self, rows: NDArray[Any]) -> "Sample":
        """Keep some rows."""
        return Sample(self.weights[rows], None if self.people is None else self.people[rows])

    def squares(self, values: Floats, codes: NDArray[Any] | None = None, size: int = 1) -> Floats:
        """Add up each person's values under each code, square the sums, and total them by code."""
        if codes is None:
            codes = np.zeros(len(values), dtype=np.intp)
        if self.people is not None:
            keys, of_row = np.unique(self.people * np.int64(size) + codes, return_inverse=True)
            codes, values = keys % size, np.bincount(of_row, values, len(keys)).astype(np.float64)
        return np.bincount(codes, values**2, size).astype(np.float64)

    def headcounts(self, codes: NDArray[Any], size: int) -> NDArray[np.intp]:
        """Count the separate people under each code."""
        if self.people is not None:
            codes = np.unique(self.people * np.int64(size) + codes) % size
        return np.bincount(codes, minlength=size)

    def shares(self, hits: NDArray[np.bool_], codes: NDArray[Any], size: int) -> list[Rate | None]:
        """Give the share of hits under each code, or None where there is no row.

        The interval is Wilson's at Kish's effective size: weights move a rate, but add no people.
        That size shrinks by as much as a person's rows agree with each other, under that code or
        under all of them together. A few people alone can hide how much that is.
        """
        totals = np.bincount(codes, self.weights, size)
        values = quotient(np.bincount(codes, self.weights * hits, size), totals)
        sizes = quotient(totals**2, np.bincount(codes, self.weights**2, size))
        if self.people is not None:
            errors = self.weights * (hits - values[codes])
            alone, together = np.bincount(codes, errors**2, size), self.squares(errors, codes, size)
            fewest = quotient(totals**2, self.squares(self.weights, codes, size))
            further = quotient(sizes, fewest) - 1  # The rows that each person has beside the first.
            correlation = max(quotient((together - alone).sum(), alone @ further).item(), 0)
            kept = np.minimum(quotient(alone, together), 1 / (1 + correlation * further.clip(0)))
            sizes = np.clip(sizes * kept * (values % 1 > 0), fewest, sizes)
        return [wilson(v, n) if n else None for v, n in zip(values, sizes, strict=True)]


def quotient(top: NDArray[Any], bottom: NDArray[Any]) -> Floats:
    """Divide, with 0 where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.zeros(np.shape(top)), where=bottom > 0)


def wilson(share: float, size: float, level: float = LEVEL) -> Rate:
    """Give a share the interval that misses the true one with chance ``level``."""
    return _wilson(min(float(share), 1.0), float(size), float(level))


@lru_cache(4096)  # Small strata give the same few shares again and again.
def _wilson(share: float, size: float, level: float) -> Rate:
    low, high = proportion_confint(share * size, size, level, method="wilson")
    return Rate(share, float(low) if share else 0.0, float(high) if share < 1 else 1.0, size)


def ratio(top: Estimate, bottom: Estimate) -> Estimate:
    """Combine two intervals by Donner and Zou's MOVER-R, which stays finite at a rate of 0."""
    # statsmodels lacks this method, and its others take counts, where these may be means.
    product = top.value * bottom.value

    def limit(ours: float, theirs: float, sign: int) -> float:
        a, b = ours * (2 * top.value - ours), theirs * (2 * bottom.value - theirs)
        root = math.sqrt(max(product**2 - a * b, 0.0))
        # The lower root is written so that it holds where b is 0.
        return (product + root) / b if sign > 0 else a / (product + root) if a > 0 else 0.0

    low, high = limit(top.low, bottom.high, -1), limit(top.high, bottom.low, 1)
    return Estimate(top.value / bottom.value, low, high)


def difference(first: Estimate, second: Estimate) -> Estimate:
    """Subtract independent figures, and combine their intervals as Newcombe does."""
    gap = first.value - second.value
    below = math.hypot(first.value - first.low, second.high - second.value)
    above = math.hypot(first.high - first.value, second.value - second.low)
    return Estimate(gap, gap - below, gap + above)


def exact_p_value(first: Rate, second: Rate) -> float:
    """Test by Fisher's exact test that two rates are equal."""
    return _fisher(*(round(x * r.size) for r in (first, second) for x in (r.value, 1 - r.value)))


@lru_cache(4096)  # Small strata and intersections give the same few tables again and again.
def _fisher(a: int, b: int, c: int, d: int) -> float:
    return float(fisher_exact([[a, b], [c, d]]).pvalue)


def equal_rates_p_value(rates: Sequence[Rate]) -> float | None:
    """Test by chi-square that all rates are equal: the best of many groups is high by luck."""
    values, sizes = np.array([r.value for r in rates]), np.array([r.size for r in rates])
    if len(rates) < 2 or not 0 < (pooled := values @ sizes / sizes.sum()) < 1:
        return None
    distance = sizes @ (values - pooled) ** 2 / (pooled * (1 - pooled))
    return round(float(chdtrc(len(rates) - 1, distance)), 6)


def is_below(ratio: float, limit: float) -> bool:
    """Compare a ratio with a limit, so that rounding cannot push 0.8 under 0.8."""
    return ratio < limit and not math.isclose(ratio, limit, rel_tol=1e-12)


def stored_rate(
    value: float | None, interval: Interval | None, level: float = LEVEL
) -> Rate | None:
    """Give a stored rate an interval at any level. Wilson's formula gives its size back."""
    if value is None or interval is None:
        return None
    end = interval[value < 0.5]
    if not 0 < end < 1 or end == value:
        return None
    return wilson(value, Z_95**2 * end * (1 - end) / (value - end) ** 2, level)
