"""How a numeric outcome, such as pay, differs by group: means, medians and quartiles."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import chdtrc, stdtrit
from scipy.stats import rankdata

from lfitx._core.cells import Floats
from lfitx._population.groups import Groups
from lfitx._stats.shares import LEVEL, Estimate, Sample, ratio
from lfitx._workflows.report.amounts import Amount, GroupAmounts

_QUARTERS = np.linspace(0, 1, 5)


def group_amounts(
    groups: Groups, amounts: Floats, sample: Sample, hide_below: int
) -> tuple[GroupAmounts, ...]:
    """Describe each group's amounts, unless it has so few people that theirs would show."""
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

    return tuple(map(line, (people >= max(hide_below, 1)).nonzero()[0].tolist()))


def amount_gaps(
    groups: Groups, lines: Sequence[GroupAmounts], amounts: Floats, sample: Sample
) -> tuple[Amount, ...]:
    """Set each judged group's line beside the reference's."""
    by_label = {line.group: line for line in lines}
    if groups.reference is None or not (theirs := by_label.get(groups.labels[groups.reference])):
        return ()
    found = []
    for code in groups.compared:
        if (ours := by_label.get(groups.labels[code])) is None:
            continue
        pair = np.isin(groups.codes, [code, groups.reference]) & ~np.isnan(amounts)
        gap = mean_gap(ours, theirs)
        line = Amount(
            group=ours.group,
            reference=theirs.group,
            mean=ours.mean,
            median=ours.median,
            reference_mean=theirs.mean,
            reference_median=theirs.median,
            mean_gap=ours.mean / theirs.mean - 1 if theirs.mean > 0 else None,
            median_gap=ours.median / theirs.median - 1 if theirs.median > 0 else None,
            mean_gap_interval=gap.interval if gap else None,
            p_value=_rank_p_value(groups.codes[pair] == code, amounts[pair], sample.take(pair)),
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


def _rank_p_value(member: np.ndarray, amounts: Floats, sample: Sample) -> float | None:
    """Test that neither group tends to rank higher. Ranks keep a few huge amounts from deciding."""
    ranks, weights = rankdata(amounts), sample.weights
    terms = weights * (member - np.average(member, weights=weights))
    terms *= ranks - np.average(ranks, weights=weights)
    spread = max(terms @ terms, sample.squares(terms)[0])
    return float(chdtrc(1, terms.sum() ** 2 / spread)) if np.ptp(amounts) and spread else None
