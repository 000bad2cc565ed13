"""Hide the outcomes of a few people in a stratum, and those from which theirs would follow."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.rounding import within_error
from lfitx._audit.privacy.shown import recount, shown_amounts, shown_rates
from lfitx._audit.questions.amounts.hide import amounts_shown
from lfitx._audit.questions.groups.compute import outcome_rates
from lfitx._audit.questions.groups.hide import lines_recounted, lines_shown
from lfitx._audit.questions.strata.compute import stratum_gaps
from lfitx._audit.questions.strata.record import Pooled, PooledAmount, Stratum, WithinStrata
from lfitx._population.judging import judge
from lfitx._population.population import Population
from lfitx._stats.pooling import fourfolds


def hide(inquiry: Inquiry) -> Answers:
    """Give each attribute's strata as they are shown."""
    for name, found in inquiry.report.each(WithinStrata).items():
        strata, enough = found.strata, partial(_rests_on_enough, inquiry.population, name)
        tables = tuple(_stratum(inquiry, name, *each) for each in enumerate(strata.tables))
        exact = [x.groups for x in tables] == [x.groups for x in strata.tables]
        shows = partial(shown_rates(inquiry).shows, name)
        pooled = (x for x in strata.pooled if enough(x) and shows(x.group, x.reference))
        shown = replace(
            strata,
            tables=tables,
            pooled=tuple(x if exact else _pooled(inquiry, name, x) for x in pooled),
            pooled_amounts=tuple(_rounded(inquiry, x) for x in strata.pooled_amounts if enough(x)),
        )
        yield name, WithinStrata(strata=shown)


def _stratum(inquiry: Inquiry, name: str, at: int, table: Stratum) -> Stratum:
    shows = partial(shown_rates(inquiry).shows, name, stratum=at)
    if fewer := recount(inquiry):
        table = _recounted(fewer.population, name, at, table)
    gaps = tuple(x for x in table.gaps if shows(x.group, x.reference))
    table = replace(table, groups=lines_shown(table.groups, shows), gaps=gaps)
    if table.amounts is None:
        return table
    assert inquiry.population.strata is not None
    shown = shown_amounts(inquiry)
    (rows,) = (inquiry.population.counted & (inquiry.population.strata.codes == at)).nonzero()
    own = amounts_shown(inquiry, name, rows, table.amounts, partial(shown.shows, name, stratum=at))
    return replace(table, quartiles=own.quartiles, amounts=own.amounts)


def _recounted(population: Population, name: str, at: int, table: Stratum) -> Stratum:
    assert population.strata is not None
    (rows,) = (population.strata.codes == at).nonzero()
    groups, outcomes = population.groups[name].take(rows), population.outcomes.take(rows)
    lines = outcome_rates(judge(groups, outcomes), outcomes).groups
    sure = {x.group: x.confirmed for x in table.gaps}
    gaps = (x for x in stratum_gaps(groups, outcomes) if x.group in sure)
    return replace(
        table,
        groups=lines_recounted(table.groups, lines),
        gaps=tuple(replace(x, confirmed=sure[x.group]) for x in gaps),
    )


def _pooled(inquiry: Inquiry, name: str, line: Pooled) -> Pooled:
    """The shortfall is one more sum over all the cells, and the crude figures are two rates."""
    population = inquiry.population
    groups = population.groups[name]
    codes = [groups.labels.index(x) for x in (line.group, line.reference)]
    rows = population.counted & np.isin(groups.codes, codes)
    own, sample = groups.codes[rows], population.sample.take(rows)
    crude = fourfolds(own == codes[0], population.favored[rows], np.zeros_like(own), sample)
    gap, odds = crude.gap(), crude.odds_ratio()
    assert gap is not None
    return replace(
        line,
        shortfall=round(line.shortfall, 0),
        crude_gap=gap.value,
        crude_odds_ratio=odds.value if odds else None,
    )


def _rests_on_enough(population: Population, name: str, line: Pooled | PooledAmount) -> bool:
    """Only the strata that hold both groups count in a pooled figure."""
    assert population.strata is not None
    groups, places = population.groups[name], population.strata.codes
    codes = [groups.labels.index(x) for x in (line.group, line.reference)]
    both = np.intersect1d(*(places[population.known & (groups.codes == x)] for x in codes))
    rows = population.known & (np.isin(places, both) if len(both) else True)
    people = population.sample.take(rows).headcounts(groups.codes[rows], len(groups))
    return bool(people[codes].min() >= population.settings.hide_below)


def _rounded(inquiry: Inquiry, line: PooledAmount) -> PooledAmount:
    """A gap in the outcome's own units is one more sum over the cells, hidden ones included."""
    if line.logarithm or not shown_amounts(inquiry).hidden:
        return line
    error = line.error or abs(line.crude_gap) / 10
    figures = {x: getattr(line, x) for x in ("crude_gap", "gap", "low", "high")}
    rounded: dict[str, Any] = {key: x and within_error(x, error) for key, x in figures.items()}
    return replace(line, **rounded)
