"""Are the decisions wrong more often for one group than for another?"""

from collections.abc import Iterator

import pandas as pd

from lfitx._pages.tables import group_cell, tabulate
from lfitx._pages.wording import group_text, p_text, percent
from lfitx._workflows.findings.topic import Finding, Topic
from lfitx._workflows.findings.wording import interval, magnitude, people
from lfitx._workflows.report.groups import BandRate, ErrorGap, GroupErrors, Rates
from lfitx._workflows.report.report import Report

_LEVEL = 0.05
_WORDS = {
    "false_negative_rate": ("Wrong refusals", "whose true outcome is good", "are refused"),
    "false_positive_rate": ("Wrong acceptances", "whose true outcome is bad", "are accepted"),
    "precision": ("Accepted people's results", "who are accepted", "turn out well"),
}
_BASE_RATES = (
    "Where the groups' true outcomes differ, no imperfect decision can be equal in its error "
    "rates, precision and calibration all at once."
)


def _findings(report: Report) -> Iterator[Finding]:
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
        subject, among, verb = _WORDS[gap.measure]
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


def _lines(report: Report) -> dict[str, tuple[GroupErrors, ...]]:
    return {name: rates.errors or () for name, rates in report.comparisons.items()}


def _calibration(report: Report) -> pd.DataFrame:
    lines = _lines(report)
    bands = {k: [band for x in xs for band in x.calibration or ()] for k, xs in lines.items()}
    groups = [group_cell(x.group) for xs in lines.values() for x in xs for _ in x.calibration or ()]
    table = tabulate(BandRate, bands)
    table.insert(1, "group", pd.Series(groups, dtype=object))
    return table[["attribute", "group", "band", "rows", "rate", "low", "high"]]


TOPIC = Topic(
    name="errors",
    title="Are mistakes shared evenly?",
    findings=_findings,
    tables={
        "errors": lambda r: tabulate(GroupErrors, _lines(r)).drop(columns="calibration"),
        "error_gaps": lambda r: tabulate(
            ErrorGap, {k: x.error_gaps for k, x in r.comparisons.items()}
        ),
        "calibration": _calibration,
    },
    facts={
        "error_rate(Attribute, Measure, Group, Rate, Rows)": lambda report: [
            (rates.attributes or name, measure, x.group, share.rate, share.rows)
            for name, rates in report.comparisons.items()
            for x in rates.errors or ()
            for measure in _WORDS
            if (share := getattr(x, measure))
        ],
        "error_gap(Attribute, Measure, Group, Other, Gap, P)": lambda report: [
            (rates.attributes or name, x.measure, x.group, x.reference, x.gap, x.p_value)
            for name, rates in report.comparisons.items()
            for x in rates.error_gaps or ()
        ],
    },
    gate="errors",
    needs="truth",
)
