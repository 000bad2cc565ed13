"""What the report says in answer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import get_args

from lfitx._audit.evidence import Severity
from lfitx._audit.finding import Finding
from lfitx._audit.naming import label, people
from lfitx._audit.questions.amounts.evidence import is_large
from lfitx._audit.questions.amounts.record import Amounts
from lfitx._audit.questions.groups.evidence import of_gap
from lfitx._audit.questions.groups.record import GroupRate, Rates, RawGap
from lfitx._audit.report import Report
from lfitx._audit.wording import SEVERAL_TESTS, could_be_chance, magnitude, outcome_words
from lfitx._pages.wording import count, joined, p_text, percent, span
from lfitx._stats.raw_gaps import FOUR_FIFTHS
from lfitx._stats.shares import is_below

_NOT_JUDGED = {
    "unknown": "not stated",
    "no rows": "no rows",
    "under min_share": "share too small",
    "too few outcomes": "too few outcomes",
    "too small": "small group",
}


def findings(report: Report) -> Iterator[Finding]:
    """Say how each attribute's and each intersection's groups fare."""
    for title, rates in report.each(Rates, crossed=True).items():
        yield from _disparities(report, title, rates)


def _disparities(report: Report, title: str, rates: Rates) -> Iterator[Finding]:
    finding, single = partial(Finding, attribute=title, detail=rates), title in report.protected
    if single and (unknown := [x for x in rates.groups if x.not_judged == "unknown"]):
        names = joined(label(report, title, line.group) for line in unknown)
        rows = count(sum(line.rows for line in unknown), "row", "rows")
        said = f"Shown but not judged, as their {title} is not stated: {names}, {rows}."
        yield Finding(severity="untested", headline=said, attribute=title)
    by_standing: dict[Severity, list[RawGap]] = defaultdict(list)
    # The other questions compare with the largest group, so a gap from that one is told first.
    sizes = {line.group: line.rows for line in rates.groups}
    for gap in sorted(rates.raw_gaps, key=lambda x: (-sizes.get(x.reference, 0), x.p_value, x.z)):
        by_standing[report.standings[of_gap(title, rates, gap)]].append(gap)
    severity: Severity = next((x for x in get_args(Severity) if x in by_standing), "untested")
    hidden = any(line.favorable_rows is None for line in rates.groups)
    if hidden and severity != "alert" and _has_hidden_alert(report, title):
        return
    if severity == "untested":
        why = " without showing those of a few people" * hidden
        said = f"Outcomes by {title} cannot be compared{why}."
        yield finding(severity=severity, headline=said)
        return
    gaps = by_standing[severity]
    if severity == "note":
        gaps.sort(key=lambda gap: gap.z)
    headline, more = _WORDS[severity](report, title, gaps)
    if single:
        # Where the amounts count, their own finding tells a gap better.
        amounts = report.get(Amounts, title)
        told = (
            report.favorable.by_amount
            and amounts is not None
            and (severity != "alert" or any(x.confirmed and is_large(x) for x in amounts.amounts))
        )
    else:
        told = severity != "alert" or any(
            report.verdict("gap", name) == "found" for name in report.scopes[title]
        )
    brief = f"{headline} {_missed(gaps)}" if severity == "note" else headline
    yield finding(
        severity=severity,
        headline=headline,
        more=more,
        brief=brief * (not told),
        group=gaps[0].group,
    )


def _has_hidden_alert(report: Report, title: str) -> bool:
    tests = (x for x in report.kept_evidence.get("groups", ()) if x.attribute == title)
    return any(report.standings[x] == "alert" for x in tests)


def _found(report: Report, title: str, gaps: list[RawGap]) -> tuple[str, str]:
    gap, more = gaps[0], []
    headline = f"Outcomes differ by {title}: {_rates(report, title, gap)}"
    if gap.ratio is not None and is_below(gap.ratio, FOUR_FIFTHS):
        headline += f", {ratio_words(gap)}."
        more.append("That ratio is below four fifths, the usual line for a serious gap.")
        if gap.ratio_interval and gap.ratio_interval[1] >= FOUR_FIFTHS:
            more[0] = f"{more[0][:-1]}, although the interval reaches above it."
    else:
        other = "are on its other side" if report.favorable.by_amount else "get the unfavorable one"
        times = "more" if gap.adverse_ratio is None else f"{gap.adverse_ratio:.2f} times as"
        shares = f"{percent(1 - gap.rate)} against {percent(1 - gap.reference_rate)}"
        headline += f". So they {other} {times} often, {shares}."
        more.append(
            f"The first two rates give {ratio_words(gap)}, which alone would pass four fifths."
        )
    rest = {x.group: x for x in reversed(gaps) if x.group != gap.group}
    if others := [f"{people(report, title, x.group)} ({percent(x.rate)})" for x in rest.values()]:
        headline += f" A gap was also found for {joined(others)}."
    more.append(
        f"The gap is {abs(gap.z):.1f} standard deviations, and an exact test gives "
        f"{p_text(gap.p_value)}."
    )
    return headline, " ".join(more)


def _small(report: Report, title: str, gaps: list[RawGap]) -> tuple[str, str]:
    gap = gaps[0]
    return (
        f"There is a real but small gap by {title}: {_rates(report, title, gap)}, "
        f"{ratio_words(gap)}.",
        f"Chance does not explain it ({p_text(gap.p_value)}). But the ratio is at least four "
        "fifths, and that of the other outcome at most five fourths.",
    )


def _unsure(report: Report, title: str, gaps: list[RawGap]) -> tuple[str, str]:
    gap = gaps[0]
    return (
        f"Outcomes may differ by {title}: {_rates(report, title, gap)}, {ratio_words(gap)}. "
        f"That is below four fifths, but {chance_words(gap)}.",
        f"An exact test gives {p_text(gap.p_value)}. More people would settle it.",
    )


def _level(report: Report, title: str, gaps: list[RawGap]) -> tuple[str, str]:
    gap = gaps[0]
    alone = any(chance_words(each) != could_be_chance() for each in gaps)
    return (
        f"Outcomes do not clearly differ by {title}{f' {SEVERAL_TESTS}' * alone}.",
        f"At the most, {_rates(report, title, gap)}, which {chance_words(gap)} "
        f"({p_text(gap.p_value)}). {_missed(gaps)}",
    )


_WORDS = {"alert": _found, "explanation": _small, "unsure": _unsure, "note": _level}


def _rates(report: Report, title: str, gap: RawGap) -> str:
    return (
        f"{percent(gap.rate)} of {people(report, title, gap.group)} {outcome_words(report)}, "
        f"against {percent(gap.reference_rate)} of {people(report, title, gap.reference)}"
    )


def ratio_words(gap: RawGap) -> str:
    """Write a gap's ratio with its interval."""
    if gap.ratio is None:
        return "which gives no ratio"
    return f"a ratio of {gap.ratio:.3f} (95% interval {span(gap.ratio_interval)})"


