"""What the report says in answer."""

from collections.abc import Iterator

from lfitx._audit.finding import Finding
from lfitx._audit.questions.errors.record import ErrorGap
from lfitx._audit.questions.groups.record import Rates
from lfitx._audit.report import Report
from lfitx._audit.wording import interval, magnitude, people
from lfitx._pages.wording import group_text, p_text, percent

_LEVEL = 0.05
MEASURE_WORDS = {
    "false_negative_rate": ("Wrong refusals", "whose true outcome is good", "are refused"),
    "false_positive_rate": ("Wrong acceptances", "whose true outcome is bad", "are accepted"),
    "precision": ("Accepted people's results", "who are accepted", "turn out well"),
}
_BASE_RATES = (
    "Where the groups' true outcomes differ, no imperfect decision can be equal in its error "
    "rates, precision and calibration all at once."
)


def findings(report: Report) -> Iterator[Finding]:
    for name, rates in report.comparisons.items():
        if rates.errors is None:
            continue
        clear = [gap for gap in rates.error_gaps or () if gap.p_value <= _LEVEL]
        yield from (_finding(name, rates, gap) for gap in clear)
        if not rates.error_gaps:
            said = f"Error rates by {name} are shown, but no test compares them."
            yield Finding(severity="untested", headline=said, attribute=name, detail=rates.errors)
        elif not clear:
            widest = max(max(-gap.low, gap.high) for gap in rates.error_gaps)
            yield Finding(
                severity="note",
                headline=f"Error rates, precision and calibration do not clearly differ by {name}.",
                more=f"A gap of up to {magnitude(widest, 'share')} points would fit the data.",
                attribute=name,
                detail=rates.error_gaps,
            )


def _finding(name: str, rates: Rates, gap: ErrorGap) -> Finding:
    reach = f"{interval(gap.low, gap.high, 'share')}; {p_text(gap.p_value)}"
    if gap.measure == "calibration":
        headline = (
            f"The same score or decision means something else by {name}: {people(name, gap.group)} "
            f"turn out well {magnitude(gap.gap, 'share')} points "
            f"{'more' if gap.gap > 0 else 'less'} often than {people(name, gap.reference)} who "
            f"were rated alike ({reach})."
        )
        more = f"So the group is rated too {'harshly' if gap.gap > 0 else 'kindly'}. {_BASE_RATES}"
    else:
        subject, among, verb = MEASURE_WORDS[gap.measure]
        shares = {line.group: getattr(line, gap.measure).rate for line in rates.errors or ()}
        headline = (
            f"{subject} differ by {name}. Of those {among}, {percent(shares[gap.group])} of "
            f"{group_text(gap.group)} {verb}, against {percent(shares[gap.reference])} of "
            f"{group_text(gap.reference)}."
        )
        more = (
            f"That is a gap of {magnitude(gap.gap, 'share')} points ({reach}) in the "
            f"{gap.measure.replace('_', ' ')}, where positive means favorable."
        )
    return Finding(
        severity="alert", headline=headline, more=more, attribute=name, group=gap.group, detail=gap
    )
