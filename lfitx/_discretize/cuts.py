"""Place cuts on short decimals, and the two plain ways to choose them."""

from collections.abc import Iterable
from decimal import Context
from fractions import Fraction
from math import floor

import numpy as np

from lfitx._discretize.tally import Tally

_SHORT = 7
_FLOAT_DIGITS = 17


def between(low: float, high: float) -> float:
    """Give a cut that parts two neighbouring values.

    It is their midpoint if that is a short decimal, else the shortest in the gap's middle half.
    """
    start, stop = _as_written(low), _as_written(high)
    middle = (start + stop) / 2
    if _rounded(middle, _SHORT) == float(middle) and low < float(middle) < high:
        return float(middle)
    return _shortest(middle, (stop - start) / 4, low, high)


def cuts_before(tally: Tally, positions: Iterable[int]) -> tuple[float, ...]:
    """Give the cuts that start a new bin at each of these positions among the distinct values."""
    return tuple(between(tally.values[at - 1], tally.values[at]) for at in positions)


def uniform_cuts(tally: Tally, bins: int) -> tuple[float, ...]:
    """Cut the range into equal widths. A bin that would be empty joins the next."""
    values = tally.values
    first, last = _as_written(values[0]), _as_written(values[-1])
    width = (last - first) / bins
    cuts = []
    start = 0
    while width and (step := max(1, -floor((first - _as_written(values[start])) / width))) < bins:
        edge = first + step * width
        start = int(np.searchsorted(values, float(edge), side="right"))
        if start == len(values):
            break
        cuts.append(_shortest(edge, width / 1000, values[start - 1], values[start]))
    return tuple(cuts)


def quantile_cuts(tally: Tally, bins: int) -> tuple[float, ...]:
    """Cut at the gap nearest to each quantile. Quantiles that share a gap give one cut."""
    if bins >= len(tally):
        return cuts_before(tally, range(1, len(tally)))
    shares = tally.below[1:-1] / tally.below[-1]
    halfway = (shares[:-1] + shares[1:]) / 2
    nearest = np.searchsorted(halfway, np.arange(1, bins) / bins)
    return cuts_before(tally, np.unique(nearest) + 1)


def _shortest(ideal: Fraction, slack: Fraction, low: float, high: float) -> float:
    """Find the shortest decimal near an ideal cut that is at least ``low`` and under ``high``."""
    for digits in range(1, _FLOAT_DIGITS + 1):
        cut = _rounded(ideal, digits)
        if low <= cut < high and abs(_as_written(cut) - ideal) <= slack:
            return cut + 0.0
    return float(low)


def _rounded(number: Fraction, digits: int) -> float:
    return float(Context(prec=digits).divide(number.numerator, number.denominator))


def _as_written(number: float) -> Fraction:
    return Fraction(repr(float(number)))
