"""The charts of this question."""

from lfitx._audit.marks import axis_label, effect_mark
from lfitx._audit.questions.strata.record import Pooled, Strata
from lfitx._audit.report import Report
from lfitx._pages.chart import MOST_LINES, Chart
from lfitx._pages.wording import group_text


def stratum_gaps(report: Report, strata: Strata, pooled: Pooled) -> Chart:
    """Show one group's gap in each stratum, or in those where it is surest."""
    found = [(t, x) for t in strata.tables for x in t.gaps if x.group == pooled.group]
    if cut := len(found) > MOST_LINES:
        found = sorted(found, key=lambda pair: pair[1].p_value)[:MOST_LINES]
    against = f"{group_text(pooled.group)} against {group_text(pooled.reference)}"
    return Chart(
        style="dots",
        label=f"{axis_label(report, 'share')}, {against}" + f"; the {MOST_LINES} surest gaps" * cut,
        names=[group_text(table.stratum) for table, _ in found],
        series={
            "": [effect_mark("share", x.gap, x.low, x.high, flagged=x.confirmed) for _, x in found]
        },
        line=0,
    )
