"""Find the body of a bias rule, with prolog/lfit/bias.pl or with its mirror.

The mirror must give the same body, so change the two together. It adds up each node's rows by
value, where Prolog intersects bitsets, and it runs many searches of one table side by side. That
makes it quick enough to run for every resample.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lfitx._core.bitsets import bitset, planes, positions
from lfitx._core.cells import Flags, Floats
from lfitx._core.sums import summing
from lfitx._engines import swipl
from lfitx._engines.rule_search import Splits
from lfitx._engines.terms import Bits, options

SEEDS = 20
WIDTH = 3
PENALTIES = (0, 30, 80)
"""What the first, second and third condition must add to a score, in hundredths."""

WEAKER_PENALTY = 50
"""What is taken off the score of a body whose effect is nearer to zero than the rest's."""

_BLOCK_ROWS = 20_000
_MOST_SCORES = 1_000_000  # Of one step of the searches that run side by side.


@dataclass(frozen=True)
class Vocabulary:
    """The conditions to choose from. The values of all attributes are numbered in one series.

    ``meets`` has a line for each condition, flagging its values, and ``attribute`` says whose it
    is. ``splits`` pairs each attribute's conditions with their opposites, in the same order.
    """

    meets: Flags
    attribute: NDArray[np.intp]
    ordered: Flags
    splits: list[list[tuple[int, int | None]]]

    @cached_property
    def adder(self) -> sparse.csr_array:
        """The matrix that turns sums by value into sums by condition."""
        return sparse.csr_array(self.meets, dtype=np.float64)

    @cached_property
    def may_follow(self) -> Flags:
        """A line for each attribute, flagging the conditions that may join one of its own."""
        others = self.attribute != np.arange(len(self.ordered))[:, None]
        return others | self.ordered[:, None]


@dataclass(frozen=True)
class BiasTask:
    """``values`` and ``statistics`` have a line for each row.

    The statistics are whole numbers: the residual in units of ``step``, its square, the models'
    variance and the weight. ``overall`` is the sum of the rows' effects, in the same units.
    """

    vocabulary: Vocabulary
    values: NDArray[np.integer]
    statistics: Floats
    fewest_rows: int
    least_weight: int
    overall: int = 0
    step: float = 1.0
    _z_of: dict[frozenset[int], float] = field(default_factory=dict, init=False)
    _z_beside: dict[frozenset[int], Floats] = field(default_factory=dict, init=False)

    def cover(self, body: list[int]) -> Flags:
        """Flag the rows that meet every condition."""
        vocabulary = self.vocabulary
        flags = (vocabulary.meets[c].take(self.values[:, vocabulary.attribute[c]]) for c in body)
        return reduce(np.logical_and, flags, np.ones(len(self.values), dtype=bool))

    def score(self, body: list[int], among: list[int] | None = None) -> float:
        """Say by how many standard deviations a body stands out: in all rows, or a wider body's."""
        totals = self._totals if among is None else self.cover(among) @ self.statistics
        sums = (self.cover(body) @ self.statistics)[:, None]
        scale = _normalizer(self, totals[1:], sums[1:])
        weaker_penalty = WEAKER_PENALTY if among is None else 0
        return float(_scores(self, totals[0], sums[0], scale, weaker_penalty)[0])

    def z(self, body: list[int]) -> float:
        """Give a body's score with its sign and with no penalty."""
        if (key := frozenset(body)) not in self._z_of:
            self._z_of[key] = float(self._z((self.cover(body) @ self.statistics)[:, None])[0])
        return self._z_of[key]

    def z_of_extensions(self, body: list[int]) -> Floats:
        """Give the z that each further condition would give a body, or 0 if it is not allowed."""
        if (key := frozenset(body)) not in self._z_beside:
            (rows,) = self.cover(body).nonzero()
            figures = np.column_stack([self.statistics[rows], np.ones(len(rows))])
            sums = (self.vocabulary.adder @ self.by_value(rows, figures)).T
            self._z_beside[key] = self._z(sums[:-1]) * (sums[-1] >= self.fewest_rows)
        return self._z_beside[key]

    def by_value(
        self, rows: NDArray[np.intp], figures: Floats, sizes: Sequence[int] | None = None
    ) -> Floats:
        """Add up some rows' lines of figures by value.

        With ``sizes`` the rows are several sets of those sizes, whose sums follow one another.
        """
        sizes, count = sizes or [len(rows)], self.vocabulary.meets.shape[1]
        offsets = (count * np.arange(len(sizes), dtype=np.int32)).repeat(sizes)
        sums = np.zeros((len(sizes) * count, figures.shape[1]))
        for block in (slice(x, x + _BLOCK_ROWS) for x in range(0, len(rows), _BLOCK_ROWS)):
            values = self.values.take(rows[block], axis=0) + offsets[block, None]
            sums += summing(values.astype(np.int32, copy=False), len(sums)) @ figures[block]
        return sums

    @cached_property
    def _totals(self) -> Floats:
        return self.statistics.sum(axis=0)

    def _z(self, sums: Floats) -> Floats:
        scale = _normalizer(self, self._totals[1:], sums[1:])
        return (sums[0] - scale.share * self._totals[0]) / scale.deviation

    def with_residuals(self, residual: Floats) -> "BiasTask":
        """Replace the first column of the statistics."""
        return replace(self, statistics=np.column_stack([residual, self.statistics[:, 1:]]))


