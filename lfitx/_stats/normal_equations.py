"""The normal equations of a sparse basis, which may have thousands of categories.

No row is in two categories of one column, so that column's block of the equations is diagonal. It
is *absorbed*: solved for by division, which leaves a small dense system of the other terms.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from lfitx._core.cells import Floats
from lfitx._stats.basis import Basis

Places = NDArray[np.intp]

_BLOCK_ROWS = 20_000
_FULL_SHARE = 0.08
_FEWEST_ABSORBED = 100
_MOST_FACTORED = 3_000
_MOST_STEPS = 2_000
_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Gram:
    """The weighted products of a basis's columns, in blocks.

    ``inner`` is among the ``full`` columns, ``outer`` among the ``thin`` ones, and ``cross`` has a
    line for each thin one. ``runs`` are long runs of thin columns that share no row.
    """

    full: Places
    thin: Places
    inner: Floats
    cross: Floats
    outer: sparse.csr_array
    runs: list[Places]

    @classmethod
    def of(cls, basis: Basis | sparse.csr_array, weights: Floats) -> "Gram":
        """A few columns hold most of the entries, and are multiplied much faster as dense."""
        first = basis[:_BLOCK_ROWS]
        common = np.bincount(first.indices, minlength=basis.shape[1]) > _FULL_SHARE * first.shape[0]
        (full,), (thin,) = common.nonzero(), (~common).nonzero()
        inner, cross = np.zeros((len(full),) * 2), np.zeros((len(thin), len(full)))
        outer = sparse.csr_array((len(thin),) * 2)
        for start in range(0, len(weights), _BLOCK_ROWS):  # A product copies its factors.
            rows = slice(start, start + _BLOCK_ROWS)
            block = basis[rows] if start else first
            block.data *= np.repeat(weights[rows] ** 0.5, np.diff(block.indptr))
            left, right = block[:, full].toarray(), block[:, thin]
            inner += left.T @ left
            cross += right.T @ left
            products = right.T.tocsr() @ right
            outer = outer + products if start else products
        return cls(full, thin, inner, cross, outer, [thin[run] for run in _runs(outer)])

    def diagonal(self) -> Floats:
        """Give each column's sum of squares."""
        return np.append(self.inner.diagonal(), self.outer.diagonal())[self._order]

    def times(self, columns: Floats) -> Floats:
        """Multiply the whole matrix by some columns."""
        full, thin = columns[self.full], columns[self.thin]
        lines = self.inner @ full + self.cross.T @ thin, self.cross @ full + self.outer @ thin
        return np.concatenate(lines)[self._order]

    def squares(self, places: Places, slopes: Floats) -> Floats:
        """Give the sum of squares of what some columns add to each of some fits."""
        a, b = self._split(places)
        full, thin = slopes[self.full[a]], slopes[self.thin[b]]
        mixed = 2 * self.cross[np.ix_(b, a)] @ full + self.outer[b][:, b] @ thin
        return (full * (self.inner[np.ix_(a, a)] @ full)).sum(axis=0) + (thin * mixed).sum(axis=0)

    def block(self, rows: Places, columns: Places) -> Floats:
        """Give a part of the matrix. In both lists the full columns must come first."""
        (a, b), (c, d) = self._split(rows), self._split(columns)
        found = np.empty((len(rows), len(columns)))
        found[: len(a), : len(c)] = self.inner[a][:, c]
        found[: len(a), len(c) :] = self.cross[d][:, a].T
        found[len(a) :, : len(c)] = self.cross[b][:, c]
        found[len(a) :, len(c) :] = self.outer[b][:, d].toarray()
        return found

    @cached_property
    def _order(self) -> Places:
        return np.argsort(np.append(self.full, self.thin))

    def _split(self, places: Places) -> tuple[Places, Places]:
        spots, count = self._order[places], len(self.full)
        return spots[spots < count], spots[spots >= count] - count


