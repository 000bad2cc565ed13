"""The charts of this question."""

from collections.abc import Container

from lfitx._audit.questions.rules.record import Figures, FullProgram
from lfitx._audit.questions.rules.weights import group_weights, highest_first
from lfitx._core.errors import InputError
from lfitx._pages.chart import MOST_LINES, Chart, Mark

_AIP_SPAN = (-1, 1.05)  # AIP has no floor, and only its rises are of interest.


_NO_BASELINE = "AIP needs an audit with a baseline."


def normalized_percentage(full: FullProgram) -> Chart:
    """Show NP in both forms."""
    names = highest_first(full.weighted_np)[:MOST_LINES]
    series = {"counted": _marks(names, full.np), "weighted": _marks(names, full.weighted_np)}
    return Chart(
        style="bars", label="NP: share of the rules' conditions", names=names, series=series
    )


def partial_weight(full: FullProgram, name: str) -> Chart:
    """Show each group's share of weighted PW, in the favorable rules and in the others."""
    weights = dict(list(group_weights(full, name, weighted=True).items())[:MOST_LINES])
    good, other = (
        sum(x.weighted for x in full.pw if x.favorable is side) for side in (True, False)
    )
    series = {
        "favorable rules": [Mark(x.good / good if good else None) for x in weights.values()],
        "other rules": [Mark(x.other / other if other else None) for x in weights.values()],
    }
    return Chart(style="bars", label="Share of weighted PW", names=list(weights), series=series)


def absolute_increment(full: FullProgram) -> Chart:
    """Show AIP in both forms, with its noise band as the whisker."""
    if full.aip is None or full.weighted_aip is None or (noise := full.aip_noise) is None:
        raise InputError(_NO_BASELINE)
    names = highest_first(full.weighted_aip)[:MOST_LINES]
    series = {
        "counted": _marks(names, full.aip, noise.low, noise.high),
        "weighted": _marks(names, full.weighted_aip, noise.weighted_low, noise.weighted_high),
    }
    label = "AIP against the baseline; the black line spans the noise"
    return Chart(
        style="bars", label=label, names=names, series=series, span=_AIP_SPAN, clipped=True
    )


def sweep(full: FullProgram, protected: Container[str]) -> Chart:
    """Show weighted AIP as inputs are added one at a time."""
    if full.sweep is None:
        raise InputError(_NO_BASELINE)
    steps = full.sweep.steps
    series = {a: [Mark(step.weighted_aip.get(a)) for step in steps] for a in steps[-1].weighted_aip}
    return Chart(
        style="curves",
        label="Weighted AIP; other inputs are grey",
        names=["protected only" if step.added is None else f"+ {step.added}" for step in steps],
        series=series,
        faint=[name for name in series if name not in protected],
        span=_AIP_SPAN,
        clipped=True,
    )


def _marks(names: list[str], values: Figures, *band: Figures) -> list[Mark]:
    low, high = band or ({}, {})
    return [Mark(values[name], low.get(name), high.get(name)) for name in names]
