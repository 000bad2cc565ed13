"""The charts of this question."""

from lfitx._audit.marks import axis_label, effect_mark
from lfitx._audit.report import Report, Unit
from lfitx._audit.wording import body_text
from lfitx._pages.chart import Chart
from lfitx._pages.wording import group_text


def bias_rules(report: Report, name: str, unit: Unit) -> Chart:
    """Show the effect inside each bias rule, and below a group's rules its effect elsewhere."""
    names, marks = [], []
    rules = [x for x in report.views[name].where or () if x.unit == unit]
    for group in dict.fromkeys(x.group for x in rules):
        for x in (x for x in rules if x.group == group):
            names.append(f"{group_text(x.group)}, where {body_text(x.body)}")
            marks.append(effect_mark(unit, x.effect, x.low, x.high, flagged=True))
        names.append(f"{group_text(group)}, elsewhere")
        marks.append(effect_mark(unit, x.elsewhere, x.elsewhere_low, x.elsewhere_high))
    label = f"{axis_label(report, unit)}, with all else equal"
    return Chart(style="dots", label=label, names=names, series={"": marks}, line=0)
