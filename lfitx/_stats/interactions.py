"""Find the pairs and triples of columns that act together, which an additive model misses."""

from functools import cache, reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import chdtrc

from lfitx._core.cells import Codes, Floats
from lfitx._stats.design import Design, by_rows

Interaction = tuple[int, ...]

_MOST_PAIRS = 6  # Each interaction adds a surface to every fit, so only the clearest are kept.
_MOST_TRIPLES = 2
_MOST_IN_TRIPLES = 40  # The triples to test grow with the cube of the columns.
_TRIPLE_SHAPES = 4
_MOST_FACTORS = 400  # The test of pairs grows with the square of these.
_MOST_CLASSES = 20  # The rarer ones have too few rows to show an interaction.
_CHANCE = 0.01  # Of taking in any needless interaction, which would only add noise.


def find_interactions(design: Design, errors: Floats) -> list[Interaction]:
    """Give the sets of columns whose products follow a model's errors more than chance would.

    A pair gets two score tests: of its plain product, and of all the products of its shapes.
    """
    count = design.tree.shape[1]
    parts = []
    for column in range(count):
        codes, examples = _distinct(design.tree[:, column])
        own = _factors(design, column, max(_MOST_FACTORS // count, 1), codes, examples)
        parts.append(own.T.astype(np.float32).take(codes, axis=1))  # Enough for a screen.
    owner = np.repeat(np.arange(count), [*map(len, parts)])
    columns, starts, sizes = np.unique(owner, return_index=True, return_counts=True)
    if len(columns) < 2:
        return []
    factors = np.vstack(parts).T
    first, second = np.triu_indices(len(columns), 1)
    p_values = np.ones(len(first))
    tested = errors.T[1:] if errors.shape[1] == 2 else errors.T
    if len(tested) > _MOST_CLASSES:
        tested = tested[np.argsort(-tested.var(axis=1), kind="stable")[:_MOST_CLASSES]]
    tested = tested.astype(np.float32)
    for error in tested:
        squares = _squared_scores(factors, error)
        blocks = np.add.reduceat(np.add.reduceat(squares, starts), starts, axis=1)
        plain = chdtrc(1, squares[starts[first], starts[second]])
        whole = chdtrc(sizes[first] * sizes[second], blocks[first, second])
        p_values = np.minimum(p_values, np.minimum(plain, whole))
    pairs = _least_likely(columns[np.column_stack([first, second])], p_values * len(tested))
    triples = _triples(factors[:, starts[:_MOST_IN_TRIPLES]], tested)
    return pairs[:_MOST_PAIRS] + [tuple(columns[list(t)].tolist()) for t in triples[:_MOST_TRIPLES]]


class Inputs:
    """Adds to a design's additive columns each interaction's plain product, and a surface for it.

    That is too large to hold for all the rows of a large table, so it is made for some at a time.
    """

    def __init__(self, design: Design) -> None:
        # A column's matrices keep one line for each distinct value, and rows are looked up there.
        values = cache(lambda column: _distinct(design.tree[:, column]))
        self.design, self._values = design, values
        self._shapes = cache(
            lambda column, *most: _ShortRows.of(design.shapes(column, values(column)[1], *most))
        )
        self._line = cache(lambda column: _factors(design, column, 1, *values(column)))

    def of(self, interactions: list[Interaction], rows: NDArray[np.intp]) -> sparse.csr_array:
        """Give the inputs of some rows."""
        return sparse.hstack([self.design.additive[rows], self._added(interactions, rows)], "csr")

    def times(
        self, interactions: list[Interaction], rows: NDArray[np.intp], coefficients: Floats
    ) -> Floats:
        """Multiply the inputs of some rows by coefficients, without joining them first."""
        own, added = np.split(coefficients, self.design.additive.shape[1:])
        return self.design.additive[rows] @ own + self._added(interactions, rows) @ added

    def _added(self, interactions: list[Interaction], rows: NDArray[np.intp]) -> sparse.csr_array:
        blocks = [terms for columns in interactions for terms in self._terms(columns, rows)]
        if not blocks:
            return sparse.csr_array((len(rows), 0))
        starts = np.cumsum([0, *(x.width for x in blocks)]).tolist()
        heights = np.vstack([x.heights for x in blocks])
        places = np.vstack([x.places + at for x, at in zip(blocks, starts, strict=False)])
        return by_rows(heights.T, places.T, starts[-1])

    def _terms(
        self, columns: Interaction, rows: NDArray[np.intp]
    ) -> tuple["_ShortRows", "_ShortRows"]:
        most = () if len(columns) == 2 else (_TRIPLE_SHAPES,)
        codes = {column: self._values(column)[0][rows] for column in columns}
        product = reduce(np.multiply, (self._line(c)[codes[c], 0] for c in columns))
        surface = reduce(
            _ShortRows.crossed, (self._shapes(c, *most).take(codes[c]) for c in columns)
        )
        return _ShortRows(product[None], np.zeros((1, len(rows)), dtype=np.int32), 1), surface


class _ShortRows(NamedTuple):
    """A sparse matrix with few entries in a row. Each array has a column for each of its rows."""

    heights: Floats
    places: Codes
    width: int

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> "_ShortRows":
        sizes = np.diff(matrix.indptr)
        filled = np.arange(sizes.max()) < sizes[:, None]
        heights, places = np.zeros(filled.shape), np.zeros(filled.shape, dtype=np.int32)
        heights[filled], places[filled] = matrix.data, matrix.indices
        return cls(heights.T.copy(), places.T.copy(), matrix.shape[1])

    def take(self, rows: Codes) -> "_ShortRows":
        return _ShortRows(
            self.heights.take(rows, axis=1), self.places.take(rows, axis=1), self.width
        )

    def crossed(self, other: "_ShortRows") -> "_ShortRows":
        """Multiply every column of this matrix by every column of the other."""
        shape = -1, self.heights.shape[1]
        return _ShortRows(
            (self.heights[:, None] * other.heights).reshape(shape),
            (self.places[:, None] * other.width + other.places).reshape(shape),
            self.width * other.width,
        )


def _distinct(cells: Floats) -> tuple[Codes, NDArray[np.intp]]:
    """Number a column's values, and give a row that has each."""
    codes = pd.factorize(cells, use_na_sentinel=False)[0].astype(np.int32)
    examples = np.empty(codes.max() + 1, dtype=np.intp)
    examples[codes] = np.arange(len(codes))
    return codes, examples


def _triples(lines: NDArray[np.float32], errors: Floats) -> list[Interaction]:
    """Test the plain product of every three columns."""
    triples = np.array(list(combinations(range(lines.shape[1]), 3)), dtype=np.intp).reshape(-1, 3)
    squares = np.zeros((lines.shape[1],) * 3)
    for error in errors:
        for first, line in enumerate(lines.T[:-2]):
            rest = slice(first + 1, None)
            found = _squared_scores(lines[:, rest], error * line)
            squares[first, rest, rest] = np.maximum(squares[first, rest, rest], found)
    return _least_likely(triples, chdtrc(1, squares[tuple(triples.T)]) * len(errors))


def _squared_scores(factors: NDArray[np.float32], error: Floats) -> Floats:
    signed = factors.T * error
    return (signed @ factors).astype(np.float64) ** 2 / (signed**2 @ factors**2 + 1)


def _least_likely(candidates: NDArray[np.intp], p_values: Floats) -> list[Interaction]:
    order = np.argsort(p_values, kind="stable")
    return [tuple(candidates[k].tolist()) for k in order if p_values[k] < _CHANCE / len(order)]


def _factors(
    design: Design, column: int, most: int, codes: Codes, examples: NDArray[np.intp]
) -> Floats:
    """Give a column's first few contrasts, with a line for each distinct value.

    Over the rows they are uncorrelated, and have a variance of 1.
    """
    shapes = design.shapes(column, examples)
    if design.categorical[column]:
        raw = shapes[:, : min(most, 6)].toarray()
    else:
        place = shapes @ np.linspace(-1, 1, shapes.shape[1])
        raw = np.vander(place, min(shapes.shape[1], 5, most + 1), increasing=True)[:, 1:]
    roots = np.sqrt(np.bincount(codes))[:, None]
    basis, scale = np.linalg.qr(roots * np.column_stack([np.ones(len(raw)), raw]))
    return (basis * len(codes) ** 0.5 / roots)[:, np.abs(scale.diagonal()) > 1e-6][:, 1:]
