"""The regressions that lenders and courts use: the groups, and each control entered linearly.

The tests compare every figure with statsmodels. That library needs the design as a dense matrix,
which a payroll's hundreds of job titles make too large, so the fit here keeps it sparse.
"""

import math
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special

from lfitx._core.cells import Codes, Flags, Floats
from lfitx._core.errors import listing
from lfitx._stats.samples import by_person
from lfitx._stats.shares import Z_95, Estimate, Sample
from lfitx._stats.terms import ControlTerm, Terms, control_terms, indicators, linear_terms

MOST_TERMS = 1_000  # Each step inverts a dense matrix of this size.
_MOST_STEPS = 40
_MOST_SET_ASIDE = 0.1  # Beyond this share, the figure would speak of another population.
_DEPENDENT = 1e-9
_CERTAIN = 25  # In log odds.


def as_ratio(log: float) -> float:
    """Undo a logarithm. The far end of a very wide interval must not overflow."""
    return math.exp(min(log, 700))


@dataclass(frozen=True)
class Coefficient(Estimate):
    """A coefficient with its standard error, and Wald's interval and test."""

    error: float

    @property
    def p_value(self) -> float | None:
        """None in a perfect fit."""
        return float(2 * special.ndtr(-abs(self.value) / self.error)) if self.error else None


@dataclass(frozen=True)
class Regression:
    """Each group's coefficient against the reference, or the reason why it has none.

    ``controls`` is empty if the fit failed. Otherwise it has each other term, its coefficient in
    its column's own units or None if the rest add up to it, and the number of people who have it.
    ``fit`` is R squared, or for a logistic regression McFadden's. ``set_aside`` counts the rows of
    categories in which everyone had the same outcome.
    """

    coefficients: dict[int, Coefficient | str]
    controls: list[tuple[ControlTerm, Coefficient | None, int]] = field(default_factory=list)
    coded: tuple[str, ...] = ()
    rows: int = 0
    freedom: int = 0
    fit: float | None = None
    set_aside: int = 0


def logistic(
    favored: Flags, groups: Codes, reference: int, controls: pd.DataFrame, sample: Sample
) -> Regression:
    """Give each group's log odds ratio.

    A category whose rows all have one outcome gets an infinite coefficient, and tells nothing
    about the others. If such rows are few, the rest are fitted, which gives the same limit.
    """
    others = [int(code) for code in np.unique(groups) if code != reference]
    outcome = favored.astype(np.float64)
    terms = control_terms(controls, outcome, groups)
    columns = _categories(terms)
    rows = np.ones(len(favored), dtype=bool)
    settling: list[str] = []
    while True:
        before = rows.sum()
        rows &= ~_one_outcome(groups, favored, rows)
        for name, codes in columns.items():
            if (settled := _one_outcome(codes, favored, rows) & (codes >= 0)).any():
                settling.append(name)
                rows &= ~settled
        if rows.sum() == before:
            break
    set_aside = int((~rows & np.isin(groups, groups[rows])).sum())
    if settling and (not rows.any() or set_aside > _MOST_SET_ASIDE * len(rows)):
        reason = (
            f"the model separates: some values of {listing(dict.fromkeys(settling), 3)} "
            "always have the same outcome"
        )
        return Regression(dict.fromkeys(others, reason))
    if reference not in groups[rows]:
        reason = "the model separates: everyone in the reference group has the same outcome"
        return Regression(dict.fromkeys(others, reason))
    if not rows.all():
        terms = linear_terms(controls[rows], terms.coded)
    found = _fit(outcome[rows], groups[rows], reference, terms, sample.take(rows), odds=True)
    reason = "the model separates: everyone in the group has the same outcome"
    coefficients = {code: found.coefficients.get(code, reason) for code in others}
    return replace(found, coefficients=coefficients, set_aside=set_aside)


def least_squares(
    values: Floats, groups: Codes, reference: int, controls: pd.DataFrame, sample: Sample
) -> Regression:
    """Give each group's difference in the mean."""
    terms = control_terms(controls, values, groups)
    return _fit(values, groups, reference, terms, sample, odds=False)


def _categories(terms: Terms) -> dict[str, Codes]:
    """Give each row's category in each column, or -1 where it has a number instead."""
    numbers = {term.column for term in terms.terms if term.label == term.column}
    found = {}
    for name in dict.fromkeys(term.column for term in terms.terms if term.column is not None):
        own = [at for at, x in enumerate(terms.terms) if x.column == name and x.label != name]
        codes = terms.matrix[:, own] @ np.arange(1, len(own) + 1)
        found[name] = codes.astype(np.int32) - (name in numbers)
    return found


def _one_outcome(codes: Codes, favored: Flags, rows: Flags) -> Flags:
    """Flag, among some rows, those whose code has a single outcome there."""
    won, lost = (np.bincount(codes + 1, rows & side) for side in (favored, ~favored))
    return rows & (won * lost == 0)[codes + 1]


