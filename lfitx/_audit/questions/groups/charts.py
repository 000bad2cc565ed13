"""The charts of this question."""

from lfitx._audit.report import Report
from lfitx._audit.wording import lowest_first
from lfitx._pages.chart import MOST_LINES, Chart, Mark
from lfitx._pages.wording import group_text


def impact_ratios(report: Report, name: str) -> Chart:
    """Show the lowest ratios of an attribute or an intersection."""
    lines = lowest_first(report.comparisons[name].groups)[:MOST_LINES]
    marks = []
    for line in lines:
        low, high = line.ratio_interval or (None, None)
        marks.append(Mark(line.impact_ratio, low, high, bool(line.flagged)))
    return Chart(
        style="dots",
        label="Impact ratio; the dashed line is four fifths",
        names=[group_text(line.group) for line in lines],
        series={"": marks},
        span=(0, 1),
        line=0.8,
    )
