"""What the report says in answer."""

import math
from collections.abc import Iterator

from lfitx._audit.finding import Finding, Severity
from lfitx._audit.questions.amounts.record import Amount
from lfitx._audit.questions.gaps.sentences import is_clear
from lfitx._audit.report import Protected, Report
from lfitx._audit.wording import interval, lead_or_lag, level, magnitude, people
from lfitx._pages.wording import p_text, percent

_SERIOUS = 0.05


def matters(line: Amount) -> bool:
    """Tell whether the means differ by 5% or more. Where a share has no meaning, any gap counts."""
    return line.mean_gap is None or abs(line.mean_gap) >= _SERIOUS


def mean_text(report: Report, name: str, line: Amount) -> str:
    """Set the two means side by side, in words that can follow a comma."""
    gap = line.mean - line.reference_mean
    size = lead_or_lag(gap, "amount") if line.mean_gap is None else _share(line.mean_gap)
    return (
        f"the mean {report.target} of {people(name, line.group)} is {size} than that of "
        f"{people(name, line.reference)} ({level(line.mean)} against {level(line.reference_mean)})"
    )


def _share(gap: float) -> str:
    return f"{abs(gap):.1%} {'higher' if gap > 0 else 'lower'}"


def findings(report: Report) -> Iterator[Finding]:
    lines = [(k, x) for k, found in report.views.items() for x in found.amounts or ()]
    for name, line in sorted(lines, key=lambda pair: -abs(pair[1].mean_gap or 0)):
        severity: Severity = "note"
        if line.confirmed:
            severity = "alert" if matters(line) else "explanation"
        means = mean_text(report, name, line)
        headline = f"T{means[1:]}" + ", which can be chance" * (not line.confirmed) + "."
        yield Finding(
            severity=severity,
            headline=" ".join([headline, *_adjusted(report.views[name], line)]),
            more=" ".join(_more(report.views[name], line)),
            attribute=name,
            group=line.group,
            detail=line,
        )


def _adjusted(found: Protected, line: Amount) -> Iterator[str]:
    if line.adjusted is None or line.low is None or line.high is None:
        return
    size = lead_or_lag(line.adjusted, "amount")
    if line.adjusted_share is not None:
        size = f"{_share(line.adjusted_share)}, a gap of {magnitude(line.adjusted, 'amount')}"
    doubt = "" if is_clear(found, line.low, line.high) else " That may be chance."
    yield f"With all else equal it is {size} ({interval(line.low, line.high, 'amount')}).{doubt}"


def _more(found: Protected, line: Amount) -> Iterator[str]:
    if line.confirmed and not matters(line):
        yield f"The gap is beyond chance, but under the {_SERIOUS:.0%} that counts as serious here."
    gap = "" if line.median_gap is None else f", which is {_share(line.median_gap)}"
    yield f"The median is {level(line.median)} against {level(line.reference_median)}{gap}."
    own = next(x for x in found.quartiles or () if x.group == line.group)
    yield (
        f"The group makes up {percent(own.lowest_quarter)} of the quarter with the lowest amounts, "
        f"and {percent(own.highest_quarter)} of the highest."
    )
    if line.p_value is not None:
        yield f"A test of whether one group tends to rank higher gives {p_text(line.p_value)}."
    if line.log_adjusted is not None and line.log_interval is not None:
        low, high = (f"{math.expm1(min(end, 700)):+.1%}" for end in line.log_interval)
        yield (
            f"A regression of the logarithm on the controls gives {line.log_adjusted:+.3f}, or "
            f"{_share(math.expm1(min(line.log_adjusted, 700)))} (95% interval {low} to {high})."
        )
