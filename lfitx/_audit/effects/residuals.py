"""What is left of each row's group and outcome once the other columns are partialled out.

A row has two residuals: its outcome less what the other columns lead one to expect, and likewise
its group. Every finding about an effect is a sum of their products, as in the distilled test of
Liu, Katsevich, Janson and Ramdas (2022). The bias of such a sum is the product of the two models'
errors, so one good model makes up for the other.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import logit, ndtri
from scipy.stats import rankdata

from lfitx._audit.effects.measures import Measures
from lfitx._core.cells import Codes, Floats
from lfitx._stats.crossfit import MOST_TRAINING_ROWS, Fit, Screened, Target, common_interactions
from lfitx._stats.design import hats
from lfitx._stats.interactions import Inputs
from lfitx._stats.least_squares import LeastSquares

MISSED_SHARE = 0.1
"""Where interactions explain part of a gap, the models are taken to have missed this much more."""

MOST_BIAS = 2.0
"""The limit on that allowance, in standard deviations."""

_ROWS_PER_KNOT = 40  # The curve is fitted in sample, so each knot needs many rows.
_MOST_KNOTS = 30
_MOST_TAKEN = 0.9  # A row with a category to itself has no residual left to restore.


@dataclass(frozen=True)
class Residuals:
    """Arrays with a line for each row, and a column for each group or for each measure.

    ``group`` and ``outcome`` are the residuals. The two ``interactions`` say how much of what was
    expected came from interactions. ``weights`` has a mean of 1. ``leverage`` is at most the
    average share of a row that the projection took in. If the models were fitted to the rows
    themselves, ``inflation`` gives each residual back the spread that it lost, as HC2 errors do.
    """

    weights: Floats
    people: Codes | None
    classes: Codes
    propensities: Floats
    group: Floats
    group_interactions: Floats
    measures: Measures
    expected: Floats
    outcome: Floats
    outcome_interactions: Floats
    leverage: float
    inflation: Floats

    @cached_property
    def effects(self) -> Floats:
        """Each group's effect against the first, in the main measure, with all fitted at once."""
        others = self.group[:, 1:]
        weighted = (self.weights[:, None] * others).T
        normal = weighted @ others, weighted @ self.outcome[:, self.measures.main]
        return np.append(0, np.linalg.lstsq(*normal, rcond=1e-9)[0])

    @cached_property
    def errors(self) -> Floats:
        """What the effects leave of the main measure's residual."""
        return self.outcome[:, self.measures.main] - self.group @ self.effects


def outcome_target(measures: Measures) -> Target:
    """Give what the outcome's model learns: the decision, or an amount's normal scores."""
    if not measures.amount:
        return measures.values[:, 0].astype(np.int32)
    return ndtri((rankdata(measures.values[:, measures.main]) - 0.5) / len(measures.values))


def find_residuals(
    squares: LeastSquares,
    classes: Codes,
    measures: Measures,
    fits: list[Fit],
    people: Codes | None,
    *,
    in_sample: bool,
) -> Residuals:
    """``squares`` is from :func:`projection`, and ``fits`` models the group and the outcome."""
    (group, outcome), weights = fits, squares.weights
    propensities, values = group.expected, measures.values
    if measures.amount:  # Every measure of an amount is a curve over the one modelled score.
        knots = min(max(len(values) // _ROWS_PER_KNOT, 3), _MOST_KNOTS)
        curve, plain = (hats(x[:, 0], knots).matrix() for x in (outcome.expected, outcome.additive))
        expected, additive = (
            x @ LeastSquares(x, weights).coefficients(values) for x in (curve, plain)
        )
    else:
        expected, additive = outcome.expected[:, 1:], outcome.additive[:, 1:]
    residual = values - expected
    # Where the other columns settle the outcome, all that is left is the model's rounding.
    residual[np.abs(residual) < 0.01 * values.std(axis=0)] = 0
    # Both models shrink the effect of a rare category, and their like errors would add up to a
    # false effect. An exact projection removes whatever one column explains by itself.
    # The outcome's model stays out of it: beside the columns, held-out predictions would betray
    # each fold's own outcomes, and so shrink the effect.
    tilt = propensities * (1 - propensities) * logit(np.clip(propensities, 1e-9, 1 - 1e-9))
    fitted = squares.residuals(np.column_stack([propensities, tilt]))
    gram = fitted.T @ (weights[:, None] * fitted)
    inverse = np.linalg.inv(gram + (1e-6 + 1e-9 * len(weights)) * np.eye(len(gram)))

    def unexplained(columns: Floats) -> Floats:
        left = squares.residuals(columns)
        return left - fitted @ (inverse @ (fitted.T @ (weights[:, None] * left)))

    members = classes[:, None] == np.arange(propensities.shape[1])
    taken = np.zeros(len(weights))
    if in_sample:
        taken = squares.leverages(people) + weights * (fitted @ inverse * fitted).sum(axis=1)
    return Residuals(
        weights=weights,
        people=people,
        classes=classes,
        propensities=propensities,
        group=unexplained(members - propensities),
        group_interactions=propensities - group.additive,
        measures=measures,
        expected=expected,
        outcome=unexplained(residual),
        outcome_interactions=expected - additive,
        leverage=squares.basis.shape[1] / len(values),
        inflation=(1 - np.minimum(taken, _MOST_TAKEN)) ** -0.5,
    )


def projection(
    inputs: Inputs, screened: Sequence[Screened], weights: Floats, *, in_sample: bool
) -> LeastSquares:
    """Prepare the projection. With very many rows, the models' interactions suffice."""
    design, every = inputs.design, sorted({x for one in screened for x in one.interactions})
    interactions = every if in_sample else common_interactions(screened)
    if not interactions or len(design) > 2 * MOST_TRAINING_ROWS:
        return LeastSquares(design.additive, weights)
    basis = inputs.of(interactions, np.arange(len(design)))
    used = np.bincount(basis.lines.indices, minlength=basis.shape[1]) > 0
    used[: design.additive.shape[1]] = True
    return LeastSquares(basis.only(used.nonzero()[0]), weights)
