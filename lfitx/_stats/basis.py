"""A model's terms, kept once for each distinct value and looked up for each row.

Real columns repeat their values, so this is several times smaller than the whole matrix, and
quicker to multiply.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from lfitx._core.cells import Codes, Floats
from lfitx._core.sums import summing

_ROWS_PER_LINE = 8  # With fewer, looking a line up costs more than it saves.


class Lines(NamedTuple):
    """A sparse matrix with few entries in a line. Each array has a column for each of its lines."""

    heights: Floats
    places: Codes
    width: int

    @classmethod
    def column(cls, numbers: Floats) -> "Lines":
        """Give one term."""
        return cls(numbers[None], np.zeros((1, len(numbers)), dtype=np.int32), 1)

    @classmethod
    def indicators(cls, codes: Codes) -> "Lines":
        """Give a term for each code."""
        return cls(np.ones((1, len(codes))), codes[None], int(codes.max()) + 1)

    @classmethod
    def joined(cls, parts: Sequence["Lines"]) -> "Lines":
        """Put the terms of some matrices side by side."""
        starts = np.cumsum([0, *(x.width for x in parts)]).tolist()
        places = np.vstack([x.places + at for x, at in zip(parts, starts, strict=False)])
        return cls(np.vstack([x.heights for x in parts]), places, starts[-1])

    def take(self, lines: Codes | NDArray[np.intp]) -> "Lines":
        """Keep some lines."""
        return Lines(self.heights.take(lines, axis=1), self.places.take(lines, axis=1), self.width)

    def crossed(self, other: "Lines") -> "Lines":
        """Multiply every term of this matrix by every term of the other."""
        shape = -1, self.heights.shape[1]
        return Lines(
            (self.heights[:, None] * other.heights).reshape(shape),
            (self.places[:, None] * other.width + other.places).reshape(shape),
            self.width * other.width,
        )

    def matrix(self) -> sparse.csr_array:
        """Give the same in SciPy's form."""
        starts = np.arange(0, self.heights.size + 1, len(self.heights), dtype=np.int32)
        entries = self.heights.T.flatten(), self.places.T.flatten(), starts
        matrix = sparse.csr_array(entries, (len(starts) - 1, self.width))
        matrix.eliminate_zeros()
        return matrix


class _Transposed(NamedTuple):
    lines: sparse.csc_array
    picks: sparse.csc_array

    def __matmul__(self, columns: Any) -> Any:
        return self.lines @ (self.picks @ columns)


