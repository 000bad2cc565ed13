"""One group set against others, row by row, so that its effect can be read in any set of rows."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from lfitx._audit.effects.residuals import MISSED_SHARE, MOST_BIAS, Residuals
from lfitx._audit.effects.score_test import FEWEST_COMPARABLE, LEAST_OVERLAP, divide
from lfitx._core.cells import Codes, Flags, Floats
from lfitx._stats.samples import by_person

_MOST_LEVERAGE = 0.2  # The leverage is an upper bound, and in full could undo too much.


class Slope(NamedTuple):
    """An effect, its standard error and its 95% interval."""

    value: float
    error: float
    low: float
    high: float


@dataclass(frozen=True)
class GroupComparison:
    """The effect in a set of rows is the slope of ``outcome`` on ``group`` there.

    Both are residuals, and ``variance`` is what the model expects of ``group`` squared. When a
    model is asked again with the group changed, the effect is ``observed``: ``outcome`` is what
    that changes, and ``group`` is 1. ``rows`` are positions in the population, in random order.
    """

    rows: NDArray[np.intp]
    members: Flags
    weights: Floats
    people: Codes | None
    group: Floats
    variance: Floats
    outcome: Floats
    expected: Floats
    bias: Floats
    inflation: Floats
    scale: float = 1.0
    noise: float = 0.0
    leverage: float = 0.0
    observed: bool = False

    def within(self, rows: Flags | NDArray[np.intp]) -> "GroupComparison":
        """Keep some rows. Centring them again removes an error that both models share there."""
        kept: dict[str, Any] = {
            name: x[rows] for name, x in vars(self).items() if isinstance(x, np.ndarray)
        }
        for name in () if self.observed else ("group", "outcome"):
            kept[name] = kept[name] - np.average(kept[name], weights=kept["weights"])
        return replace(self, **kept)

    @property
    def apart(self) -> bool:
        """Whether the other columns all but give the group away."""
        share = np.average(self.members, weights=self.weights)
        left = np.average((self.group * self.inflation) ** 2, weights=self.weights)
        return bool(left <= LEAST_OVERLAP * share * (1 - share))

    @property
    def comparable(self) -> bool:
        """Whether enough people could plausibly be on either side."""
        spread = self.weights @ self.group**2
        return not self.apart and bool(spread**2 >= FEWEST_COMPARABLE * self._squares(self.group))

    @property
    def spread(self) -> float:
        """The deviation of what the effect leaves of ``outcome``, over that of ``group``."""
        left = self.outcome - self.effect().value / self.scale * self.group
        return (
            self.scale * float(divide(self.weights @ left**2, self.weights @ self.group**2)) ** 0.5
        )

    def effect(self) -> Slope:
        """Give the effect in the outcome's units."""
        spread = self.weights @ self.group**2
        value = float(divide(self.weights @ (self.group * self.outcome), spread))
        left = self.outcome - value * self.group
        sample = self._squares(left * self.group * self.inflation)
        variance = max(sample, self._squares(left * self.variance**0.5))
        variance += self.noise**2 * float(self.weights**2 @ self.variance)
        error = float(divide(np.sqrt(variance), spread))
        bias = float(divide(self.weights @ self.bias, spread))
        bias = min(max(bias, -MOST_BIAS * error), MOST_BIAS * error)
        people = float(divide(spread**2, np.array(self._squares(self.group**2))))
        reach = float(stdtrit(max(people - 1, 1), 0.975)) * error
        ends = value - reach - max(bias, 0), value + reach - min(bias, 0)
        return Slope(*(self.scale * x for x in (value, error, *ends)))

    def effect_in(self, rows: Flags) -> Slope:
        """Give the effect in some rows. The fit pulled it towards the overall one, so undo that."""
        inside, overall, kept = self.within(rows).effect(), self.effect().value, 1 - self.leverage
        value, low, high = (overall + (x - overall) / kept for x in (inside.value, *inside[2:]))
        return Slope(value, inside.error / kept, low, high)

    def rounded(self, number: float) -> float:
        """Round a figure in the outcome's units, to well under any error that it can have."""
        return round(float(number), 5 - int(np.floor(np.log10(self.scale)))) + 0.0

    def _squares(self, values: Floats) -> float:
        return float((by_person(self.weights * values, self.people) ** 2).sum())


def against_rest(found: Residuals, rows: NDArray[np.intp], group: int) -> GroupComparison:
    """Compare one group's favorable rate with that of all the others."""
    propensity = found.propensities[:, group]
    return GroupComparison(
        rows=rows,
        members=found.classes == group,
        weights=found.weights,
        people=found.people,
        group=found.group[:, group],
        variance=propensity * (1 - propensity),
        outcome=found.outcome[:, 0],
        expected=found.expected[:, 0],
        bias=MISSED_SHARE * found.outcome_interactions[:, 0] * found.group_interactions[:, group],
        inflation=found.inflation,
        noise=float(found.measures.noise[0]),
    )


def against_reference(
    found: Residuals, rows: NDArray[np.intp], pair: tuple[int, int]
) -> GroupComparison:
    """Compare the rows of one group with those of a second, and leave out all others."""
    (own,), measure = np.isin(found.classes, pair).nonzero(), found.measures.main
    propensities = found.propensities[:, pair][own]
    propensity = propensities[:, 0] / propensities.sum(axis=1)

    def between(columns: Floats) -> Floats:
        return (1 - propensity) * columns[own, pair[0]] - propensity * columns[own, pair[1]]

    # The outcome's model was blind to the groups, so it took in some of every group's effect.
    group = between(found.group)
    return GroupComparison(
        rows=rows[own],
        members=found.classes[own] == pair[0],
        weights=found.weights[own],
        people=None if found.people is None else found.people[own],
        group=group,
        variance=propensity * (1 - propensity),
        outcome=found.errors[own] + (found.effects[pair[0]] - found.effects[pair[1]]) * group,
        expected=found.expected[own, measure],
        bias=MISSED_SHARE
        * found.outcome_interactions[own, measure]
        * between(found.group_interactions),
        inflation=found.inflation[own],
        scale=float(found.measures.scales[measure]),
        noise=float(found.measures.noise[measure]),
        leverage=min(found.leverage, _MOST_LEVERAGE),
    )