class _Node(NamedTuple):
    score: float
    body: list[int]
    rows: int


class _Normalizer(NamedTuple):
    """What a body's score needs beside its sum. ``deviation`` is infinite if it is too light."""

    share: Floats
    deviation: Floats
    weight: Floats
    rest: Floats


def penalty(body: list[int]) -> float:
    """Give what is taken off a body's score for its length."""
    return sum(PENALTIES[: len(body)]) / 100


def bias_body(task: BiasTask, engine: str) -> list[int]:
    """Give the conditions under which the effect stands out most, or none if none are allowed."""
    if engine != "prolog":
        return mirror(task, task.statistics[None, :, 0])[0][1]
    # Rows with large numbers take the low bits, so that the planes of high digits are short.
    order = np.argsort(-task.statistics[:, 1:].max(axis=1), kind="stable")
    task = replace(
        task, values=np.asfortranarray(task.values[order]), statistics=task.statistics[order]
    )
    vocabulary, (residual, *others) = task.vocabulary, task.statistics.T.astype(np.int64)
    attributes = [
        Splits(bool(ordered), [(yes, no, bitset(task.cover([yes]))) for yes, no in splits]).term()
        for ordered, splits in zip(vocabulary.ordered, vocabulary.splits, strict=True)
    ]
    measures = [np.maximum(residual, 0), np.maximum(-residual, 0), *others]
    names = ("positive", "negative", "squares", "variance", "weight")
    digits = [[Bits(plane) for plane in planes(measure)[::-1]] for measure in measures]
    statistics = options(
        rows=Bits((1 << len(residual)) - 1),
        effect=task.overall,
        **dict(zip(names, digits, strict=True)),
    )
    limits = options(
        penalties=PENALTIES,
        weaker_penalty=WEAKER_PENALTY,
        seeds=SEEDS,
        width=WIDTH,
        min_rows=task.fewest_rows,
        min_weight=task.least_weight,
    )
    return swipl.call("bias", "bias_rule", attributes, statistics, limits)


