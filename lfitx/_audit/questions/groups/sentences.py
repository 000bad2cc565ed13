"""What the report says in answer."""

from collections.abc import Iterator
from functools import partial

from lfitx._audit.finding import Finding, Severity
from lfitx._audit.questions.groups.record import GroupRate, Rates
from lfitx._audit.report import Report
from lfitx._audit.wording import above_reference, lowest_first
from lfitx._pages.wording import count, group_text, joined, p_text, percent, span


def findings(report: Report) -> Iterator[Finding]:
    # Every attribute and intersection is one more chance of a false alarm, and so are amounts.
    amounts = any(found.amounts for found in report.views.values())
    level = 0.05 / len(report.comparisons) / (1 + amounts)
    for name, rates in report.comparisons.items():
        yield from disparities(name, rates, level)


def disparities(name: str, rates: Rates, level: float = 0.05) -> Iterator[Finding]:
    """Say how the lowest group fares, and which groups could not be judged."""
    finding = partial(Finding, attribute=name, detail=rates)
    judged = lowest_first(rates.groups)
    small = [line for line in rates.groups if line.not_judged not in (None, "unknown")]
    unknown = [line for line in rates.groups if line.not_judged == "unknown"]
    if unknown and rates.attributes is None:
        rows = count(sum(line.rows for line in unknown), "row", "rows")
        said = f"Shown but not judged, as their {name} is not stated: {_names(unknown)}, {rows}."
        yield finding(severity="untested", headline=said)
    if not judged:
        said = f"Impact ratios by {name} are undefined: {rates.groups[0].undefined}."
        yield finding(severity="untested", headline=said)
        return
    if len(judged) == 1:
        said = f"Outcomes by {name} cannot be compared: only one group is large enough."
        yield finding(severity="untested", headline=said)
    else:
        severity, headline, more = _verdict(name, rates, judged, level, some_unjudged=bool(small))
        yield finding(severity=severity, headline=headline, more=more, group=judged[0].group)
    if low := [line for line in small if line.ratio_interval and line.ratio_interval[1] < 0.8]:
        said = (
            f"By {name}, the whole interval for {_names(low)} is below four fifths of the "
            "reference's rate, although there are too few rows to judge."
        )
        yield finding(severity="unsure", headline=said)
    if small:
        said = f"Too few rows to judge, by {name}: {_names(small)}."
        yield finding(severity="untested", headline=said)


def _verdict(
    name: str, rates: Rates, judged: list[GroupRate], level: float, *, some_unjudged: bool
) -> tuple[Severity, str, str]:
    lowest = next(line for line in judged if not line.is_reference)
    best = next(line for line in judged if line.is_reference)
    figures = _rates(lowest, best)
    ratio = f"a ratio of {lowest.impact_ratio:.3f} (95% interval {span(lowest.ratio_interval)})"
    flagged = [line for line in judged if line.flagged]
    if not flagged and (top := above_reference(rates.groups)):
        headline = (
            f"By {name}, the reference is itself below four fifths of another group: "
            f"{_rates(best, top)}."
        )
        severity: Severity = "unsure" if _may_be_chance(rates, level) else "alert"
        return severity, headline, "Name no reference, and each group is judged against the best."
    if not flagged:
        which = f"No group by {name}" + " that can be judged" * some_unjudged
        more = f"At the lowest, {figures}, {ratio}."
        if any(line.ratio_interval and line.ratio_interval[0] < 0.8 for line in judged):
            more += " An interval reaches below four fifths, so such a gap is not ruled out."
        return "note", f"{which} falls below four fifths of the reference's rate.", more
    others = f" Also below four fifths: {_names(flagged[1:])}." * (len(flagged) > 1)
    if _may_be_chance(rates, level):
        headline = f"Outcomes may differ by {name}: {figures}, which can be chance."
        more = (
            f"That is {ratio}. It is below four fifths, but among the comparisons made, luck alone "
            f"could give such a gap ({p_text(rates.equal_rates_p_value)})."
        )
        return "unsure", headline, more + others
    more = "The whole interval is below four fifths, the usual line for a serious gap."
    if not lowest.interval_below:
        more = "That is below four fifths, the usual line, although the interval reaches above it."
    return "alert", f"Outcomes differ by {name}: {figures}, {ratio}.", more + others


def _rates(low: GroupRate, high: GroupRate) -> str:
    first, second = (f"{percent(x.favorable_rate)} for {group_text(x.group)}" for x in (low, high))
    return f"the favorable rate is {first} and {second}"


def _may_be_chance(rates: Rates, level: float) -> bool:
    return rates.equal_rates_p_value is not None and rates.equal_rates_p_value > level


def _names(lines: list[GroupRate]) -> str:
    return joined(group_text(line.group) for line in lines)
