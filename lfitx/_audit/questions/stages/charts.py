"""The chart of this question."""

from lfitx._audit.naming import label
from lfitx._audit.questions.stages.evidence import of_stage
from lfitx._audit.questions.stages.record import Stages
from lfitx._audit.report import Report
from lfitx._pages.chart import MOST_LINES, Chart, Mark


def stage_ratios(report: Report, name: str) -> Chart:
    """Show the ratios that were tested, stage by stage, and of each stage's the surest."""
    stages, names, marks = report.of(Stages, name).stages, [], []
    for stage in stages:
        gaps = sorted(stage.rates.raw_gaps, key=lambda gap: (gap.p_value, gap.z))
        for gap in [x for x in gaps if x.ratio is not None][: max(MOST_LINES // len(stages), 1)]:
            pair = " against ".join(label(report, name, x) for x in (gap.group, gap.reference))
            names.append(f"{stage.stage}: {pair}")
            low, high = gap.ratio_interval or (None, None)
            found = report.standings[of_stage(name, stage, gap)] == "alert"
            marks.append(Mark(gap.ratio, low, high, found))
    return Chart(
        style="dots",
        label="Impact ratio at each stage; the dashed line is four fifths",
        names=names,
        series={"": marks},
        span=(0, 1),
        line=0.8,
    )
