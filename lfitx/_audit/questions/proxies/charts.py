"""The charts of this question."""

from lfitx._audit.questions.proxies.record import Proxies
from lfitx._audit.report import Report
from lfitx._pages.chart import Chart, Mark


def proxies(report: Report, name: str) -> Chart:
    """Show the columns that best reveal an attribute."""
    lines = report.of(Proxies, name).proxies[:6]
    return Chart(
        style="bars",
        label="Strength as a proxy",
        names=[line.attribute for line in lines],
        series={"": [Mark(line.strength) for line in lines]},
        span=(0, 1),
        clipped=True,
    )
