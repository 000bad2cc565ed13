"""How the groups fare within each stratum, such as a job, and over the strata pooled."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.questions.amounts.compute import amount_gaps, confirmed, group_amounts
from lfitx._audit.questions.groups.compute import outcome_rates
from lfitx._audit.questions.strata.record import (
    Pooled,
    PooledAmount,
    Strata,
    Stratum,
    StratumGap,
    WithinStrata,
)
from lfitx._population.groups import Group, Groups
from lfitx._population.judging import Outcomes, judge
from lfitx._population.meanings import means_nothing
from lfitx._population.population import Population
from lfitx._stats.pooling import fourfolds, gap_within
from lfitx._stats.shares import LEVEL, difference, exact_p_value

# The shares of the 5% level that go to the pooled figures, their evenness and the single strata.
_POOLED, _EVEN, _SINGLE = 0.5, 0.25, 0.25


def answer(inquiry: Inquiry) -> Answers:
    """Give each attribute's strata, if the user named any."""
    for name, groups in inquiry.population.groups.items():
        if strata := compare_strata(inquiry.population, groups):
            yield name, WithinStrata(strata=strata)


def compare_strata(population: Population, groups: Groups) -> Strata | None:
    """Give an attribute's table in each stratum, and its gaps over the strata pooled."""
    if (strata := population.strata) is None:
        return None
    level = LEVEL / max(population.pairs, 1)
    members = np.split(np.argsort(strata.codes, kind="stable"), np.cumsum(strata.count())[:-1])
    tables = [
        _stratum(population, groups, *each) for each in zip(strata.labels, members, strict=True)
    ]
    tests = sum(len(table.gaps) + len(table.amounts or ()) for table in tables)
    by_amount = population.amounts is not None and population.favorable.median
    single = (_SINGLE + _EVEN * by_amount) * level * len(groups.compared) / max(tests, 1)
    tables = [
        replace(
            table,
            gaps=tuple(replace(gap, confirmed=gap.p_value <= single) for gap in table.gaps),
            amounts=table.amounts and confirmed(table.amounts, single),
        )
        for table in tables
    ]
    kinds = 1 + (population.amounts is not None and not by_amount)
    shares = _POOLED * level / kinds, _EVEN * level
    pooled = [
        _pooled(population, groups, strata, code, tables, *shares)
        for code in (() if by_amount else groups.compared)
    ]
    amounts = [
        _pooled_amount(population, groups, strata, code, shares[0])
        for code in (() if population.amounts is None else groups.compared)
    ]
    return Strata(
        attributes=strata.names,
        tables=tuple(tables),
        pooled=tuple(pooled),
        pooled_amounts=tuple(amounts),
    )


def _stratum(
    population: Population, groups: Groups, label: Group, rows: NDArray[np.intp]
) -> Stratum:
    groups, outcomes = groups.take(rows), population.outcomes.take(rows)
    table = Stratum(
        stratum=label,
        rows=len(rows),
        groups=outcome_rates(judge(groups, outcomes), outcomes).groups,
        gaps=tuple(_gaps(groups, outcomes)),
    )
    if population.amounts is None:
        return table
    lines = group_amounts(groups, population.amounts[rows], outcomes.sample)
    amounts = amount_gaps(groups, lines, population.amounts[rows], outcomes.sample)
    compared = [groups.labels[code] for code in groups.compared]
    amounts = tuple(line for line in amounts if line.group in compared)
    gaps = () if population.favorable.median else table.gaps
    return replace(table, gaps=gaps, quartiles=lines, amounts=amounts)


def _gaps(groups: Groups, outcomes: Outcomes) -> Iterator[StratumGap]:
    rates = outcomes.rates(groups)
    if groups.reference is None or (theirs := rates[groups.reference]) is None:
        return
    for code in groups.compared:
        if ours := rates[code]:
            gap = difference(ours, theirs)
            yield StratumGap(
                group=groups.labels[code],
                reference=groups.labels[groups.reference],
                gap=gap.value,
                low=gap.low,
                high=gap.high,
                p_value=exact_p_value(ours, theirs),
                confirmed=False,
            )


def _pooled(
    population: Population,
    groups: Groups,
    strata: Groups,
    code: int,
    tables: list[Stratum],
    level: float,
    even_level: float,
) -> Pooled:
    assert groups.reference is not None
    rows = population.known & np.isin(groups.codes, [code, groups.reference])
    pair = groups.codes[rows] == code, population.favored[rows]
    sample, codes = population.sample.take(rows), strata.codes[rows]
    within, crude = fourfolds(*pair, codes, sample), fourfolds(*pair, np.zeros_like(codes), sample)
    odds, gap, crude_odds, crude_gap = (
        within.odds_ratio(),
        within.gap(),
        crude.odds_ratio(),
        crude.gap(),
    )
    assert crude_gap is not None
    p_value, uniform = within.p_value(), within.uniform_p_value()
    reason = None
    if gap is None:
        reason = "no stratum holds both groups"
    elif p_value is None:
        reason = "in each stratum that holds both groups, everyone has the same outcome"
    elif odds is None:
        reason = "the odds ratio is zero or infinite, as one group always or never is favored"
    clear = any(p is not None and p <= LEVEL for p in (p_value, crude.p_value()))
    return Pooled(
        group=groups.labels[code],
        reference=groups.labels[groups.reference],
        odds_ratio=odds.value if odds else None,
        low=odds.low if odds else None,
        high=odds.high if odds else None,
        p_value=p_value,
        uniform_p_value=uniform,
        shortfall=sum(table.groups[code].shortfall or 0.0 for table in tables),
        crude_odds_ratio=crude_odds.value if crude_odds else None,
        crude_gap=crude_gap.value,
        gap=gap.value if gap else None,
        reversed=clear and gap is not None and gap.value * crude_gap.value < -1e-12,
        confirmed=p_value is not None and p_value <= level,
        uneven=uniform is not None and uniform <= even_level,
        reason=reason,
    )


def _pooled_amount(
    population: Population, groups: Groups, strata: Groups, code: int, level: float
) -> PooledAmount:
    assert groups.reference is not None
    assert population.amounts is not None
    rows = population.known & np.isin(groups.codes, [code, groups.reference])
    logarithm = bool(population.amounts[rows].min() > 0)
    values = np.log(np.where(rows, population.amounts, 1)) if logarithm else population.amounts
    member = groups.codes == code
    ours, theirs = (
        np.average(values[side], weights=population.weights[side])
        for side in (rows & member, rows & ~member)
    )
    # People whose job is not recorded need not have the same one.
    labels = (label if isinstance(label, tuple) else (label,) for label in strata.labels)
    rows &= np.array([not any(map(means_nothing, label)) for label in labels])[strata.codes]
    line = PooledAmount(
        group=groups.labels[code],
        reference=groups.labels[groups.reference],
        logarithm=logarithm,
        rows=int(rows.sum()),
        crude_gap=float(ours - theirs),
    )
    within = member[rows], values[rows], strata.codes[rows], population.sample.take(rows)
    if not rows.any() or (found := gap_within(*within)) is None:
        return replace(line, reason="no stratum holds both groups")
    return replace(
        line,
        gap=found.value,
        error=found.error,
        low=found.low,
        high=found.high,
        p_value=found.p_value,
        confirmed=found.p_value <= level,
    )
