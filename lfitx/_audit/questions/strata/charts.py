"""The charts of this question."""

from lfitx._audit.marks import axis_label, effect_mark
from lfitx._audit.naming import label
from lfitx._audit.questions.amounts.record import Amount
from lfitx._audit.questions.strata.record import Pooled, PooledAmount, Strata, Stratum
from lfitx._audit.report import Report
from lfitx._pages.chart import MOST_LINES, Chart, Mark


def stratum_gaps(report: Report, name: str, strata: Strata, pooled: Pooled) -> Chart:
    """Show one group's gap in the rates of each stratum."""
    lines = [
        (x.p_value, table, effect_mark("share", x.gap, x.low, x.high, flagged=x.confirmed))
        for table in strata.tables
        for x in table.gaps
        if x.group == pooled.group
    ]
    return _chart(
        report, strata, lines, f"{axis_label(report, 'share')}, {_pair(report, name, pooled)}"
    )


def stratum_amounts(report: Report, name: str, strata: Strata, pooled: PooledAmount) -> Chart:
    """Show one group's gap in the mean of each stratum: in percent, if all have that."""
    found = [(t, x) for t in strata.tables for x in t.amounts or () if x.group == pooled.group]
    shares = all(x.mean_gap is not None for _, x in found)

    def mark(x: Amount) -> Mark:
        if shares:
            return effect_mark("share", x.mean_gap, *x.mean_gap_interval or (), flagged=x.confirmed)
        return Mark(x.mean - x.reference_mean, flagged=x.confirmed)

    lines = [(1.0 if x.p_value is None else x.p_value, table, mark(x)) for table, x in found]
    units = f"Percent of mean {report.target}" if shares else axis_label(report, "amount")
    return _chart(report, strata, lines, f"{units}, {_pair(report, name, pooled)}")


def _pair(report: Report, name: str, pooled: Pooled | PooledAmount) -> str:
    return " against ".join(label(report, name, x) for x in (pooled.group, pooled.reference))


def _chart(
    report: Report, strata: Strata, lines: list[tuple[float, Stratum, Mark]], axis: str
) -> Chart:
    if cut := len(lines) > MOST_LINES:
        lines = sorted(lines, key=lambda line: line[0])[:MOST_LINES]
    return Chart(
        style="dots",
        label=axis + f"; the {MOST_LINES} surest gaps" * cut,
        names=[label(report, strata.attributes, table.stratum) for _, table, _ in lines],
        series={"": [mark for *_, mark in lines]},
        line=0,
    )
