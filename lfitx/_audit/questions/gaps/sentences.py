"""What the report says in answer."""

from collections.abc import Iterator, Sequence
from functools import partial

from lfitx._audit.finding import Finding
from lfitx._audit.naming import people
from lfitx._audit.questions.amounts.record import Amount, Amounts
from lfitx._audit.questions.gaps.record import Benchmark, Gap, Gaps, Part
from lfitx._audit.questions.gaps.robustness import merit_name, omitted_merit, share_left
from lfitx._audit.questions.groups.record import Rates, RawGap
from lfitx._audit.questions.strata.record import WithinStrata
from lfitx._audit.report import Report
from lfitx._audit.wording import (
    could_be_chance,
    fares,
    interval,
    lead_or_lag,
    magnitude,
    share_interval,
    share_words,
)
from lfitx._pages.wording import joined, plural, span
from lfitx._stats.regression import as_ratio

_MOST_NAMED = 3
_NEXT_TO_NOTHING = 0.02  # As a share of the interval's width.
_LEAST_NAMED = 0.1  # As a share of the gap.


def findings(report: Report) -> Iterator[Finding]:
    """Give a finding for each group's gap. The first screen tells the one that weighs most."""
    for name, found in report.each(Gaps).items():
        lead = leading_gap(report, name)
        for gap in sorted(found.gaps, key=lambda gap: (gap is not lead, -abs(gap.gap))):
            who, odds = people(report, name, gap.group), list(_regression(report, name, gap))
            rest = [] if only_strata(report, name, gap) else _left(report, name, gap, who)
            merit = omitted_merit(report, name, gap) * is_clear(report, name, gap)
            yield Finding(
                severity="explanation" if odds or _stands_out(report, name, gap) else "note",
                headline=" ".join(
                    [_parts(report, name, gap, named=True), *rest, *merit[:1], *odds[:1]]
                ),
                more=" ".join([*_more(gap), *odds[1:], *merit[1:]]),
                brief=" ".join(_brief(report, name, gap, odds)) if gap is lead else "",
                attribute=name,
                group=gap.group,
                detail=gap,
            )


def _brief(report: Report, name: str, gap: Gap, odds: list[str]) -> Iterator[str]:
    """Go on from the raw gap. Of two groups, the sentence before has named both."""
    differs, alone = _differs(report, name, gap), len(report.of(Gaps, name).gaps) == 1
    follows = differs and alone and (gap.unit == "share" or report.favorable.by_amount)
    if differs and gap.direct is not None:
        yield _parts(report, name, gap, named=not follows)
    if not only_strata(report, name, gap):
        yield from _left(report, name, gap, people(report, name, gap.group))
        yield from omitted_merit(report, name, gap)[:1] * is_clear(report, name, gap)
    if gap.unit == "share" and gap.odds_ratio is not None and is_clear(report, name, gap):
        yield odds[0]


def leading_gap(report: Report, name: str) -> Gap | None:
    """Of the gaps about which something was found, give the one that is least like chance."""
    found, rates = report.get(Gaps, name), report.get(Rates, name)
    z = {x.group: abs(x.z) for x in (rates.raw_gaps if rates else ())}
    return max(
        (gap for gap in (found.gaps if found else ()) if _stands_out(report, name, gap)),
        key=lambda gap: (is_clear(report, name, gap), z.get(gap.group, 0)),
        default=None,
    )


def is_clear(report: Report, name: str, gap: Gap) -> bool:
    """Tell whether a gap with all else equal is beyond chance.

    Its interval makes no allowance for the number of groups, so alone it accuses nobody.
    """
    alone = len(report.of(Gaps, name).gaps) == 1
    found = report.verdict("direct", name, None if alone else gap.group) == "found"
    return found and gap.low is not None and gap.high is not None and gap.low * gap.high > 0


def _differs(report: Report, name: str, gap: Gap) -> bool:
    rates, amounts = report.get(Rates, name), report.get(Amounts, name)
    lines: list[RawGap | Amount] = [
        *(rates.raw_gaps if rates else ()),
        *(amounts.amounts if amounts else ()),
    ]
    return any(x.confirmed and {x.group, x.reference} == {gap.group, gap.reference} for x in lines)


def _stands_out(report: Report, name: str, gap: Gap) -> bool:
    return _differs(report, name, gap) or is_clear(report, name, gap)


def only_strata(report: Report, name: str, gap: Gap) -> bool:
    """Tell whether the strata are all that is held equal, so that their finding says the same."""
    found = report.get(WithinStrata, name)
    held = {column for part in gap.parts for column in (part.attribute, *part.shared_with)}
    return found is not None and bool(held) and held <= set(found.strata.attributes)


def part_name(part: Part) -> str:
    """Name a part's column, with any that the data cannot tell from it."""
    return part.attribute + f" (with {joined(part.shared_with)})" * bool(part.shared_with)


def shares_left(gap: Gap, lines: Sequence[Benchmark]) -> tuple[str, list[str]]:
    """Give a line of a table: one merit's name, and what each of its strengths leaves."""
    shares = (share_left(gap, line) for line in lines)
    return merit_name(lines[0]), ["cannot exist" if x is None else f"{x:.0%}" for x in shares]


