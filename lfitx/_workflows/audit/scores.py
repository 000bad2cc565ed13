"""Fit one attribute's models once, for its test, its bias rules and the parts of its gaps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lfitx._core.cells import Codes
from lfitx._core.condition import Condition
from lfitx._population.population import Population
from lfitx._stats.crossfit import CrossFit
from lfitx._stats.threads import Start, spare_threads
from lfitx._workflows.audit.contrast import LEAST_OVERLAP, Contrast
from lfitx._workflows.audit.groundwork import (
    Groundwork,
    lay_groundwork,
    tested_rows,
    threaded_jobs,
    weightings,
)
from lfitx._workflows.audit.parts import Parts, find_parts
from lfitx._workflows.audit.surprises import Surprises, find_surprises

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


def fit_scores(population: Population, name: str, begun: Groundwork | None = None) -> Scores | str:
    """Fit the two models, or say why the data are not enough. ``begun`` is from a head start."""
    if isinstance(rows := tested_rows(population, name), str):
        return rows
    for weighted in weightings(population, rows):
        with spare_threads(threaded_jobs(population)) as start:
            scores, begun = _fit(population, name, rows, weighted, begun, start), None
        if scores.contrast.testable.any():
            return scores
    # In a tiny table the fit uses up most of the overlap, whatever the columns tell.
    least = LEAST_OVERLAP * max(1 - scores.surprises.leverage, 0.1)
    return GIVEN_AWAY if scores.contrast.overlap[0].max() < least else _NO_OVERLAP


def _fit(
    population: Population,
    name: str,
    rows: NDArray[np.intp],
    weighted: bool,
    begun: Groundwork | None,
    start: Start,
) -> Scores:
    ground, own = (
        begun or lay_groundwork(population, name, rows, weighted, start),
        population.groups[name],
    )
    groups, slices, people = ground.groups, ground.slices, ground.people
    seed = int(population.random(f"folds {name}").integers(2**30))
    models = CrossFit(f"Testing {name}", ground.inputs, seed, population.settings.n_jobs, start)
    fits = models.fits([each.result() for each in ground.screens], people)
    squares = ground.squares.result()
    surprises = find_surprises(squares, ground.classes, ground.measures, fits, people)

    place = {code: position for position, code in enumerate(groups.tolist())}
    compared = [code for code in own.compared if {code, own.reference} <= place.keys()]
    pairs = [(place[code], place[own.reference]) for code in compared]
    parts = find_parts(ground.inputs.design, surprises, squares, population.weights[rows], pairs)
    del ground, models, squares  # The largest arrays of an audit.
    contrast = Contrast(surprises, slices.rows)
    by_group = dict(zip(compared, parts, strict=True))
    return Scores(rows, groups, surprises, slices.conditions, contrast, by_group, weighted)
