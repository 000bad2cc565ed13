"""What the report says in answer."""

from collections.abc import Iterator
from functools import partial

from lfitx._audit.finding import Finding
from lfitx._audit.questions.gaps.record import Gap
from lfitx._audit.report import Protected, Report
from lfitx._audit.wording import (
    fares,
    interval,
    lead_or_lag,
    magnitude,
    member,
    people,
)
from lfitx._pages.wording import joined, plural, span

_MOST_NAMED = 3
_LEAST_NAMED = 0.1  # As a share of the gap.


def all_gaps(report: Report) -> list[tuple[str, Gap]]:
    return [(name, gap) for name, found in report.views.items() for gap in found.gaps or ()]


def is_clear(found: Protected, low: float | None, high: float | None) -> bool:
    """Tell whether a gap with all else equal is beyond chance.

    Its interval makes no allowance for the number of groups, so alone it accuses nobody.
    """
    tested = found.direct.verdict == "direct" or bool(found.where)
    return tested and low is not None and high is not None and not low <= 0 <= high


def findings(report: Report) -> Iterator[Finding]:
    for name, gap in sorted(all_gaps(report), key=lambda pair: -abs(pair[1].gap)):
        headline, more = _sentences(report, name, gap)
        odds = list(_odds(name, gap))
        stands_out = odds or _stands_out(report.views[name], gap)
        yield Finding(
            severity="explanation" if stands_out else "note",
            headline=" ".join([*headline, *odds[:1]]),
            more=" ".join([*more, *odds[1:]]),
            attribute=name,
            group=gap.group,
            detail=gap,
        )


def _stands_out(found: Protected, gap: Gap) -> bool:
    flagged = any(line.flagged for line in found.groups if line.group == gap.group)
    ruled = any(rule.group == gap.group for rule in found.where or ())
    return flagged or ruled or _told_as_amount(found, gap) or found.direct.verdict == "direct"


def _told_as_amount(found: Protected, gap: Gap) -> bool:
    return any(line.confirmed for line in found.amounts or () if line.group == gap.group)


def _sentences(report: Report, name: str, gap: Gap) -> tuple[list[str], list[str]]:
    found, unit, least = report.views[name], gap.unit, _LEAST_NAMED * abs(gap.gap)
    size = partial(magnitude, unit=unit, beside=gap.gap)
    whole = f"{size(gap.gap)}-point gap"
    if unit == "amount":
        whole = f"gap of {size(gap.gap)} in {report.target}"
    whole += f" between {member(name, gap.group)} and {member(name, gap.reference)}"
    if gap.direct is None or gap.low is None or gap.high is None:
        return [f"The {whole} cannot be split into parts: too few people can be compared."], []

    clear = [x for x in gap.parts if not x.low <= 0 <= x.high and abs(x.effect) >= least]
    clear.sort(key=lambda part: -abs(part.effect))
    along = [part for part in clear if part.effect * gap.gap > 0][:_MOST_NAMED]
    against = [part for part in clear if part.effect * gap.gap <= 0][:_MOST_NAMED]
    shares = joined(
        f"{part.attribute} {'accounts ' * (part is along[0])}for {size(part.effect)}"
        for part in along
    )
    if abs(sum(part.effect for part in along)) > 1.02 * abs(gap.gap):
        shares += ", which is more than all of it"
    headline = [f"Of the {whole}, {shares or 'no other column clearly accounts for much'}."]
    more: list[str] = []

    standing = f"are {lead_or_lag(gap.direct, unit)}"
    if unit == "amount":
        standing = fares(report, gap.direct, unit)
    left = f"With all else equal, {people(name, gap.group)} {standing}"
    reach = interval(gap.low, gap.high, unit)
    rest = more if _told_as_amount(found, gap) else headline
    if is_clear(found, gap.low, gap.high):
        ruled = any(rule.group == gap.group for rule in found.where or ())
        rest.append(f"{left}{' on average over the whole table' * ruled} ({reach}).")
    else:
        rest.append(f"{left}, which may be chance.")
        more.append(f"The {reach.replace('interval', 'interval runs from')}.")
    if proxies := [part.attribute for part in along if part.proxy]:
        reveals = plural(len(proxies), "reveals", "reveal")
        it_is = plural(len(proxies), "it is", "they are")
        said = f"As {joined(proxies)} partly {reveals} {name}, check that {it_is} fair to use."
        headline.append(said)
    more += [f"The column {x.attribute} works the other way, by {size(x.effect)}." for x in against]
    if abs(gap.combined) > least:
        way = "account for" if gap.combined * gap.gap > 0 else "work the other way, by"
        more.append(f"Columns that act together {way} {size(gap.combined)}.")
    return headline, more


def _odds(name: str, gap: Gap) -> Iterator[str]:
    if gap.odds_reason and gap.odds_ratio is None:
        yield f"There is no adjusted odds ratio: {gap.odds_reason}."
    elif gap.odds_low is not None and gap.odds_high is not None:
        yield (
            f"With the controls held equal, the odds of the favorable outcome for "
            f"{member(name, gap.group)} are {gap.odds_ratio:.2f} times those for "
            f"{member(name, gap.reference)} (95% interval {span((gap.odds_low, gap.odds_high))})."
        )
        if gap.odds_reason:
            yield f"In that model, {gap.odds_reason}."
