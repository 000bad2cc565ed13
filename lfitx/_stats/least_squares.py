"""Weighted least squares on a sparse basis, factored once and then asked many times."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lfitx._core.cells import Codes, Floats
from lfitx._stats.basis import Basis
from lfitx._stats.normal_equations import Gram, Solver
from lfitx._stats.samples import by_person


class LeastSquares:
    """Fits columns by the basis, or by its ``kept`` columns alone.

    The default ridge only settles the ties among columns that repeat one another.
    """

    def __init__(
        self,
        basis: Basis | sparse.csr_array,
        weights: Floats,
        ridge: float = 1e-6,
        gram: Gram | None = None,
        kept: NDArray[np.intp] | None = None,
    ) -> None:
        self.basis, self.weights = basis, weights
        self._gram = Gram.of(basis, weights) if gram is None else gram
        self.kept = np.arange(basis.shape[1]) if kept is None else kept
        self._solve = Solver(self._gram, self.kept, ridge)

    def restricted(self, kept: NDArray[np.intp]) -> "LeastSquares":
        """Fit by some columns only. The others get coefficients of zero."""
        return LeastSquares(self.basis, self.weights, gram=self._gram, kept=kept)

    def solve(self, totals: Floats) -> Floats:
        """Solve the normal equations for each column of ``totals``."""
        return self._solve(totals)

    @cached_property
    def damped(self) -> Solver:
        """Solves with a ridge of one row, which leaves large only what the rows do not settle.

        That includes a direction which rests on about one row, such as a mistyped age.
        """
        return Solver(self._gram, self.kept, 1.0)

    def variation(self, places: NDArray[np.intp], slopes: Floats) -> Floats:
        """Give the sum of squares, about its mean, of some columns' term in each of some fits.

        The basis must start with the constant.
        """
        totals = self._totals[places] @ slopes[places]
        return self._gram.squares(places, slopes) - totals**2 / self.weights.sum()

    @cached_property
    def _totals(self) -> Floats:
        return self._gram.times(np.eye(self.basis.shape[1], 1))[:, 0]

    def coefficients(self, columns: Floats) -> Floats:
        """Give a column of coefficients for each of ``columns``."""
        return self.solve(self.basis.T @ (self.weights[:, None] * columns))

    def residuals(self, columns: Floats) -> Floats:
        """Give what the basis leaves unexplained."""
        return columns - self.basis @ self.coefficients(columns)

    def leverages(self, people: Codes | None) -> Floats:
        """Give the share of each row that a fit takes in, or with ``people`` that of its person."""
        sums = by_person(self.basis[:].multiply(self.weights[:, None]).tocsr(), people)
        inverse = self._solve.direct()(np.eye(self.basis.shape[1]))
        own = sums.multiply(sums @ inverse).sum(axis=1) / by_person(self.weights, people)
        return own if people is None else own[people]
