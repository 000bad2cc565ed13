"""What the report says in answer."""

from collections.abc import Iterator

from lfitx._audit.finding import Finding
from lfitx._audit.naming import people
from lfitx._audit.questions.amounts.evidence import SERIOUS, is_large, of_amount
from lfitx._audit.questions.amounts.record import Amount, Amounts
from lfitx._audit.questions.groups.evidence import of_gap
from lfitx._audit.questions.groups.record import Rates
from lfitx._audit.report import Report
from lfitx._audit.wording import (
    could_be_chance,
    lead_or_lag,
    level,
    p_or_one,
    sentence,
    share_words,
)
from lfitx._pages.wording import joined, p_text, percent


def findings(report: Report) -> Iterator[Finding]:
    """Give a finding for each group, the surest first. The first screen tells one of them."""
    for name, found in report.each(Amounts).items():
        lines = sorted(
            found.amounts, key=lambda x: (not (x.confirmed and is_large(x)), p_or_one(x))
        )
        standings = [report.standings[of_amount(name, line)] for line in lines]
        for line, severity in zip(lines, standings, strict=True):
            headline = sentence(mean_text(report, name, line))
            if not line.confirmed:
                headline += f" That {could_be_chance(line.p_value)}."
            elif severity == "explanation":
                headline += f" That is real, but under the {SERIOUS:.0%} that counts as large here."
            brief = ""
            if line is lines[0] and _is_told(report, name, line):
                rest = [x for x, y in zip(lines[1:], standings[1:], strict=True) if y == "alert"]
                brief = " ".join([headline, *_others(report, name, rest), *_missed(line)])
            yield Finding(
                severity=severity,
                headline=headline,
                more=" ".join(_more(found, line)),
                brief=brief,
                attribute=name,
                group=line.group,
                detail=line,
            )


def mean_text(report: Report, name: str, line: Amount) -> str:
    """Set the two means side by side, in words that can follow a comma."""
    gap = line.mean - line.reference_mean
    size = lead_or_lag(gap, "amount") if line.mean_gap is None else share_words(line.mean_gap)
    return (
        f"the mean {report.target} of {people(report, name, line.group)} is {size} than that of "
        f"{people(report, name, line.reference)} ({level(line.mean)} against "
        f"{level(line.reference_mean)})"
    )


def _is_told(report: Report, name: str, line: Amount) -> bool:
    """Tell a gap once: by its rates if a threshold makes them the point, and else here."""
    rates = report.get(Rates, name)
    gaps = rates.raw_gaps if rates else ()
    by_rate = rates and any(report.standings[of_gap(name, rates, x)] == "alert" for x in gaps)
    large = line.confirmed and is_large(line)
    return (large or not by_rate) if report.favorable.by_amount else (large and not by_rate)


def _others(report: Report, name: str, lines: list[Amount]) -> Iterator[str]:
    if lines:
        sizes = (
            lead_or_lag(x.mean - x.reference_mean, "amount")
            if x.mean_gap is None
            else share_words(x.mean_gap)
            for x in lines
        )
        names = (
            f"{people(report, name, x.group)} ({y})" for x, y in zip(lines, sizes, strict=True)
        )
        yield f"A gap was also found for {joined(names)}."


def _missed(line: Amount) -> Iterator[str]:
    if not line.confirmed and line.mean_gap_interval:
        yield f"A gap of up to {max(map(abs, line.mean_gap_interval)):.1%} could have been missed."


def _more(found: Amounts, line: Amount) -> Iterator[str]:
    gap = "" if line.median_gap is None else f", which is {share_words(line.median_gap)}"
    yield f"The median is {level(line.median)} against {level(line.reference_median)}{gap}."
    for own in (x for x in found.quartiles if x.group == line.group):
        yield (
            f"The group makes up {percent(own.lowest_quarter)} of the quarter with the lowest "
            f"amounts, and {percent(own.highest_quarter)} of the highest."
        )
    if line.p_value is not None:
        yield f"A test of whether one group tends to rank higher gives {p_text(line.p_value)}."
