"""Shallow boosted trees for the nuisance models, with a Newton step in each leaf.

An audit fits many small models to the same columns. scikit-learn's trees would encode and bin those
for each, and grow a tree for every class. Here the columns are binned once, the classes share a
tree, and the nodes of a level are split together.

An array of scores has a line for each class. Two classes need only one line, as an amount does.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lfitx._core.cells import Codes, Flags, Floats
from lfitx._core.sums import summing
from lfitx._stats.basis import renumbered

Places = NDArray[np.intp]

MOST_BINS = 255
_FEWEST_BINS = 16
_BINS_IN_ALL = 5_000  # Every split tries every bin, so a wide table has coarser ones.
_DEPTH = 4
_MOST_ROUNDS = 30
_RATE = 0.4
_RIDGE = 8.0
_LONGEST_STEP = 2.0  # Newton's step overshoots in a leaf that is full of a rare class.
_WATCHED_ONE_IN = 7  # These rows grow no tree, and show when more trees stop helping.
_PATIENCE = 5  # Columns that act only together can take some rounds to show.
_LEAST_PROGRESS = 1e-3
_CHANCE_GAIN = 10.0  # What the best needless split gains, in units of the errors' dispersion.


@dataclass(frozen=True)
class Bins:
    """``codes`` gives each row's bin in each column, with all bins numbered in one series.

    The first column is the constant. ``starts`` gives each column's first bin, ``columns`` each
    bin's column, and ``nominal`` lists the bins that have no order.
    """

    codes: NDArray[np.unsignedinteger]
    starts: Places
    columns: Places
    nominal: Places

    @classmethod
    def of(cls, codes: Sequence[NDArray[np.integer]], categorical: Sequence[bool]) -> "Bins":
        """Join some columns, whose own bins are each numbered from 0."""
        sizes = [int(own.max()) + 1 for own in codes]
        joined = np.column_stack(codes).astype(np.min_scalar_type(sum(sizes)))
        starts, columns = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
        joined += starts.astype(joined.dtype)
        return cls(joined, starts, columns, np.flatnonzero(np.repeat(categorical, sizes)))

    def of_rows(self, rows: Places) -> Codes:
        """Give some rows' bins."""
        return self.codes.take(rows, axis=0).astype(np.int32)


