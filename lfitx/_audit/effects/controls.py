"""What the usual regression on the auditor's own controls says about each group."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from lfitx._audit.effects.fit import GIVEN_AWAY, PartiallyLinear, fitted
from lfitx._audit.inquiry import Inquiry, shared
from lfitx._core.cells import Codes, Floats
from lfitx._population.population import Population
from lfitx._stats.least_squares import LeastSquares
from lfitx._stats.regression import Regression, least_squares, logistic
from lfitx._stats.sensitivity import Sensitivity, sensitivities
from lfitx._stats.shares import LEVEL, Sample
from lfitx._stats.terms import linear_terms

Scale = Literal["share", "amount", "logarithm"]
"""What a least-squares coefficient is a difference of: favorable rates, amounts or their logs."""

NO_OVERLAP = "the groups do not overlap in the controls, so nobody can be compared"


@dataclass(frozen=True)
class Controlled:
    """One attribute's regressions, over the rows that have an outcome.

    ``apart`` holds the groups that do not overlap with the reference. A line would carry one
    group's pattern over to where only the other is, so they get no coefficient.
    """

    favored: Floats
    outcome: Floats
    scale: Scale
    groups: Codes
    reference: int
    controls: pd.DataFrame
    sample: Sample
    apart: frozenset[int]

    @cached_property
    def logistic(self) -> Regression:
        """The regression of the favorable outcome."""
        given = self.groups, self.reference, self.controls, self.sample
        return self._overlapping(logistic(self.favored > 0, *given))

    @cached_property
    def linear(self) -> Regression:
        """The least squares of ``outcome``, which is on ``scale``."""
        given = self.groups, self.reference, self.controls, self.sample
        return self._overlapping(least_squares(self.outcome, *given))

    def sensitivity(self, code: int) -> tuple[Sensitivity, float] | None:
        """Give a group's sensitivity in ``linear``, and the least effect that is significant."""
        if isinstance(found := self.linear.coefficients.get(code, ""), str):
            return None
        own, spare = self._sensitivities[code], max(self.linear.freedom - 1, 1)
        # The published formula takes the rows to be independent and to weigh alike.
        independent = self.sample.people is None and not np.ptp(self.sample.weights)
        if independent and not found.low <= 0 <= found.high:
            return own, own.spread * float(stdtrit(spare, 1 - LEVEL / 2)) / spare**0.5
        return own, found.high - found.value

    @cached_property
    def _sensitivities(self) -> dict[int, Sensitivity]:
        terms, codes = linear_terms(self.controls, self.linear.coded), [*self.linear.coefficients]
        owners = np.array([term.column for term in terms.terms], dtype=object)
        columns = {name: np.flatnonzero(owners == name) for name in dict.fromkeys(owners[1:])}
        fit = LeastSquares(terms.matrix.tocsr(), self.sample.weights)
        found = sensitivities(fit, columns, self.outcome, 1.0 * (self.groups[:, None] == codes))
        return dict(zip(codes, found, strict=True))

    def _overlapping(self, found: Regression) -> Regression:
        figures = {code for code, x in found.coefficients.items() if not isinstance(x, str)}
        withheld = dict.fromkeys(figures & self.apart, NO_OVERLAP)
        return replace(found, coefficients=found.coefficients | withheld)


@shared
def regressions(inquiry: Inquiry) -> dict[str, Controlled]:
    """Give the regressions of each attribute that has a reference, if the user named controls."""
    population = inquiry.population
    return {
        name: controlled(population, name, groups.reference, fitted(inquiry)[name])
        for name, groups in population.groups.items()
        if population.controls is not None and groups.reference is not None
    }


def controlled(
    population: Population, name: str, reference: int, model: PartiallyLinear | str
) -> Controlled:
    """Set up one attribute's regressions on the columns that are held equal."""
    rows, groups = population.known, population.groups[name]
    outcome = favored = population.favored[rows].astype(np.float64)
    scale: Scale = "share"
    if population.amounts is not None:
        outcome, scale = population.amounts[rows], "amount"
        if outcome.min() > 0:
            outcome, scale = np.log(outcome), "logarithm"
    if isinstance(model, str):
        apart = frozenset(range(len(groups)) if model == GIVEN_AWAY else ())
    else:
        apart = frozenset(code for code, x in model.comparisons.items() if x.apart)
    controls, sample = population.held_equal(name)[rows], population.sample.take(rows)
    return Controlled(
        favored, outcome, scale, groups.codes[rows], reference, controls, sample, apart
    )