class Solver:
    """Solves the equations of the ``kept`` columns, with a ridge. The others get zero.

    Only one run can be absorbed. If the others are too many to be factored, conjugate gradients
    bring them in, unless the solver must be ``direct``.
    """

    def __init__(self, gram: Gram, kept: Places, ridge: float, *, direct: bool = False) -> None:
        squares = gram.diagonal()
        self._gram, self._kept = gram, np.isin(np.arange(len(squares)), kept)
        self._given, self._ridge = (gram, kept, ridge), ridge + 1e-9 * squares
        self._squares = (squares + self._ridge)[:, None]
        runs = sorted((run[self._kept[run]] for run in gram.runs), key=len, reverse=True)
        self._absorbed = runs.pop(0) if runs else kept[:0]
        self._iterated, left = kept[:0], len(kept) - len(self._absorbed)
        while runs and not direct and left - len(self._iterated) > _MOST_FACTORED:
            self._iterated = np.append(self._iterated, runs.pop(0))
        rest = np.append(gram.full, gram.thin)
        self._rest = rest[self._kept[rest] & ~np.isin(rest, [*self._absorbed, *self._iterated])]
        self._roots = np.sqrt(self._squares[self._absorbed])
        self._links = gram.block(self._absorbed, self._rest) / self._roots
        schur = gram.block(self._rest, self._rest)
        schur.flat[:: len(schur) + 1] += self._ridge[self._rest]
        if len(self._absorbed):
            schur -= self._links.T @ self._links
        # NumPy's factorization lets other threads run meanwhile, and SciPy's does not.
        self._factor = np.linalg.cholesky(schur).T, False

    def __call__(self, totals: Floats) -> Floats:
        """Give a column of coefficients for each column of ``totals``."""
        if totals.ndim == 1:
            return self(totals[:, None])[:, 0]
        return self._conjugate_gradients(totals) if len(self._iterated) else self._factored(totals)

    def direct(self) -> "Solver":
        """Give a solver that does not iterate, which is quicker for very many columns of totals."""
        return Solver(*self._given, direct=True) if len(self._iterated) else self

    def _factored(self, totals: Floats) -> Floats:
        """Solve as if the iterated columns shared no row with any other."""
        found, scaled = np.zeros(totals.shape), totals[self._absorbed] / self._roots
        rest = totals[self._rest] - self._links.T @ scaled
        found[self._rest] = rest = linalg.cho_solve(self._factor, rest, check_finite=False)
        found[self._absorbed] = (scaled - self._links @ rest) / self._roots
        found[self._iterated] = totals[self._iterated] / self._squares[self._iterated]
        return found

    def _conjugate_gradients(self, totals: Floats) -> Floats:
        kept, ridge = self._kept[:, None], self._ridge[:, None]
        found, left = np.zeros(totals.shape), totals * kept
        direction = self._factored(left)
        size = (left * direction).sum(axis=0)
        enough = _TOLERANCE**2 * size
        for _ in range(_MOST_STEPS):
            if not (going := size > enough).any():
                break
            moved = kept * self._gram.times(direction) + ridge * direction
            step = going * size / np.where(going, (direction * moved).sum(axis=0), 1)
            found += step * direction
            left -= step * moved
            guess, before = self._factored(left), np.where(going, size, 1)
            size = (left * guess).sum(axis=0)
            direction = guess + going * size / before * direction
        return found


def _runs(products: sparse.csr_array) -> list[Places]:
    """Find long runs of neighboring columns of which no two share a row."""
    count = products.shape[0]
    if count < _FEWEST_ABSORBED:
        return []
    lines, (filled,) = products.indices, np.diff(products.indptr).nonzero()
    earlier = np.where(lines < np.repeat(np.arange(count), np.diff(products.indptr)), lines, -1)
    nearest = np.full(count, -1)
    nearest[filled] = np.maximum.reduceat(earlier, products.indptr[filled])
    # The longest run that ends at each column starts here.
    starts, columns, runs = np.maximum.accumulate(nearest) + 1, np.arange(count), []
    while (last := int((columns - starts).argmax())) - (first := starts[last]) >= _FEWEST_ABSORBED:
        runs.append(columns[first : last + 1])
        starts[first:] = np.maximum(starts[first:], last + 1)
    return runs
