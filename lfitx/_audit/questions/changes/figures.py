"""The figures that two audits are compared by, rebuilt from their reports at any level."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import Any

from scipy.special import ndtri

from lfitx._audit.questions.amounts.compute import mean_gap
from lfitx._audit.questions.amounts.record import Amounts, GroupAmounts
from lfitx._audit.questions.errors.record import Errors, GroupErrors
from lfitx._audit.questions.gaps.record import Gap, Gaps
from lfitx._audit.questions.groups.record import GroupRate, Rates
from lfitx._audit.questions.strata.record import Strata, WithinStrata
from lfitx._audit.report import Report
from lfitx._population.groups import Group
from lfitx._stats.regression import as_ratio
from lfitx._stats.shares import Z_95, Estimate, Rate, difference, ratio, stored_rate


@dataclass(frozen=True)
class AuditedPart:
    """What one audit says of an attribute, an intersection or a stratum."""

    groups: tuple[GroupRate, ...]
    quartiles: tuple[GroupAmounts, ...] = ()
    gaps: tuple[Gap, ...] = ()
    errors: tuple[GroupErrors, ...] = ()
    strata: Strata | None = None
    by_rate: bool = True

    @cached_property
    def judged(self) -> list[Group]:
        """The groups that are large enough to compare."""
        return [line.group for line in self.groups if line.not_judged is None]

    def rate(self, group: Group, level: float) -> Rate | None:
        """Give a group's favorable rate."""
        lines = (line for line in self.groups if line.group == group)
        return next((stored_rate(x.favorable_rate, x.rate_interval, level) for x in lines), None)

    def reordered(self, order: Sequence[int]) -> "AuditedPart":
        """Put the values of an intersection's groups in another order."""

        def renamed(lines: tuple[Any, ...]) -> tuple[Any, ...]:
            whole = [x for x in lines if isinstance(x.group, tuple) and len(x.group) == len(order)]
            return tuple(replace(x, group=tuple(x.group[at] for at in order)) for x in whole)

        if len(order) == 1:
            return self
        return replace(self, groups=renamed(self.groups), errors=renamed(self.errors))


Figure = Callable[[AuditedPart, Group, Group, float], Estimate | None]
"""Gives a group's figure against a reference, with the interval of some level, if it has one."""


def part_of(report: Report, title: str) -> AuditedPart:
    """Gather the records of one attribute or intersection."""
    amounts, gaps = report.get(Amounts, title), report.get(Gaps, title)
    errors, strata = report.get(Errors, title), report.get(WithinStrata, title)
    return AuditedPart(
        groups=report.of(Rates, title).groups,
        quartiles=amounts.quartiles if amounts else (),
        gaps=gaps.gaps if gaps else (),
        errors=errors.errors if errors else (),
        strata=strata.strata if strata else None,
    )


def _stretch(level: float) -> float:
    return float(ndtri(1 - level / 2)) / Z_95


def _impact_ratio(part: AuditedPart, group: Group, other: Group, level: float) -> Estimate | None:
    ours, theirs = (part.rate(each, level) for each in (group, other))
    return ratio(ours, theirs) if part.by_rate and ours and theirs and theirs.value else None


def _mean_gap(part: AuditedPart, group: Group, other: Group, level: float) -> Estimate | None:
    lines = {line.group: line for line in part.quartiles}
    both = lines.keys() >= {group, other}
    return mean_gap(lines[group], lines[other], _stretch(level)) if both else None


def _direct(part: AuditedPart, group: Group, other: Group, level: float) -> Estimate | None:
    return None if _positive_mean(part, other) else _adjusted(part, group, other, level)


def _direct_share(part: AuditedPart, group: Group, other: Group, level: float) -> Estimate | None:
    """Give the gap as a share of the reference's mean, which a raise for everyone leaves alone."""
    mean, gap = _positive_mean(part, other), _adjusted(part, group, other, level)
    return Estimate(gap.value / mean, gap.low / mean, gap.high / mean) if mean and gap else None


def _positive_mean(part: AuditedPart, group: Group) -> float | None:
    lines = (x for x in part.quartiles if x.group == group)
    return next((x.mean for x in lines if x.mean_interval and x.mean_interval[0] > 0), None)


def _adjusted(part: AuditedPart, group: Group, other: Group, level: float) -> Estimate | None:
    known = {(x.group, x.reference): (x.direct, x.low, x.high) for x in part.gaps}
    return _either_way(known, (group, other), level)


def _pooled_gap(part: AuditedPart, group: Group, other: Group, level: float) -> Estimate | None:
    lines = part.strata.pooled_amounts if part.strata else ()
    known = {(x.group, x.reference): (x.gap, x.low, x.high) for x in lines if x.logarithm}
    logs = _either_way(known, (group, other), level)
    return Estimate(*(as_ratio(x) - 1 for x in astuple(logs))) if logs else None


def _pooled_odds(part: AuditedPart, group: Group, other: Group, level: float) -> Estimate | None:
    known = {
        (x.group, x.reference): (math.log(x.odds_ratio), math.log(x.low), math.log(x.high))
        for x in (part.strata.pooled if part.strata and part.by_rate else ())
        if x.odds_ratio and x.low and x.high and min(x.odds_ratio, x.low, x.high) > 0
    }
    logs = _either_way(known, (group, other), level)
    return Estimate(*(as_ratio(x) for x in astuple(logs))) if logs else None


def _either_way(
    known: Mapping[tuple[Group, Group], tuple[float | None, ...]],
    pair: tuple[Group, Group],
    level: float,
) -> Estimate | None:
    """Give a pair's difference and its interval, whichever of the two was the reference."""
    for key, sign in ((pair, 1), (pair[::-1], -1)):
        value, low, high = known.get(key, (None, None, None))
        if value is not None and low is not None and high is not None:
            reach = _stretch(level) * (high - low) / 2
            return Estimate(sign * value, sign * value - reach, sign * value + reach)
    return None


def _error_gap(measure: str) -> Figure:
    def figure(part: AuditedPart, group: Group, other: Group, level: float) -> Estimate | None:
        lines = {line.group: getattr(line, measure) for line in part.errors}
        if not lines.keys() >= {group, other}:
            return None
        ours, theirs = (
            stored_rate(lines[x].rate, lines[x].interval, level) for x in (group, other)
        )
        return difference(ours, theirs) if ours and theirs else None

    return figure


FIGURES: dict[str, Figure] = {
    "impact_ratio": _impact_ratio,
    "mean_gap": _mean_gap,
    "direct": _direct,
    "direct_share": _direct_share,
    "pooled_odds": _pooled_odds,
    "pooled_gap": _pooled_gap,
    "false_negative_rate": _error_gap("false_negative_rate"),
    "false_positive_rate": _error_gap("false_positive_rate"),
}
