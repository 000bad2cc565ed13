"""What an attribute's two models are built on: the rows, their design, and the terms to fit."""

from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._core.cells import Codes
from lfitx._core.checks import spare_name
from lfitx._core.progress import track
from lfitx._core.table import Column
from lfitx._population.population import Population
from lfitx._stats.crossfit import Screened, screen
from lfitx._stats.design import Slices, build_design
from lfitx._stats.interactions import Inputs
from lfitx._stats.least_squares import LeastSquares
from lfitx._stats.samples import firsts
from lfitx._stats.threads import Start, cores, spare_threads
from lfitx._workflows.audit.contrast import FEWEST_COMPARABLE
from lfitx._workflows.audit.measures import Measures, measure
from lfitx._workflows.audit.surprises import outcome_target, projection

MOST_GROUPS = 20
_FEWEST_OUTCOMES = 10
_MOST_THREADED_ROWS = 200_000  # Beyond it threads save little time, and keep much memory.


@dataclass(frozen=True)
class Groundwork:
    """``groups`` holds the code of each of the ``classes``. ``screens`` is of group and outcome."""

    groups: Codes
    classes: Codes
    people: Codes | None
    measures: Measures
    slices: Slices
    inputs: Inputs
    screens: list[Future[Screened]]
    squares: Future[LeastSquares]


@contextmanager
def head_start(population: Population) -> Iterator[dict[str, Groundwork]]:
    """Lay the groundwork of the first attributes on spare cores, while the block runs."""
    jobs, begun = threaded_jobs(population), {}
    room = _MOST_THREADED_ROWS // len(population.frame) if cores(jobs) > 1 else 0
    with spare_threads(jobs) as start:
        for name in list(population.groups)[:room]:
            if not isinstance(rows := tested_rows(population, name), str):
                begun[name] = lay_groundwork(
                    population, name, rows, weightings(population, rows)[0], start
                )
        yield begun
        wait([each.squares for each in begun.values()])


def threaded_jobs(population: Population) -> int | None:
    """Give the ``n_jobs`` that work on threads may use."""
    return population.settings.n_jobs if len(population.frame) <= _MOST_THREADED_ROWS else 1


def tested_rows(population: Population, name: str) -> NDArray[np.intp] | str:
    """Give the rows of the groups to test, in random order, or say why they are not enough."""
    groups, order = population.groups[name], population.random_order(name)
    sizes = np.bincount(groups.codes[_lone(population, order)], minlength=len(groups))
    sizes[[reason in ("unknown", "under min_share") for reason in groups.not_judged]] = 0
    ranked = sorted(range(len(groups)), key=lambda code: (code != groups.reference, -sizes[code]))
    chosen = [code for code in ranked[:MOST_GROUPS] if sizes[code] >= FEWEST_COMPARABLE]
    unit = "rows" if population.people is None else "people"
    if len(chosen) < 2:
        return f"fewer than two groups have {FEWEST_COMPARABLE} {unit} with an outcome"
    rows = order[np.isin(groups.codes[order], chosen)]
    favored = population.favored[rows]
    if min(len(_lone(population, rows[side])) for side in (favored, ~favored)) < _FEWEST_OUTCOMES:
        return f"fewer than {_FEWEST_OUTCOMES} {unit} have the rarer outcome"
    return rows


def weightings(population: Population, rows: NDArray[np.intp]) -> tuple[bool, ...]:
    """Say whether to use the weights, at the first try and at a second.

    Survey weights are often computed from the group, and then leave no two rows to compare.
    """
    return (True, False) if np.ptp(population.weights[rows]) else (False,)


def lay_groundwork(
    population: Population, name: str, rows: NDArray[np.intp], weighted: bool, start: Start
) -> Groundwork:
    """Build the design here, and hand the screens and the projection to ``start``."""
    columns, weights, people = (
        population.held_columns(name),
        np.ones(len(rows)),
        population.people_of(rows),
    )
    if weighted:
        weights = population.weights[rows] / population.weights[rows].mean()
        label = spare_name("row weight", population.frame.columns)
        columns = [*columns, Column.of(pd.Series(population.weights.round(6), name=label))]
    groups, inverse = np.unique(population.groups[name].codes[rows], return_inverse=True)
    classes, measures = inverse.astype(np.int32), measure(population, rows)
    with track(f"Testing {name}, first pass"):
        design, slices = build_design(columns, rows, classes, people)
        screens = [start(screen, design, x, people) for x in (classes, outcome_target(measures))]
        inputs = Inputs(design)
        squares = start(lambda: projection(inputs, [each.result() for each in screens], weights))
    return Groundwork(groups, classes, people, measures, slices, inputs, screens, squares)


def _lone(population: Population, rows: NDArray[np.intp]) -> NDArray[np.intp]:
    return rows[firsts(population.people_of(rows), len(rows))]
