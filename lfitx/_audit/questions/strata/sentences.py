"""What the report says in answer."""

from collections.abc import Iterator
from functools import partial

from lfitx._audit.finding import Finding
from lfitx._audit.questions.amounts.sentences import matters, mean_text
from lfitx._audit.questions.strata.record import Pooled, Strata, Stratum, StratumGap
from lfitx._audit.report import Report
from lfitx._audit.wording import fares, interval, lead_or_lag, member, people
from lfitx._pages.wording import joined, p_text, span

_MOST_NAMED = 3  # On each side.


def place(strata: Strata, table: Stratum) -> str:
    """Write the condition that a stratum's rows meet, such as "job = clerk"."""
    values = table.stratum if isinstance(table.stratum, tuple) else (table.stratum,)
    return " and ".join(map(member, strata.attributes, values))


def all_strata(report: Report) -> dict[str, Strata]:
    return {name: found.strata for name, found in report.views.items() if found.strata}


def findings(report: Report) -> Iterator[Finding]:
    for name, strata in all_strata(report).items():
        for pooled in strata.pooled:
            singles = [x for one in (_amounts, _gaps) for x in one(report, name, strata, pooled)]
            whole = list(_pooled(report, name, strata, pooled))
            # Where the strata disagree, no one figure describes them, so they come first.
            if pooled.uneven:
                yield from (_uneven(report, name, strata, pooled), *singles, *whole)
            else:
                yield from (*whole, *singles)
        yield from _flagged(name, strata)


def _points(report: Report) -> str:
    """Say what a gap in points is a gap in, where the outcome is a number."""
    if not report.favorable.op:
        return ""
    return f" The points compare the shares whose {report.target} is {report.favorable.text}."


def _uneven(report: Report, name: str, strata: Strata, pooled: Pooled) -> Finding:
    """Name the surest gap in each direction."""
    found = [(t, x) for t in strata.tables for x in t.gaps if x.group == pooled.group and x.gap]
    found.sort(key=lambda pair: pair[1].p_value)
    sides = [next((pair for pair in found if (pair[1].gap > 0) == up), None) for up in (0, 1)]
    ends = ", and ".join(
        f"{lead_or_lag(gap.gap, 'share')} where {place(strata, table)}"
        + " (which can be chance)" * (not gap.confirmed)
        for table, gap in sorted(filter(None, sides), key=lambda pair: pair[1].p_value)
    )
    headline = (
        f"The gap is not the same in every {joined(strata.attributes)} "
        f"({p_text(pooled.uniform_p_value)}). Compared with {people(name, pooled.reference)}, "
        f"{people(name, pooled.group)} are {ends}."
    )
    if pooled.reversed and pooled.gap is not None:
        headline += (
            f" Pooling reverses the picture: they are {lead_or_lag(pooled.crude_gap, 'share')} in "
            f"the whole table, but on average {lead_or_lag(pooled.gap, 'share')} within the same "
            f"{joined(strata.attributes)}."
        )
    more = "Read each on its own, as an average can hide a gap in one of them."
    return Finding(
        severity="alert",
        headline=headline + _points(report),
        more=more,
        attribute=name,
        group=pooled.group,
        detail=pooled,
    )


def _gaps(report: Report, name: str, strata: Strata, pooled: Pooled) -> Iterator[Finding]:
    found = [(t, x) for t in strata.tables for x in t.gaps if x.group == pooled.group]
    found = [(t, x) for t, x in found if x.confirmed and not _told_as_amount(t, x)]
    found.sort(key=lambda pair: pair[1].p_value)
    sides = [[pair for pair in found if (pair[1].gap > 0) == up] for up in (False, True)]
    for rank in range(_MOST_NAMED):
        for table, gap in (side[rank] for side in sides if rank < len(side)):
            yield Finding(
                severity="alert",
                headline=f"Where {place(strata, table)}, {people(name, gap.group)} "
                f"{fares(report, gap.gap, 'share')} than {people(name, gap.reference)} "
                f"({interval(gap.low, gap.high, 'share')}; {table.rows:,} rows).",
                more=f"That is beyond chance, even among {len(strata.tables):,} strata "
                f"({p_text(gap.p_value)} by an exact test). No other column is held equal here."
                + f" In all, {len(found)} strata show a gap."
                * (len(found) > 1 and not rank),
                attribute=name,
                group=gap.group,
                detail=gap,
            )


