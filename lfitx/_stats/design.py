"""Turn raw columns into the inputs of the models behind the direct-effect test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from lfitx._core.attributes import Attribute, Categories, Intervals
from lfitx._core.cells import Codes, Flags, Floats
from lfitx._core.condition import Condition
from lfitx._core.table import Column
from lfitx._stats.basis import Basis, Lines, examples, renumbered
from lfitx._stats.covariates import FEW_NUMBERS, are_codes, pooled
from lfitx._stats.samples import firsts
from lfitx._stats.trees import MOST_BINS, Bins, bins_of

FINE = -1

_CROSSED_SHAPES = 16  # A pair's surface has up to the square of this in terms.
_SLICE_ROWS = 60  # A smaller slice seldom holds enough comparable people to test.
_COARSE_KNOTS = 6  # Few enough to leave the errors of a gap's parts small.
_FINE_KNOTS = 80
_ROWS_PER_KNOT = 10  # The usual ten rows for each term of a regression.


@dataclass(frozen=True)
class Design:
    """The same columns in several forms.

    ``additive`` starts with the constant, and has an indicator for each category and a piecewise
    linear curve for each number. ``owners`` gives the position in ``names`` of the column behind
    each of these terms, or ``FINE`` for the small bends of a curve. ``codes`` numbers each row's
    value in each column, and ``values`` gives those: as numbers or, where the column is
    ``categorical``, as ranks. Trees read ``bins``.
    """

    names: list[str]
    additive: Basis
    owners: NDArray[np.intp]
    codes: Codes
    values: list[Floats]
    categorical: list[bool]
    bins: Bins

    def __len__(self) -> int:
        return self.codes.shape[1]

    def take(self, rows: NDArray[np.intp]) -> "Design":
        """Keep some rows."""
        additive, bins = self.additive.take(rows), replace(self.bins, codes=self.bins.codes[rows])
        return replace(self, additive=additive, codes=self.codes.take(rows, axis=1), bins=bins)

    def cells(self, column: int, rows: NDArray[np.intp] | slice) -> Floats:
        """Give some rows' values in a column."""
        return self.values[column].take(self.codes[column, rows])

    def distinct(self, column: int) -> tuple[Codes, NDArray[np.intp]]:
        """Number the values that occur in a column, and give a row that has each."""
        codes = renumbered(self.codes[column], len(self.values[column]))[0]
        return codes, examples(codes)

    def shapes(self, column: int, rows: NDArray[np.intp], most: int = _CROSSED_SHAPES) -> Lines:
        """Give a coarse basis for one column, whose products can model an interaction.

        It has a line for each of ``rows``, among which every value of the column must occur.
        """
        values = self.cells(column, slice(None))
        if self.categorical[column]:
            return Lines.indicators(np.minimum(values[rows], most - 1).astype(np.int32))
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
    encoder = _Encoder(
        rows, groups, outcome, firsts(people, len(rows)), max(sum(x.is_score for x in columns), 1)
    )
    encoded = [*filter(None, map(encoder.encode, sorted(columns, key=lambda x: x.name)))]
    zeros = np.zeros(len(rows), dtype=np.int32)
    constant = Basis.block(zeros, [Lines.column(np.ones(1))])
    categorical = [False, *(x.categorical for x in encoded)]
    design = Design(
        names=["", *(x.attribute.name for x in encoded)],
        additive=Basis.joined([constant, *(x.terms for x in encoded)]),
        owners=np.concatenate(
            [[0], *(np.where(x.fine, FINE, k) for k, x in enumerate(encoded, 1))]
        ),
        codes=np.array([zeros, *(x.codes for x in encoded)]),
        values=[np.zeros(1), *(x.values for x in encoded)],
        categorical=categorical,
        bins=Bins.of([zeros.astype(np.uint8), *(x.bins[x.codes] for x in encoded)], categorical),
    )
    return design, _slices(encoded, len(rows))


class _Forms(NamedTuple):
    """One column of a design, whose ``fine`` flags some of its terms.

    ``values``, ``bins`` and ``classes`` have an entry for each code. The last are in ``attribute``.
    """

    codes: Codes
    terms: Basis
    fine: Flags
    categorical: bool
    values: Floats
    bins: NDArray[np.uint8]
    attribute: Attribute
    classes: Codes