def mirror(task: BiasTask, residuals: Floats) -> list[tuple[float, list[int]]]:
    """Search with each line of ``residuals`` in place of the statistics' first column.

    Give each search's best score, less the penalty for its conditions, and the body that has it.
    """
    most = max(_MOST_SCORES // (SEEDS * len(task.vocabulary.meets)), 1)
    starts = range(0, len(residuals), most)
    return [best for start in starts for best in _Searches(task, residuals[start:][:most]).run()]


@dataclass
class _Searches:
    """Beam searches that differ in the residuals alone, and share the work on the same rows."""

    task: BiasTask
    residuals: Floats
    covers: dict[int, int] = field(default_factory=dict)

    def run(self) -> list[tuple[float, list[int]]]:
        beams = [[_Node(0.0, [], self._everyone)] for _ in self.residuals]
        best = [(0.0, list[int]())] * len(self.residuals)
        for room in (SEEDS, *[WIDTH] * (len(PENALTIES) - 2), 1):
            if not any(beams):
                break
            found = self._extensions(beams)
            beams = [self._next_beam(*each, room) for each in zip(beams, found, strict=True)]
            for search, beam in enumerate(beams):
                net = beam[0].score - penalty(beam[0].body) if beam else 0.0
                if net > 0 and net >= best[search][0]:
                    best[search] = net, beam[0].body
        return best

    def _extensions(self, beams: list[list[_Node]]) -> list[Floats]:
        """Give each beam a line for each node, with the score that each condition would give it."""
        task, nodes = self.task, [node for beam in beams for node in beam]
        searches = np.repeat(np.arange(len(beams)), [*map(len, beams)])
        residual, others, lines = self._sums(nodes, searches)
        scale = _Normalizer(
            *(x[lines] for x in _normalizer(task, task.statistics[:, 1:].sum(axis=0), others))
        )
        scores = _scores(task, self.residuals.sum(axis=1)[searches, None], residual, scale)
        scores *= scores > np.array([[x.score + PENALTIES[len(x.body)] / 100] for x in nodes])
        for conditions in zip(*(node.body for node in nodes), strict=True):
            scores *= task.vocabulary.may_follow[task.vocabulary.attribute[list(conditions)]]
        return np.split(scores, np.cumsum([*map(len, beams)])[:-1])

    def _sums(
        self, nodes: list[_Node], searches: NDArray[np.intp]
    ) -> tuple[Floats, Floats, NDArray[np.intp]]:
        """Add up each node's rows under each condition.

        Give the residuals by node, the other statistics by distinct set of rows, and each node's
        set. Of a set and its complement only the smaller is added up.
        """
        count, whole, adder = len(self.task.statistics), self._whole, self.task.vocabulary.adder
        large = [2 * node.rows.bit_count() > count for node in nodes]
        users: dict[int, list[int]] = defaultdict(list)
        for place, node in enumerate(nodes):
            users[node.rows ^ self._everyone if large[place] else node.rows].append(place)
        residual, sets = np.empty((len(nodes), whole.shape[1])), np.empty(len(nodes), np.int32)
        others = np.empty((3, len(users), whole.shape[1]))
        done = 0
        for batch in _batches(users):
            places = np.array([x + x[:1] * (len(batch[0][1]) - len(x)) for _, x in batch])
            sums = self._by_value([rows for rows, _ in batch], searches[places])
            lines = done + np.arange(len(batch))
            done += len(batch)
            others[:, lines], residual[places] = sums[:, :3].swapaxes(0, 1), sums[:, 3:]
            sets[places] = lines[:, None]
        residual[large] = whole[3 + searches[large]] - residual[large]
        sides, lines = np.unique(2 * sets + large, return_inverse=True)
        others = others[:, sides // 2]
        others = np.where(sides[:, None] % 2, whole[:3, None] - others, others)
        return residual @ adder.T, np.array([sums @ adder.T for sums in others]), lines

    @cached_property
    def _everyone(self) -> int:
        return (1 << len(self.task.statistics)) - 1

    @cached_property
    def _whole(self) -> Floats:
        return self.task.by_value(np.arange(len(self._figures)), self._figures).T

    @cached_property
    def _figures(self) -> Floats:
        return np.ascontiguousarray(
            np.column_stack([self.task.statistics[:, 1:], self.residuals.T])
        )

    def _by_value(self, sets: list[int], searches: NDArray[np.intp]) -> Floats:
        """Add up the rest of the statistics, and then some searches' residuals, in each set."""
        rows, sizes = np.concatenate([*map(positions, sets)]), [x.bit_count() for x in sets]
        columns = np.column_stack([np.arange(3)[None].repeat(len(sets), axis=0), 3 + searches])
        places = columns.repeat(sizes, axis=0)
        places += rows[:, None] * self._figures.shape[1]
        sums = self.task.by_value(rows, self._figures.take(places), sizes)
        return sums.reshape(len(sets), -1, columns.shape[1]).swapaxes(1, 2)

    def _next_beam(self, beam: list[_Node], scores: Floats, room: int) -> list[_Node]:
        """Take the best extensions, and of the first conditions at most two for each attribute."""
        found: list[_Node] = []
        attribute, flat = self.task.vocabulary.attribute, scores.ravel()
        # Seeds are grouped by attribute.
        siblings: dict[int | None, list[_Node]] = defaultdict(list)
        while beam and len(found) < room and (score := flat.item(place := flat.argmax())) > 0:
            flat[place] = 0
            line, condition = divmod(int(place), scores.shape[1])
            if condition not in self.covers:
                self.covers[condition] = bitset(self.task.cover([condition]))
            parent = beam[line]
            rows = parent.rows & self.covers[condition]
            rivals = siblings[owner := None if parent.body else attribute.item(condition)]
            again = any(x.rows == rows and score > x.score - 1e-9 for x in rivals)
            if rows.bit_count() >= self.task.fewest_rows and not again:
                found.append(_Node(score, [*parent.body, condition], rows))
                rivals.append(found[-1])
                if owner is not None and len(rivals) == 2:
                    flat[attribute == owner] = 0
        return found


def _batches(users: dict[int, list[int]]) -> Iterator[list[tuple[int, list[int]]]]:
    """Gather small sets of rows that about as many nodes use, to be added up in one call."""
    batch, size = list[tuple[int, list[int]]](), 0
    for rows, places in sorted(users.items(), key=lambda x: -len(x[1])):
        size += rows.bit_count()
        if batch and (size > _BLOCK_ROWS or 3 + len(batch[0][1]) > 1.3 * (3 + len(places))):
            yield batch
            batch, size = [], rows.bit_count()
        batch.append((rows, places))
    yield batch


def _normalizer(task: BiasTask, totals: Floats, sums: Floats) -> _Normalizer:
    squares, expected, weight = sums
    share, rest = weight / totals[2], totals[2] - weight
    inside = np.maximum(squares, expected)
    outside = np.maximum(totals[0] - squares, totals[1] - expected)
    variance = (1 - share) * (1 - share) * inside + share * share * outside + 1
    allowed = np.minimum(weight, rest) >= task.least_weight
    return _Normalizer(share, np.where(allowed, np.sqrt(variance), np.inf), weight, rest)


def _scores(
    task: BiasTask,
    total: Floats,
    residual: Floats,
    scale: _Normalizer,
    weaker_penalty: int = WEAKER_PENALTY,
) -> Floats:
    share, deviation, weight, rest = scale
    net = residual - share * total
    inside, outside = share * task.overall + net, (1 - share) * task.overall - net
    weaker = np.abs(inside) * rest < np.abs(outside) * weight
    return np.maximum(np.abs(net) / deviation - weaker * (weaker_penalty / 100), 0)
