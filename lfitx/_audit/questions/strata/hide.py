"""Hide the outcomes of a few people in a stratum, and those from which theirs would follow."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.rounding import within_error
from lfitx._audit.privacy.shown import (
    agreeing,
    counted_only,
    shown_amounts,
    shown_rates,
    with_verdicts,
)
from lfitx._audit.questions.amounts.hide import amounts_shown
from lfitx._audit.questions.groups.hide import lines_recounted, lines_shown
from lfitx._audit.questions.strata.compute import answer
from lfitx._audit.questions.strata.evidence import of_pooled
from lfitx._audit.questions.strata.record import Pooled, PooledAmount, Strata, Stratum, WithinStrata
from lfitx._population.population import Population


def hide(inquiry: Inquiry) -> Answers:
    """Give each attribute's strata as they are shown."""
    again = dict(answer(fewer)) if (fewer := counted_only(inquiry)) else {}
    for name, found in inquiry.report.each(WithinStrata).items():
        strata = _recounted(name, again[name].strata, found.strata) if again else found.strata
        enough = partial(_rests_on_enough, inquiry.population, name)
        tables = tuple(_stratum(inquiry, name, *each) for each in enumerate(strata.tables))
        exact = [x.groups for x in tables] == [x.groups for x in strata.tables]
        shows = partial(shown_rates(inquiry).shows, name)
        pooled = (x for x in strata.pooled if enough(x) and shows(x.group, x.reference))
        shown = replace(
            strata,
            tables=tables,
            # A shortfall is one more sum over all the cells, hidden ones included.
            pooled=tuple(
                x if exact else replace(x, shortfall=round(x.shortfall, 0)) for x in pooled
            ),
            pooled_amounts=tuple(_rounded(inquiry, x) for x in strata.pooled_amounts if enough(x)),
        )
        yield name, WithinStrata(strata=shown)


def _stratum(inquiry: Inquiry, name: str, at: int, table: Stratum) -> Stratum:
    shows = partial(shown_rates(inquiry).shows, name, stratum=at)
    gaps = tuple(x for x in table.gaps if shows(x.group, x.reference))
    table = replace(table, groups=lines_shown(table.groups, shows), gaps=gaps)
    if table.amounts is None:
        return table
    assert inquiry.population.strata is not None
    shown = shown_amounts(inquiry)
    (rows,) = (inquiry.population.counted & (inquiry.population.strata.codes == at)).nonzero()
    own = amounts_shown(inquiry, name, rows, table.amounts, partial(shown.shows, name, stratum=at))
    return replace(table, quartiles=own.quartiles, amounts=own.amounts)


def _recounted(name: str, new: Strata, whole: Strata) -> Strata:
    """Give the figures of the counted rows with the verdicts on everyone, where the two agree."""
    tables = (
        replace(
            x,
            groups=lines_recounted(old.groups, x.groups),
            gaps=tuple(with_verdicts(x.gaps, old.gaps)),
            amounts=x.amounts and tuple(with_verdicts(x.amounts, old.amounts or ())),
        )
        for x, old in zip(new.tables, whole.tables, strict=True)
    )
    rates = with_verdicts(new.pooled, whole.pooled, ("confirmed", "uneven"))
    amounts = with_verdicts(new.pooled_amounts, whole.pooled_amounts)
    return replace(
        new,
        tables=tuple(tables),
        pooled=agreeing(rates, whole.pooled, partial(of_pooled, name)),
        pooled_amounts=agreeing(amounts, whole.pooled_amounts, partial(of_pooled, name)),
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