def _told_as_amount(table: Stratum, gap: StratumGap) -> bool:
    return any(x.group == gap.group and x.confirmed and matters(x) for x in table.amounts or ())


def _amounts(report: Report, name: str, strata: Strata, pooled: Pooled) -> Iterator[Finding]:
    found = [(t, x) for t in strata.tables for x in t.amounts or () if x.group == pooled.group]
    found = sorted((pair for pair in found if matters(pair[1])), key=lambda x: x[1].p_value or 0)
    sure = [pair for pair in found if pair[1].confirmed]
    sides = [[x for x in sure if (x[1].mean > x[1].reference_mean) == up] for up in (False, True)]
    named = [pair for side in sides for pair in side[:_MOST_NAMED]]
    finding = partial(Finding, attribute=name, group=pooled.group)
    for table, line in named:
        said = f"Where {place(strata, table)}, {mean_text(report, name, line)}."
        more = "That is beyond chance. No other column is held equal here."
        yield finding(severity="alert", headline=said, more=more, detail=line)
    if others := [place(strata, table) for table, line in found if not line.confirmed]:
        said = (
            f"The mean {report.target} of {people(name, pooled.group)} differs by 5% or more "
            f"where {joined(others, last='or')}, but that can be chance."
        )
        yield finding(severity="note", headline=said, detail=strata)


def _pooled(report: Report, name: str, strata: Strata, pooled: Pooled) -> Iterator[Finding]:
    finding = partial(Finding, attribute=name, group=pooled.group, detail=pooled)
    by, who = joined(strata.attributes), people(name, pooled.group)
    others = people(name, pooled.reference)
    if pooled.gap is None or pooled.p_value is None:
        said = f"Within each {by}, {who} cannot be compared with {others}: {pooled.reason}."
        yield finding(severity="untested", headline=said)
        return
    odds = f"There is no pooled odds ratio: {pooled.reason}."
    if pooled.low is not None and pooled.high is not None:
        odds = (
            f"The pooled odds ratio is {pooled.odds_ratio:.2f} "
            f"(95% interval {span((pooled.low, pooled.high))}; {p_text(pooled.p_value)})."
        )
    short = round(pooled.shortfall)
    more = (
        f"{odds} At each stratum's overall rate, {abs(short):,} "
        f"{'fewer' if short < 0 else 'more'} of this group would have had the favorable outcome."
    )
    within = f"{lead_or_lag(pooled.gap, 'share')} on average"
    if not pooled.confirmed:
        within += ", which can be chance" + " among so many tests" * (pooled.p_value <= 0.05)
    if pooled.reversed and not pooled.uneven:
        headline = (
            f"Pooling reverses the picture. Over the whole table, {who} are "
            f"{lead_or_lag(pooled.crude_gap, 'share')} compared with {others}. Within the same "
            f"{by} they are {within}."
        )
        more = f"The two groups are spread differently over {by}. {more}"
    else:
        headline = f"Within the same {by}, and compared with {others}, {who} are {within}."
        more = f"Over the whole table they are {lead_or_lag(pooled.crude_gap, 'share')}. {more}"
    headline += _points(report)
    yield finding(
        severity="alert" if pooled.confirmed else "explanation", headline=headline, more=more
    )


def _flagged(name: str, strata: Strata) -> Iterator[Finding]:
    """Name the strata that fail the four-fifths test, where no other finding does."""
    places = [
        f"for {people(name, line.group)} where {place(strata, table)}"
        for table in strata.tables
        if not any(x.confirmed for x in table.gaps)
        for line in table.groups
        if line.flagged
    ]
    if places:
        yield Finding(
            severity="unsure",
            headline=f"The favorable rate fails the four-fifths test {joined(places)}, "
            "but that can be chance.",
            more="Among many strata, some show such a gap by luck.",
            attribute=name,
            detail=strata,
        )
