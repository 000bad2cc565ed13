"""The chart of this question."""

from lfitx._audit.naming import label
from lfitx._audit.questions.stages.evidence import groups_found
from lfitx._audit.questions.stages.record import Stages
from lfitx._audit.report import Report
from lfitx._pages.chart import MOST_LINES, Chart, Mark


def stage_ratios(report: Report, name: str) -> Chart:
    """Show the impact ratios stage by stage, as many of the lowest as there is room for."""
    stages, names, marks = report.of(Stages, name).stages, [], []
    for stage in stages:
        found = groups_found(report, name, stage)
        lines = [x for x in stage.rates.groups if x.impact_ratio is not None]
        lines.sort(key=lambda x: (x.group not in found, x.impact_ratio))
        for line in lines[: max(MOST_LINES // len(stages), 2)]:
            names.append(f"{stage.stage}: {label(report, name, line.group)}")
            low, high = line.ratio_interval or (None, None)
            marks.append(Mark(line.impact_ratio, low, high, line.group in found))
    return Chart(
        style="dots",
        label="Impact ratio at each stage; the dashed line is four fifths",
        names=names,
        series={"": marks},
        span=(0, 1),
        line=0.8,
    )
