"""The regressions that lenders and courts use: the groups, and each control entered linearly."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special

from lfitx._core import cells
from lfitx._core.cells import Codes, Floats
from lfitx._core.errors import listing
from lfitx._stats.shares import Z_95, Estimate, Sample

MOST_TERMS = 1_000
_MOST_STEPS = 40
_MOST_SET_ASIDE = 0.1
_DEPENDENT = 1e-9
_CERTAIN = 25  # In log odds.


@dataclass(frozen=True)
class Regression:
    """Each group's coefficient against the reference, or the reason why it has none.

    ``set_aside`` counts the rows of categories in which everyone had the same outcome.
    """

    coefficients: dict[int, Estimate | str]
    set_aside: int = 0


def logistic(
    favored: NDArray[np.bool_],
    groups: Codes,
    reference: int,
    controls: pd.DataFrame,
    sample: Sample,
) -> Regression:
    """Give each group's log odds ratio.

    A category whose rows all have one outcome gets an infinite coefficient, and tells nothing
    about the others. If such rows are few, the rest are fitted, which gives the same limit.
    """
    others = [int(code) for code in np.unique(groups) if code != reference]
    columns = {str(name): _categories(controls[name]) for name in controls}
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
    found: dict[int, Estimate | str]
    if settling and (not rows.any() or set_aside > _MOST_SET_ASIDE * len(rows)):
        reason = (
            f"the model separates: some values of {listing(dict.fromkeys(settling), 3)} "
            "always have the same outcome"
        )
        return Regression(dict.fromkeys(others, reason))
    if reference not in groups[rows]:
        reason = "the model separates: everyone in the reference group has the same outcome"
        return Regression(dict.fromkeys(others, reason))
    found = dict.fromkeys(others, "the model separates: everyone in the group has the same outcome")
    kept = controls[rows], sample.take(rows)
    found |= _fit(favored[rows].astype(np.float64), groups[rows], reference, *kept, odds=True)
    return Regression(found, set_aside)


def least_squares(
    values: Floats, groups: Codes, reference: int, controls: pd.DataFrame, sample: Sample
) -> Regression:
    """Give each group's difference in the mean."""
    return Regression(_fit(values, groups, reference, controls, sample, odds=False))


def linear_terms(frame: pd.DataFrame) -> tuple[sparse.csc_array, list[str]]:
    """Give a term for each number and for each category, and the column that each comes from.

    Numbers are standardized. A missing number is 0, and has a term of its own.
    """
    blocks, owners = [sparse.csc_array((len(frame), 0))], []
    for name in frame:
        block = _indicators(_categories(frame[name]))
        if cells.is_numeric(frame[name]):
            numbers = cells.numbers(frame[name])
            present = numbers[~np.isnan(numbers)]
            if len(present) and np.ptp(present):
                scaled = np.nan_to_num((numbers - present.mean()) / present.std())
                block = sparse.hstack([sparse.csc_array(scaled[:, None]), block])
        blocks.append(block)
        owners += [str(name)] * block.shape[1]
    return sparse.hstack(blocks, format="csc"), owners


def _categories(column: pd.Series) -> Codes:
    """Give each row's category, or -1 where it has a number instead."""
    if not cells.is_numeric(column):
        return cells.categories(column)[0]
    numbers = cells.numbers(column)
    if len(np.unique(numbers[~np.isnan(numbers)])) <= 2:
        return np.unique(numbers, return_inverse=True)[1].astype(np.int32)
    return np.isnan(numbers).astype(np.int32) - 1


def _indicators(codes: Codes) -> sparse.csc_array:
    (rows,) = (codes >= 0).nonzero()
    shape = len(codes), int(codes.max(initial=-1)) + 1
    return sparse.csc_array((np.ones(len(rows)), (rows, codes[rows])), shape=shape)


def _one_outcome(
    codes: Codes, favored: NDArray[np.bool_], rows: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Flag, among some rows, those whose code has a single outcome there."""
    won, lost = (np.bincount(codes + 1, rows & side) for side in (favored, ~favored))
    return rows & (won * lost == 0)[codes + 1]


def _fit(
    outcome: Floats,
    groups: Codes,
    reference: int,
    controls: pd.DataFrame,
    sample: Sample,
    *,
    odds: bool,
) -> dict[int, Estimate | str]:
    others = [int(code) for code in np.unique(groups) if code != reference]
    terms, owners = linear_terms(controls)
    if len(owners) > MOST_TERMS:
        reason = f"the controls make {len(owners):,} terms, over the limit of {MOST_TERMS:,}"
        return dict.fromkeys(others, reason)
    constant = sparse.csc_array(np.ones((len(groups), 1)))
    design = sparse.hstack([constant, terms, _indicators(groups)[:, others]], format="csc")
    kept, identified = _independent((design.T @ design).toarray())
    found: dict[int, Estimate | str]
    found = dict.fromkeys(others, "the controls give the group away, so nobody can be compared")
    places = {
        code: kept.index(at) for at, code in enumerate(others, 1 + len(owners)) if identified[at]
    }
    if len(kept) >= len(outcome):
        return dict.fromkeys(others, "the model has as many terms as the table has rows")
    solved = _solve(design[:, kept].tocsr(), outcome, sample, list(places.values()), odds=odds)
    if isinstance(solved, str):
        return found | dict.fromkeys(places, solved)
    return found | dict(zip(places, solved, strict=True))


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
    design: sparse.csr_array, outcome: Floats, sample: Sample, wanted: list[int], *, odds: bool
) -> list[Estimate] | str:
    """Fit by Newton's method. Least squares takes one step of it, and a second to confirm."""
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

    def variance(at: int) -> float:
        if odds and sample.people is None and not np.ptp(weights):
            return inverse[at, at]
        people = len(outcome) if sample.people is None else len(np.unique(sample.people))
        fitted_away = (len(outcome) - 1) / (len(outcome) - design.shape[1])
        sandwich = sample.squares(weights * errors * (design @ inverse[at]))[0]
        return sandwich * fitted_away * people / max(people - 1, 1)

    reaches = [(float(coefficients[at]), Z_95 * math.sqrt(variance(at))) for at in wanted]
    return [Estimate(value, value - reach, value + reach) for value, reach in reaches]


def _loss(scores: Floats, outcome: Floats, weights: Floats) -> float:
    return float(weights @ np.logaddexp(0, np.where(outcome > 0, -scores, scores)))
