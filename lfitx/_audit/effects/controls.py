"""What the usual regression on the auditor's own controls says about each group."""

import math
from dataclasses import dataclass

from lfitx._population.groups import Group
from lfitx._population.population import Population
from lfitx._stats.regression import logistic


@dataclass(frozen=True)
class OddsRatio:
    """A group's odds of a favorable outcome over the reference's, with the controls equal.

    ``odds_reason`` says why there is no figure, or which rows the figure leaves out.
    """

    odds_ratio: float | None = None
    odds_low: float | None = None
    odds_high: float | None = None
    odds_reason: str | None = None


def odds_ratios(population: Population, name: str) -> dict[Group, OddsRatio]:
    """Give each judged group's adjusted odds ratio, if the user named controls."""
    groups, rows = population.groups[name], population.known
    if population.controls is None or groups.reference is None:
        return {}
    controls, sample = population.held_equal(name)[rows], population.sample.take(rows)
    fit = logistic(population.favored[rows], groups.codes[rows], groups.reference, controls, sample)
    note = None
    if fit.set_aside:
        note = (
            f"{fit.set_aside:,} rows take no part, as all who share a control's value with them "
            "have the same outcome"
        )
    found = {}
    for code in groups.compared:
        if isinstance(log := fit.coefficients[code], str):
            found[groups.labels[code]] = OddsRatio(odds_reason=log)
        else:
            value, low, high = (math.exp(min(x, 700)) for x in (log.value, *log.interval))
            found[groups.labels[code]] = OddsRatio(value, low, high, note)
    return found
