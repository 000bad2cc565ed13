"""Hide the error rates of a few people."""

from dataclasses import replace
from functools import partial
from typing import TypeVar

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.shown import shown_rates
from lfitx._audit.questions.errors.record import ErrorRate, Errors, GroupErrors

R = TypeVar("R", bound=ErrorRate)
_RATES = ("error_rate", "false_negative_rate", "false_positive_rate", "precision")


def hide(inquiry: Inquiry) -> Answers:
    """Drop the line of a hidden group, whose very counts would tell its outcomes."""
    report, fewest = inquiry.report, inquiry.population.settings.hide_below
    for title, found in report.each(Errors, crossed=True).items():
        shows = partial(shown_rates(inquiry).shows, report.scopes[title])
        lines = {x.group: _line(x, fewest) for x in found.errors if shows(x.group)}
        gaps = tuple(
            gap
            for gap in found.error_gaps or ()
            if all(_has(lines.get(x), gap.measure) for x in (gap.group, gap.reference))
        )
        yield title, Errors(errors=tuple(lines.values()), error_gaps=gaps)


def _has(line: GroupErrors | None, measure: str) -> bool:
    return line is not None and (measure not in _RATES or getattr(line, measure).rate is not None)


def _line(line: GroupErrors, fewest: int) -> GroupErrors:
    def shown(rate: R) -> R:
        return rate if rate.rows >= fewest else replace(rate, rate=None, interval=None)

    rates = {name: shown(getattr(line, name)) for name in _RATES}
    return replace(line, **rates, calibration=tuple(map(shown, line.calibration or ())))
