"""The part of a gap that each column accounts for, after Gelbach (2016).

The outcome is fitted on the groups and on one additive term for each column. A column's part is
the mean of its term in one group less that in the other, so the order of columns cannot matter.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from lfitx._audit.effects.residuals import Residuals
from lfitx._core.cells import Floats
from lfitx._stats.design import FINE, Design
from lfitx._stats.least_squares import LeastSquares
from lfitx._stats.samples import by_person
from lfitx._stats.sensitivity import Merit, Strength, sensitivities

_BLOCK_ROWS = 2_000
_MOST_AMBIGUOUS = 0.25  # In standard errors of the whole gap.


class ColumnPart(NamedTuple):
    """A part and its standard error, in the outcome's units.

    It has several ``names``, the finest first, if the data cannot split it between them.
    """

    names: tuple[str, ...]
    value: float
    error: float


@dataclass(frozen=True)
class Parts:
    """One gap's parts, and the strength of the columns that could serve as benchmarks."""

    columns: list[ColumnPart]
    strengths: dict[Merit, Strength]


def find_parts(
    design: Design,
    found: Residuals,
    squares: LeastSquares,
    weights: Floats,
    pairs: list[tuple[int, int]],
) -> list[Parts]:
    """Split the gap of each pair of groups, whose second is always the reference.

    The basis of ``squares`` starts with the design's.
    """
    if not pairs:
        return []
    (kept,) = (design.owners != FINE).nonzero()
    fit, basis, main = squares.restricted(kept), squares.basis, found.measures.main
    owned = np.zeros((basis.shape[1], len(design.names)))
    owned[kept, design.owners[kept]] = 1

    # By Frisch and Waugh, the groups can join the fit once the columns are taken out of them.
    others = [code for code in range(found.propensities.shape[1]) if code != pairs[0][1]]
    columns = np.column_stack([found.measures.values[:, main], found.classes[:, None] == others])
    slopes = fit.coefficients(columns)
    left = columns - basis @ slopes
    outcome, groups = left[:, 0], left[:, 1:]
    inverse = np.linalg.pinv(groups.T @ (fit.weights[:, None] * groups), 1e-9)
    effects = inverse @ (groups.T @ (fit.weights * outcome))
    coefficients = slopes[:, 0] - slopes[:, 1:] @ effects
    freedom = max(1 - len(kept) / len(outcome), 0.1)
    errors = fit.weights * (outcome - groups @ effects) / freedom**0.5

    def shares_of(code: int) -> Floats:
        own = weights * (found.classes == code)
        return own / own.sum()

    reference = shares_of(pairs[0][1])
    contrasts = (shares_of(code) - reference for code, _ in pairs)
    sets = _inseparable(fit, owned, contrasts)
    owned = np.column_stack([owned[:, own].sum(axis=1) for own in sets])
    terms = (basis @ sparse.csr_array(owned * coefficients[:, None])).toarray()
    names = [tuple(design.names[x] for x in own) for own in sets]
    places = {name: np.flatnonzero(design.owners == k) for k, name in enumerate(design.names) if k}
    benchmarks = sensitivities(fit, places, columns[:, 0], columns[:, 1:])

    def split(code: int) -> Parts:
        first = shares_of(code)
        gaps = owned * (basis.T @ (first - reference))[:, None]
        # A row moves a part through the coefficients, and through its own group's mean.
        moves, tied = basis @ fit.solve(gaps), inverse @ slopes[:, 1:].T @ gaps
        sides = [(first, first @ terms), (-reference, reference @ terms)]
        for rows in (slice(x, x + _BLOCK_ROWS) for x in range(0, len(moves), _BLOCK_ROWS)):
            moves[rows] = (moves[rows] - groups[rows] @ tied) * errors[rows, None]
            for shares, means in sides:
                moves[rows] += shares[rows, None] * (terms[rows] - means)
        moves = by_person(moves, found.people)
        deviations = np.sqrt(np.einsum("ij,ij->j", moves, moves))
        figures = found.measures.scales[main] * np.column_stack([coefficients @ gaps, deviations])
        lines = [ColumnPart(own, *x) for own, x in zip(names, figures.tolist(), strict=True)]
        return Parts(lines, dict(benchmarks[others.index(code)].recorded))

    return [split(code) for code, _ in pairs]


def _inseparable(fit: LeastSquares, owned: Floats, contrasts: Iterable[Floats]) -> list[list[int]]:
    """Gather the columns between which a gap cannot be split, such as job titles and families.

    Their coefficients can shift from one to the other and leave the fit as it is. What such a
    shift adds to one column's part it takes from the other's.
    """
    linked = np.zeros((owned.shape[1],) * 2, dtype=bool)
    for contrast in contrasts:
        free = fit.damped(owned * (fit.basis.T @ contrast)[:, None])
        linked |= -free.T @ free > _MOST_AMBIGUOUS**2 * (contrast @ contrast)
    labels, finest = connected_components(linked)[1], np.argsort(-owned.sum(axis=0), kind="stable")
    return [finest[labels[finest] == label].tolist() for label in np.unique(labels)]