def _fit(
    outcome: Floats, groups: Codes, reference: int, terms: Terms, sample: Sample, *, odds: bool
) -> Regression:
    others, count = [int(code) for code in np.unique(groups) if code != reference], len(terms.terms)
    if count - 1 > MOST_TERMS:
        reason = f"the controls make {count - 1:,} terms, over the limit of {MOST_TERMS:,}"
        return Regression(dict.fromkeys(others, reason))
    design = sparse.hstack([terms.matrix, indicators(groups)[:, others]], format="csc")
    # Finer columns go first, so that a job family gives way to the titles that make it up.
    sizes = Counter(term.column for term in terms.terms)
    finest = sorted(range(1, count), key=lambda at: -sizes[terms.terms[at].column])
    order = np.array([0, *finest, *range(count, design.shape[1])])
    places, identified = _independent((design.T @ design).toarray()[np.ix_(order, order)])
    if len(kept := order[places].tolist()) >= len(outcome):
        reason = "the model has as many terms as the table has rows"
        return Regression(dict.fromkeys(others, reason))
    reason = "the controls give the group away, so nobody can be compared"
    found: dict[int, Coefficient | str] = dict.fromkeys(others, reason)
    known = {code: at for at, code in enumerate(others, count) if identified[at]}
    if isinstance(solved := _solve(design[:, kept].tocsr(), outcome, sample, odds=odds), str):
        return Regression(found | dict.fromkeys(known, solved))
    slopes, covariance, fit = solved
    # Go back from standardized numbers to the columns' own units.
    own = [terms.terms[at if at < count else 0] for at in kept]
    back = np.diag([1 / term.scale for term in own])
    back[0] -= [term.centre / term.scale for term in own]
    errors = np.sqrt(np.maximum((back @ covariance * back).sum(axis=1), 0))
    figures = {
        at: Coefficient(value, value - Z_95 * error, value + Z_95 * error, error)
        for at, value, error in zip(kept, (back @ slopes).tolist(), errors.tolist(), strict=True)
    }
    people = (by_person(abs(terms.matrix.tocsr()), sample.people) > 0).sum(axis=0).tolist()
    return Regression(
        coefficients=found | {code: figures[at] for code, at in known.items()},
        controls=[(term, figures.get(at), people[at]) for at, term in enumerate(terms.terms)],
        coded=terms.coded,
        rows=len(outcome),
        freedom=len(outcome) - len(kept),
        fit=fit,
    )


def _independent(products: Floats) -> tuple[list[int], NDArray[np.bool_]]:
    """Keep each term that the earlier ones do not add up to. Flag those that no others do."""
    scale = np.sqrt(np.maximum(products.diagonal(), 1e-300))
    products = products / np.outer(scale, scale)
    factor, kept = np.zeros_like(products), []
    for at in range(len(products)):
        rest = products[:, at] - factor[:, :at] @ factor[at, :at]
        if rest[at] > _DEPENDENT:
            factor[:, at] = rest / math.sqrt(rest[at])
            kept.append(at)
    mixtures = np.linalg.solve(products[np.ix_(kept, kept)], np.delete(products[kept], kept, 1))
    identified = np.zeros(len(products), dtype=bool)
    identified[kept] = np.abs(mixtures).max(axis=1, initial=0) < 1e-4
    return kept, identified


def _solve(
    design: sparse.csr_array, outcome: Floats, sample: Sample, *, odds: bool
) -> tuple[Floats, Floats, float] | str:
    """Give the coefficients, their covariance and the fit, by Newton's method.

    Least squares takes one step of it, and a second to confirm.
    """
    weights = sample.weights / sample.weights.mean()
    coefficients, scores = np.zeros(design.shape[1]), np.zeros(len(outcome))
    settled = False
    for _ in range(_MOST_STEPS):
        fitted = special.expit(scores) if odds else scores
        # 1 - fitted would round to 0 for the very rows that show a separation.
        against = special.expit(-scores)
        errors = np.where(outcome > 0, against, -fitted) if odds else outcome - fitted
        slopes = weights * fitted * against if odds else weights
        try:
            inverse = np.linalg.inv((design.T @ design.multiply(slopes[:, None])).toarray())
        except np.linalg.LinAlgError:
            break
        step = inverse @ (design.T @ (weights * errors))
        if settled := bool(np.abs(step).max() < 1e-7 * (1 + np.abs(coefficients).max())):
            break
        while odds and _loss(scores + design @ step, outcome, weights) > (1 + 1e-9) * _loss(
            scores, outcome, weights
        ):
            step = step / 2
        coefficients = coefficients + step
        scores = design @ coefficients
    if not settled:
        if odds and np.abs(scores).max() > _CERTAIN:
            return "the model separates: it can tell some rows' outcomes with certainty"
        return "the model does not converge"

    mean = np.full(len(outcome), np.average(outcome, weights=weights))
    if odds:
        fit = 1 - _loss(scores, outcome, weights) / _loss(special.logit(mean), outcome, weights)
    else:
        fit = 1 - float(weights @ errors**2) / (float(weights @ (outcome - mean) ** 2) or 1.0)
    if odds and sample.people is None and not np.ptp(weights):
        return coefficients, inverse, fit
    people = len(outcome) if sample.people is None else len(np.unique(sample.people))
    fitted_away = (len(outcome) - 1) / (len(outcome) - design.shape[1])
    moves = by_person(design.multiply((weights * errors)[:, None]).tocsr(), sample.people)
    sandwich = inverse @ (moves.T @ moves).toarray() @ inverse
    return coefficients, sandwich * fitted_away * people / max(people - 1, 1), fit


def _loss(scores: Floats, outcome: Floats, weights: Floats) -> float:
    return float(weights @ np.logaddexp(0, np.where(outcome > 0, -scores, scores)))