@dataclass(frozen=True)
class _Encoder:
    """``lone`` has one of each person's rows, and ``scores`` counts the columns that get curves."""

    rows: NDArray[np.intp]
    groups: Codes
    outcome: Floats
    lone: NDArray[np.intp]
    scores: int

    def encode(self, column: Column) -> _Forms | None:
        """Give a column's forms, unless it is the same in all the rows."""
        codes, used = renumbered(column.codes[self.rows], len(column.values))
        if len(used) < 2:
            return None
        is_number = column.numeric and len(used) - (column.values[used[-1]] is None) > 2
        return (self._numbers if is_number else self._categories)(column, codes, used)

    def _categories(self, column: Column, codes: Codes, used: NDArray[np.intp]) -> _Forms:
        levels, each = pooled(codes, self.groups, self.outcome, self.lone), examples(codes)
        terms, ranks = (
            Basis.block(codes, [Lines.indicators(levels[each])]),
            _by_frequency(levels)[each],
        )
        fine = np.zeros(terms.shape[1], dtype=bool)
        return _Forms(
            codes, terms, fine, True, ranks.astype(float), ranks, *_own_classes(column, used)
        )

    def _numbers(self, column: Column, codes: Codes, used: NDArray[np.intp]) -> _Forms:
        numbers, each, lone = column.numbers[self.rows], examples(codes), self.lone
        filled, values = _filled(numbers), numbers[each]
        parts, few = [(False, _line(filled, each))], len(used) <= FEW_NUMBERS
        if few:
            attribute, classes = _own_classes(column, used)
        else:
            parts += [*self._bends(filled[each]), (False, Lines.column(np.isnan(values) * 1.0))]
            attribute = coarse(column.name, numbers, 3)
            classes = attribute.encode(pd.DataFrame({column.name: values}))
        if few or are_codes(numbers[lone], codes[lone], self.groups[lone], self.outcome[lone]):
            parts.append((False, Lines.indicators(codes[each])))
        terms = Basis.block(codes, [x for _, x in parts])
        fine = np.repeat([flag for flag, _ in parts], [x.width for _, x in parts])
        bins = bins_of(values, np.bincount(codes), self.scores)
        return _Forms(codes, terms, fine, False, values, bins, attribute, classes)

    def _bends(self, numbers: Floats) -> list[tuple[bool, Lines]]:
        """Give a coarse curve, and a fine one that is smaller, so a penalty shrinks it more."""
        # Curves with many knots would fit a wide table's every row, and leave nothing to compare.
        knots = len(self.lone) // _ROWS_PER_KNOT // self.scores
        curves = [(False, hats(numbers, min(max(knots, 3), _COARSE_KNOTS)))]
        if knots > 2 * _COARSE_KNOTS:
            count = min(round(2 * len(self.rows) ** (1 / 3)), knots - _COARSE_KNOTS, _FINE_KNOTS)
            fine = hats(numbers, count)
            curves.append((True, fine._replace(heights=0.6 * fine.heights)))
        return curves


def _own_classes(column: Column, used: NDArray[np.intp]) -> tuple[Attribute, Codes]:
    labels = tuple(column.values[code] for code in used.tolist())
    return Categories(column.name, labels), np.arange(len(used), dtype=np.int32)


def _slices(columns: list[_Forms], rows: int) -> Slices:
    places, conditions = [np.full(rows, -1, dtype=np.int32)], list[Condition]()
    for column in columns:
        large = np.bincount(column.classes, np.bincount(column.codes)) >= _SLICE_ROWS
        numbers = np.where(large, len(conditions) + large.cumsum() - 1, -1).astype(np.int32)
        places.append(numbers[column.classes][column.codes])
        conditions += map(column.attribute.condition, np.flatnonzero(large).tolist())
    joined = np.array(places)
    met = Lines((joined >= 0).view(np.int8), joined.clip(0), max(len(conditions), 1)).matrix()
    return Slices(met if conditions else met[:, :0], conditions)


def coarse(name: str, numbers: Floats, bins: int) -> Intervals:
    """Cut a column at its quantiles, which are values that it holds."""
    present = numbers[~np.isnan(numbers)]
    cuts = np.unique(np.quantile(present, np.arange(1, bins) / bins, method="lower"))
    return Intervals(name, tuple(cuts[cuts < present.max()].tolist()), len(present) < len(numbers))


def _by_frequency(codes: Codes) -> NDArray[np.uint8]:
    """Number categories from the commonest. The rarest share a code, as trees take only so many."""
    ranks = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))
    return np.minimum(ranks, MOST_BINS - 1).astype(np.uint8)[codes]


def _filled(numbers: Floats) -> Floats:
    """Put the median in empty cells, and scale so that no square can overflow."""
    scaled = numbers / (np.nanmax(np.abs(numbers)) or 1.0)
    empty = np.isnan(scaled)
    return np.where(empty, np.nanmedian(scaled), scaled) if empty.any() else scaled


def _line(numbers: Floats, rows: NDArray[np.intp]) -> Lines:
    line = np.clip(numbers, *np.quantile(numbers, [0.001, 0.999]))
    return Lines.column((line[rows] - line.mean()) / (line.std() or 1.0))


def hats(numbers: Floats, count: int) -> Lines:
    """Give the basis of the piecewise linear curves with about ``count`` knots.

    Quantiles of the distinct values resolve a column that is mostly zeros. Spacing the levels as
    cosines puts knots in the tails too.
    """
    levels = np.linspace(0, 1, max(count, 2))
    levels = (levels + (1 - np.cos(np.pi * levels)) / 2) / 2
    knots = np.unique(np.quantile(np.unique(numbers), levels, method="nearest"))
    place = np.interp(numbers, knots, np.arange(len(knots)))
    below = place.astype(np.int32)
    heights = np.array([1 - (place - below), place - below])
    return Lines(heights, np.array([below, np.minimum(below + 1, len(knots) - 1)]), len(knots))
