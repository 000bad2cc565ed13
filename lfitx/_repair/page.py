"""A repair's report.html."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from lfitx._core.condition import value_text
from lfitx._core.model import ballot, describe
from lfitx._pages.page import render
from lfitx._program import Program
from lfitx._repair.report import RepairReport
from lfitx._repair.sentences import ranged, rate_name, sentences

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BLUE, _RED, _GREY = "#24578f", "#a3201a", "#566170"


def page(report: RepairReport, program: Program) -> str:
    """Write the page."""
    vote = ballot(program, report.target)
    return render(
        "_repair/repair.html",
        report=report,
        sentences=list(sentences(report)),
        rates=list(rate_tables(report)),
        chart=_front_chart(report),
        rules=[(describe(program, rule), rule) for rule in program.rules],
        tie=value_text(vote.target.labels[vote.preference[0]]),
        ranged=ranged,
    )


def rate_tables(report: RepairReport) -> Iterator[tuple[str, list[list[str]]]]:
    """Give each rate's name, and for each group its test rows and its rate before and after."""
    pairs = zip(report.baseline.groups, report.repaired.groups, strict=True)
    for measure, lines in groupby(pairs, key=lambda pair: pair[0].measure):
        table = [
            [new.group, f"{new.rows:,}", ranged(old.rate, ".1%"), ranged(new.rate, ".1%")]
            for old, new in lines
        ]
        yield rate_name(report, measure), table


def _front_chart(report: RepairReport) -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.4, 3.4), layout="constrained")
    axes = figure.add_subplot()
    others = [point for point in report.front if not point.chosen]
    axes.plot([p.ratio for p in others], [p.mcc for p in others], "o", c=_BLUE, label="others")
    for figures, marker, color, label in (
        (report.baseline, "s", _GREY, "baseline"),
        (report.repaired, "D", _RED, "repaired"),
    ):
        ratio, mcc = figures.ratio, figures.mcc
        axes.plot(ratio.interval, [mcc.value] * 2, [ratio.value] * 2, mcc.interval, c=color, lw=1)
        axes.plot(ratio.value, mcc.value, marker, c=color, label=label)
    axes.axvline(report.min_ratio, c=_GREY, linestyle="--", linewidth=1, label="wanted")
    axes.set(xlabel="Ratio (1 is equal rates)", ylabel="MCC (1 is always right)")
    axes.set_xlim(right=1.02)
    axes.set_ylim(bottom=min(axes.get_ylim()[0], 0), top=axes.get_ylim()[1] + 0.05)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=4, frameon=False, columnspacing=1)
    return figure
