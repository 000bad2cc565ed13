"""How a numeric outcome, such as pay, differs by group: means, medians and quartiles."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import stdtrit

from lfitx._audit.effects.controls import Controlled, regressions
from lfitx._audit.effects.pairs import paired_groups
from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.questions.amounts.record import Amount, Amounts, GroupAmounts
from lfitx._audit.questions.groups.raw_gaps import gap_level
from lfitx._core.cells import Floats
from lfitx._population.groups import Groups
from lfitx._stats.raw_gaps import rank_p_value
from lfitx._stats.shares import LEVEL, Estimate, Sample, ratio

_MOST_NEGATIVE = 0.05
_QUARTERS = np.linspace(0, 1, 5)


def answer(inquiry: Inquiry) -> Answers:
    """Give each attribute's amounts, if the outcome is one."""
    population = inquiry.population
    if (amounts := population.amounts) is None:
        return
    for name, groups in population.groups.items():
        quartiles = group_amounts(groups, amounts, population.sample)
        lines = amount_gaps(groups, quartiles, amounts, population.sample)
        level = gap_level(inquiry.report, (name,)) / max(groups.pairs(len(groups.tested)), 1)
        lines = confirmed(with_log_gaps(groups, regressions(inquiry).get(name), lines), level)
        adjusted = tuple(_adjusted(inquiry, name, line) for line in lines)
        yield name, Amounts(quartiles=quartiles, amounts=adjusted)


def group_amounts(
    groups: Groups, amounts: Floats, sample: Sample, fewest: int = 1
) -> tuple[GroupAmounts, ...]:
    """Describe each group's amounts, if it has at least ``fewest`` people."""
    (rows,) = (~np.isnan(amounts)).nonzero()
    if not len(rows):
        return ()
    groups, amounts, sample = groups.take(rows), amounts[rows], sample.take(rows)
    weights, people = sample.weights, sample.headcounts(groups.codes, len(groups))
    totals = np.maximum(groups.total(weights), 1e-300)
    means = groups.total(weights * amounts) / totals
    errors = weights * (amounts - means[groups.codes])
    spreads = np.sqrt(sample.squares(errors, groups.codes, len(groups))) / totals
    quarters = np.array([groups.total(part) for part in _quarters(amounts, weights)]).T

    def line(code: int) -> GroupAmounts:
        members, mean, others = groups.codes == code, float(means[code]), int(people[code]) - 1
        interval = None
        if others:
            error = spreads[code] * math.sqrt(1 + 1 / others)
            reach = float(stdtrit(others, 1 - LEVEL / 2) * error)
            interval = mean - reach, mean + reach
        lowest, second, third, highest = (quarters[code] / quarters.sum(axis=0)).tolist()
        return GroupAmounts(
            group=groups.labels[code],
            rows=int(members.sum()),
            mean=mean,
            mean_interval=interval,
            median=_median(amounts[members], weights[members]),
            lowest_quarter=lowest,
            second_quarter=second,
            third_quarter=third,
            highest_quarter=highest,
        )

    return tuple(map(line, (people >= max(fewest, 1)).nonzero()[0].tolist()))


def amount_gaps(
    groups: Groups, lines: Sequence[GroupAmounts], amounts: Floats, sample: Sample
) -> tuple[Amount, ...]:
    """Set each group's line beside the reference's."""
    by_label = {line.group: line for line in lines}
    if groups.reference is None or not (theirs := by_label.get(groups.labels[groups.reference])):
        return ()
    # A scale on which many amounts are below zero has no percentages.
    found, positive = [], np.mean(amounts[~np.isnan(amounts)] < 0) < _MOST_NEGATIVE
    for code in groups.tested:
        if (ours := by_label.get(groups.labels[code])) is None:
            continue
        pair = np.isin(groups.codes, [code, groups.reference]) & ~np.isnan(amounts)
        gap = mean_gap(ours, theirs) if positive else None
        line = Amount(
            group=ours.group,
            reference=theirs.group,
            mean=ours.mean,
            median=ours.median,
            reference_mean=theirs.mean,
            reference_median=theirs.median,
            mean_gap=share_of(ours.mean, theirs.mean) if positive else None,
            median_gap=share_of(ours.median, theirs.median) if positive else None,
            mean_gap_interval=gap.interval if gap else None,
            p_value=rank_p_value(groups.codes[pair] == code, amounts[pair], sample.take(pair)),
        )
        found.append(line)
    return tuple(found)