@dataclass(frozen=True)
class Basis:
    """A matrix in which each row is the sum of a few ``lines``, one from each block of terms.

    ``codes`` has an array for each block, which gives each row's line. No two blocks share a term.
    """

    codes: Codes
    lines: sparse.csr_array

    @classmethod
    def block(cls, codes: Codes, terms: Sequence[Lines]) -> "Basis":
        """Give one block, from terms that have a line for each code.

        Where values seldom repeat, each row gets a line of its own, which is read in order.
        """
        lines = Lines.joined(terms)
        if _ROWS_PER_LINE * lines.heights.shape[1] > len(codes):
            lines, codes = lines.take(codes), np.arange(len(codes), dtype=np.int32)
        return cls(codes[None], lines.matrix())

    @classmethod
    def joined(cls, parts: Sequence["Basis"]) -> "Basis":
        """Put some matrices side by side. Those with a line for each row become one block."""
        rows = np.arange(parts[0].shape[0], dtype=np.int32)[None]
        whole = [np.array_equal(x.codes, rows) for x in parts]
        codes, height, tops = [rows] * any(whole), rows.size * any(whole), []
        for part, in_order in zip(parts, whole, strict=True):
            tops.append(0 if in_order else height)
            if not in_order:
                codes.append(part.codes + height)
                height += part.lines.shape[0]
        return cls(np.vstack(codes), _placed([x.lines for x in parts], tops, height))

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of terms."""
        return self.codes.shape[1], self.lines.shape[1]

    @cached_property
    def T(self) -> _Transposed:
        """The transpose, which can only multiply."""
        return _Transposed(self.lines.T, self._picks.T)

    def __matmul__(self, columns: Any) -> Any:
        return self._picks @ (self.lines @ columns)

    def __getitem__(self, rows: slice) -> sparse.csr_array:
        return _picking(self.codes[:, rows], self.lines.shape[0]) @ self.lines

    def take(self, rows: NDArray[np.intp]) -> "Basis":
        """Keep some rows, and only their lines."""
        codes, used = renumbered(self.codes.take(rows, axis=1), self.lines.shape[0])
        return Basis(codes, self.lines[used])

    def only(self, terms: NDArray[np.intp]) -> "Basis":
        """Keep some terms."""
        return Basis(self.codes, self.lines[:, terms])

    def squared(self) -> "Basis":
        """Square every entry."""
        own = self.lines  # Its own method would first sort each line.
        return Basis(
            self.codes, sparse.csr_array((own.data**2, own.indices, own.indptr), own.shape)
        )

    def merged(self) -> "Basis":
        """Give the same matrix in fewer blocks, which pays if it is multiplied many times.

        A block costs a step for each row, and one for each entry of its lines. Two blocks become
        one if their codes occur in so few pairs that this saves steps.
        """
        rows, sizes = self.shape[0], np.diff(self.lines.indptr)
        blocks = []
        for number, own in enumerate(self.codes):
            low, high = int(own.min()), int(own.max()) + 1
            blocks.append(_Bundle(high - low, sizes[low:high].mean(), [number], own - low))
        blocks.sort(key=lambda block: block.lines)
        bundles = blocks[:1]
        for block in blocks[1:]:
            both = bundles[-1].joined(block)
            if both.entries < bundles[-1].entries + block.entries + rows:
                bundles[-1] = both
            else:
                bundles.append(block)
        picked = [self.codes[x.members].take(examples(x.codes), axis=1) for x in bundles]
        picks = sparse.vstack([_picking(x, self.lines.shape[0]) for x in picked], format="csr")
        starts = np.cumsum([0, *(x.shape[1] for x in picked[:-1])], dtype=np.int32)
        return Basis(np.array([x.codes for x in bundles]) + starts[:, None], picks @ self.lines)

    @cached_property
    def _picks(self) -> sparse.csr_array:
        return _picking(self.codes, self.lines.shape[0])


class _Bundle(NamedTuple):
    """Some blocks as one, whose ``lines`` have ``each`` entries on average."""

    lines: int
    each: float
    members: list[int]
    codes: Codes

    @property
    def entries(self) -> float:
        return self.lines * self.each

    def joined(self, other: "_Bundle") -> "_Bundle":
        codes, members = paired(self.codes, other.codes), self.members + other.members
        return _Bundle(int(codes.max()) + 1, self.each + other.each, members, codes)


def paired(first: Codes, second: Codes) -> Codes:
    """Number the pairs of codes that occur."""
    size = int(second.max()) + 1
    keys = first.astype(np.intp) * size + second
    if (count := (int(first.max()) + 1) * size) <= 4 * len(keys):
        return renumbered(keys, count)[0]
    return pd.factorize(keys)[0].astype(np.int32)


def renumbered(codes: NDArray[np.integer], count: int) -> tuple[Codes, NDArray[np.intp]]:
    """Number the codes that occur, in their order, and list them. All must be under ``count``."""
    occurs, numbers = np.zeros(count, dtype=bool), np.empty(count, dtype=np.int32)
    occurs[codes := codes.astype(np.intp, copy=False)] = True
    (used,) = occurs.nonzero()
    numbers[used] = np.arange(len(used))
    return numbers.take(codes), used


def examples(codes: Codes) -> NDArray[np.intp]:
    """Give a row that has each code. Every code up to the highest must occur."""
    rows = np.zeros(codes.max() + 1, dtype=np.intp)
    rows[codes] = np.arange(len(codes))
    return rows


def _placed(parts: list[sparse.csr_array], tops: list[int], height: int) -> sparse.csr_array:
    """Put matrices side by side, each from a line of its own. SciPy would copy them all twice."""
    starts = np.zeros(height + 1, dtype=np.int32)
    for part, top in zip(parts, tops, strict=True):
        starts[top + 1 :][: part.shape[0]] += np.diff(part.indptr)
    ends, width = starts.cumsum(out=starts).copy(), 0
    heights, places = np.empty(starts[-1]), np.empty(starts[-1], dtype=np.int32)
    for part, top in zip(parts, tops, strict=True):
        own, sizes = ends[top:][: part.shape[0]], np.diff(part.indptr)
        spots = np.arange(part.nnz) + (own - part.indptr[:-1]).repeat(sizes)
        heights[spots], places[spots] = part.data, part.indices + width
        own += sizes
        width += part.shape[1]
    return sparse.csr_array((heights, places, starts), (height, width))


def _picking(codes: Codes, lines: int) -> sparse.csr_array:
    return summing(codes.T, lines).T
