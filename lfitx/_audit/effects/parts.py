"""The part of a gap that each column accounts for, after Gelbach (2016).

The outcome is fitted on the groups and on one additive term for each column. A column's part is
the mean of its term in one group less that in the other, so the order of columns cannot matter.
"""

import numpy as np
from scipy import sparse

from lfitx._audit.effects.residuals import Residuals
from lfitx._core.cells import Floats
from lfitx._stats.design import FINE, Design
from lfitx._stats.least_squares import LeastSquares
from lfitx._stats.samples import by_person

Parts = dict[str, tuple[float, float]]
"""Each column's part and its standard error, in the outcome's units."""

_BLOCK_ROWS = 2_000


def find_parts(
    design: Design,
    found: Residuals,
    squares: LeastSquares,
    weights: Floats,
    pairs: list[tuple[int, int]],
) -> list[Parts]:
    """Split the gap of each pair of groups. The basis of ``squares`` starts with the design's."""
    (kept,) = (design.owners != FINE).nonzero()
    fit, basis, main = squares.restricted(kept), squares.basis, found.measures.main
    owned = np.zeros((basis.shape[1], len(design.names)))
    owned[kept, design.owners[kept]] = 1

    # By Frisch and Waugh, the groups can join the fit once the columns are taken out of them.
    members = found.classes[:, None] == np.arange(1, found.propensities.shape[1])
    columns = np.column_stack([found.measures.values[:, main], members])
    slopes = fit.coefficients(columns)
    left = columns - basis @ slopes
    outcome, groups = left[:, 0], left[:, 1:]
    inverse = np.linalg.pinv(groups.T @ (fit.weights[:, None] * groups), 1e-9)
    effects = inverse @ (groups.T @ (fit.weights * outcome))
    coefficients = slopes[:, 0] - slopes[:, 1:] @ effects
    terms = (basis @ sparse.csr_array(owned * coefficients[:, None])).toarray()
    freedom = max(1 - len(kept) / len(outcome), 0.1)
    errors = fit.weights * (outcome - groups @ effects) / freedom**0.5

    def split(pair: tuple[int, int]) -> Parts:
        first, second = (weights * (found.classes == code) for code in pair)
        first, second = first / first.sum(), second / second.sum()
        gaps = owned * (basis.T @ (first - second))[:, None]
        # A row moves a part through the coefficients, and through its own group's mean.
        moves, tied = basis @ fit.solve(gaps), inverse @ slopes[:, 1:].T @ gaps
        sides = [(first, first @ terms), (-second, second @ terms)]
        for rows in (slice(x, x + _BLOCK_ROWS) for x in range(0, len(moves), _BLOCK_ROWS)):
            moves[rows] = (moves[rows] - groups[rows] @ tied) * errors[rows, None]
            for shares, means in sides:
                moves[rows] += shares[rows, None] * (terms[rows] - means)
        moves = by_person(moves, found.people)
        deviations = np.sqrt(np.einsum("ij,ij->j", moves, moves))
        figures = found.measures.scales[main] * np.column_stack([coefficients @ gaps, deviations])
        return {name: (x, e) for name, (x, e) in zip(design.names, figures.tolist(), strict=True)}

    return [split(pair) for pair in pairs]
