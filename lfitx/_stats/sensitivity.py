"""How strong an omitted variable must be to explain an effect away (Cinelli and Hazlett, 2020).

Strength is a partial R squared: the share that the variable explains of what is left of the
group, or of the outcome, once the recorded columns have had their say.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from lfitx._core.cells import Floats
from lfitx._stats.least_squares import LeastSquares

_MOST_TRIED = 6  # Each column that is tried as a benchmark costs a factorization.
_TIED = -0.9  # Two columns whose parts of a gap are so correlated nearly repeat each other.

Merit = tuple[str, ...]
"""A recorded column, or several that nearly repeat each other, the finest first."""


class Strength(NamedTuple):
    """A variable's partial R squared with the group, and with the outcome."""

    group: float
    outcome: float

    @property
    def bias(self) -> float:
        """How far it can move the effect, in units of a :class:`Sensitivity`'s ``spread``."""
        return math.sqrt(self.outcome * self.group / (1 - self.group))

    def times(self, k: float) -> "Strength | None":
        """Bound a variable that is ``k`` times as strong as this recorded one, if there can be one.

        There cannot if it would have to explain more than all of the group.
        """
        if (k + 1) * self.group >= 1:
            return None
        shared = k * self.group**2 / ((1 - k * self.group) * (1 - self.group))
        factor = (math.sqrt(k) + math.sqrt(shared)) ** 2 / (1 - shared)
        outcome = min(factor * self.outcome / (1 - self.outcome), 1)
        return Strength(k * self.group / (1 - self.group), outcome)


@dataclass(frozen=True)
class Sensitivity:
    """``spread`` is the outcome residuals' standard deviation over the group residuals'.

    ``recorded`` has the strength of some columns, as benchmarks.
    """

    effect: float
    spread: float
    recorded: Mapping[Merit, Strength]

    def robustness(self, margin: float = 0) -> float:
        """Give the strength, with group and outcome alike, that brings the effect to ``margin``."""
        if (excess := abs(self.effect) - margin) <= 0:
            return 0.0
        # This is (sqrt(f^4 + 4 f^2) - f^2) / 2 for f = excess / spread, and holds at a spread of 0.
        return 2 / (1 + math.hypot(1, 2 * self.spread / excess))

    def left(self, column: Merit, times: float) -> float | None:
        """Give the effect after the worst variable that is some times as strong as a column."""
        if (strength := self.recorded[column].times(times)) is None:
            return None
        return self.effect - math.copysign(self.spread * strength.bias, self.effect)


def sensitivities(
    fit: LeastSquares, columns: Mapping[str, NDArray[np.intp]], outcome: Floats, members: Floats
) -> list[Sensitivity]:
    """Give each group's effect in the regression on ``fit``'s basis and on all the groups.

    ``members`` has an indicator for each group but the reference, and ``columns`` gives each
    recorded column's places in the basis.
    """
    both = np.column_stack([outcome, members])
    both = both - np.average(both, axis=0, weights=fit.weights)
    weighted = fit.weights[:, None] * both
    products, totals = both.T @ weighted, fit.basis.T @ weighted

    def partialled(slopes: Floats) -> tuple[Floats, Floats, float]:
        """Give the effects, and the sums of squares that are left of each group and the outcome."""
        left = products - totals.T @ slopes
        inverse = np.linalg.inv(left[1:, 1:] + 1e-9 * len(both) * np.eye(len(left) - 1))
        effects = inverse @ left[1:, 0]
        return effects, 1 / inverse.diagonal(), max(left[0, 0] - effects @ left[1:, 0], 0)

    slopes = fit.solve(totals)
    effects, groups, rest = partialled(slopes)
    slopes[:, 0] -= slopes[:, 1:] @ effects

    merits = _merits(fit, columns, totals[:, 1:])

    def promise(name: Merit) -> float:
        """A column explains at most as much as its term varies, of the outcome and of a group."""
        varied = fit.variation(merits[name], slopes)
        return float(varied[0] * (varied[1:] / groups).max())

    ranked = sorted(merits, key=promise, reverse=True)
    recorded: list[dict[Merit, Strength]] = [{} for _ in effects]
    for name in ranked[:_MOST_TRIED]:
        without = fit.restricted(np.setdiff1d(fit.kept, merits[name]))
        _, wider, more = partialled(without.solve(totals))
        explained = 1 - rest / more if more else 0
        for own, share in zip(recorded, 1 - groups / wider, strict=True):
            own[name] = Strength(*np.clip([share, explained], 0, 1 - 1e-9).tolist())
    spreads = np.sqrt(rest / np.abs(groups)).tolist()
    return [Sensitivity(*each) for each in zip(effects.tolist(), spreads, recorded, strict=True)]


def _merits(
    fit: LeastSquares, columns: Mapping[str, NDArray[np.intp]], gaps: Floats
) -> dict[Merit, NDArray[np.intp]]:
    """Join the columns that nearly repeat each other, since each would seem weak beside the other.

    ``gaps`` has a column for each group, with how its members differ in each term of the basis.
    """
    names = sorted(columns, key=lambda name: -len(columns[name]))
    owned = np.zeros((len(gaps), len(names)))
    for at, name in enumerate(names):
        owned[columns[name], at] = 1
    covariance = np.zeros((len(names),) * 2)
    for own in (owned * gap[:, None] for gap in gaps.T):
        covariance += own.T @ fit.damped(own)
    errors = np.sqrt(np.abs(covariance.diagonal()))
    labels = connected_components(covariance < _TIED * np.outer(errors, errors) - 1e-9)[1]
    sets = (tuple(compress(names, labels == label)) for label in np.unique(labels))
    return {own: np.concatenate([columns[name] for name in own]) for own in sets}