def _clear_parts(gap: Gap, *, along: bool) -> list[Part]:
    least = _LEAST_NAMED * abs(gap.gap)
    clear = [x for x in gap.parts if not x.low <= 0 <= x.high and abs(x.effect) >= least]
    clear.sort(key=lambda part: -abs(part.effect))
    return [part for part in clear if (part.effect * gap.gap > 0) == along][:_MOST_NAMED]


def _parts(report: Report, name: str, gap: Gap, *, named: bool) -> str:
    """Say which columns account for the gap."""
    size = partial(magnitude, unit=gap.unit, beside=gap.gap)
    whole = f"{size(gap.gap)}-point gap"
    if gap.unit == "amount":
        whole = f"gap of {size(gap.gap)} in mean {report.target}"
    if named:
        whole += (
            f" between {people(report, name, gap.group)} and {people(report, name, gap.reference)}"
        )
    if gap.direct is None:
        return f"The {whole} cannot be split into parts: too few people can be compared."
    if not gap.parts:
        return f"No other column is held equal, so none accounts for the {whole}."
    along = _clear_parts(gap, along=True)
    shares = joined(
        f"{part_name(part)} {'accounts ' * (part is along[0])}for {size(part.effect)}"
        for part in along
    )
    if abs(sum(part.effect for part in along)) > 1.02 * abs(gap.gap):
        shares += ", which is more than all of it"
    elif len(along) == 1 and size(along[0].effect) == size(gap.gap):
        shares = f"{part_name(along[0])} accounts for all"
    said = f"Of the {whole}, {shares or 'no other column clearly accounts for much'}."
    if proxies := [part.attribute for part in along if part.proxy]:
        reveals, it_is = (
            plural(len(proxies), "reveals", "reveal"),
            plural(len(proxies), "it is", "they are"),
        )
        said += f" As {joined(proxies)} partly {reveals} {name}, check that {it_is} fair to use."
    return said


def _left(report: Report, name: str, gap: Gap, who: str) -> list[str]:
    """Say what is left with all else equal."""
    if gap.direct is None or gap.low is None or gap.high is None or not gap.parts:
        return []
    standing = f"are {lead_or_lag(gap.direct, 'share')}"
    if gap.unit == "amount":
        standing = fares(report, gap.direct, "amount")
    held = "all else" if report.run.settings.get("controls") is None else "the controls held"
    reach = interval(gap.low, gap.high, gap.unit)
    if abs(gap.direct) < _NEXT_TO_NOTHING * (gap.high - gap.low) and gap.low < 0 < gap.high:
        return [f"With {held} equal, next to no gap is left on average ({reach})."]
    said = f"With {held} equal, {who} {standing} on average ({reach})"
    if not is_clear(report, name, gap):
        return [f"{said}, which {could_be_chance(ends=(gap.low, gap.high))}."]
    shares = (x.adjusted_share for x in _amounts(report, name, gap) if x.adjusted_share is not None)
    return [said + "".join(f", which is {share_words(share)}" for share in shares) + "."]


def _amounts(report: Report, name: str, gap: Gap) -> list[Amount]:
    found = report.get(Amounts, name)
    return [line for line in (found.amounts if found else ()) if line.group == gap.group]


def _more(gap: Gap) -> list[str]:
    if gap.direct is None:
        return []
    size = partial(magnitude, unit=gap.unit, beside=gap.gap)
    against = _clear_parts(gap, along=False)
    more = [f"The column {part_name(x)} works the other way, by {size(x.effect)}." for x in against]
    if abs(gap.combined) > _LEAST_NAMED * abs(gap.gap):
        way = "account for" if gap.combined * gap.gap > 0 else "work the other way, by"
        more.append(f"Columns that act together {way} {size(gap.combined)}.")
    return more


def _regression(report: Report, name: str, gap: Gap) -> Iterator[str]:
    """Say what the usual regression on the controls gives."""
    for line in _amounts(report, name, gap):
        if line.log_adjusted is not None and line.log_interval is not None:
            share, *ends = (as_ratio(x) - 1 for x in (line.log_adjusted, *line.log_interval))
            yield (
                f"A regression of the logarithm on the controls gives {line.log_adjusted:+.3f}, or "
                f"{share_words(share)} ({share_interval(*ends)})."
            )
    if report.favorable.by_amount:
        return
    if gap.odds_reason and gap.odds_ratio is None:
        yield f"There is no adjusted odds ratio: {gap.odds_reason}."
    elif gap.odds_low is not None and gap.odds_high is not None:
        said = (
            f"A logistic regression on the controls gives them an odds ratio of "
            f"{gap.odds_ratio:.2f} (95% interval {span((gap.odds_low, gap.odds_high))})"
        )
        if (gap.odds_low - 1) * (gap.odds_high - 1) > 0 and not is_clear(report, name, gap):
            said += (
                ", although that makes no allowance for the several tests, or for curved effects"
            )
        yield f"{said}."
        if gap.odds_reason:
            yield f"In that model, {gap.odds_reason}."
