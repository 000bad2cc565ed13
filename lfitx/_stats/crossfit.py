"""The nuisance models: each row's chance of each class, or its expected amount.

A linear or logistic model of curves and surfaces is right for smooth effects, which trees approach
only in steps. Boosted trees find what it lacks. Both are cross-fitted, and blended by their
held-out fit, which also calibrates the result.

In a small table the random folds would move an effect by as much as its standard error. There the
smooth model is fitted once, to all the rows, and trees join it only where they are needed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from lfitx._core.cells import Codes, Floats
from lfitx._core.progress import Advance, track
from lfitx._core.splits import assign_folds
from lfitx._stats.basis import Basis
from lfitx._stats.corners import sharpest_cuts
from lfitx._stats.design import Design
from lfitx._stats.interactions import Inputs, Interaction, find_interactions
from lfitx._stats.least_squares import LeastSquares
from lfitx._stats.samples import firsts, thinned
from lfitx._stats.trees import BoostedTrees

MOST_TRAINING_ROWS = 100_000
_FEWEST_SCREENED = 16_000
_FEWEST_THINNED = 8_000  # A smaller table is quick to fit whole.
_COMMONEST_PER_OTHER = 3  # More of the commonest class would lower an error by a seventh at most.
_PREDICTED_ROWS = 25_000
_FLOOR = 1e-6
_SAFE_EXPONENT = 500
_MOST_TREE_CLASSES = 20  # Each class adds to the cost of every split.
# The folds' noise grows with the terms per person. These limits hold it to about a tenth of a
# standard error in the part "seeds" of benchmarks/real_columns.py.
_FEW_PEOPLE = 1_000
_PEOPLE_PER_TERM = 20
_MOST_SMALL = 5_000
_SMALL_SPLITS = 4  # Averaging over that many halves the trees' noise.

Target = Codes | Floats
"""Integer classes, or amounts."""


class Fit(NamedTuple):
    """A line for each row: the chance of each class, or the one expected amount.

    ``additive`` is the same from a model without the ``interactions`` that this one needed.
    """

    expected: Floats
    additive: Floats
    interactions: list[Interaction]


class Screened(NamedTuple):
    """A target, with the additive model of some ``rows`` and the interactions that it misses."""

    target: Any
    rows: NDArray[np.intp]
    coefficients: Floats
    errors: Floats
    interactions: list[Interaction]


def screen(design: Design, target: Any, people: Codes | None) -> Screened:
    """Choose the terms of a target's smooth model. The rows must be in random order."""
    lone, size = firsts(people, len(design)), _size(target)
    most = min(max(len(lone) // 2, _FEWEST_SCREENED), MOST_TRAINING_ROWS)
    rows = lone[_training_rows(target[lone], most, _FEWEST_THINNED)]
    some, known = design.take(rows), target[rows]
    coefficients = _smooth(some.additive, known, size)
    fitted = some.additive @ coefficients
    errors = np.eye(size)[known] - softmax(fitted, axis=1) if size else known[:, None] - fitted
    return Screened(target, rows, coefficients, errors, find_interactions(some, errors))


def common_interactions(screened: Sequence[Screened]) -> list[Interaction]:
    """Give those that all the targets have. Only there can the models' errors bias an effect."""
    return sorted(set.intersection(*({*each.interactions} for each in screened)))


def inputs_for(design: Design, screened: Sequence[Screened]) -> Inputs:
    """Give the smooth models' inputs, with corners where an interaction could bias an effect."""
    cuts = {
        columns: sharpest_cuts(
            [([design.cells(c, x.rows) for c in columns], x.errors) for x in screened]
        )
        for columns in common_interactions(screened)
        if not all(design.categorical[c] for c in columns)  # Their surface is sharp already.
    }
    return Inputs(design, cuts)


def is_small(design: Design, people: Codes | None) -> bool:
    """Tell whether a table has too few people, or too few for its terms, to be split into folds."""
    rows, terms = design.additive.shape
    most = min(max(_FEW_PEOPLE, _PEOPLE_PER_TERM * terms), _MOST_SMALL)
    return len(firsts(people, rows)) <= most and max(rows / 10, terms) <= _MOST_SMALL


@dataclass(frozen=True)
class CrossFit:
    """The nuisance models of one design."""

    inputs: Inputs
    people: Codes | None
    seed: int

    def fits(self, screened: Sequence[Screened]) -> list[Fit]:
        """Model each of some targets by itself."""
        folds, fits = self._folds(screened, self.seed), []
        with track("Fitting the models", 2 * len(screened) * int(folds.max() + 1)) as advance:
            held_out = [self._held_out(x.interactions, x.target, folds, advance) for x in screened]
        for (target, rows, plain, _, found), both in zip(screened, held_out, strict=True):
            additive = self.inputs.design.additive @ plain
            if size := _size(target):
                additive = np.asfortranarray(additive) + _thinning(target, target[rows], size)
                additive = softmax(additive, axis=1)
            fits.append(Fit(_blend(both, target, both), additive, found))
        return fits

    def small_fits(self, screened: Sequence[Screened]) -> list[Fit]:
        """Do so for a small table, with the smooth model fitted to all the rows.

        That fit depends on the target only through its sums over the terms. Once the terms are
        projected out of the residuals, it has therefore taken nothing from the effect.
        """
        sharp = common_interactions(screened)
        splits = [
            self._folds(screened, self.seed + k) for k in range(_SMALL_SPLITS if sharp else 0)
        ]
        rows, fits = np.arange(len(self.inputs.design)), []
        ridge = len(rows) / len(firsts(self.people, len(rows)))  # A person counts once against it.
        for target, *_, found in screened:
            size, designs = _size(target), [self.inputs.design.additive]
            designs += [self.inputs.of(found, rows)] if found else []
            scores = [x @ _smooth(x, target, size, ridge, tolerance=1e-7) for x in designs]
            additive, expected = (
                softmax(x, axis=1) if size else x for x in (scores[0], scores[-1])
            )
            if splits:
                both = np.mean([self._held_out(found, target, folds) for folds in splits], axis=0)
                expected = _blend(both, target, np.array([scores[-1], both[1]]))
            fits.append(Fit(expected, additive, found))
        return fits

    def _folds(self, screened: Sequence[Screened], seed: int) -> NDArray[np.intp]:
        targets = [each.target for each in screened]
        lone = len(firsts(self.people, len(targets[0])))
        # More folds leave more rows to learn from, of which a large table has enough.
        count = 5 if lone <= 5_000 else 3 if lone <= 24_000 else 2
        # Each model's errors lean towards its held-out rows. With shared folds, the leans cancel.
        sizes = [max(_size(x), 1) for x in targets]
        strata = np.ravel_multi_index([*map(_strata, targets)], sizes).astype(np.int32)
        return assign_folds(strata, count, seed, self.people)

    def _held_out(
        self,
        found: list[Interaction],
        target: Any,
        folds: NDArray[np.intp],
        advance: Advance = lambda steps: None,
    ) -> Floats:
        """Give the smooth model's held-out scores, and the trees'."""
        design, size = self.inputs.design, _size(target)
        # NumPy adds up over a few classes much faster when each class's rows lie together.
        both = np.zeros((2, max(size, 1), len(target))).swapaxes(1, 2)
        fewest = _FEWEST_THINNED * len(target) // len(firsts(self.people, len(target)))
        samples, asked = [], []
        for fold in range(folds.max() + 1):
            (rest,), (held_out,) = (folds != fold).nonzero(), (folds == fold).nonzero()
            rows = rest[_training_rows(target[rest], MOST_TRAINING_ROWS, fewest)]
            own, left = self.inputs.of(found, rows), target[rows]
            coefficients = _smooth(own, left, size)
            if not size:  # For amounts, the trees fit the smooth model's residuals.
                left = left - (own @ coefficients)[:, 0]
                left -= left.mean()  # The blend could read a fold's own amounts from its mean.
            samples.append((rows, left))
            del own
            shift = _thinning(target[rest], target[rows], size) if size else 0
            both[0, held_out] = self.inputs.times(found, held_out, coefficients) + shift
            parts = np.array_split(held_out, len(held_out) // _PREDICTED_ROWS + 1)
            asked += [(fold, held, shift) for held in parts]
            advance(1)
        if size <= _MOST_TREE_CLASSES:
            trees = BoostedTrees.fit(design.bins, samples, size)
            for fold, held, shift in asked:
                said = trees.predict(fold, held)
                both[1, held] = np.log(np.maximum(said, _FLOOR)) + shift if size else said
        advance(len(samples))
        return both


def _training_rows(target: Any, most: int, fewest: int) -> NDArray[np.intp]:
    """Choose the rows to learn from. As in a case-control study, the commonest class is thinned."""
    if _size(target):
        others = len(target) - np.bincount(target).max()
        most = min(most, max((1 + _COMMONEST_PER_OTHER) * others, fewest))
    return thinned(_strata(target), most)


def _thinning(classes: Codes, kept: Codes, size: int) -> Floats:
    """Give what to add to each class's log odds, to undo the thinning of its rows."""
    before, after = (np.bincount(x, minlength=size) + 0.5 for x in (classes, kept))
    return np.log(before / after)


def _size(target: Target) -> int:
    """Give the number of classes, which is 0 for amounts."""
    return 0 if target.dtype.kind == "f" else int(target.max()) + 1


def _strata(target: Any) -> Codes:
    return target if _size(target) else np.zeros(len(target), dtype=np.int32)


def _smooth(
    inputs: Basis, target: Any, size: int, ridge: float = 1.0, tolerance: float = 1e-4
) -> Floats:
    """Fit with a ridge penalty. The first input must be the constant."""
    if size:
        return _logistic(inputs.merged(), target, size, ridge, tolerance)
    return LeastSquares(inputs, np.ones(len(target)), ridge).coefficients(target[:, None])


def _logistic(inputs: Basis, classes: Codes, size: int, ridge: float, tolerance: float) -> Floats:
    """Fit each class against the commonest.

    Centring the inputs, and scaling each coefficient by its curvature, makes this several times
    quicker than scikit-learn's solver on rare categories and rare classes.
    """
    shares = (np.bincount(classes, minlength=size) + 0.5) / (len(classes) + size / 2)
    (others,) = (np.arange(size) != shares.argmax()).nonzero()
    share, ones = shares[others, None], np.ones(len(classes))
    start, backward = np.log(share / shares.max()), inputs.T
    observed = (backward @ (classes[:, None] == others).astype(np.float64)).T
    means = np.append(0, (backward @ ones)[1:] / len(classes))
    squares = inputs.squared().T @ ones - len(classes) * means**2
    scale = (0.4 * share * (1 - share) * squares + ridge) ** -0.5
    offset = np.pad(start, ((0, 0), (0, len(means) - 1)))

    def slopes_of(scaled: Floats) -> Floats:
        slopes = scaled.reshape(scale.shape) * scale
        slopes[:, 0] -= slopes @ means
        return slopes

    def loss(scaled: Floats) -> tuple[float, Floats]:
        slopes = slopes_of(scaled)
        scores = np.ascontiguousarray((inputs @ (slopes + offset).T).T)
        top = scores.max(axis=0, initial=0) if scores.max() > _SAFE_EXPONENT else 0.0
        odds = np.exp(scores - top)
        total = np.exp(-top) + odds.sum(axis=0)
        value = np.sum(top) + np.log(total).sum() - ((slopes + offset) * observed).sum()
        gradient = (backward @ (odds / total).T).T - observed + ridge * slopes
        gradient -= gradient[:, :1] * means
        return value + ridge * (slopes**2).sum() / 2, (gradient * scale).ravel()

    options = {"ftol": tolerance, "maxiter": 150}
    found = minimize(loss, np.zeros(scale.size), jac=True, method="L-BFGS-B", options=options)
    coefficients = np.zeros((inputs.shape[1], size))
    coefficients[:, others] = (slopes_of(found.x) + offset).T
    return coefficients


def _blend(held_out: Floats, target: Any, scores: Floats) -> Floats:
    """Weigh the smooth model against the trees by their ``held_out`` scores, and mix ``scores``."""
    if not _size(target):
        ones = np.ones(len(target))
        terms = np.column_stack([ones, *held_out])
        weights = np.linalg.lstsq(terms, target[:, None], rcond=None)[0]
        return np.column_stack([ones, *scores]) @ weights
    smooth, trees, *shifts = _class_weights(held_out, target)
    return softmax(smooth * _log_chances(scores[0]) + trees * scores[1] + shifts, axis=1)


def _log_chances(scores: Floats) -> Floats:
    return np.maximum(log_softmax(scores, axis=1), np.log(_FLOOR))


def _class_weights(logs: Floats, classes: Codes) -> Floats:
    size = logs.shape[2]
    # The rows of a very large table are thinned at random, which keeps the classes' shares.
    step = -(-len(classes) // (2 * MOST_TRAINING_ROWS))
    some = np.array([_log_chances(logs[0, ::step]).T, logs[1, ::step].T], order="C")
    observed = classes[::step] == np.arange(size)[:, None]
    hits = np.flatnonzero(observed)

    def loss(parameters: Floats) -> tuple[float, Floats]:
        scores = parameters[0] * some[0] + parameters[1] * some[1] + parameters[2:, None]
        fitted = log_softmax(scores, axis=0)
        errors = np.exp(fitted) - observed
        gradient = np.concatenate([some.reshape(2, -1) @ errors.ravel(), errors.sum(axis=1)])
        return -fitted.take(hits).sum(), gradient

    start = np.array([0.5, 0.5, *[0.0] * size])
    return minimize(loss, start, jac=True, bounds=[(0, 10), (0, 10), *[(None, None)] * size]).x
