"""The score statistic of the direct-effect test, and its multiplier bootstrap."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import log_ndtr

from lfitx._audit.effects.residuals import MISSED_SHARE, MOST_BIAS, Residuals
from lfitx._core.cells import Codes, Flags, Floats

FEWEST_COMPARABLE = 10
"""The least overlap that a group needs: a rare group of 10 people, or two even groups of 20."""

LEAST_OVERLAP = 0.05
"""The least share of a group's variance that the other columns must leave unexplained."""

_SLICES_SHARE = 0.1  # Of the level. It raises the z that the whole table needs by only 0.05.
_LEAST_ROWS = 0.5  # An effect that turns no whole decision is none.
_FEWEST_ON_A_SIDE = 5  # The usual floor for the normal approximation to a count.
_BLOCKS = 1_000  # Enough independent sums to keep the ties between slices.


class ScoreTest:
    """Compares each group with the rest: in all rows, and in each slice of the design.

    The slices catch an effect that points one way here and the other way there. ``testable`` has
    a line for all rows and then one for each slice, and a column for each group. ``z`` has such a
    table for each measure of the outcome.
    """

    def __init__(self, found: Residuals, slices: sparse.csr_array) -> None:
        self._found, weights = found, found.weights[:, None]
        everyone = sparse.csr_array(np.ones((len(weights), 1), dtype=np.int8))
        self._rows = sparse.hstack([everyone, slices], format="csr").tocoo().T
        if found.people is not None:
            places, cells = pd.factorize(self._cells(found.people))
            entries = places.astype(np.int32), self._rows.coords[1]
            self._people = sparse.coo_array((self._rows.data, entries))
            self._slice_of = sparse.csr_array(
                (np.ones(len(cells)), (cells % self._rows.shape[0], np.arange(len(cells))))
            )
        members = found.classes[:, None] == np.arange(found.propensities.shape[1])
        spread = self._rows @ (weights * found.group**2)
        comparable = divide(spread**2, self._squares(weights * found.group))
        inside, total = self._rows @ (weights * members), self._rows @ weights
        self.overlap = divide(spread, inside * (1 - inside / total))
        self.testable = (comparable >= FEWEST_COMPARABLE) & (self.overlap >= LEAST_OVERLAP)
        self.testable &= self.testable[0]
        measures = range(found.outcome.shape[1])
        self._tested = [self.testable & self._varies(measure)[:, None] for measure in measures]
        self.z = np.array([self._z(measure) for measure in measures])

    def rating(self, z: Floats, line: int) -> Floats:
        """Rate the largest z of a line by Bonferroni's bound, as a log p-value.

        This only ranks: the resamples give the p-value.
        """
        tests = self.testable[1:].sum() / _SLICES_SHARE
        tests = tests if line else self.testable[0].sum() / (1 - _SLICES_SHARE)
        return log_ndtr(-np.abs(z)) + np.log(tests) if tests else np.full(np.shape(z), np.inf)

    def p_values(self, ratings: Floats, resampled: Floats) -> Floats:
        """Give each rating the share of resamples that reach it.

        Bonferroni's bound holds for the resamples too, so a share above it is only their noise.
        """
        reached = (resampled <= ratings[..., None] + 1e-9).sum(axis=-1)
        sides = 1 if self.testable.shape[1] == 2 else 2  # Two groups mirror each other.
        bound = sides * len(self.z) * np.exp(ratings)
        return np.clip(bound, 1 / (1 + len(resampled)), (1 + reached) / (1 + len(resampled)))

    def resamples(self, count: int, rng: np.random.Generator) -> Floats:
        """Give the best rating in each of some resamples, in which no group has any effect.

        Each person's share of every sum is multiplied by one random normal number. That keeps the
        ties between slices, groups and measures. The people of a large table share numbers.
        """
        found, lines = self._found, self._rows.shape[0]
        people = np.arange(len(found.weights)) if found.people is None else found.people
        cells = self._cells(people % _BLOCKS), self._rows.coords[1]
        adding = sparse.coo_array((self._rows.data, cells), (_BLOCKS * lines, len(people)))
        numbers, largest = rng.normal(size=(count, _BLOCKS)), np.zeros((count, lines))
        for measure in range(found.outcome.shape[1]):
            for group, column in enumerate((adding @ self._products(measure)).T):
                sums = column.reshape(_BLOCKS, lines)
                z = divide(numbers @ sums, np.sqrt((sums**2).sum(axis=0)))
                largest = np.maximum(largest, np.abs(z) * self._tested[measure][:, group])
        in_slices = largest[:, 1:].max(axis=1, initial=0)
        return np.minimum(self.rating(largest[:, 0], 0), self.rating(in_slices, 1))

    def _varies(self, measure: int) -> Flags:
        """Flag the lines that have rows on both sides of a measure, such as in a tail and not.

        Elsewhere the residuals hold nothing but the models' errors.
        """
        if not self._found.measures.is_share(measure):
            return np.ones(self._rows.shape[0], dtype=bool)
        inside = self._found.measures.values[:, measure]
        sides = self._rows @ np.column_stack([inside, 1 - inside])
        return sides.min(axis=1) >= _FEWEST_ON_A_SIDE

    def _z(self, measure: int) -> Floats:
        found, weights = self._found, self._found.weights[:, None]
        products, null = self._products(measure), self._null_variance(measure)
        totals, most = self._rows @ products, MOST_BIAS * np.sqrt(null)
        explained = weights * found.outcome_interactions[:, [measure]] * found.group_interactions
        bias = np.clip(MISSED_SHARE * (self._rows @ explained), -most, most)
        totals -= np.clip(bias, np.minimum(totals, 0), np.maximum(totals, 0))
        # Where the columns settle every outcome, z would judge the models' rounding.
        totals[np.abs(totals) < _LEAST_ROWS] = 0
        # The models' variance is too small if they are overconfident, and the sample's if a small
        # group happens to hold no rare outcome.
        sample = self._squares(products * found.inflation[:, None])
        if found.people is None and not found.measures.amount:
            # A real effect on a rare outcome swells the sample's variance too, which costs power.
            # A third of the excess is what a count's skew calls for: z is then close to the signed
            # root of the likelihood ratio.
            sample = (2 * null + sample) / 3
        z = divide(totals, np.sqrt(np.maximum(null, sample)))
        return z * self._tested[measure] * found.measures.signs[measure]

    def _null_variance(self, measure: int) -> Floats:
        """Give each sum's variance by the group's model or the outcome's, whichever is larger."""
        found, weights = self._found, self._found.weights[:, None]
        variance = found.propensities * (1 - found.propensities)
        null = self._squares(weights * found.outcome[:, [measure]] * np.sqrt(variance))
        null += found.measures.noise[measure] ** 2 * (self._rows @ (weights**2 * variance))
        if not found.measures.is_share(measure):
            return null
        chance = found.expected[:, [measure]]
        binomial = np.abs(chance * (1 - chance)) * (weights * found.group) ** 2
        return np.maximum(null, self._rows @ binomial)

    def _products(self, measure: int) -> Floats:
        found = self._found
        return (found.weights * found.outcome[:, measure])[:, None] * found.group

    def _squares(self, values: Floats) -> Floats:
        """Square each person's sum within each slice, and add those up."""
        if self._found.people is None:
            return self._rows @ values**2
        return self._slice_of @ (self._people @ values) ** 2

    def _cells(self, codes: Codes | NDArray[np.intp]) -> NDArray[np.intp]:
        """Number the pair of a row's code and its slice, for each row in each slice."""
        lines, rows = self._rows.coords
        return codes.astype(np.intp)[rows] * self._rows.shape[0] + lines


def divide(top: Floats, bottom: Floats) -> Floats:
    """Divide, and give 0 where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.zeros(np.shape(top)), where=bottom > 1e-12)
