"""For each refused person, the chance that their group made the difference.

Of the people like them, a share p gets the good outcome, and a further share, the loss, would
have got it in the reference group. So the loss over 1 - p is the share of the refused whom the
group cost it. This takes for granted that the group never helped any of them.
"""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, logit

from lfitx._audit.effects.comparison import GroupComparison
from lfitx._core.cells import Flags, Floats
from lfitx._population.population import Population
from lfitx._review.harm import Harm

_EDGE = 1e-4
_LEAST_VARIANCE = 0.05
# No model knows that someone was sure to be accepted in the reference group. Without this
# allowance, in standard deviations of the outcome, the highest chances are 10 to 20 points too
# high. benchmarks/review.py checks it.
_MODEL_ERROR = 0.13


def chances(population: Population, harm: Harm) -> pd.DataFrame:
    """Give ``expected`` and ``chance`` for the rows of both groups, by position.

    ``expected`` is the chance of the good outcome as a member of the reference group.
    """
    both, rows = harm.comparison, harm.comparison.rows
    # The audit may have compared the two groups the other way round.
    own = population.groups[harm.attribute].codes[rows] == harm.group
    sign = 1 if (own == both.members).all() else -1
    if both.observed:  # The model itself said what it would have decided.
        expected = both.expected if sign > 0 else both.expected + both.outcome
        chance = expected * (harm.losses[harm.parts[rows]] > 0)
        return pd.DataFrame({"expected": expected, "chance": chance}, index=rows)
    expected, chance = np.zeros((2, len(rows)))
    for part, loss in enumerate(harm.losses.tolist()):
        if (inside := harm.parts[rows] == part).sum() < 2:
            continue
        some = both.within(inside)
        # The model is blind to the groups, so its chance lies between theirs.
        share = (own[inside] - sign * both.group[inside]).clip(_EDGE, 1 - _EDGE)
        blind = _levelled(some.expected, population.favored[some.rows], some.weights)
        lost = _spread(some, blind, loss, sign)
        lost = np.minimum(lost, np.minimum(blind / (1 - share), (1 - blind) / share))
        refused = 1 - blind + (1 - share) * lost
        anyway = np.hypot(refused - lost, _MODEL_ERROR * np.sqrt(blind * (1 - blind)))
        anyway = np.minimum(anyway, refused - lost / 10)
        expected[inside], chance[inside] = 1 - anyway, 1 - anyway / refused
    return pd.DataFrame({"expected": expected, "chance": chance}, index=rows)


def _levelled(expected: Floats, outcomes: Flags, weights: Floats) -> Floats:
    """Shift the odds until they give the rate that was seen. A model smooths over a rule's edge."""
    odds = logit(expected.clip(_EDGE, 1 - _EDGE))
    rate = float(np.clip(np.average(outcomes, weights=weights), _EDGE, 1 - _EDGE))
    return expit(odds + brentq(lambda x: weights @ (expit(odds + x) - rate), -20, 20))


def _spread(some: GroupComparison, blind: Floats, loss: float, sign: int) -> Floats:
    """Share a mean loss out among people.

    It may cost everyone the same points, or the same odds, which costs most where the decision
    is closest. Each shape counts by how well it fits the residuals.
    """
    variance = blind * (1 - blind)
    by_odds = loss * variance / np.average(variance, weights=some.weights * some.group**2)
    misfits = [(some.outcome + sign * x * some.group) ** 2 for x in (loss, by_odds)]
    for_odds = expit(some.weights @ ((misfits[0] - misfits[1]) / (variance + _LEAST_VARIANCE)) / 2)
    return for_odds * by_odds + (1 - for_odds) * loss
