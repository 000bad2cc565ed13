"""The charts of an audit's report."""

from lfitx._core.errors import InputError
from lfitx._pages.chart import Chart, Mark
from lfitx._pages.wording import group_text
from lfitx._workflows.findings.gaps import is_clear
from lfitx._workflows.findings.wording import body_text, group_weights, highest_first, lowest_first
from lfitx._workflows.report.effects import Gap, Part, Unit
from lfitx._workflows.report.report import Report
from lfitx._workflows.report.rules import Figures
from lfitx._workflows.report.strata import Pooled, Strata

_MOST_LINES = 20
_MOST_PARTS = 8
_AIP_SPAN = (-1, 1.05)  # AIP has no floor, and only its rises are of interest.
_NO_BASELINE = "AIP needs an audit with a baseline."


def bias_rules(report: Report, name: str, unit: Unit) -> Chart:
    """Show the effect inside each bias rule, and below a group's rules its effect elsewhere."""
    names, marks = [], []
    rules = [x for x in report.protected[name].where or () if x.unit == unit]
    for group in dict.fromkeys(x.group for x in rules):
        for x in (x for x in rules if x.group == group):
            names.append(f"{group_text(x.group)}, where {body_text(x.body)}")
            marks.append(_effect(unit, x.effect, x.low, x.high, flagged=True))
        names.append(f"{group_text(group)}, elsewhere")
        marks.append(_effect(unit, x.elsewhere, x.elsewhere_low, x.elsewhere_high))
    label = f"{_units(report, unit)}, with all else equal"
    return Chart(style="dots", label=label, names=names, series={"": marks}, line=0)


def gap_parts(report: Report, name: str, gap: Gap) -> Chart:
    """Show a whole gap, and below it the parts that add up to it."""
    parts, rest = largest_parts(gap)
    lines = [("whole gap", _effect(gap.unit, gap.gap))]
    for x in parts:
        lines.append(
            (x.attribute + " (proxy)" * x.proxy, _effect(gap.unit, x.effect, x.low, x.high))
        )
    if rest is not None:
        lines.append(("other columns", _effect(gap.unit, rest)))
    lines.append(("columns together", _effect(gap.unit, gap.combined)))
    clear = is_clear(report.protected[name], gap.low, gap.high)
    lines.append(
        ("all else equal", _effect(gap.unit, gap.direct, gap.low, gap.high, flagged=clear))
    )
    names, marks = zip(*lines, strict=True)
    against = f"{group_text(gap.group)} against {group_text(gap.reference)}"
    label = f"{_units(report, gap.unit)}, {against}"
    return Chart(style="bars", label=label, names=names, series={"": marks}, line=0)


def largest_parts(gap: Gap) -> tuple[list[Part], float | None]:
    """Give the parts that there is room for, and the sum of any others."""
    parts = sorted(gap.parts, key=lambda part: -abs(part.effect))
    rest = parts[_MOST_PARTS:]
    return parts[:_MOST_PARTS], sum(part.effect for part in rest) if rest else None


def stratum_gaps(report: Report, strata: Strata, pooled: Pooled) -> Chart:
    """Show one group's gap in each stratum, or in those where it is surest."""
    found = [(t, x) for t in strata.tables for x in t.gaps if x.group == pooled.group]
    if cut := len(found) > _MOST_LINES:
        found = sorted(found, key=lambda pair: pair[1].p_value)[:_MOST_LINES]
    against = f"{group_text(pooled.group)} against {group_text(pooled.reference)}"
    return Chart(
        style="dots",
        label=f"{_units(report, 'share')}, {against}" + f"; the {_MOST_LINES} surest gaps" * cut,
        names=[group_text(table.stratum) for table, _ in found],
        series={
            "": [_effect("share", x.gap, x.low, x.high, flagged=x.confirmed) for _, x in found]
        },
        line=0,
    )


def impact_ratios(report: Report, name: str) -> Chart:
    """Show the lowest ratios of an attribute or an intersection."""
    lines = lowest_first(report.comparisons[name].groups)[:_MOST_LINES]
    marks = []
    for line in lines:
        low, high = line.ratio_interval or (None, None)
        marks.append(Mark(line.impact_ratio, low, high, bool(line.flagged)))
    return Chart(
        style="dots",
        label="Impact ratio; the dashed line is four fifths",
        names=[group_text(line.group) for line in lines],
        series={"": marks},
        span=(0, 1),
        line=0.8,
    )


def direct_effects(report: Report, name: str) -> Chart:
    """Show each group's favorable rate less that of comparable rows."""
    direct = report.protected[name].direct
    lines, worse = direct.effects or (), direct.disfavored
    marks = [_effect("share", x.effect, *x.interval, flagged=x.group in worse) for x in lines]
    return Chart(
        style="dots",
        label=f"{_units(report, 'share')}, with all else equal",
        names=[group_text(line.group) for line in lines],
        series={"": marks},
        span=(-1, 1),
        line=0,
    )


def proxies(report: Report, name: str) -> Chart:
    """Show the columns that best reveal an attribute."""
    lines = report.protected[name].proxies[:6]
    return Chart(
        style="bars",
        label="Strength as a proxy",
        names=[line.attribute for line in lines],
        series={"": [Mark(line.strength) for line in lines]},
        span=(0, 1),
        clipped=True,
    )


def normalized_percentage(report: Report) -> Chart:
    """Show NP in both forms."""
    names = highest_first(report.weighted_np)[:_MOST_LINES]
    series = {"counted": _marks(names, report.np), "weighted": _marks(names, report.weighted_np)}
    return Chart(
        style="bars", label="NP: share of the rules' conditions", names=names, series=series
    )


def partial_weight(report: Report, name: str) -> Chart:
    """Show each group's share of weighted PW, in the favorable rules and in the others."""
    weights = dict(list(group_weights(report, name, weighted=True).items())[:_MOST_LINES])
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
    names = highest_first(report.weighted_aip)[:_MOST_LINES]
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


def _effect(unit: Unit, *figures: float | None, flagged: bool = False) -> Mark:
    scale = 100 if unit == "share" else 1
    value, low, high = (None if x is None else scale * x for x in (*figures, None, None)[:3])
    return Mark(value, low, high, flagged)


def _units(report: Report, unit: Unit) -> str:
    return "Points of the favorable rate" if unit == "share" else f"Difference in {report.target}"
