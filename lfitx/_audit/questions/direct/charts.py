"""The charts of this question."""

from lfitx._audit.marks import axis_label, effect_mark
from lfitx._audit.naming import label
from lfitx._audit.questions.direct.record import DirectEffect
from lfitx._audit.report import Report
from lfitx._pages.chart import Chart


def direct_effects(report: Report, name: str) -> Chart:
    """Show each group's favorable rate less that of comparable rows."""
    direct = report.of(DirectEffect, name).direct
    lines, worse = direct.effects or (), direct.disfavored
    marks = [effect_mark("share", x.effect, *x.interval, flagged=x.group in worse) for x in lines]
    return Chart(
        style="dots",
        label=f"{axis_label(report, 'share')}, with all else equal",
        names=[label(report, name, line.group) for line in lines],
        series={"": marks},
        span=(-1, 1),
        line=0,
    )
