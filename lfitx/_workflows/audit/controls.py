"""What the usual regression on the auditor's own controls says about each group."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lfitx._population.groups import Group
from lfitx._population.population import Population
from lfitx._stats.regression import least_squares, logistic
from lfitx._workflows.report.amounts import Amount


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


def with_log_gaps(population: Population, name: str, lines: Sequence[Amount]) -> tuple[Amount, ...]:
    """Add the regression of the logarithm on the controls, if every amount is above zero."""
    groups, rows = population.groups[name], population.known
    if population.controls is None or population.amounts is None or groups.reference is None:
        return tuple(lines)
    if population.amounts[rows].min() <= 0:
        return tuple(lines)
    logs, codes, sample = (
        np.log(population.amounts[rows]),
        groups.codes[rows],
        population.sample.take(rows),
    )
    fit = least_squares(logs, codes, groups.reference, population.held_equal(name)[rows], sample)

    def mean(code: int | None) -> float:
        return float(np.average(logs[codes == code], weights=sample.weights[codes == code]))

    def filled(line: Amount) -> Amount:
        code = groups.labels.index(line.group)
        line = replace(line, log_gap=mean(code) - mean(groups.reference))
        if isinstance(found := fit.coefficients[code], str):
            return line
        return replace(line, log_adjusted=found.value, log_interval=found.interval)

    return tuple(map(filled, lines))
