"""Hide the rates of a few people, and those from which theirs would follow."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.shown import shown_rates
from lfitx._audit.questions.groups.record import GroupRate, Rates

_HIDDEN = "the figures are hidden, to protect a few people"
_OF_REFERENCE = ("impact_ratio", "ratio_interval", "adverse_ratio", "z", "p_value")
_OWN = ("favorable_rows", "favorable_rate", "rate_interval", "flagged", "interval_below")


def hide(inquiry: Inquiry) -> Answers:
    """Give the rates of each attribute and intersection as they are shown."""
    report, shown = inquiry.report, shown_rates(inquiry)
    for title, rates in report.each(Rates, crossed=True).items():
        yield title, rates_shown(rates, partial(shown.shows, report.scopes[title]))


def rates_shown(rates: Rates, shows: Callable[..., bool]) -> Rates:
    """Keep the figures of the groups that ``shows`` allows, and the counts of all."""
    gaps = tuple(x for x in rates.raw_gaps if shows(x.group, x.reference))
    return replace(rates, groups=lines_shown(rates.groups, shows), raw_gaps=gaps)


def lines_shown(lines: Sequence[GroupRate], shows: Callable[..., bool]) -> tuple[GroupRate, ...]:
    """A shortfall tells the rate of everyone, and a ratio that of the reference."""
    if shows(*(line.group for line in lines)):
        return tuple(lines)
    compared = shows(*(line.group for line in lines if line.is_reference))

    def shown(line: GroupRate) -> GroupRate:
        if compared and shows(line.group):
            return replace(line, shortfall=None)
        blank = ("shortfall", *_OF_REFERENCE, *(_OWN[3:] if shows(line.group) else _OWN))
        return replace(line, undefined=_HIDDEN, **dict.fromkeys(blank))  # type: ignore[arg-type]

    return tuple(map(shown, lines))
