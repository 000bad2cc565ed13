"""The charts of this question."""

from lfitx._audit.marks import axis_label, effect_mark
from lfitx._audit.report import Report
from lfitx._pages.chart import Chart
from lfitx._pages.wording import group_text


def direct_effects(report: Report, name: str) -> Chart:
    """Show each group's favorable rate less that of comparable rows."""
    direct = report.views[name].direct
    lines, worse = direct.effects or (), direct.disfavored
    marks = [effect_mark("share", x.effect, *x.interval, flagged=x.group in worse) for x in lines]
    return Chart(
        style="dots",
        label=f"{axis_label(report, 'share')}, with all else equal",
        names=[group_text(line.group) for line in lines],
        series={"": marks},
        span=(-1, 1),
        line=0,
    )
