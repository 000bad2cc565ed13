"""Fit one attribute's partially linear model, for its test, its bias rules and its gaps' parts.

The outcome is a function of the other columns plus an effect of the group. Both nuisance models
are cross-fitted, and the effect is the slope of one residual on the other. This is known as double
machine learning (Chernozhukov and others, 2018). A small table is fitted in sample.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._audit.effects.comparison import GroupComparison, against_reference
from lfitx._audit.effects.measures import measure
from lfitx._audit.effects.parts import Parts, find_parts
from lfitx._audit.effects.residuals import Residuals, find_residuals, outcome_target, projection
from lfitx._audit.effects.score_test import FEWEST_COMPARABLE, LEAST_OVERLAP, ScoreTest
from lfitx._audit.inquiry import Inquiry, shared
from lfitx._core.cells import Codes
from lfitx._core.checks import spare_name
from lfitx._core.condition import Condition
from lfitx._core.progress import Advance, counted_as, track
from lfitx._core.table import Column
from lfitx._population.population import Population
from lfitx._stats.crossfit import CrossFit, inputs_for, is_small, screen
from lfitx._stats.design import build_design
from lfitx._stats.samples import firsts
from lfitx._stats.threads import one_thread

_FEWEST_OUTCOMES = 10  # The usual ten events for a coefficient.
_STEPS = 100  # Each stage of a fit advances by its usual share of the time.
_NO_OVERLAP = "too few rows could plausibly belong to either of two groups"
GIVEN_AWAY = f"the other columns all but give the group away, so {_NO_OVERLAP}"


@dataclass(frozen=True)
class PartiallyLinear:
    """``rows`` are positions in the population, in random order, with each person's rows together.

    ``groups`` holds the code of each class of ``residuals``. ``comparisons`` sets each compared
    group against the reference, by its code, and ``parts`` splits the gap between the two.
    """

    rows: NDArray[np.intp]
    groups: Codes
    residuals: Residuals
    slices: list[Condition]
    test: ScoreTest
    comparisons: dict[int, GroupComparison]
    parts: dict[int, Parts]
    weighted: bool


def fitted(inquiry: Inquiry) -> dict[str, PartiallyLinear | str]:
    """Give each attribute's fit, or the reason why it has none."""
    return {name: fit_of(inquiry, name) for name in inquiry.population.groups}


@shared
def fit_of(inquiry: Inquiry, name: str) -> PartiallyLinear | str:
    """Give one attribute's fit. It depends on no other's."""
    return fit_attribute(inquiry.population, name)


def fit_attribute(population: Population, name: str) -> PartiallyLinear | str:
    """Fit the model, or say why the data are not enough."""
    if isinstance(rows := _tested_rows(population, name), str):
        return rows
    # Survey weights are often computed from the group, and then leave no two rows to compare.
    for weighted in (True, False) if np.ptp(population.weights[rows]) else (False,):
        with one_thread(), track(f"Testing {name}", _STEPS) as advance:
            model = _fit(population, name, rows, weighted, advance)
        if model.test.testable.any():
            return model
    # In a tiny table the fit uses up most of the overlap, whatever the columns tell.
    least = LEAST_OVERLAP * max(1 - model.residuals.leverage, 0.1)
    return GIVEN_AWAY if model.test.overlap[0].max() < least else _NO_OVERLAP


def _fit(
    population: Population, name: str, rows: NDArray[np.intp], weighted: bool, advance: Advance
) -> PartiallyLinear:
    own, people = population.groups[name], population.people_of(rows)
    columns, weights = population.held_columns(name), np.ones(len(rows))
    if weighted:
        weights = population.weights[rows] / population.weights[rows].mean()
        label = spare_name("row weight", population.frame.columns)
        columns = [*columns, Column.of(pd.Series(population.weights.round(6), name=label))]
    groups, inverse = np.unique(own.codes[rows], return_inverse=True)
    classes, measures = inverse.astype(np.int32), measure(population, rows)
    outcome = outcome_target(measures)
    design, slices = build_design(columns, rows, classes, outcome.astype(np.float64), people)
    advance(6)
    screened = [screen(design, x, people) for x in (classes, outcome)]
    advance(14)
    inputs = inputs_for(design, screened)
    seed = int(population.random(f"folds {name}").integers(2**30))
    models, small = CrossFit(inputs, people, seed), is_small(design, people)
    with counted_as(advance, 55):
        fits = models.small_fits(screened) if small else models.fits(screened)
    squares = projection(inputs, screened, weights, in_sample=small)
    residuals = find_residuals(squares, classes, measures, fits, people, in_sample=small)
    advance(15)

    place = {code: position for position, code in enumerate(groups.tolist())}
    compared = [code for code in own.compared if {code, own.reference} <= place.keys()]
    pairs = [(place[code], place[own.reference]) for code in compared]
    parts = find_parts(design, residuals, squares, population.weights[rows], pairs)
    del design, inputs, models, squares  # The largest arrays of an audit.
    comparisons = [against_reference(residuals, rows, pair) for pair in pairs]
    return PartiallyLinear(
        rows=rows,
        groups=groups,
        residuals=residuals,
        slices=slices.conditions,
        test=ScoreTest(residuals, slices.rows),
        comparisons=dict(zip(compared, comparisons, strict=True)),
        parts=dict(zip(compared, parts, strict=True)),
        weighted=weighted,
    )


def _tested_rows(population: Population, name: str) -> NDArray[np.intp] | str:
    """Give the rows of the groups to test, in random order, or say why they are not enough."""
    groups, order = population.groups[name], population.random_order(name)
    sizes = np.bincount(groups.codes[_lone(population, order)], minlength=len(groups))
    sizes[[reason in ("unknown", "under min_share") for reason in groups.not_judged]] = 0
    (chosen,) = (sizes >= FEWEST_COMPARABLE).nonzero()
    unit = "rows" if population.people is None else "people"
    if len(chosen) < 2:
        return f"fewer than two groups have {FEWEST_COMPARABLE} {unit} with an outcome"
    rows = order[np.isin(groups.codes[order], chosen)]
    favored = population.favored[rows]
    if min(len(_lone(population, rows[side])) for side in (favored, ~favored)) < _FEWEST_OUTCOMES:
        return f"fewer than {_FEWEST_OUTCOMES} {unit} have the rarer outcome"
    return rows


def _lone(population: Population, rows: NDArray[np.intp]) -> NDArray[np.intp]:
    return rows[firsts(population.people_of(rows), len(rows))]
