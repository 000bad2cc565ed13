"""Weighted least squares on a sparse basis, factored once and then asked many times."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse.linalg import splu

from lfitx._core.cells import Codes, Floats
from lfitx._stats.samples import by_person

_BLOCK_ROWS = 20_000
_MOST_DENSE = 3_000
_FULL_SHARE = 0.08


class LeastSquares:
    """Fits columns by the basis, or by its ``kept`` columns alone.

    The default ridge only settles the ties among columns that repeat one another.
    """

    def __init__(
        self,
        basis: sparse.csr_array,
        weights: Floats,
        ridge: float = 1e-6,
        gram: sparse.csr_array | None = None,
        kept: NDArray[np.intp] | None = None,
    ) -> None:
        self.basis, self.weights = basis, weights
        self._gram = _gram(basis, weights) if gram is None else gram
        self.kept = np.arange(basis.shape[1]) if kept is None else kept
        own = self._gram[self.kept][:, self.kept]
        self._solve = _solver(own + sparse.diags_array(ridge + 1e-9 * own.diagonal()))

    def restricted(self, kept: NDArray[np.intp]) -> "LeastSquares":
        """Fit by some columns only. The others get coefficients of zero."""
        return LeastSquares(self.basis, self.weights, gram=self._gram, kept=kept)

    def solve(self, totals: Floats) -> Floats:
        """Solve the normal equations for each column of ``totals``."""
        found = np.zeros(totals.shape)
        found[self.kept] = self._solve(totals[self.kept])
        return found

    def undetermined(self, totals: Floats) -> Floats:
        """Give what each column of ``totals`` holds of directions that the rows leave open."""
        return totals - self._gram @ self.solve(totals)

    def variation(self, places: NDArray[np.intp], slopes: Floats) -> Floats:
        """Give the sum of squares, about its mean, of some columns' term in each of some fits.

        The basis must start with the constant.
        """
        rows, own = self._gram[places], slopes[places]
        totals = rows[:, [0]].toarray()[:, 0] @ own
        return (own * (rows[:, places] @ own)).sum(axis=0) - totals**2 / self.weights.sum()

    def coefficients(self, columns: Floats) -> Floats:
        """Give a column of coefficients for each of ``columns``."""
        return self.solve(self.basis.T @ (self.weights[:, None] * columns))

    def residuals(self, columns: Floats) -> Floats:
        """Give what the basis leaves unexplained."""
        return columns - self.basis @ self.coefficients(columns)

    def leverages(self, people: Codes | None) -> Floats:
        """Give the share of each row that a fit takes in, or with ``people`` that of its person."""
        sums = by_person(self.basis.multiply(self.weights[:, None]).tocsr(), people)
        inverse = self.solve(np.eye(self.basis.shape[1]))
        own = sums.multiply(sums @ inverse).sum(axis=1) / by_person(self.weights, people)
        return own if people is None else own[people]


def _gram(basis: sparse.csr_array, weights: Floats) -> sparse.csr_array:
    """A few columns hold most of the entries, and are multiplied much faster as a dense block."""
    first = basis[:_BLOCK_ROWS]
    full = np.bincount(first.indices, minlength=basis.shape[1]) > _FULL_SHARE * first.shape[0]
    (dense,), (thin,) = full.nonzero(), (~full).nonzero()
    inner, cross = np.zeros((len(dense),) * 2), np.zeros((len(thin), len(dense)))
    outer = sparse.csr_array((len(thin),) * 2)
    for start in range(0, len(weights), _BLOCK_ROWS):  # A product copies its factors.
        block = basis[start : start + _BLOCK_ROWS]
        block.data *= np.repeat(weights[start : start + _BLOCK_ROWS] ** 0.5, np.diff(block.indptr))
        left, right = block[:, dense].toarray(), block[:, thin]
        inner += left.T @ left
        cross += right.T @ left
        outer = outer + right.T.tocsr() @ right
    order = np.argsort(np.concatenate([dense, thin]))
    corners = [[sparse.csr_array(x) for x in line] for line in ((inner, cross.T), (cross, outer))]
    return sparse.block_array(corners, format="csr")[order][:, order]


def _solver(gram: sparse.csr_array) -> Callable[[Floats], Floats]:
    if gram.shape[0] > _MOST_DENSE:  # Thousands of categories leave the matrix mostly empty.
        return splu(gram.tocsc(), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True}).solve
    return partial(linalg.cho_solve, linalg.cho_factor(gram.toarray()))
