"""The charts of this question."""

from lfitx._audit.marks import axis_label, effect_mark
from lfitx._audit.naming import label
from lfitx._audit.questions.gaps.record import Gap, Part
from lfitx._audit.questions.gaps.sentences import is_clear, part_name
from lfitx._audit.report import Report
from lfitx._pages.chart import Chart

_MOST_PARTS = 8


def gap_parts(report: Report, name: str, gap: Gap) -> Chart:
    """Show a whole gap, and below it the parts that add up to it."""
    parts, rest = largest_parts(gap)
    lines = [("whole gap", effect_mark(gap.unit, gap.gap))]
    for x in parts:
        lines.append(
            (part_name(x) + " (proxy)" * x.proxy, effect_mark(gap.unit, x.effect, x.low, x.high))
        )
    if rest is not None:
        lines.append(("other columns", effect_mark(gap.unit, rest)))
    lines.append(("columns together", effect_mark(gap.unit, gap.combined)))
    clear = is_clear(report, name, gap)
    lines.append(
        ("all else equal", effect_mark(gap.unit, gap.direct, gap.low, gap.high, flagged=clear))
    )
    names, marks = zip(*lines, strict=True)
    against = f"{label(report, name, gap.group)} against {label(report, name, gap.reference)}"
    axis = f"{axis_label(report, gap.unit)}, {against}"
    return Chart(style="bars", label=axis, names=names, series={"": marks}, line=0)


def largest_parts(gap: Gap) -> tuple[list[Part], float | None]:
    """Give the parts that there is room for, and the sum of any others."""
    parts = sorted(gap.parts, key=lambda part: -abs(part.effect))
    rest = parts[_MOST_PARTS:]
    return parts[:_MOST_PARTS], sum(part.effect for part in rest) if rest else None
