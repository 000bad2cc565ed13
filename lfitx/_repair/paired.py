"""What changes when other decisions replace those in use, on the very same rows.

Most rows keep their decision, so a change is known far better than either figure alone.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from lfitx._core.cells import Flags, Floats
from lfitx._repair.figures import mcc
from lfitx._repair.population import RepairRows
from lfitx._stats.shares import LEVEL, Estimate, quotient

_DRAWS = 2_000


@dataclass(frozen=True)
class Paired:
    """Weights by group, outcome, old decision and new decision.

    Along the first axis come the observed weights, and then their resamples. Each figure below
    is laid out in the same way.
    """

    weights: Floats
    rows: RepairRows

    @classmethod
    def of(cls, rows: RepairRows, selected: Flags) -> Self:
        """Resample by the normal law of the weights' sums, in which a person is one draw."""
        assert rows.in_use is not None
        size, kinds = 8 * len(rows.groups), 4 * rows.cells + 2 * rows.in_use + selected
        people = np.arange(len(kinds)) if rows.people is None else rows.people
        sums = sparse.csr_array((rows.weights, (people, kinds)), (people.max() + 1, size))
        observed = np.bincount(kinds, rows.weights, size)
        # Half a row of each change keeps a handful of changed rows from looking certain.
        imagined = np.tile([0, 0.5, 0.5, 0], size // 4) * np.mean(rows.weights**2)
        covariance = (sums.T @ sums).toarray() + np.diag(imagined)
        root = np.linalg.cholesky(covariance + 1e-9 * np.diag(np.diag(covariance) + 1))
        noise = np.random.default_rng(0).standard_normal((_DRAWS, size)) @ root.T
        return cls(np.vstack([observed, observed + noise]).reshape(_DRAWS + 1, -1, 2, 2, 2), rows)

    @cached_property
    def _totals(self) -> Floats:
        return self.weights.sum(axis=(3, 4))

    @cached_property
    def _selected(self) -> Floats:
        """The weight with the good decision by group and outcome, before and after."""
        return np.array([self.weights[..., 1, :].sum(-1), self.weights[..., 1].sum(-1)])

    @property
    def rates(self) -> Floats:
        """Each group's share of good decisions, before and after."""
        return quotient(self._selected.sum(-1), self._totals.sum(-1))

    @property
    def ratio(self) -> Floats:
        """The change in the lowest ratio of the goal's rates."""
        among = self.rows.among.T
        totals = self._totals @ among
        rates, judged = quotient(self._selected @ among, totals), self.rows.judged.T & (totals > 0)
        lowest, highest = np.where(judged, rates, 1).min(2), np.where(judged, rates, 0).max(2)
        before, after = np.where(highest > 0, quotient(lowest, highest), 1).clip(0, 1).min(-1)
        return after - before

    @property
    def accuracy(self) -> Floats:
        """The change in the share of right decisions."""
        return self._change(np.array([-1, 1]))

    @property
    def volume(self) -> Floats:
        """The change in the share of good decisions."""
        return self._change(np.array([1, 1]))

    @property
    def mcc(self) -> Floats:
        """The change in Matthews' correlation."""
        before, after = (mcc(self._totals.sum(1), each.sum(1)) for each in self._selected)
        return after - before

    @property
    def behind(self) -> Flags:
        """Flag the compared groups that the old decisions clearly treat worse than another."""
        before, judged = self.rates[0], self.rows.judged.any(axis=0)
        gaps = before[:, [np.where(judged, before[0], -1).argmax()]] - before
        return judged & (np.quantile(gaps[1:], LEVEL / 2, axis=0) > 0)

    def _change(self, by_outcome: Floats) -> Floats:
        before, after = self._selected.sum(axis=2) @ by_outcome
        return (after - before) / self._totals.sum(axis=(1, 2))


def estimate(figure: Floats) -> Estimate:
    """Give the observed figure with the middle 95% of its resamples."""
    low, high = np.quantile(figure[1:], [LEVEL / 2, 1 - LEVEL / 2]).tolist()
    value = float(figure[0])
    return Estimate(value, min(low, value), max(high, value))
