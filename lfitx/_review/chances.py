"""For each refused person, the chance that their group made the difference.

Of the people like them, a share p gets the good outcome, and a further share, the loss, would
have got it in the reference group. So the loss over 1 - p is the share of the refused whom the
group cost it. This takes for granted that the group never helped any of them.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logit, softmax

from lfitx._audit.effects.score_test import divide
from lfitx._core.cells import Flags, Floats
from lfitx._population.population import Population
from lfitx._review.harm import Harm

_EDGE = 1e-4
_LEAST_VARIANCE = 0.05
# No model knows that someone was sure to be accepted in the reference group. Without this
# allowance, in standard deviations of the outcome, the highest chances are 10 to 20 points too
# high. A small part needs more, so two standard errors of its loss are added.
# benchmarks/review.py checks both.
_MODEL_ERROR = 0.11
# A bias rule is the best of thousands, so its loss is partly luck. In log likelihood, it must fit
# this much better than one penalty for everyone to count as much.
_SEARCH_COST = 8.0


@dataclass(frozen=True)
class _Rows:
    """Both groups' rows. ``blind`` is their chance by a model that does not know the group.

    ``group`` and ``outcome`` are residuals, and a loss is the slope of one on the other, negated.
    """

    blind: Floats
    group: Floats
    outcome: Floats
    weights: Floats

    def spread(self, shape: Floats, rows: Flags, loss: float | None = None) -> Floats:
        """Share out a mean loss in proportion to ``shape``. By default it is that of ``rows``."""
        pull = self.weights * self.group * rows
        total = -pull @ self.outcome if loss is None else loss * pull @ self.group
        return shape * divide(total, pull @ (shape * self.group))

    def fit(self, lost: Floats, rows: Flags) -> float:
        """Give the log likelihood of some losses, up to a constant."""
        variance = self.blind * (1 - self.blind) + _LEAST_VARIANCE
        misfits = (self.outcome + lost * self.group) ** 2 / variance
        return -float(self.weights[rows] @ misfits[rows]) / 2


def chances(population: Population, harm: Harm) -> pd.DataFrame:
    """Give ``expected`` and ``chance`` for the rows of both groups, by position.

    ``expected`` is the chance of the good outcome as a member of the reference group.
    """
    both, rows = harm.comparison, harm.comparison.rows
    # The audit may have compared the two groups the other way round.
    own, parts = population.groups[harm.attribute].codes[rows] == harm.group, harm.parts[rows]
    sign = 1 if (own == both.members).all() else -1
    if both.observed:  # The model itself said what it would have decided.
        expected = both.expected if sign > 0 else both.expected + both.outcome
        chance = expected * (harm.losses[parts] > 0)
        return pd.DataFrame({"expected": expected, "chance": chance}, index=rows)
    blind, group, outcome, expected, chance = np.zeros((5, len(rows)))
    for part in np.unique(parts):
        some = both.within(inside := parts == part)
        blind[inside] = _levelled(some.expected, population.favored[some.rows], some.weights)
        group[inside], outcome[inside] = sign * some.group, some.outcome
    seen = _Rows(blind, group, outcome, both.weights)
    # The model is blind to the groups, so its chance lies between theirs.
    share = (own - sign * both.group).clip(_EDGE, 1 - _EDGE)
    for part in np.unique(parts):
        inside, rest = parts == part, (parts == len(harm.rules)) & (parts != part)
        losses, fits = zip(*_accounts(seen, inside, rest, harm.losses[part]), strict=True)
        lost = np.clip(losses, 0, np.minimum(blind / (1 - share), (1 - blind) / share))
        refused = 1 - blind + (1 - share) * lost
        error = np.hypot(_MODEL_ERROR, 2 / np.sqrt(max(both.weights * inside @ group**2, 1)))
        anyway = np.hypot(refused - lost, error * np.sqrt(blind * (1 - blind)))
        anyway = np.minimum(anyway, refused - lost / 10)
        expected[inside] = (softmax(fits) @ (1 - anyway))[inside]
        chance[inside] = (softmax(fits) @ (1 - anyway / refused))[inside]
    return pd.DataFrame({"expected": expected, "chance": chance}, index=rows)


def _levelled(expected: Floats, outcomes: Flags, weights: Floats) -> Floats:
    """Shift the odds until they give the rate that was seen. A model smooths over a rule's edge."""
    odds = logit(expected.clip(_EDGE, 1 - _EDGE))
    rate = float(np.clip(np.average(outcomes, weights=weights), _EDGE, 1 - _EDGE))
    return expit(odds + brentq(lambda x: weights @ (expit(odds + x) - rate), -20, 20))


def _accounts(
    seen: _Rows, inside: Flags, rest: Flags, loss: float
) -> Iterator[tuple[Floats, float]]:
    """Give each way in which a part's mean loss may have come about, and how well it fits.

    A penalty may cost everyone the same points, the same share of their chance, or the same odds,
    which costs most where the decision is closest. It may be a bias rule's own, or the same as in
    the ``rest``, who meet no rule.
    """
    for shape in (np.ones_like(seen.blind), seen.blind, seen.blind * (1 - seen.blind)):
        lost = seen.spread(shape, inside, loss)
        yield lost, seen.fit(lost, inside) + seen.fit(seen.spread(shape, rest), rest) - _SEARCH_COST
        if loss and rest.any():
            lost = seen.spread(shape, inside | rest)
            yield lost, seen.fit(lost, inside | rest)
