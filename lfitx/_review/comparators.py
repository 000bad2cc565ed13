"""Find, for each listed person, members of the reference who are alike and yet did better.

A comparator is in the same stratum, meets the same bias rule, and is no better qualified: neither
by the expected outcome, nor by the sum of what each column adds to it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import logit

from lfitx._core.cells import Floats
from lfitx._core.table import Column
from lfitx._population.population import Population
from lfitx._review.harm import Harm, better
from lfitx._stats.design import FINE, build_design
from lfitx._stats.least_squares import LeastSquares

MOST_COMPARATORS = 3
_CANDIDATES = 500  # For each person: those next below them in merit.
_FURTHEST = 0.6  # Two people drawn at random are about 1 apart.
_IDLE_WEIGHT = 0.1  # Of the mean weight. A column that seems to count for nothing counts this much.
_ADVANTAGE = 3.0  # Being better in one column counts this much more than being worse.
_TIE = 1e-6
_BLOCK = 128  # People whose candidates fit in the processor's cache.

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class _Likeness:
    """One column. ``places`` are ranks or, for categories, codes. ``merits`` is what it adds."""

    places: NDArray[np.float32]
    step: float
    weight: float
    merits: NDArray[np.float32]


def find_comparators(
    population: Population, harm: Harm, expected: pd.Series, listed: Rows
) -> NDArray[np.intp]:
    """Give a line of positions for each listed row, nearest first, and filled up with -1.

    ``expected`` holds the outcomes that both groups' rows would have in the reference group.
    """
    size, sign = len(population.frame), better(population)
    order = population.shuffled("comparators")  # Ties must not follow the table's order.
    order = order[np.isin(order, expected.index)]
    due = sign * expected.reindex(range(size)).to_numpy()
    if population.amounts is None:
        outcome, merit = population.favored * 1.0, logit(due.clip(0.01, 0.99))
    else:
        outcome = sign * population.amounts
        merit = sign * np.log(sign * due) if expected.min() > 0 else due
    columns = list(_likenesses(population, harm, merit, order))
    total: Floats = sum((x.merits.astype(np.float64) for x in columns), np.zeros(size))
    tie, unit = _TIE * np.nanmax(np.abs(due)), np.nanstd(outcome)

    cells = harm.parts.astype(np.int64)
    if population.strata is not None:
        cells += population.strata.codes * len(harm.losses)
    pool = order[population.groups[harm.attribute].codes[order] == harm.reference]
    pool = pool[outcome[pool] > np.nanmin(outcome)]
    # In one sorted key, each cell's rows stand together and in order of merit.
    key = cells * (float(np.ptp(total)) + 1) + total
    pool = pool[np.argsort(key[pool], kind="stable")]
    found = np.full((len(listed), MOST_COMPARATORS), -1)
    starts = len(pool) - np.searchsorted(key[pool], key[listed] + 10 * _TIE)

    def runs(values: NDArray[Any]) -> NDArray[Any]:
        """Give a line for each start, with the values of the candidates from there downwards."""
        padded = np.pad(values[pool[::-1]], (0, _CANDIDATES), constant_values=-1)
        return sliding_window_view(padded, _CANDIDATES)

    # Among equals, take those whose outcome is usual for such people, not the luckiest.
    unusual = runs(_TIE * np.abs(outcome - due) / unit)
    others, their_cells, their_due, their_outcome = map(
        runs, (np.arange(size), cells, due, outcome)
    )
    theirs = [(x, runs(x.places), runs(x.merits)) for x in columns]
    for start in range(0, len(listed), _BLOCK):
        own, at = listed[start : start + _BLOCK, None], starts[start : start + _BLOCK]
        distance, advantage = np.zeros((2, len(own), _CANDIDATES), dtype=np.float32)
        for x, places, merits in theirs:
            distance += x.weight * (np.abs(places[at] - x.places[own]) * x.step).clip(0, 2)
            advantage += (merits[at] - x.merits[own]).clip(0, np.inf)
        fit = (their_cells[at] == cells[own]) & (distance <= _FURTHEST)
        fit &= (their_due[at] <= due[own] + tie) & (their_outcome[at] > outcome[own])
        cost = np.where(fit, distance + _ADVANTAGE * advantage + unusual[at], np.inf)
        lines = np.arange(len(own))
        for place in range(MOST_COMPARATORS):
            best = cost.argmin(axis=1)
            found[start + lines, place] = np.where(cost[lines, best] < np.inf, others[at, best], -1)
            cost[lines, best] = np.inf
    return found


def _likenesses(
    population: Population, harm: Harm, merit: Floats, rows: Rows
) -> Iterator[_Likeness]:
    """Split the merit into a term for each column. A column weighs as much as its term varies."""
    held = {x.name: x for x in population.held_columns(harm.attribute)}
    groups = population.groups[harm.attribute].codes[rows]
    design, _ = build_design(list(held.values()), rows, groups, merit[rows])
    (kept,) = (design.owners != FINE).nonzero()
    basis, centred = design.additive.only(kept), merit[rows] - merit[rows].mean()
    coefficients = LeastSquares(basis, np.ones(len(rows))).coefficients(centred[:, None])
    owned = design.owners[kept, None] == np.arange(1, len(design.names))
    terms = (basis @ sparse.csr_array(owned * coefficients)).toarray()
    if not terms.size:
        return
    spreads = terms.std(axis=0)
    weights = spreads + _IDLE_WEIGHT * spreads.mean() + _TIE
    for name, term, weight in zip(design.names[1:], terms.T, weights / weights.sum(), strict=True):
        merits = np.zeros(len(merit), dtype=np.float32)
        if name not in population.groups:  # To be of another protected group is no merit.
            merits[rows] = (term - term.mean()) / weights.sum()
        yield _Likeness(*_places(held[name]), float(weight), merits)


def _places(column: Column) -> tuple[NDArray[np.float32], float]:
    """Give places whose differences, times the step, are about 1 between two people at random."""
    shares = np.bincount(column.codes) / len(column.codes)
    if not column.numeric:
        return column.codes.astype(np.float32), 2.0
    ranks = (shares.cumsum() - shares / 2)[column.codes]
    return np.where(np.isnan(column.numbers), 2, ranks).astype(np.float32), 3.0