def chance_words(gap: RawGap) -> str:
    """Say that a gap is not confirmed."""
    ends = [round(end, 2) - 1 for end in gap.ratio_interval or ()]
    return could_be_chance(gap.p_value, ends)


def _missed(gaps: list[RawGap]) -> str:
    widest = max(max(-gap.low, gap.high) for gap in gaps)
    return f"A gap of up to {magnitude(widest, 'share')} points could have been missed."


def reading(report: Report, title: str | None, line: GroupRate) -> str:
    """Say how to read a group's line. A stratum's has no ``title``, and no verdict."""
    if (
        title is not None
        and line.group is not None
        and report.verdict("gap", title, line.group) == "found"
    ):
        return "gap found"
    if line.favorable_rows is None:
        return "hidden"
    if line.not_judged:
        return _NOT_JUDGED[line.not_judged]
    if line.is_reference:
        return "reference"
    return "below 0.8" + ", unconfirmed" * (title is not None) if line.flagged else ""


def ratio_span(line: GroupRate) -> str:
    """Write the interval of a group's ratio. The reference's is 1 by definition."""
    return "" if line.is_reference else span(line.ratio_interval)


def lowest_first(lines: Iterable[GroupRate]) -> list[GroupRate]:
    """Give the groups that can be judged, from the lowest ratio."""
    judged = (line for line in lines if line.flagged is not None)
    return sorted(judged, key=lambda line: (line.impact_ratio, line.is_reference))
