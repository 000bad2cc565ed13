"""One group set against others, row by row, so that its effect can be read in any set of rows."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from lfitx._core.cells import Codes, Flags, Floats
from lfitx._stats.samples import by_person
from lfitx._workflows.audit.contrast import FEWEST_COMPARABLE, LEAST_OVERLAP, divide
from lfitx._workflows.audit.surprises import MISSED_SHARE, MOST_DOUBT, Surprises

_MOST_LEVERAGE = 0.2


class Slope(NamedTuple):
    """An effect, its standard error and its 95% interval."""

    value: float
    error: float
    low: float
    high: float


@dataclass(frozen=True)
class GroupComparison:
    """The effect in a set of rows is the slope of ``outcome`` on ``group`` there.

    Both are surprises, and ``variance`` is what the model expects of ``group`` squared. When a
    model is asked again with the group changed, the effect is ``observed``: ``outcome`` is what
    that changes, and ``group`` is 1. ``rows`` are positions in the case, in random order.
    """

    rows: NDArray[np.intp]
    members: Flags
    weights: Floats
    people: Codes | None
    group: Floats
    variance: Floats
    outcome: Floats
    expected: Floats
    doubt: Floats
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
    def comparable(self) -> bool:
        """Whether enough people could plausibly be on either side."""
        spread, share = self.weights @ self.group**2, np.average(self.members, weights=self.weights)
        if spread <= LEAST_OVERLAP * share * (1 - share) * self.weights.sum():
            return False
        return bool(spread**2 >= FEWEST_COMPARABLE * self._squares(self.group))

    def effect(self) -> Slope:
        """Give the effect in the outcome's units."""
        spread = self.weights @ self.group**2
        value = float(divide(self.weights @ (self.group * self.outcome), spread))
        left = self.outcome - value * self.group
        variance = max(self._squares(left * self.group), self._squares(left * self.variance**0.5))
        variance += self.noise**2 * float(self.weights**2 @ self.variance)
        error = float(divide(np.sqrt(variance), spread))
        doubt = float(divide(self.weights @ self.doubt, spread))
        doubt = min(max(doubt, -MOST_DOUBT * error), MOST_DOUBT * error)
        people = float(divide(spread**2, np.array(self._squares(self.group**2))))
        reach = float(stdtrit(max(people - 1, 1), 0.975)) * error
        ends = value - reach - max(doubt, 0), value + reach - min(doubt, 0)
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


def against_rest(found: Surprises, rows: NDArray[np.intp], group: int) -> GroupComparison:
    """Compare one group's favorable rate with that of all the others."""
    chance = found.chances[:, group]
    return GroupComparison(
        rows=rows,
        members=found.classes == group,
        weights=found.weights,
        people=found.people,
        group=found.group[:, group],
        variance=chance * (1 - chance),
        outcome=found.outcome[:, 0],
        expected=found.expected[:, 0],
        doubt=MISSED_SHARE * found.outcome_beyond[:, 0] * found.group_beyond[:, group],
    )


def against_reference(
    found: Surprises, rows: NDArray[np.intp], pair: tuple[int, int]
) -> GroupComparison:
    """Compare the rows of one group with those of a second, and leave out all others."""
    (own,), measure = np.isin(found.classes, pair).nonzero(), found.measures.main
    chances = found.chances[:, pair][own]
    chance = chances[:, 0] / chances.sum(axis=1)

    def between(columns: Floats) -> Floats:
        return (1 - chance) * columns[own, pair[0]] - chance * columns[own, pair[1]]

    # The outcome's model was blind to the groups, so it took in some of every group's effect.
    others, weights = found.group[:, 1:], found.weights[:, None]
    outcome = found.outcome[:, measure]
    normal = others.T @ (weights * others), (weights * others).T @ outcome
    effects = np.append(0, np.linalg.lstsq(*normal, rcond=1e-9)[0])
    group = between(found.group)
    left = (outcome - found.group @ effects)[own]
    return GroupComparison(
        rows=rows[own],
        members=found.classes[own] == pair[0],
        weights=found.weights[own],
        people=None if found.people is None else found.people[own],
        group=group,
        variance=chance * (1 - chance),
        outcome=left + (effects[pair[0]] - effects[pair[1]]) * group,
        expected=found.expected[own, measure],
        doubt=MISSED_SHARE * found.outcome_beyond[own, measure] * between(found.group_beyond),
        scale=float(found.measures.scales[measure]),
        noise=float(found.measures.noise[measure]),
        leverage=min(found.leverage, _MOST_LEVERAGE),
    )
