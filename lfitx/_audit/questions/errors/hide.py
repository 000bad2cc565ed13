"""Hide the error rates of a few people."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeVar

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.shown import recount, shown_rates
from lfitx._audit.questions.errors.compute import answer
from lfitx._audit.questions.errors.record import ErrorGap, ErrorRate, Errors, GroupErrors
from lfitx._stats.shares import difference, stored_rate

R = TypeVar("R", bound=ErrorRate)
_RATES = ("error_rate", "false_negative_rate", "false_positive_rate", "precision")


def hide(inquiry: Inquiry) -> Answers:
    """Drop the line of a hidden group, whose very counts would tell its outcomes."""
    report, fewest = inquiry.report, inquiry.population.settings.hide_below
    again = dict(answer(fewer)) if (fewer := recount(inquiry)) else {}
    for title, found in report.each(Errors, crossed=True).items():
        if new := again.get(report.scopes[title]):
            found = replace(new, error_gaps=tuple(_between(new, found.error_gaps or ())))
        shows = partial(shown_rates(inquiry).shows, report.scopes[title])
        lines = {x.group: _line(x, fewest) for x in found.errors if shows(x.group)}
        gaps = tuple(
            gap
            for gap in found.error_gaps or ()
            if all(_has(lines.get(x), gap.measure) for x in (gap.group, gap.reference))
        )
        yield title, Errors(errors=tuple(lines.values()), error_gaps=gaps)


def _between(new: Errors, gaps: Iterable[ErrorGap]) -> Iterator[ErrorGap]:
    """Measure the gaps between the lines that are shown. Their tests are still of everyone."""
    lines = {line.group: line for line in new.errors}
    for gap in gaps:
        if gap.measure not in _RATES:
            yield gap
            continue
        ends = (getattr(lines[x], gap.measure) for x in (gap.group, gap.reference))
        ours, theirs = (stored_rate(x.rate, x.interval) for x in ends)
        if ours and theirs:
            apart = difference(ours, theirs)
            yield replace(gap, gap=apart.value, low=apart.low, high=apart.high)


def _has(line: GroupErrors | None, measure: str) -> bool:
    return line is not None and (measure not in _RATES or getattr(line, measure).rate is not None)


def _line(line: GroupErrors, fewest: int) -> GroupErrors:
    def shown(rate: R) -> R:
        return rate if rate.rows >= fewest else replace(rate, rate=None, interval=None)

    rates = {name: shown(getattr(line, name)) for name in _RATES}
    return replace(line, **rates, calibration=tuple(map(shown, line.calibration or ())))
