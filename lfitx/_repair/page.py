"""A repair's report.html."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

from lfitx._core.condition import value_text
from lfitx._core.model import ballot, describe
from lfitx._pages.page import render
from lfitx._program import Program
from lfitx._repair.report import RepairReport
from lfitx._repair.sentences import goal_sentence, ranged, rate_name, sentences, signed

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BLUE, _RED, _GREY = "#24578f", "#a3201a", "#566170"


def page(report: RepairReport, program: Program) -> str:
    """Write the page."""
    vote = ballot(program, report.target)
    return render(
        "_repair/repair.html",
        report=report,
        goal=goal_sentence(report),
        columns=column_names(report),
        signed=signed,
        sentences=list(sentences(report)),
        rates=list(rate_tables(report)),
        chart=_front_chart(report),
        rules=[(describe(program, rule), rule) for rule in program.rules],
        tie=value_text(vote.target.labels[vote.preference[0]]),
        ranged=ranged,
    )


def column_names(report: RepairReport) -> list[str]:
    """Name what a table sets side by side: the yardstick and the program."""
    if report.against is None:
        return ["Baseline", "Repaired"]
    return ["In use", "Alternative" if report.succeeded else "Best candidate"]


def rate_tables(report: RepairReport) -> Iterator[tuple[str, list[list[str]]]]:
    """Give each rate's name, and for each group its test rows and its rate before and after."""
    before = report.baseline.groups if report.against is None else report.against.rates
    pairs = zip(before, report.repaired.groups, strict=True)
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
    against = report.against
    others = [
        point for point in (against.candidates if against else report.front) if not point.chosen
    ]
    height = "accuracy" if against else "mcc"
    ratios, heights = [p.ratio for p in others], [getattr(p, height) for p in others]
    axes.plot(ratios, heights, "o", c=_BLUE, markersize=4, label="others")
    shown = (against or report.baseline, report.repaired)
    styles = zip(shown, "sD", (_GREY, _RED), column_names(report), strict=True)
    for figures, marker, color, label in styles:
        x, y = figures.ratio, getattr(figures, height)
        axes.plot(x.interval, [y.value] * 2, [x.value] * 2, y.interval, c=color, lw=1)
        axes.plot(x.value, y.value, marker, c=color, label=label.lower())
    dashed: dict[str, Any] = {"c": _GREY, "linestyle": "--", "linewidth": 1}
    if against is None:
        axes.axvline(report.min_ratio, label="wanted", **dashed)
        axes.set_ylabel("MCC (1 is always right)")
        axes.set_ylim(bottom=min(axes.get_ylim()[0], 0), top=axes.get_ylim()[1] + 0.05)
    else:
        axes.axhline(against.accuracy.value - against.tolerance, label="tolerance", **dashed)
        axes.set_ylabel("Right decisions")
        axes.yaxis.set_major_formatter("{x:.1%}")
    axes.set_xlabel("Ratio (1 is equal rates)")
    axes.set_xlim(right=1.02)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=4, frameon=False, columnspacing=1)
    return figure
