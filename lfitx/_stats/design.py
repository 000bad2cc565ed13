"""Turn raw columns into the inputs of the models behind the direct-effect test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from lfitx._core.attributes import Attribute, Categories, Intervals
from lfitx._core.cells import Codes, Floats, Value
from lfitx._core.condition import Condition
from lfitx._core.table import Column
from lfitx._stats.covariates import FEW_NUMBERS, are_codes, pooled
from lfitx._stats.samples import firsts

FINE = -1

_TREE_CATEGORIES = 254  # scikit-learn's trees take 255 at most.
_CROSSED_SHAPES = 16  # A pair's surface has up to the square of this in terms.
_SLICE_ROWS = 60  # A smaller slice seldom holds enough comparable people to test.
_COARSE_KNOTS = 6  # Few enough to leave the errors of a gap's parts small.
_FINE_KNOTS = 80
_ROWS_PER_KNOT = 10  # The usual ten rows for each term of a regression.
_JOINED_ROWS = 50_000


@dataclass(frozen=True)
class Design:
    """The same columns in several forms.

    ``additive`` starts with the constant, and has an indicator for each category and a piecewise
    linear curve for each number. ``owners`` gives the position in ``names`` of the column behind
    each of these terms, or ``FINE`` for the small bends of a curve. ``tree`` has one column for
    each name, of which ``categorical`` marks those that hold codes.
    """

    names: list[str]
    additive: sparse.csr_array
    owners: NDArray[np.intp]
    tree: Floats
    categorical: list[bool]

    def take(self, rows: NDArray[np.intp]) -> "Design":
        """Keep some rows."""
        return replace(self, additive=self.additive[rows], tree=self.tree[rows])

    def shapes(
        self, column: int, rows: NDArray[np.intp], most: int = _CROSSED_SHAPES
    ) -> sparse.csr_array:
        """Give a coarse basis for one column, whose products can model an interaction.

        It has a line for each of ``rows``, among which every value of the column must occur.
        """
        values = self.tree[:, column]
        if self.categorical[column]:
            return _indicators(np.minimum(values[rows], most - 1).astype(np.int32))
        return hats(_filled(values)[rows], min(round(len(values) ** 0.25), most))


@dataclass(frozen=True)
class Slices:
    """A column of ``rows`` marks the rows that meet each of ``conditions``."""

    rows: sparse.csr_array
    conditions: list[Condition]


def build_design(
    columns: Sequence[Column],
    rows: NDArray[np.intp],
    groups: Codes,
    outcome: Floats,
    people: Codes | None = None,
) -> tuple[Design, Slices]:
    """Encode some rows of some columns. With no column, the models can still learn a constant.

    Those rows' ``groups`` and ``outcome`` show where more or less detail is due.
    """
    everyone, lone = np.zeros(len(rows), dtype=np.int32), firsts(people, len(rows))
    terms, slices = [(0, _indicators(everyone))], [_indicators(everyone)[:, :0].astype(np.int8)]
    names, tree, categorical = [""], [everyone.astype(np.float64)], [False]
    conditions: list[Condition] = []
    # Curves with many knots would fit a wide table's every row, and leave nothing to compare.
    knots = len(lone) // _ROWS_PER_KNOT // max(sum(column.is_score for column in columns), 1)
    for column in sorted(columns, key=lambda column: column.name):
        codes, values = _present(column, rows)
        if len(values) < 2:
            continue
        owner, numeric = len(names), column.numeric and len(values) - (values[-1] is None) > 2
        attribute: Attribute = Categories(column.name, values)
        names.append(column.name)
        categorical.append(not numeric)
        levels = codes if numeric else pooled(codes, groups, outcome, lone)
        tree.append(column.numbers[rows] if numeric else _by_frequency(levels))
        if numeric:
            terms.append((owner, _line(tree[-1])))
        if numeric and len(values) > FEW_NUMBERS:
            terms += _bends(tree[-1], knots, owner)
            if are_codes(tree[-1][lone], codes[lone], groups[lone], outcome[lone]):
                terms.append((owner, _indicators(codes)))
            attribute = coarse(column.name, tree[-1], 3)
            codes = attribute.encode(pd.DataFrame({column.name: tree[-1]}))
        else:
            terms.append((owner, _indicators(levels)))
        (large,) = (np.bincount(codes) >= _SLICE_ROWS).nonzero()
        slices.append(_indicators(codes)[:, large].astype(np.int8))
        conditions += map(attribute.condition, large.tolist())
    owners = np.concatenate([np.full(block.shape[1], owner) for owner, block in terms])
    additive = _side_by_side([block for _, block in terms])
    del terms
    return (
        Design(names, additive, owners, np.column_stack(tree), categorical),
        Slices(sparse.hstack(slices, format="csr"), conditions),
    )


def coarse(name: str, numbers: Floats, bins: int) -> Intervals:
    """Cut a column at its quantiles, which are values that it holds."""
    present = numbers[~np.isnan(numbers)]
    cuts = np.unique(np.quantile(present, np.arange(1, bins) / bins, method="lower"))
    return Intervals(name, tuple(cuts[cuts < present.max()].tolist()), len(present) < len(numbers))


def _side_by_side(blocks: list[sparse.csr_array]) -> sparse.csr_array:
    """Join a few rows at a time. All at once would hold three copies of a large table's terms."""
    if blocks[0].shape[0] <= _JOINED_ROWS:
        return sparse.hstack(blocks, format="csr")
    starts = reduce(np.add, (block.indptr for block in blocks))
    heights, columns = np.empty(starts[-1]), np.empty(starts[-1], dtype=np.int32)
    for row in range(0, len(starts) - 1, _JOINED_ROWS):
        piece = sparse.hstack([block[row : row + _JOINED_ROWS] for block in blocks], format="csr")
        own = slice(starts[row], starts[row] + piece.nnz)
        heights[own], columns[own] = piece.data, piece.indices
    return sparse.csr_array((heights, columns, starts), (len(starts) - 1, piece.shape[1]))


