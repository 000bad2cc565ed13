"""Fit one attribute's models once, for its test, its bias rules and the parts of its gaps."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._core.cells import Codes
from lfitx._core.checks import spare_name
from lfitx._core.condition import Condition
from lfitx._core.progress import track
from lfitx._core.table import Column
from lfitx._workflows.audit.case import Case
from lfitx._workflows.audit.contrast import FEWEST_COMPARABLE, LEAST_OVERLAP, Contrast
from lfitx._workflows.audit.crossfit import CrossFit, screen
from lfitx._workflows.audit.design import build_design
from lfitx._workflows.audit.interactions import Inputs
from lfitx._workflows.audit.measures import measure
from lfitx._workflows.audit.parts import Parts, find_parts
from lfitx._workflows.audit.samples import firsts
from lfitx._workflows.audit.surprises import Surprises, find_surprises, outcome_target, projection
from lfitx._workflows.audit.threads import Start, spare_threads

MOST_GROUPS = 20
_FEWEST_OUTCOMES = 10
_MOST_THREADED_ROWS = 200_000  # Beyond it threads save little time, and keep much memory.
_NO_OVERLAP = "too few rows could plausibly belong to either of two groups"
GIVEN_AWAY = f"the other columns all but give the group away, so {_NO_OVERLAP}"


@dataclass(frozen=True)
class Scores:
    """``rows`` are positions in the case, in random order, with each person's rows together.

    ``groups`` holds the code of each class of ``surprises``. ``parts`` splits the gap from the
    reference, by the code of each compared group.
    """

    rows: NDArray[np.intp]
    groups: Codes
    surprises: Surprises
    slices: list[Condition]
    contrast: Contrast
    parts: dict[int, Parts]
    weighted: bool


def fit_scores(case: Case, name: str) -> Scores | str:
    """Fit the two models, or say why the data are not enough."""
    rows = _tested_rows(case, name)
    unit = "rows" if case.people is None else "people"
    if len(np.unique(case.groups[name].codes[rows])) < 2:
        return f"fewer than two groups have {FEWEST_COMPARABLE} {unit} with an outcome"
    favored = case.favored[rows]
    if min(len(_lone(case, rows[side])) for side in (favored, ~favored)) < _FEWEST_OUTCOMES:
        return f"fewer than {_FEWEST_OUTCOMES} {unit} have the rarer outcome"
    jobs = case.settings.n_jobs if len(rows) <= _MOST_THREADED_ROWS else 1
    # Survey weights are often computed from the group, and then leave no two rows to compare.
    for weighted in (True, False) if np.ptp(case.weights[rows]) else (False,):
        with spare_threads(jobs) as start:
            scores = _fit(case, name, rows, weighted, start)
        if scores.contrast.testable.any():
            return scores
    # In a tiny table the fit uses up most of the overlap, whatever the columns tell.
    least = LEAST_OVERLAP * max(1 - scores.surprises.leverage, 0.1)
    return GIVEN_AWAY if scores.contrast.overlap[0].max() < least else _NO_OVERLAP


def random_order(case: Case, name: str) -> NDArray[np.intp]:
    """Shuffle the people, and give their rows that have an outcome."""
    order = case.shuffled(f"sample {name}")
    if case.people is not None:
        order = order[np.argsort(pd.factorize(case.people[order])[0], kind="stable")]
    return order[case.known[order]]


def people_of(case: Case, rows: NDArray[np.intp]) -> Codes | None:
    """Number the people of some rows as they come, so that their ids decide nothing."""
    return None if case.people is None else pd.factorize(case.people[rows])[0].astype(np.int32)


def held_columns(case: Case, name: str) -> list[Column]:
    """Give the columns that are held equal. Those that were dates are numbers here."""
    return [
        case.table[str(x)] if held.dtype == case.frame[x].dtype else Column.of(held)
        for x, held in case.held_equal(name).items()
    ]


def _lone(case: Case, rows: NDArray[np.intp]) -> NDArray[np.intp]:
    return rows[firsts(people_of(case, rows), len(rows))]


def _tested_rows(case: Case, name: str) -> NDArray[np.intp]:
    groups, order = case.groups[name], random_order(case, name)
    sizes = np.bincount(groups.codes[_lone(case, order)], minlength=len(groups))
    sizes[[reason in ("unknown", "under min_share") for reason in groups.not_judged]] = 0
    ranked = sorted(range(len(groups)), key=lambda code: (code != groups.reference, -sizes[code]))
    chosen = [code for code in ranked[:MOST_GROUPS] if sizes[code] >= FEWEST_COMPARABLE]
    return order[np.isin(groups.codes[order], chosen)]


def _fit(case: Case, name: str, rows: NDArray[np.intp], weighted: bool, start: Start) -> Scores:
    columns, weights, people = held_columns(case, name), np.ones(len(rows)), people_of(case, rows)
    if weighted:
        weights = case.weights[rows] / case.weights[rows].mean()
        label = spare_name("row weight", case.frame.columns)
        columns = [*columns, Column.of(pd.Series(case.weights.round(6), name=label))]
    own = case.groups[name]
    groups, inverse = np.unique(own.codes[rows], return_inverse=True)
    classes, measures = inverse.astype(np.int32), measure(case, rows)
    design, slices = build_design(columns, rows, classes, people)
    with track(f"Testing {name}, first pass"):
        screens = [start(screen, design, x, people) for x in (classes, outcome_target(measures))]
        screened = [each.result() for each in screens]
    inputs, seed = Inputs(design), int(case.random(f"folds {name}").integers(2**30))
    projecting = start(projection, inputs, screened, weights)
    models = CrossFit(f"Testing {name}", inputs, seed, case.settings.n_jobs, start)
    fits, squares = models.fits(screened, people), projecting.result()
    surprises = find_surprises(squares, classes, measures, fits, people)

    place = {code: position for position, code in enumerate(groups.tolist())}
    compared = [code for code in own.compared if {code, own.reference} <= place.keys()]
    pairs = [(place[code], place[own.reference]) for code in compared]
    parts = find_parts(design, surprises, squares, case.weights[rows], pairs)
    del design, inputs, models, projecting, squares  # The largest arrays of an audit.
    contrast = Contrast(surprises, slices.rows)
    by_group = dict(zip(compared, parts, strict=True))
    return Scores(rows, groups, surprises, slices.conditions, contrast, by_group, weighted)
