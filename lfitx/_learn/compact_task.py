"""Encode one target's rows for the compact learner, and read its conditions back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lfitx._core.attributes import Attribute, Intervals
from lfitx._core.bitsets import bitset, planes
from lfitx._core.cells import Codes, Floats
from lfitx._core.condition import Condition
from lfitx._core.errors import LimitError
from lfitx._core.limits import MANY_CATEGORIES
from lfitx._core.states import States
from lfitx._core.table import Table
from lfitx._engines.compact_mirror import CompactTask
from lfitx._engines.problem import MOST_BITS, Problem
from lfitx._engines.rule_search import Splits
from lfitx._learn.sample_size import sample_size, whole_weights

_MOST_MARGINS = 256
_TRIED_CATEGORIES = 100

Test = tuple[int, Condition]
"""A feature's position, and a condition on it."""


@dataclass(frozen=True)
class Encoded:
    """A task, the code of each of its classes and the test behind each of its conditions."""

    task: CompactTask
    codes: list[int]
    tests: list[Test]

    def body(self, features: Sequence[Attribute], numbers: Sequence[int]) -> frozenset[Condition]:
        """Read back the conditions of a rule that an engine found."""
        return frozenset(test for _, test in merged(features, [self.tests[n] for n in numbers]))

    def check_size(self) -> None:
        """Refuse a task whose pairs of a row and a rival outcome would not fit in memory."""
        rows, rivals = max(self.task.classes).bit_length(), len(self.codes) - 1
        # Each pair is held in two sets for each class, and in one for each margin.
        if rows * rivals * (2 * len(self.codes) + _MOST_MARGINS) > MOST_BITS:
            raise LimitError(
                f"A compact program weighs each of {rows:,} distinct rows against "
                f"{rivals:,} other outcomes, which passes the limit of {MOST_BITS:,} bits. "
                "Group the outcomes, or use fewer rows."
            )


def encode_task(
    features: Sequence[Attribute],
    problem: Problem,
    states: States,
    outcomes: Codes,
    table: Table,
    limits: tuple[int, int, int],
) -> Encoded:
    """Merge the rows that share a state and an outcome, and list every split of them.

    ``limits`` is the most rules, the most attributes in a body and the least support.
    """
    size = int(outcomes.max()) + 1
    keys, of_row, counts = np.unique(
        states.of_row * size + outcomes, return_inverse=True, return_counts=True
    )
    weights = np.zeros(len(keys), dtype=np.int64)
    np.add.at(weights, of_row, table.weights.units)
    weights, unit = whole_weights(weights, sample_size(table, states))
    classes = keys % size
    totals = np.bincount(classes, weights)
    # Heavy rows and rare classes take the low bits, so that their bitsets are short.
    order = np.lexsort((totals[classes], -weights))
    classes, lines = classes[order], keys[order] // size
    codes = [code for code in np.argsort(-totals, kind="stable").tolist() if totals[code]]
    ranked = {
        problem.conditions[group[0]][0]: [problem.conditions[position][1] for position in group]
        for group in problem.attributes
    }
    for index, own in ranked.items():
        if len(own) > MANY_CATEGORIES and not isinstance(features[index], Intervals):
            column = states.codes[lines, index]
            ranked[index] = _worth_trying(own, column, classes, weights[order] / unit)
    attributes, tests = encode_splits(features, states.codes[lines], ranked)
    sets = [bitset(classes == code) for code in codes]
    numbers = [planes(each[order])[::-1] for each in (weights, counts * bool(limits[2]))]
    task = CompactTask(attributes, sets, numbers[0], numbers[1], *limits, unit=unit)
    return Encoded(task, codes, tests)


def _worth_trying(
    ranked: list[int], codes: Codes, classes: NDArray[np.intp], weights: Floats
) -> list[int]:
    """Keep the commonest categories, and others whose outcomes stand out beyond chance.

    Each category is a split that every step of the search must try. The search's penalty counts
    only those that it gets, so a rare one must here outdo the luckiest of them all.
    """
    table = np.zeros((max(ranked) + 1, classes.max() + 1))
    np.add.at(table, (codes, classes), weights)
    rare = table[ranked[_TRIED_CATEGORIES:]]
    expected = np.outer(rare.sum(axis=1), table.sum(axis=0) / table.sum())
    gains = (rare * np.log(np.where(rare > 0, rare / np.maximum(expected, 1e-12), 1))).sum(axis=1)
    best = np.argsort(-gains, kind="stable")[:_TRIED_CATEGORIES]
    luckiest = np.log(len(ranked)) + table.shape[1]  # About the best gain of mere chance.
    telling = np.sort(best[gains[best] > luckiest]) + _TRIED_CATEGORIES
    return ranked[:_TRIED_CATEGORIES] + [ranked[place] for place in telling.tolist()]


def encode_splits(
    features: Sequence[Attribute], codes: Codes, ranked: Mapping[int, Sequence[int]]
) -> tuple[list[Splits], list[Test]]:
    """Give the rule search's attributes for encoded rows, and the test behind each condition.

    ``ranked`` has the positions of the features to use, each with its codes. Their order breaks
    ties, so the data should decide it.
    """
    attributes = []
    tests: list[Test] = []
    for index, order in ranked.items():
        splits = []
        for yes, no, flags in _splits(features[index], order, codes[:, index].copy()):
            splits.append((len(tests), None if no is None else len(tests) + 1, bitset(flags)))
            tests += [(index, condition) for condition in (yes, no) if condition is not None]
        attributes.append(Splits(isinstance(features[index], Intervals), splits))
    return attributes, tests


def merged(features: Sequence[Attribute], tests: Sequence[Test]) -> list[Test]:
    """Give one condition for each attribute, by joining thresholds into a range."""
    joined: dict[int, Condition] = {}
    for index, condition in tests:
        if index in joined:
            feature = features[index]
            codes = set(feature.accepted(condition)) & set(feature.accepted(joined[index]))
            first, last = feature.condition(min(codes)), feature.condition(max(codes))
            condition = Condition(first.attribute, first.op, first.value, first.low, last.high)
        joined[index] = condition
    return list(joined.items())


def _splits(
    feature: Attribute, ranked: Sequence[int], column: Codes
) -> Iterator[tuple[Condition, Condition | None, NDArray[np.bool_]]]:
    """Give conditions, each with its opposite if one condition can say that, and their rows."""
    name = feature.name
    if isinstance(feature, Intervals):
        ranked = [feature.size - 1] * feature.missing
        for code, cut in enumerate(feature.cuts):
            below, above = Condition(name, "in", high=cut), Condition(name, "in", low=cut)
            yield below, None if feature.missing else above, column <= code
            if feature.missing:
                yield above, None, (column > code) & (column < feature.size - 1)
    elif feature.size == 2:
        yield feature.condition(ranked[0]), feature.condition(ranked[1]), column == ranked[0]
        return
    for code in ranked:
        yield feature.condition(code), Condition(name, "!=", feature.labels[code]), column == code
