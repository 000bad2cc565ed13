"""What the report says in answer."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from lfitx._audit.evidence import Severity
from lfitx._audit.finding import Finding
from lfitx._audit.naming import people, place
from lfitx._audit.questions.amounts.evidence import SERIOUS, is_large
from lfitx._audit.questions.amounts.record import Amount
from lfitx._audit.questions.amounts.sentences import mean_text
from lfitx._audit.questions.strata.evidence import of_pooled, of_single, of_uneven
from lfitx._audit.questions.strata.record import (
    Pooled,
    PooledAmount,
    Strata,
    Stratum,
    StratumGap,
    WithinStrata,
)
from lfitx._audit.report import Report
from lfitx._audit.wording import (
    could_be_chance,
    fares,
    interval,
    lead_or_lag,
    level,
    outcome_words,
    p_or_one,
    share_interval,
    share_words,
    signed,
)
from lfitx._pages.wording import joined, p_text, span
from lfitx._population.groups import Group
from lfitx._stats.regression import as_ratio

_MOST_NAMED = 3  # On each side.
_MOST_LISTED = 100
Single = tuple[Stratum, StratumGap | Amount]


def findings(report: Report) -> Iterator[Finding]:
    """Say how each group fares over all the strata, and name the strata that stand out."""
    for name, found in report.each(WithinStrata).items():
        strata = found.strata
        whole = [_pooled(report, name, strata, line) for line in strata.pooled]
        whole += [_pooled_amount(report, name, strata, line) for line in strata.pooled_amounts]
        whole.sort(
            key=lambda x: (x.severity != "alert", x.severity == "untested", p_or_one(x.detail))
        )
        # The first screen has room for one group's average, and for a stratum on each side.
        yield from (
            replace(x, brief=x.headline * (x is whole[0] and x.severity != "untested"))
            for x in whole
        )
        yield from _singles(report, name, strata, told=any(x.severity == "alert" for x in whole))
        yield from _flagged(report, name, strata)


def _severity(report: Report, name: str, line: Pooled | PooledAmount) -> Severity:
    standing = report.standings.get(of_pooled(name, line), "note")
    return "explanation" if standing == "note" and line.p_value is not None else standing


def _not_compared(report: Report, name: str, strata: Strata, line: Pooled | PooledAmount) -> str:
    figures = "rates" if isinstance(line, Pooled) else "amounts"
    return (
        f"Within each {joined(strata.attributes)}, the {figures} "
        f"of {people(report, name, line.group)} cannot be compared with those of "
        f"{people(report, name, line.reference)}: {line.reason}."
    )


def _pooled(report: Report, name: str, strata: Strata, line: Pooled) -> Finding:
    finding = partial(
        Finding,
        severity=_severity(report, name, line),
        attribute=name,
        group=line.group,
        detail=line,
    )
    if line.gap is None or line.p_value is None:
        return finding(headline=_not_compared(report, name, strata, line))
    by = joined(strata.attributes)
    headline = (
        f"Within the same {by}, {people(report, name, line.group)} "
        f"{fares(report, line.gap, 'share')} than {people(report, name, line.reference)} on average"
    )
    if abs(line.gap) < 5e-4:
        headline = (
            f"Within the same {by}, {people(report, name, line.group)} and "
            f"{people(report, name, line.reference)} fare alike on average."
        )
    else:
        headline += "." if line.confirmed else f", which {could_be_chance(line.p_value)}."
    more = [f"Over the whole table they are {lead_or_lag(line.crude_gap, 'share')}."]
    if line.reversed:
        more.append(
            f"Pooling reverses the picture, as the groups are spread differently over {by}."
        )
    if line.low is not None and line.high is not None:
        more.append(
            f"The pooled odds ratio is {line.odds_ratio:.2f} "
            f"(95% interval {span((line.low, line.high))}; {p_text(line.p_value)})."
        )
    else:
        more.append(f"There is no pooled odds ratio: {line.reason}.")
    short = round(line.shortfall)
    more.append(
        f"At each stratum's overall rate, {abs(short):,} {'fewer' if short < 0 else 'more'} of "
        f"this group would {outcome_words(report).replace('are ', 'be ', 1)}."
    )
    return finding(headline=headline, more=" ".join(more))


def _pooled_amount(report: Report, name: str, strata: Strata, line: PooledAmount) -> Finding:
    finding = partial(
        Finding,
        severity=_severity(report, name, line),
        attribute=name,
        group=line.group,
        detail=line,
    )
    if line.gap is None or line.low is None or line.high is None:
        return finding(headline=_not_compared(report, name, strata, line))
    size, reach = lead_or_lag(line.gap, "amount"), interval(line.low, line.high, "amount")
    figure = f"{signed(line.gap, 'amount')} with a standard error of {level(line.error or 0)}"
    if line.logarithm:
        gap, low, high = (as_ratio(x) - 1 for x in (line.gap, line.low, line.high))
        size, reach = share_words(gap), share_interval(low, high)
        figure = f"{line.gap:+.4f} in logarithms, with a standard error of {line.error:.4f}"
    doubt = (
        "" if line.confirmed else f", which {could_be_chance(line.p_value, (line.low, line.high))}"
    )
    return finding(
        headline=f"Within the same {joined(strata.attributes)}, the {report.target} of "
        f"{people(report, name, line.group)} is on average {size} than that of "
        f"{people(report, name, line.reference)} ({reach}){doubt}.",
        more=f"A regression with a term for each stratum gives {figure}, from {line.rows:,} rows "
        f"({p_text(line.p_value)}). No other column is held equal here.",
    )


def confirmed_singles(strata: Strata) -> list[Single]:
    """Give the strata with a confirmed gap, the surest first. Amounts go before rates."""
    found: dict[tuple[Group, Group], Single] = {}
    for table in strata.tables:
        lines: list[StratumGap | Amount] = [*table.gaps, *(table.amounts or ())]
        found |= {(table.stratum, x.group): (table, x) for x in lines if x.confirmed}
    return sorted(found.values(), key=lambda pair: p_or_one(pair[1]))


def listed_strata(report: Report, strata: Strata) -> list[Stratum]:
    """Choose the strata for the page: those with a confirmed gap, and the largest of the rest."""

    def figures(table: Stratum) -> int:
        if report.favorable.by_amount:
            return len(table.quartiles or ())
        return sum(line.favorable_rate is not None for line in table.groups)

    sure = {table.stratum for table, _ in confirmed_singles(strata)}
    compared = [x for x in strata.tables if figures(x) > 1]
    chosen = sorted(compared, key=lambda x: (x.stratum not in sure, -x.rows))[:_MOST_LISTED]
    return [table for table in compared if any(table is x for x in chosen)]


def _is_ahead(line: StratumGap | Amount) -> bool:
    return line.gap > 0 if isinstance(line, StratumGap) else line.mean > line.reference_mean


def _singles(report: Report, name: str, strata: Strata, *, told: bool) -> Iterator[Finding]:
    """Name the surest gaps on each side. ``told`` says that an average already shows a gap."""
    found, by = confirmed_singles(strata), joined(strata.attributes)
    uneven = {line.group: line for line in strata.pooled if line.uneven}
    sides = [[x for x in found if _is_ahead(x[1]) == ahead] for ahead in (False, True)]
    named = [pair for side in sides for pair in side[:_MOST_NAMED]]
    for table, line in named:
        where = f"Where {place(report, strata.attributes, table.stratum)}"
        if isinstance(line, Amount):
            headline = f"{where}, {mean_text(report, name, line)}."
        else:
            headline = (
                f"{where}, {people(report, name, line.group)} {fares(report, line.gap, 'share')} "
                f"than {people(report, name, line.reference)} "
                f"({interval(line.low, line.high, 'share')}; {table.rows:,} rows)."
            )
        more = (
            f"That is beyond chance, even among {len(strata.tables):,} strata "
            f"({p_text(line.p_value)}). No other column is held equal here."
        )
        if line is named[0][1] and len(found) > 1:
            more += f" In all, {len(found)} gaps within a {by} are confirmed."
        if pooled := uneven.get(line.group):
            more += f" The gap is not the same in every {by} ({p_text(pooled.uniform_p_value)})."
        first = line is (found[0][1] if told else sides[_is_ahead(line)][0][1])
        yield Finding(
            severity=report.standings[of_single(name, line)],
            headline=headline,
            more=more,
            brief=headline * first,
            attribute=name,
            group=line.group,
            detail=line,
        )
    for group in [x for x in uneven if x not in {line.group for _, line in named}]:
        yield _uneven(report, name, strata, uneven[group])


def _uneven(report: Report, name: str, strata: Strata, pooled: Pooled) -> Finding:
    """Say that the strata disagree, where none stands out alone."""
    found = [(t, x) for t in strata.tables for x in t.gaps if x.group == pooled.group and x.gap]
    found.sort(key=lambda pair: pair[1].p_value)
    sides = [next((pair for pair in found if (pair[1].gap > 0) == up), None) for up in (0, 1)]
    ends = ", and ".join(
        f"{lead_or_lag(gap.gap, 'share')} where {place(report, strata.attributes, table.stratum)}"
        for table, gap in filter(None, sides)
    )
    headline = (
        f"The gap between {people(report, name, pooled.group)} and "
        f"{people(report, name, pooled.reference)} is not the same in every "
        f"{joined(strata.attributes)} ({p_text(pooled.uniform_p_value)})."
    )
    return Finding(
        severity=report.standings[of_uneven(name, pooled)],
        headline=headline,
        more=f"They are {ends}, but no one stratum is confirmed alone. Read each on its own.",
        brief=headline,
        attribute=name,
        group=pooled.group,
        detail=pooled,
    )


def _flagged(report: Report, name: str, strata: Strata) -> Iterator[Finding]:
    """Name the strata that pass the usual lines, where no other finding does."""
    sure = [table for table, _ in confirmed_singles(strata)]
    tables = [
        (x, place(report, strata.attributes, x.stratum)) for x in strata.tables if x not in sure
    ]
    finding = partial(Finding, severity="note", attribute=name, detail=strata)
    doubt = f"but each {could_be_chance(0)}."
    low = [
        f"for {people(report, name, line.group)} where {where}"
        for table, where in tables
        for line in table.groups
        if line.flagged and not report.favorable.by_amount
    ]
    if low:
        yield finding(headline=f"The ratio is below four fifths {joined(low)}, {doubt}")
    apart = [
        (
            p_or_one(line),
            f"{people(report, name, line.group)} where {where} ({share_words(line.mean_gap)})",
        )
        for table, where in tables
        for line in table.amounts or ()
        if line.mean_gap is not None and is_large(line)
    ]
    if apart:
        listed = joined((words for _, words in sorted(apart)), 7)
        yield finding(
            headline=f"The mean {report.target} is {SERIOUS:.0%} or more from the reference's for "
            f"{listed}, {doubt}"
        )
