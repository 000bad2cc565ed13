"""The conditions that a bias rule may use, in the values of the raw table."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lfitx._core.attributes import Attribute, Categories, Intervals
from lfitx._core.cells import Codes, Floats
from lfitx._core.condition import Condition
from lfitx._core.table import Column
from lfitx._engines.bias import Vocabulary
from lfitx._learn.compact_task import Test, encode_splits, merged

_CUTS = 19  # Each further cut slows every resample, and raises the score that chance reaches.
_FINE_CUTS = 99  # Only a confirmed rule is tried at these.
_MOST_CATEGORIES = 60


@dataclass(frozen=True)
class Conditions:
    """A vocabulary, each row's ``values`` in it, and the test behind each of its conditions."""

    vocabulary: Vocabulary
    values: NDArray[np.integer]
    features: list[Attribute]
    tests: list[Test]
    columns: Sequence[Column]
    fewest_rows: int

    @cached_property
    def fine(self) -> "Conditions":
        """The same conditions, and thresholds at about every hundredth of each number."""
        return find_conditions(self.columns, self.fewest_rows, fine=True) or self

    def same_side(self, number: int) -> list[int]:
        """Give a threshold and its like at all other cuts. Any other condition stands alone."""
        index, own = self.tests[number]
        if own.op != "in":
            return [number]
        others = np.flatnonzero(self.vocabulary.attribute == index).tolist()
        tests = {other: self.tests[other][1] for other in others}
        return [k for k, x in tests.items() if (x.op, x.low is None) == ("in", own.low is None)]

    def body(self, numbers: Sequence[int]) -> tuple[Condition, ...]:
        """Give one condition for each attribute, in the order of their names."""
        joined = dict(merged(self.features, [self.tests[number] for number in numbers]))
        return tuple(joined[index] for index in sorted(joined))

    def opposite(self, number: int) -> int | None:
        """Give the condition that all the other rows meet, if there is one."""
        splits = self.vocabulary.splits[self.tests[number][0]]
        return next(no if yes == number else yes for yes, no in splits if number in (yes, no))


def find_conditions(
    columns: Sequence[Column], fewest_rows: int, *, fine: bool = False
) -> Conditions | None:
    """Offer thresholds on each number, and the commoner values of each other column."""
    found = [_coded(column, fewest_rows, fine) for column in sorted(columns, key=lambda x: x.name)]
    if not (usable := [each for each in found if each is not None]):
        return None
    features, codes, offered = map(list, zip(*usable, strict=True))
    ranked = dict(enumerate(offered))
    attributes, tests = encode_splits(features, np.zeros((0, len(features)), np.int32), ranked)
    # The values that no condition names are all alike, and share one number.
    lists = [
        [*own, *{*range(x.size)} - {*own}][: len(own) + 1]
        for x, own in zip(features, offered, strict=True)
    ]
    starts = np.cumsum([0, *map(len, lists)])
    values = np.empty((len(codes[0]), len(features)), dtype=np.min_scalar_type(starts[-1]))
    for index, (feature, own) in enumerate(zip(features, offered, strict=True)):
        numbers = np.full(feature.size, len(own))
        numbers[own] = np.arange(len(own))
        values[:, index] = starts[index] + numbers[codes[index]]
    meets = np.zeros((len(tests), starts[-1]), dtype=bool)
    for line, (index, test) in zip(meets, tests, strict=True):
        line[starts[index] : starts[index + 1]] = np.isin(
            lists[index], features[index].accepted(test)
        )
    vocabulary = Vocabulary(
        meets,
        np.array([index for index, _ in tests]),
        np.array([each.ordered for each in attributes]),
        [[(yes, no) for yes, no, _ in each.splits if yes is not None] for each in attributes],
    )
    return Conditions(vocabulary, values, features, tests, columns, fewest_rows)


def round_cuts(numbers: Floats, most: int = _CUTS) -> tuple[float, ...]:
    """Cut near evenly spaced quantiles, each time at the roundest number, as a policy would."""
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    if len(values) <= most + 1:
        return tuple(values[:-1].tolist())
    # Capping the counts leaves cuts for the rest of a column that is mostly zeros.
    below = np.minimum(counts, counts.sum() / most).cumsum()
    ends = values[np.searchsorted(below, below[-1] * (np.arange(most + 1) + 0.5) / (most + 1))]
    cuts = {
        _roundest(low, high)
        for low, high in zip(ends[:-1].tolist(), ends[1:].tolist(), strict=True)
    }
    return tuple(sorted(cut for cut in cuts if cut < values[-1]))


def roundness(condition: Condition) -> tuple[float, bool]:
    """Rank a threshold by how round it is: 0 before 100, 50, 40, 45, 47 and 46.5."""
    if not (cut := condition.high if condition.low is None else condition.low):
        return np.inf, True
    _, digits, exponent = Decimal(repr(float(cut))).normalize().as_tuple()
    return float(exponent), digits[-1] == 5


def _roundest(low: float, high: float) -> float:
    if low <= 0 <= high:
        return 0.0
    middle, first = low / 2 + high / 2, -int(np.floor(np.log10(max(abs(low), abs(high)))))
    tries = (
        round(middle * halves, digits) / halves
        for digits in range(first, first + 15)
        for halves in (1, 2)
    )
    return next((number for number in tries if low <= number <= high), low)


def _coded(
    column: Column, fewest_rows: int, fine: bool
) -> tuple[Attribute, Codes, list[int]] | None:
    """Give a column's attribute, its codes, and the codes that a condition may name."""
    if column.numeric and len(column.values) - (column.values[-1] is None) > 2:
        cuts = {
            *round_cuts(column.numbers),
            *(round_cuts(column.numbers, _FINE_CUTS) if fine else ()),
        }
        ranges = Intervals(column.name, tuple(sorted(cuts)), column.values[-1] is None)
        return ranges, ranges.encode(column.series.to_frame()), list(range(ranges.size))
    sizes = np.bincount(column.codes)
    commonest = np.argsort(-sizes, kind="stable")[:_MOST_CATEGORIES]
    offered = commonest[sizes[commonest] >= fewest_rows].tolist()
    if len(sizes) < 2 or not offered:
        return None
    both = commonest.tolist() if len(sizes) == 2 else offered
    return Categories(column.name, column.values), column.codes, both
