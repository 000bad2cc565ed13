"""The charts of this question."""

from lfitx._audit.marks import axis_label, effect_mark
from lfitx._audit.naming import body_text, label
from lfitx._audit.questions.where.record import BiasRules
from lfitx._audit.report import Report, Unit
from lfitx._pages.chart import Chart


def bias_rules(report: Report, name: str, unit: Unit) -> Chart:
    """Show the effect inside each bias rule, and below a group's rules its effect elsewhere."""
    names, marks = [], []
    found = report.get(BiasRules, name)
    rules = [x for x in (found.where if found else ()) if x.unit == unit]
    for group in dict.fromkeys(x.group for x in rules):
        for x in (x for x in rules if x.group == group):
            names.append(f"{label(report, name, x.group)}, where {body_text(report, x.body)}")
            marks.append(effect_mark(unit, x.effect, x.low, x.high, flagged=True))
        names.append(f"{label(report, name, group)}, elsewhere")
        marks.append(effect_mark(unit, x.elsewhere, x.elsewhere_low, x.elsewhere_high))
    axis = f"{axis_label(report, unit)}, with all else equal"
    return Chart(style="dots", label=axis, names=names, series={"": marks}, line=0)
