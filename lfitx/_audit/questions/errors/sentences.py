"""What the report says in answer."""

from collections.abc import Iterator
from functools import partial

from lfitx._audit.evidence import Severity
from lfitx._audit.finding import Finding
from lfitx._audit.naming import people
from lfitx._audit.questions.errors.evidence import of_gap
from lfitx._audit.questions.errors.record import ErrorGap, Errors
from lfitx._audit.report import Report
from lfitx._audit.wording import interval, magnitude
from lfitx._pages.wording import p_text, percent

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
    """Give each measure that differs, and a sentence on calibration whether it does or not."""
    for title, found in report.each(Errors, crossed=True).items():
        finding = partial(Finding, attribute=title)
        gaps = sorted(found.error_gaps or (), key=lambda gap: gap.p_value)
        clear = [gap for gap in gaps if report.standings[of_gap(title, gap)] == "alert"]
        scope = report.scopes[title]
        new = len(scope) == 1 or all(report.verdict("errors", x) != "found" for x in scope)
        for gap in clear:
            headline, more = _difference(report, title, found, gap)
            brief = headline * (new and (gap is clear[0] or gap.measure == "calibration"))
            yield finding(
                severity="alert",
                headline=headline,
                more=more,
                brief=brief,
                group=gap.group,
                detail=gap,
            )
        rates = [gap for gap in gaps if gap.measure != "calibration"]
        hidden = not clear and report.verdict("errors", title) == "found"
        if rates and not hidden and not set(rates) & set(clear):
            said = f"Error rates and precision do not clearly differ by {title}."
            more = _missed(rates)
            brief = f"{said} {more}" * (len(scope) == 1)
            yield finding(
                severity="note", headline=said, more=more, brief=brief, detail=tuple(rates)
            )
        for gap in (x for x in gaps if x not in rates and x not in clear and len(scope) == 1):
            said = (
                f"Calibration does not clearly differ by {title}: people who were rated alike "
                "turn out well about as often in each group."
            )
            severity: Severity = "explanation" if clear else "note"
            more = f"{_missed([gap])} {_BASE_RATES}" if clear else _missed([gap])
            yield finding(severity=severity, headline=said, more=more, brief=said, detail=gap)
        if not gaps and not hidden:
            said = f"Error rates by {title} are shown, but no test compares them."
            yield finding(severity="untested", headline=said, detail=found.errors)


def _missed(gaps: list[ErrorGap]) -> str:
    widest = max(max(-gap.low, gap.high) for gap in gaps)
    return f"A gap of up to {magnitude(widest, 'share')} points could have been missed."


def _difference(report: Report, title: str, found: Errors, gap: ErrorGap) -> tuple[str, str]:
    who, others = (people(report, title, group) for group in (gap.group, gap.reference))
    size = f"{magnitude(gap.gap, 'share')} points"
    reach = f"{interval(gap.low, gap.high, 'share')}; {p_text(gap.p_value)}"
    if gap.measure == "calibration":
        return (
            f"Calibration differs by {title}: {who} turn out well {size} "
            f"{'more' if gap.gap > 0 else 'less'} often ({reach}) than {others} who were "
            "rated alike.",
            f"So the group is rated too {'harshly' if gap.gap > 0 else 'kindly'}. {_BASE_RATES}",
        )
    subject, among, verb = MEASURE_WORDS[gap.measure]
    shares = {line.group: getattr(line, gap.measure).rate for line in found.errors}
    return (
        f"{subject} differ by {title}. Of those {among}, {percent(shares[gap.group])} of {who} "
        f"{verb}, against {percent(shares[gap.reference])} of {others}.",
        f"That is a gap of {size} ({reach}) in the {gap.measure.replace('_', ' ')}, where "
        "positive means favorable.",
    )
