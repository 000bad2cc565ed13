"""Effects as marks on a chart."""

from lfitx._audit.report import Report, Unit
from lfitx._pages.chart import Mark


def effect_mark(unit: Unit, *figures: float | None, flagged: bool = False) -> Mark:
    """Mark a figure and its interval. A share is shown in points."""
    scale = 100 if unit == "share" else 1
    value, low, high = (None if x is None else scale * x for x in (*figures, None, None)[:3])
    return Mark(value, low, high, flagged)


def axis_label(report: Report, unit: Unit) -> str:
    """Say what the marks measure."""
    if unit == "amount":
        return f"Difference in {report.target}"
    rate = "share beyond the median" if report.favorable.by_amount else "favorable rate"
    return f"Points of the {rate}"
