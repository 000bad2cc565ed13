"""Pool one group's odds or amounts against another's over strata.

The two tests of odds are those of statsmodels where the tables are large. They are written out
here because its versions break on a stratum with one outcome, and raise false alarms on small ones.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, stdtr, stdtrit
from scipy.stats import hypergeom
from statsmodels.stats.contingency_tables import StratifiedTable

from lfitx._core.cells import Codes, Flags, Floats
from lfitx._stats.shares import LEVEL, Z_95, Estimate, Sample, quotient

# Mantel and Fleiss: chi-square serves if the expected count is this far from both its extremes.
_LEAST_ROOM = 5


@dataclass(frozen=True)
class Fourfolds:
    """A two-by-two table for each stratum that holds both groups.

    The counts are of separate people: ``a`` and ``b`` the group's hits and misses, ``c`` and
    ``d`` the reference's.
    """

    a: Floats
    b: Floats
    c: Floats
    d: Floats

    @property
    def sizes(self) -> Floats:
        """The people in each table."""
        return self.a + self.b + self.c + self.d

    def odds_ratio(self) -> Estimate | None:
        """Give Mantel and Haenszel's ratio, with the interval of Robins, Breslow and Greenland."""
        if not ((self.a * self.d).any() and (self.b * self.c).any()):
            return None
        table = StratifiedTable(np.array([[self.a, self.b], [self.c, self.d]]))
        return Estimate(
            float(table.oddsratio_pooled), *map(float, table.oddsratio_pooled_confint())
        )

    def gap(self) -> Estimate | None:
        """Give Mantel and Haenszel's difference of the two rates, with Sato's interval."""
        ours, theirs, n = self.a + self.b, self.c + self.d, self.sizes
        if not len(n):
            return None
        total = float((ours * theirs / n).sum())
        gap = float(((self.a * theirs - self.c * ours) / n).sum()) / total
        p = (ours**2 * self.c - theirs**2 * self.a + ours * theirs * (theirs - ours) / 2) / n**2
        q = (self.a * self.d + self.b * self.c) / (2 * n)
        reach = Z_95 * math.sqrt(max(gap * p.sum() + q.sum(), 0)) / total
        return Estimate(gap, max(gap - reach, -1.0), min(gap + reach, 1.0))

    def p_value(self) -> float | None:
        """Test that the group makes no difference in any stratum. With few people it is exact."""
        ours, hits, n = self.a + self.b, self.a + self.c, self.sizes
        expected = ours * hits / n
        variance = (expected * (n - ours) * (n - hits) / (n * np.maximum(n - 1, n / 2))).sum()
        if variance < 1e-9:
            return None
        excess = abs((self.a - expected).sum())
        below, above = expected - np.maximum(ours + hits - n, 0), np.minimum(ours, hits) - expected
        if min(below.sum(), above.sum()) < _LEAST_ROOM:
            counts = np.array([self.a, ours, hits, n])
            if np.allclose(counts, counts.round(), rtol=0):
                return _exact(*counts.round().astype(np.int64))
            excess = max(excess - 0.5, 0)
        return float(chdtrc(1, excess**2 / variance))

    def uniform_p_value(self) -> float | None:
        """Test by Breslow and Day that the odds ratio is the same in every stratum."""
        if (pooled := self.odds_ratio()) is None:
            return None
        odds, ours, hits, n = pooled.value, self.a + self.b, self.a + self.c, self.sizes
        # The table with these margins and the pooled ratio solves a quadratic.
        linear = n + (odds - 1) * (ours + hits)
        root = np.sqrt(np.maximum(linear**2 - 4 * (odds - 1) * odds * ours * hits, 0))
        a = quotient(2 * odds * ours * hits, linear + root)
        fitted = np.array([a, ours - a, hits - a, n - ours - hits + a])
        # Chi-square does not hold for a table in which a cell expects under one person.
        usable = fitted.min(axis=0) >= 1
        if (count := int(usable.sum())) < 2:
            return None
        terms = (self.a - a)[usable] ** 2 * (1 / fitted[:, usable]).sum(axis=0)
        # Each term runs high by one part in its table's size, which many small tables add up.
        if (1 / n[usable]).sum() > 0.1 * math.sqrt(2 * count):
            terms = terms * (1 - 1 / n[usable])
        return float(chdtrc(count - 1, terms.sum()))


def fourfolds(
    member: NDArray[np.bool_], hits: NDArray[np.bool_], strata: Codes, sample: Sample
) -> Fourfolds:
    """Count the rows of two groups by stratum. ``member`` tells the group from the reference.

    Weights and repeated people add no evidence, so the counts are divided by the design effect,
    after Rao and Scott. It is 1 for separate people of equal weight, and 3 for rows copied thrice.
    """
    size, weights = int(strata.max(initial=0)) + 1, sample.weights
    cells = np.bincount(4 * strata + 2 * ~member + ~hits, weights, 4 * size).reshape(size, 4).T
    a, b, c, d = cells
    ours, won = (quotient(a + other, cells.sum(axis=0))[strata] for other in (b, c))
    terms = (member - ours) * (hits - won)
    if not terms.any():
        terms = np.ones(len(terms))
    values = weights * terms
    spread = max(values @ values, sample.squares(values)[0])
    effect = spread / (values @ terms) if len(terms) else 1.0
    return Fourfolds(*cells[:, (a + b > 0) & (c + d > 0)] / effect)


def _exact(*tables: NDArray[np.int64]) -> float:
    """Give the chance, with every margin fixed, of a total no likelier than the one seen."""
    chances, seen = np.ones(1), 0
    for a, ours, hits, n in zip(*tables, strict=True):
        least, most = max(ours + hits - n, 0), min(ours, hits)
        if least < most:
            chances = np.convolve(chances, hypergeom.pmf(np.arange(least, most + 1), n, hits, ours))
            seen += a - least
    return min(float(chances[chances <= chances[seen] * (1 + 1e-7)].sum()), 1.0)


@dataclass(frozen=True)
class WithinGap(Estimate):
    """A difference of means within strata, with its standard error and its test."""

    error: float
    p_value: float


def gap_within(member: Flags, values: Floats, strata: Codes, sample: Sample) -> WithinGap | None:
    """Regress some values on the group and a term for each stratum, if any holds both groups.

    The error is the larger of the classical and the robust one, which a small group understates.
    """
    weights = sample.weights / sample.weights.mean()
    strata = np.unique_inverse(strata)[1].astype(np.int32)
    totals = np.bincount(strata, weights)
    group, outcome = (
        x - (np.bincount(strata, weights * x) / totals)[strata] for x in (member, values)
    )
    spread, freedom = weights @ group**2, len(values) - len(totals) - 1
    if spread < 1e-9 or freedom < 1:
        return None
    gap = float(weights @ (group * outcome) / spread)
    residuals, mixed = outcome - gap * group, np.abs(group) > 1e-12
    classical = weights @ residuals**2 / freedom * (weights**2 @ group**2)
    if sample.people is not None:
        freedom = min(freedom, len(np.unique(sample.people[mixed])) - 1)
    inflation = len(values) / (len(values) - len(totals) - 1)
    robust = sample.squares(weights * group * residuals)[0] * inflation
    # Where everyone in a stratum gets the same amount, all that is left is rounding.
    error = max(math.sqrt(max(classical, robust)) / spread, 1e-9 * np.abs(values).max(), 1e-300)
    reach = float(stdtrit(max(freedom, 1), 1 - LEVEL / 2)) * error
    p_value = float(2 * stdtr(max(freedom, 1), -abs(gap) / error))
    return WithinGap(gap, gap - reach, gap + reach, float(error), p_value)