def confirmed(lines: Sequence[Amount], level: float) -> tuple[Amount, ...]:
    """Mark the gaps whose p-value is within a level."""
    return tuple(replace(x, confirmed=x.p_value is not None and x.p_value <= level) for x in lines)


def mean_gap(ours: GroupAmounts, theirs: GroupAmounts, stretch: float = 1) -> Estimate | None:
    """Give the gap as a share of the reference's mean, if both means are clearly above zero.

    ``stretch`` widens the 95% intervals to another level.
    """
    means = []
    for line in (ours, theirs):
        if line.mean_interval is None:
            return None
        reach = stretch * (line.mean_interval[1] - line.mean)
        means.append(Estimate(line.mean, line.mean - reach, line.mean + reach))
    if min(mean.low for mean in means) <= 0:
        return None
    found = ratio(*means)
    return Estimate(found.value - 1, found.low - 1, found.high - 1)


def share_of(ours: float, theirs: float) -> float | None:
    """Give a gap as a share of the reference's figure, where that has a meaning."""
    return ours / theirs - 1 if theirs > 0 <= ours else None


def _quarters(amounts: Floats, weights: Floats) -> Floats:
    """Give each row's weight in each quarter. Equal amounts that span two are shared out evenly."""
    of_row = np.unique(amounts, return_inverse=True)[1]
    sizes = np.bincount(of_row, weights) / weights.sum()
    ends = np.cumsum(sizes)
    below = np.clip((_QUARTERS[:, None] - (ends - sizes)) / sizes, 0, 1)
    return np.diff(below, axis=0)[:, of_row] * weights


def _median(amounts: Floats, weights: Floats) -> float:
    order = np.argsort(amounts)
    running = np.cumsum(weights[order]) / weights.sum()
    return float(amounts[order[np.searchsorted(running, [0.5 - 1e-10, 0.5 + 1e-10])]].mean())


def with_log_gaps(
    groups: Groups, own: Controlled | None, lines: Sequence[Amount]
) -> tuple[Amount, ...]:
    """Add the regression of the logarithm on the controls, if every amount is above zero."""
    if own is None or own.scale != "logarithm":
        return tuple(lines)

    def mean(code: int | None) -> float:
        rows = own.groups == code
        return float(np.average(own.outcome[rows], weights=own.sample.weights[rows]))

    def filled(line: Amount) -> Amount:
        code = groups.labels.index(line.group)
        line = replace(line, log_gap=mean(code) - mean(groups.reference))
        if isinstance(found := own.linear.coefficients[code], str):
            return line
        return replace(line, log_adjusted=found.value, log_interval=found.interval)

    return tuple(map(filled, lines))


def _adjusted(inquiry: Inquiry, name: str, line: Amount) -> Amount:
    groups = inquiry.population.groups[name]
    code = groups.labels.index(line.group)
    pairs = (x for x in paired_groups(inquiry) if (x.attribute, x.group) == (name, code))
    if (comparison := next((pair.comparison for pair in pairs), None)) is None:
        return line
    direct, _, low, high = map(comparison.rounded, comparison.effect())
    # Comparable people are found where the smaller group is, so its own level counts for more.
    ours, theirs = (int(groups.count()[x]) for x in (code, groups.labels.index(line.reference)))
    level = (theirs * (line.mean - direct) + ours * line.reference_mean) / (ours + theirs)
    share = direct / level if level > max(-direct, 0) and line.mean_gap is not None else None
    return replace(line, adjusted=direct, low=low, high=high, adjusted_share=share)
