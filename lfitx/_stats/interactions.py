"""Find the pairs and triples of columns that act together, which an additive model misses."""

from collections.abc import Mapping
from functools import cache, reduce
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from lfitx._core.cells import Codes, Floats
from lfitx._stats.basis import Basis, Lines, examples, paired
from lfitx._stats.corners import corner_codes
from lfitx._stats.design import Design

Interaction = tuple[int, ...]

_MOST_PAIRS = 6  # Each interaction adds a surface to every fit, so only the clearest are kept.
_MOST_TRIPLES = 2
_MOST_IN_TRIPLES = 40  # The triples to test grow with the cube of the columns.
_TRIPLE_SHAPES = 4
_MOST_FACTORS = 400  # The test of pairs grows with the square of these.
_MOST_CLASSES = 20  # The rarer ones have too few rows to show an interaction.
_BLOCK_ROWS = 50_000
_CHANCE = 0.01  # Of taking in any needless interaction, which would only add noise.


def find_interactions(design: Design, errors: Floats) -> list[Interaction]:
    """Give the sets of columns whose products follow a model's errors more than chance would.

    A pair gets two score tests: of its plain product, and of all the products of its shapes.
    """
    count = len(design.names)
    parts = []
    for column in range(count):
        codes, each = design.distinct(column)
        own = _factors(design, column, max(_MOST_FACTORS // count, 1), codes, each)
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

    An interaction that has ``cuts`` also gets a term for each corner that they make.
    That is too large to hold for all the rows of a large table, so it is made for some at a time.
    """

    def __init__(self, design: Design, cuts: Mapping[Interaction, list[float]]) -> None:
        # A column's matrices keep one line for each distinct value, and rows are looked up there.
        values = cache(design.distinct)
        self.design, self._values, self._cuts = design, values, cuts
        self._shapes = cache(lambda column, *most: design.shapes(column, values(column)[1], *most))
        self._line = cache(lambda column: _factors(design, column, 1, *values(column)))

    def of(self, interactions: list[Interaction], rows: NDArray[np.intp]) -> Basis:
        """Give the inputs of some rows."""
        added = (self._block(columns, rows) for columns in interactions)
        return Basis.joined([self.design.additive.take(rows), *added])

    def times(
        self, interactions: list[Interaction], rows: NDArray[np.intp], coefficients: Floats
    ) -> Floats:
        """Multiply the inputs of some rows by coefficients, without joining them first."""
        start = self.design.additive.shape[1]
        scores = (self.design.additive @ coefficients[:start])[rows]
        for columns in interactions:
            for some in (slice(x, x + _BLOCK_ROWS) for x in range(0, len(rows), _BLOCK_ROWS)):
                block = self._block(columns, rows[some])
                scores[some] += block @ coefficients[start : start + block.shape[1]]
            start += block.shape[1]
        return scores

    def _block(self, columns: Interaction, rows: NDArray[np.intp]) -> Basis:
        most = () if len(columns) == 2 else (_TRIPLE_SHAPES,)
        joint = reduce(paired, (self._values(column)[0][rows] for column in columns))
        each = rows[examples(joint)]
        codes = {column: self._values(column)[0][each] for column in columns}
        product = reduce(np.multiply, (self._line(c)[codes[c], 0] for c in columns))
        surface = reduce(Lines.crossed, (self._shapes(c, *most).take(codes[c]) for c in columns))
        terms = [Lines.column(product), surface]
        if columns in self._cuts:
            corners = corner_codes(
                [self.design.cells(c, each) for c in columns], self._cuts[columns]
            )
            terms.append(Lines.indicators(corners)._replace(width=2 ** len(columns)))
        return Basis.block(joint, terms)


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
    scores = (signed @ factors).astype(np.float64)
    signed *= factors.T
    return scores**2 / (signed @ signed.T + 1)


def _least_likely(candidates: NDArray[np.intp], p_values: Floats) -> list[Interaction]:
    order = np.argsort(p_values, kind="stable")
    return [tuple(candidates[k].tolist()) for k in order if p_values[k] < _CHANCE / len(order)]


def _factors(
    design: Design, column: int, most: int, codes: Codes, each: NDArray[np.intp]
) -> Floats:
    """Give a column's first few contrasts, with a line for each distinct value.

    Over the rows they are uncorrelated, and have a variance of 1.
    """
    shapes = design.shapes(column, each).matrix()
    if design.categorical[column]:
        raw = shapes[:, : min(most, 6)].toarray()
    else:
        place = shapes @ np.linspace(-1, 1, shapes.shape[1])
        raw = np.vander(place, min(shapes.shape[1], 5, most + 1), increasing=True)[:, 1:]
    roots = np.sqrt(np.bincount(codes))[:, None]
    basis, scale = np.linalg.qr(roots * np.column_stack([np.ones(len(raw)), raw]))
    return (basis * len(codes) ** 0.5 / roots)[:, np.abs(scale.diagonal()) > 1e-6][:, 1:]
