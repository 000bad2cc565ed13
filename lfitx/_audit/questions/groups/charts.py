"""The charts of this question."""

from lfitx._audit.naming import label
from lfitx._audit.questions.groups.record import Rates
from lfitx._audit.questions.groups.sentences import lowest_first
from lfitx._audit.report import Report
from lfitx._pages.chart import MOST_LINES, Chart, Mark


def impact_ratios(report: Report, name: str) -> Chart:
    """Show the lowest ratios of an attribute or an intersection."""
    lines = lowest_first(report.of(Rates, name).groups)[:MOST_LINES]
    marks = []
    for line in lines:
        low, high = line.ratio_interval or (None, None)
        marks.append(Mark(line.impact_ratio, low, high, bool(line.flagged)))
    return Chart(
        style="dots",
        label="Impact ratio; the dashed line is four fifths",
        names=[label(report, name, line.group) for line in lines],
        series={"": marks},
        span=(0, 1),
        line=0.8,
    )