def bins_of(numbers: Floats, counts: Places, columns: int) -> NDArray[np.uint8]:
    """Bin the distinct numbers of one of so many columns. The missing value has the last bin."""
    most = min(max(_BINS_IN_ALL // columns, _FEWEST_BINS), MOST_BINS)
    order, bins = np.argsort(numbers), np.empty(len(numbers), dtype=np.uint8)
    # A common value is capped at two bins' width. So it stands alone, and leaves bins for the rest.
    widths = np.minimum(counts, 2 * counts.sum() / most)[order]
    ranks = ((widths.cumsum() - widths / 2) / widths.sum() * (most - 1)).astype(np.intp)
    ranks[np.isnan(numbers[order])] = most
    bins[order] = np.arange(len(ranks)) if len(ranks) <= most else renumbered(ranks, most + 1)[0]
    return bins


class _Level(NamedTuple):
    """Each node's column, and for each node a line that flags the bins which go to the right."""

    columns: Places
    right: Flags

    def descend(self, codes: Codes, nodes: Places) -> Places:
        """Give the node below, for rows that have these bins and stand at these nodes."""
        cells = self.columns.take(nodes)
        cells += np.arange(0, codes.size, codes.shape[1])
        return 2 * nodes + self.right.take(nodes * self.right.shape[1] + codes.take(cells))


class _Forest(NamedTuple):
    """One tree for each of some models. ``steps`` has a column for each leaf."""

    levels: list[_Level]
    steps: Floats


@dataclass(frozen=True)
class BoostedTrees:
    """Some models of one target with ``size`` classes, or of an amount if that is 0.

    They are grown side by side, to share each call of NumPy, and no model sees another's rows.
    ``starts`` has a column for each, and ``lengths`` says how many of the ``rounds`` it uses.
    """

    bins: Bins
    size: int
    starts: Floats
    rounds: list[_Forest]
    lengths: Places

    @classmethod
    def fit(cls, bins: Bins, samples: Sequence[tuple[Places, Any]], size: int) -> "BoostedTrees":
        """Fit a model to each sample: some rows, in random order, with their targets."""
        watched = np.concatenate([_watched(target, size) for _, target in samples])
        order, count = np.argsort(watched, kind="stable"), len(samples)
        rows, target = (np.concatenate(x)[order] for x in zip(*samples, strict=True))
        models = np.arange(count).repeat([len(x) for x, _ in samples])[order]
        observed = (target == np.arange(size == 2, size)[:, None]) * 1.0 if size else target[None]
        starts = np.column_stack([_start(observed[:, models == x], size) for x in range(count)])
        grower = _Grower(bins, bins.of_rows(rows), models, int((~watched).sum()))
        scores, rest = starts.take(models, axis=1), slice(grower.grown, None)
        each = np.bincount(models[rest], minlength=count).clip(1)
        rounds, losses, going = list[_Forest](), list[Floats](), np.ones(count, dtype=bool)
        while True:
            expected = _expected(scores, size)
            loss = _losses(expected[:, rest], observed[:, rest], size)
            losses.append(np.where(going, np.bincount(models[rest], loss, count) / each, np.inf))
            if len(rounds) >= _PATIENCE:
                before, *since = losses[-_PATIENCE - 1 :]
                going &= np.min(since, axis=0) < before - _LEAST_PROGRESS
            if len(rounds) == _MOST_ROUNDS or not going.any():
                return cls(bins, size, starts, rounds, np.argmin(losses, axis=0))
            curvatures = expected * (1 - expected) if size else np.ones(scores.shape)
            forest, leaves = grower.grow(observed - expected, curvatures)
            rounds.append(forest)
            scores += forest.steps.take(leaves, axis=1)

    def predict(self, model: int, rows: Places) -> Floats:
        """Give a line for each row: the chance of each class, or the one expected amount."""
        codes, roots = self.bins.of_rows(rows), np.full(len(rows), model)
        scores = self.starts.take(roots, axis=1)
        for levels, steps in self.rounds[: self.lengths[model]]:
            nodes = 2 * roots + levels[0].right[model].take(codes[:, levels[0].columns[model]])
            for level in levels[1:]:
                nodes = level.descend(codes, nodes)
            scores += steps.take(nodes, axis=1)
        expected = _expected(scores, self.size)
        return (np.vstack([1 - expected, expected]) if self.size == 2 else expected).T


def _watched(target: Any, size: int) -> Flags:
    """Flag the rows that grow no tree, with the same share of each class."""
    turns = np.argsort(target, kind="stable") if size else np.arange(len(target))
    flags = np.zeros(len(target), dtype=bool)
    flags[turns[_WATCHED_ONE_IN - 1 :: _WATCHED_ONE_IN]] = True
    return flags


def _start(observed: Floats, size: int) -> Floats:
    if not size:
        return observed.mean(axis=1)
    shares = (observed.sum(axis=1) + 0.5) / (observed.shape[1] + size / 2)
    return np.log(shares / (1 - shares) if size == 2 else shares)


def _expected(scores: Floats, size: int) -> Floats:
    if not size:
        return scores
    odds = np.exp(scores)
    return odds / (1 + odds if size == 2 else odds.sum(axis=0))


def _losses(expected: Floats, observed: Floats, size: int) -> Floats:
    """Give each row's log loss, or for an amount half its squared error."""
    if not size:
        return (expected - observed)[0] ** 2 / 2
    hit = 1 - np.abs(expected - observed)[0] if size == 2 else (expected * observed).sum(axis=0)
    return -np.log(hit + 1e-12)


@dataclass(frozen=True)
class _Grower:
    """Has each row's bins and its model. Only the first ``grown`` rows shape the trees."""

    bins: Bins
    codes: Codes
    models: Places
    grown: int

    def grow(self, errors: Floats, curvatures: Floats) -> tuple[_Forest, Places]:
        """Give each model's next tree, and each row's leaf."""
        size, nodes, levels = len(self.bins.columns), self.models, list[_Level]()
        figures = np.column_stack([*errors[:, : self.grown], *curvatures[:, : self.grown]])
        sums = (self._roots @ figures).T.reshape(2, len(errors), -1, size)
        squares = np.bincount(nodes[: self.grown], (errors[:, : self.grown] ** 2).sum(axis=0))
        chance = _CHANCE_GAIN * squares / (sums[1, :, :, 0].sum(axis=0) + 1e-9)
        for depth in range(_DEPTH):
            sums = self._by_child(sums, figures, nodes[: self.grown]) if depth else sums
            # A split that gains nothing may open the way to one that does, unless it is the last.
            level, below = _split(self.bins, sums, chance.repeat(2**depth) * (depth == _DEPTH - 1))
            levels.append(level)
            nodes = level.descend(self.codes, nodes)
        steps = _RATE * below[0] / (below[1] + _RIDGE)
        return _Forest(levels, steps.clip(-_LONGEST_STEP, _LONGEST_STEP)), nodes

    def _by_child(self, parents: Floats, figures: Floats, nodes: Places) -> Floats:
        """Add up only the smaller of two children. The other is what it leaves of their parent."""
        sizes = np.bincount(nodes, minlength=2 * parents.shape[2])
        smaller = np.arange(0, len(sizes), 2) + (sizes[1::2] < sizes[::2])
        offsets = np.full(len(sizes), -1, dtype=np.int32)
        offsets[smaller] = parents.shape[3] * np.arange(len(smaller))
        (rows,) = (offsets >= 0).take(nodes).nonzero()
        adder = self._adder(rows, offsets.take(nodes.take(rows)), len(smaller))
        part = (adder @ figures.take(rows, axis=0)).T.reshape(parents.shape)
        sums = np.empty((*parents.shape[:2], len(sizes), parents.shape[3]))
        sums[:, :, smaller], sums[:, :, smaller ^ 1] = part, parents - part
        return sums

    @cached_property
    def _roots(self) -> sparse.csc_array:
        offsets = len(self.bins.columns) * self.models[: self.grown].astype(np.int32)
        return self._adder(np.arange(self.grown), offsets, int(self.models.max()) + 1)

    def _adder(self, rows: Places, offsets: Codes, nodes: int) -> sparse.csc_array:
        """Give the matrix that adds up some rows by node and bin."""
        codes = self.codes.take(rows, axis=0)
        codes += offsets[:, None]
        return summing(codes, nodes * len(self.bins.columns))


def _split(bins: Bins, sums: Floats, least_gain: Floats) -> tuple[_Level, Floats]:
    """Split each node where that gains most, and give the sums of its two children.

    ``sums`` holds the errors and the curvatures, each by class, node and bin. A node that no split
    improves enough is split by the constant, which leaves it whole.
    """
    count, size = sums.shape[2:]
    nodes, totals, left = np.arange(count), sums[..., :1], sums.copy()
    order = _category_order(bins, sums) + size * nodes[:, None]
    left[..., bins.nominal] = sums.reshape(2, -1, count * size).take(order, axis=2)
    left[..., bins.starts[1:]] -= totals  # This starts the running sum afresh for each column.
    left.cumsum(axis=3, out=left)
    gains = np.zeros((count, size))
    for own, whole in zip(left.swapaxes(0, 1), totals.swapaxes(0, 1), strict=True):
        for errors, curvatures in (own, whole - own):
            gains += errors * errors / (curvatures + _RIDGE)
    gains[:, 0] += least_gain
    # The margin lets the first of two splits with the same rows win on every machine.
    best = (gains >= gains.max(axis=1, keepdims=True) - 1e-6).argmax(axis=1)
    right = np.arange(size) > best[:, None]
    np.put(right, order, right.take(bins.nominal, axis=1))
    chosen = left[:, :, nodes, best, None]
    below = np.concatenate([chosen, totals - chosen], axis=3)
    return _Level(bins.columns[best], right), below.reshape(2, -1, 2 * count)


def _category_order(bins: Bins, sums: Floats) -> Places:
    """Rank each column's categories, in each node, by the step that they would take alone.

    The best split of categories is a cut in that order. Of several classes, the
    one whose errors differ most between the categories sets it.
    """
    (errors, curvatures), totals = sums.take(bins.nominal, axis=3), sums[..., :1]
    leans = (errors - curvatures * (totals[0] / (totals[1] + _RIDGE))) / (curvatures + _RIDGE)
    lean = leans[(leans**2 * curvatures).sum(axis=2).argmax(axis=0), np.arange(sums.shape[2])]
    keys = 2 * bins.columns[bins.nominal] + (lean / (1 + np.abs(lean))).round(9)
    return bins.nominal[keys.argsort(axis=1, kind="stable")]
