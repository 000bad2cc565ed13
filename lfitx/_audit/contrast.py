"""The statistic of the direct-effect test, and its distribution over redraws.

A row has two surprises: its outcome less the chance that the other columns give it, and likewise
its group. Their weighted covariance is the statistic, as in the distilled randomization test of
Liu, Katsevich, Janson and Ramdas (2022). Its bias is the product of the two models' errors, so
one good model makes up for the other.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.special import log_ndtr, logit

from lfitx._audit.design import Design
from lfitx._schema.cells import Codes, Floats

FEWEST_COMPARABLE = 15
"""The least overlap that a group needs: a rare group of 15 rows, or two even groups of 30."""

LEAST_OVERLAP = 0.05
"""The least share of a group's variance that the other columns must leave unexplained."""

_SLICES_SHARE = 0.1


@dataclass(frozen=True)
class Extreme:
    """How far one assignment of groups stands out, as log p-values: lower is further."""

    overall: float
    in_slice: float
    z: Floats

    @property
    def score(self) -> float:
        """The statistic that is compared with the redraws'."""
        return min(self.overall, self.in_slice)


class Contrast:
    """Compares each group with the rest: in all rows, and in each slice of the design.

    The slices catch an effect that points one way here and the other way there. ``testable`` has
    a line for all rows and then one for each slice, and a column for each group.
    """

    def __init__(
        self,
        design: Design,
        groups: Codes,
        chances: Floats,
        favored: NDArray[np.bool_],
        expected: Floats,
        weights: Floats,
    ) -> None:
        self._chances = chances
        self._weights = weights = weights[:, None]
        surprise = favored - expected
        # Where the other columns settle the outcome, all that is left is the model's rounding.
        surprise[np.abs(surprise) < 0.01 * favored.std()] = 0
        members = np.eye(chances.shape[1])[groups]
        self._variance = chances * (1 - chances)
        # Both models shrink the effect of a rare category, and their like errors would add up to
        # a false effect. An exact projection removes whatever one column explains by itself.
        tilt = self._variance * logit(np.clip(chances, 1e-9, 1 - 1e-9))
        basis = sparse.hstack([design.additive, np.column_stack([expected, chances, tilt])])
        left = _residuals(basis.tocsr(), np.column_stack([surprise, members - chances]), weights)
        self._outcome, self._group = left[:, :1], left[:, 1:]
        self._rows = sparse.hstack([np.ones((len(groups), 1)), design.slices]).T.tocsr()
        self._nominal = self._rows @ ((weights * self._outcome) ** 2 * self._variance)

        self._spread = self._rows @ (weights * self._group**2)
        comparable = _divide(self._spread**2, self._rows @ (weights * self._group) ** 2)
        inside, total = self._rows @ (weights * members), self._rows @ weights
        self.overlap = _divide(self._spread, inside * (1 - inside / total))
        self.testable = (comparable >= FEWEST_COMPARABLE) & (self.overlap >= LEAST_OVERLAP)
        self.testable &= self.testable[0]

    def measure(self, groups: Codes) -> Extreme:
        """Rate the real groups, or a redraw."""
        members = groups[:, None] == np.arange(self._chances.shape[1])
        products = self._weights * self._outcome * (members - self._chances)
        # The model's variance is too small if the model is overconfident, and the sample's if a
        # small group happens to hold no rare outcome.
        deviation = np.sqrt(np.maximum(self._nominal, self._rows @ products**2))
        z = _divide(self._rows @ products, deviation) * self.testable
        return Extreme(
            _log_p(z[0], self.testable[0], 1 - _SLICES_SHARE),
            _log_p(z[1:], self.testable[1:], _SLICES_SHARE),
            z,
        )

    def effects(self, line: int) -> tuple[Floats, Floats]:
        """Give each group's gain in favorable rate over the rest, and its standard error."""
        rows, spread = self._rows[[line]], self._spread[line]
        effect = _divide((rows @ (self._weights * self._outcome * self._group))[0], spread)
        squares = (self._weights * (self._outcome - effect * self._group)) ** 2
        variance = np.maximum(rows @ (squares * self._group**2), rows @ (squares * self._variance))
        return effect, _divide(np.sqrt(variance[0]), spread)


def redraw(chances: Floats, rng: np.random.Generator) -> Codes:
    """Draw a group for each row."""
    passed = rng.random((len(chances), 1)) > chances.cumsum(axis=1)[:, :-1]
    return passed.sum(axis=1, dtype=np.int32)


def _residuals(basis: sparse.csr_array, columns: Floats, weights: Floats) -> Floats:
    weighted = basis.multiply(weights).T.tocsr()
    gram = weighted @ basis + 1e-6 * sparse.eye_array(basis.shape[1])
    return columns - basis @ splu(gram.tocsc()).solve(weighted @ columns)


def _log_p(z: Floats, testable: NDArray[np.bool_], share: float) -> float:
    """Rate the largest z by Bonferroni's bound. This only ranks: the redraws give the p-value."""
    if not testable.any():
        return np.inf
    return float(log_ndtr(-np.abs(z).max()) + np.log(testable.sum() / share))


def _divide(top: Floats, bottom: Floats) -> Floats:
    return np.divide(top, bottom, out=np.zeros(top.shape), where=bottom > 1e-12)
