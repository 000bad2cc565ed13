"""Hide the rates of a few people, and those from which theirs would follow."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from lfitx._audit.evidence import Evidence
from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.shown import recount, shown_rates
from lfitx._audit.questions.groups.compute import answer
from lfitx._audit.questions.groups.evidence import of_gap
from lfitx._audit.questions.groups.raw_gaps import gap_figures
from lfitx._audit.questions.groups.record import GroupRate, Rates, RawGap
from lfitx._stats.raw_gaps import compare_rates
from lfitx._stats.shares import stored_rate

_HIDDEN = "the figures are hidden, to protect a few people"
_OF_REFERENCE = ("impact_ratio", "ratio_interval", "adverse_ratio", "z", "p_value")
_OWN = ("favorable_rows", "favorable_rate", "rate_interval", "flagged", "interval_below")


def hide(inquiry: Inquiry) -> Answers:
    """Give the rates of each attribute and intersection as they are shown."""
    report, shown = inquiry.report, shown_rates(inquiry)
    again = dict(answer(fewer)) if (fewer := recount(inquiry)) else {}
    for title, rates in report.each(Rates, crossed=True).items():
        if new := again.get(scope := report.scopes[title]):
            new = replace(new, groups=lines_recounted(rates.groups, new.groups))
            rates = recounted(rates, new, partial(of_gap, title))
        yield title, rates_shown(rates, partial(shown.shows, scope))


def recounted(whole: Rates, new: Rates, evidence: Callable[[Rates, RawGap], Evidence]) -> Rates:
    """Give the figures of fewer people with the verdicts on everyone, where the two agree."""
    rates = {x.group: stored_rate(x.favorable_rate, x.rate_interval) for x in new.groups}

    def gaps() -> Iterator[RawGap]:
        for old in whole.raw_gaps:
            if (ours := rates[old.group]) and (theirs := rates[old.reference]):
                test = compare_rates(ours, theirs)
                gap = replace(old, **gap_figures(ours, theirs), **test._asdict())
                if evidence(new, gap) == evidence(whole, old):
                    yield gap

    return replace(new, raw_gaps=tuple(gaps()))


def lines_recounted(whole: Sequence[GroupRate], new: Sequence[GroupRate]) -> tuple[GroupRate, ...]:
    """A group of which nobody is left keeps its counts. Its figures are among the hidden."""
    return tuple(y if y.favorable_rate is not None else x for x, y in zip(whole, new, strict=True))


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
