"""The charts of this question."""

from lfitx._audit.questions.rules.record import Figures
from lfitx._audit.report import Report
from lfitx._audit.wording import group_weights, highest_first
from lfitx._core.errors import InputError
from lfitx._pages.chart import MOST_LINES, Chart, Mark

_AIP_SPAN = (-1, 1.05)  # AIP has no floor, and only its rises are of interest.


_NO_BASELINE = "AIP needs an audit with a baseline."


def normalized_percentage(report: Report) -> Chart:
    """Show NP in both forms."""
    names = highest_first(report.weighted_np)[:MOST_LINES]
    series = {"counted": _marks(names, report.np), "weighted": _marks(names, report.weighted_np)}
    return Chart(
        style="bars", label="NP: share of the rules' conditions", names=names, series=series
    )


def partial_weight(report: Report, name: str) -> Chart:
    """Show each group's share of weighted PW, in the favorable rules and in the others."""
    weights = dict(list(group_weights(report, name, weighted=True).items())[:MOST_LINES])
    good, other = (
        sum(x.weighted for x in report.pw if x.favorable is side) for side in (True, False)
    )
    series = {
        "favorable rules": [Mark(x.good / good if good else None) for x in weights.values()],
        "other rules": [Mark(x.other / other if other else None) for x in weights.values()],
    }
    return Chart(style="bars", label="Share of weighted PW", names=list(weights), series=series)


def absolute_increment(report: Report) -> Chart:
    """Show AIP in both forms, with its noise band as the whisker."""
    if report.aip is None or report.weighted_aip is None or (noise := report.aip_noise) is None:
        raise InputError(_NO_BASELINE)
    names = highest_first(report.weighted_aip)[:MOST_LINES]
    series = {
        "counted": _marks(names, report.aip, noise.low, noise.high),
        "weighted": _marks(names, report.weighted_aip, noise.weighted_low, noise.weighted_high),
    }
    label = "AIP against the baseline; the black line spans the noise"
    return Chart(
        style="bars", label=label, names=names, series=series, span=_AIP_SPAN, clipped=True
    )


def sweep(report: Report) -> Chart:
    """Show weighted AIP as inputs are added one at a time."""
    if report.sweep is None:
        raise InputError(_NO_BASELINE)
    steps = report.sweep.steps
    series = {a: [Mark(step.weighted_aip.get(a)) for step in steps] for a in steps[-1].weighted_aip}
    return Chart(
        style="curves",
        label="Weighted AIP; other inputs are grey",
        names=["protected only" if step.added is None else f"+ {step.added}" for step in steps],
        series=series,
        faint=[name for name in series if name not in report.protected],
        span=_AIP_SPAN,
        clipped=True,
    )


def _marks(names: list[str], values: Figures, *band: Figures) -> list[Mark]:
    low, high = band or ({}, {})
    return [Mark(values[name], low.get(name), high.get(name)) for name in names]