def _present(column: Column, rows: NDArray[np.intp]) -> tuple[Codes, tuple[Value, ...]]:
    """Code some rows by the values that they hold."""
    used = np.bincount(column.codes[rows], minlength=len(column.values)) > 0
    codes = (np.cumsum(used, dtype=np.int32) - 1)[column.codes[rows]]
    return codes, tuple(compress(column.values, used))


def _indicators(codes: Codes) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1, dtype=np.int32)))


def _by_frequency(codes: Codes) -> Floats:
    """Number categories from the commonest. The rarest share a code, as trees take only so many."""
    ranks = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))
    return np.minimum(ranks, _TREE_CATEGORIES)[codes].astype(np.float64)


def _filled(numbers: Floats) -> Floats:
    """Put the median in empty cells, and scale so that no square can overflow."""
    scaled = numbers / (np.nanmax(np.abs(numbers)) or 1.0)
    empty = np.isnan(scaled)
    return np.where(empty, np.nanmedian(scaled), scaled) if empty.any() else scaled


def _line(numbers: Floats) -> sparse.csr_array:
    line = _filled(numbers)
    line = np.clip(line, *np.quantile(line, [0.001, 0.999]))
    return _one_column((line - line.mean()) / (line.std() or 1.0))


def _bends(numbers: Floats, knots: int, owner: int) -> list[tuple[int, sparse.csr_array]]:
    """Give a coarse curve and a fine one. The fine one is smaller, so a penalty shrinks it more."""
    filled = _filled(numbers)
    terms = [(owner, hats(filled, min(max(knots, 3), _COARSE_KNOTS)))]
    if knots > 2 * _COARSE_KNOTS:
        fine = min(round(2 * len(numbers) ** (1 / 3)), knots - _COARSE_KNOTS, _FINE_KNOTS)
        terms.append((FINE, 0.6 * hats(filled, fine)))
    return [*terms, (owner, _one_column(np.isnan(numbers) * 1.0))]


def hats(numbers: Floats, count: int) -> sparse.csr_array:
    """Give the basis of the piecewise linear curves with about ``count`` knots.

    Quantiles of the distinct values resolve a column that is mostly zeros. Spacing the levels as
    cosines puts knots in the tails too.
    """
    levels = np.linspace(0, 1, max(count, 2))
    levels = (levels + (1 - np.cos(np.pi * levels)) / 2) / 2
    knots = np.unique(np.quantile(np.unique(numbers), levels, method="nearest"))
    place = np.interp(numbers, knots, np.arange(len(knots)))
    below = place.astype(np.int32)
    heights = np.column_stack([1 - (place - below), place - below])
    columns = np.column_stack([below, np.minimum(below + 1, len(knots) - 1)])
    return by_rows(heights, columns, len(knots))


def _one_column(numbers: Floats) -> sparse.csr_array:
    """Give some numbers as a matrix. SciPy takes several times longer over a dense column."""
    return by_rows(numbers[:, None].copy(), np.zeros((len(numbers), 1), dtype=np.int32), 1)


def by_rows(heights: Floats, columns: Codes, width: int) -> sparse.csr_array:
    """Put each line of heights in its columns. The matrix takes over both arrays."""
    starts = np.arange(0, heights.size + 1, heights.shape[1], dtype=np.int32)
    matrix = sparse.csr_array((heights.ravel(), columns.ravel(), starts), (len(heights), width))
    matrix.eliminate_zeros()
    return matrix
