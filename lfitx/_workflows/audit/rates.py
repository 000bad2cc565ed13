"""Do outcomes differ? Each group's favorable rate and impact ratio, with 95% intervals."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lfitx._core.cells import Flags
from lfitx._core.errors import InputError
from lfitx._workflows.audit.groups import Groups
from lfitx._workflows.audit.shares import Estimate, Rate, Sample, equal_rates_p_value, ratio
from lfitx._workflows.report.groups import GroupRate, NotJudged, Rates

FOUR_FIFTHS = 0.8


@dataclass(frozen=True)
class Outcomes:
    """Which rows are favored and which have an outcome, and how large a judged group must be."""

    favored: Flags
    known: Flags
    sample: Sample
    min_group: int
    min_share: float

    def take(self, rows: NDArray[np.intp]) -> "Outcomes":
        """Keep some rows."""
        sample = self.sample.take(rows)
        return replace(self, favored=self.favored[rows], known=self.known[rows], sample=sample)

    def rates(self, groups: Groups) -> list[Rate | None]:
        """Give each group's favorable rate."""
        return shares(groups, self.favored, self.known, self.sample)


def shares(groups: Groups, hits: Flags, among: Flags, sample: Sample) -> list[Rate | None]:
    """Give each group's share of hits among some rows, or None where it has no such row."""
    return sample.take(among).shares(hits[among], groups.codes[among], len(groups))


def judge(groups: Groups, outcomes: Outcomes) -> Groups:
    """Settle which groups are judged, and the reference: the named one, or else the best."""
    known, size = outcomes.known, len(groups)
    people = outcomes.sample.headcounts(groups.codes, size)
    decided = outcomes.sample.take(known).headcounts(groups.codes[known], size)
    shares_of_rows = groups.count() / len(known)

    def reason(code: int) -> NotJudged | None:
        if groups.unknown[code]:
            return "unknown"
        if people[code] < outcomes.min_group:
            return "too small" if people[code] else "no rows"
        if is_below(shares_of_rows[code], outcomes.min_share):
            return "under min_share"
        return "too few outcomes" if decided[code] < outcomes.min_group else None

    groups = replace(groups, not_judged=tuple(map(reason, range(size))))
    if groups.named and groups.reference is not None and groups.judged[groups.reference]:
        return groups
    rates = enumerate(outcomes.rates(groups))
    ranks = {at: (rate.value, decided[at]) for at, rate in rates if rate and groups.judged[at]}
    return replace(groups, reference=max(ranks, key=ranks.__getitem__, default=None), named=False)


def judge_attribute(groups: Groups, outcomes: Outcomes) -> Groups:
    """Judge a protected attribute's groups, and refuse a named reference that cannot serve."""
    judged = judge(groups, outcomes)
    if groups.reference is None or judged.named:
        return judged
    label, reason = groups.labels[groups.reference], judged.not_judged[groups.reference]
    if reason == "unknown":
        fault = f"stands for people whose {groups.names[0]} is not stated. Name a stated group"
    elif reason == "under min_share":
        fault = f"is under min_share (--min-share), {outcomes.min_share:g}. Name a larger group"
    else:
        rows = groups.count(outcomes.known)[groups.reference]
        fault = (
            f"has {rows:,} rows with an outcome, and so fewer people than min_group "
            f"(--min-group), {outcomes.min_group}. Name a larger group"
        )
    raise InputError(f"The reference {label!r} {fault}.")


def outcome_rates(groups: Groups, outcomes: Outcomes) -> Rates:
    """Compare each of some judged groups with their reference."""
    rates = outcomes.rates(groups)
    best = None if groups.reference is None else rates[groups.reference]
    undefined = None
    if best is None:
        undefined = f"no group has the {outcomes.min_group} people that a reference needs"
        if "under min_share" in groups.not_judged:
            undefined = "no group has the share of the rows that a reference needs"
    elif best.value == 0:
        undefined = "the reference group has no favorable outcome"
    stated = outcomes.known & ~groups.unknown[groups.codes]
    weights = outcomes.sample.weights[stated]
    overall = float(weights @ outcomes.favored[stated] / weights.sum()) if len(weights) else 0.0
    counts = (
        groups.count(rows).tolist() for rows in (slice(None), outcomes.known, outcomes.favored)
    )

    lines = []
    for code, (rate, size, decided, favored) in enumerate(zip(rates, *counts, strict=True)):
        reason, found = groups.not_judged[code], None
        if reason == "unknown":
            why = undefined or "the group is not stated"
        elif rate and best and not undefined:
            why, found = None, Estimate(1.0, 1.0, 1.0) if rate is best else ratio(rate, best)
        else:
            why = undefined or "no row of the group has an outcome"
        judged = None if reason else found
        line = GroupRate(
            group=groups.labels[code],
            rows=size,
            favorable_rows=favored,
            rows_without_outcome=size - decided,
            favorable_rate=rate.value if rate else None,
            rate_interval=rate.interval if rate else None,
            impact_ratio=found.value if found else None,
            ratio_interval=found.interval if found else None,
            undefined=why,
            too_small=decided < outcomes.min_group or reason not in (None, "unknown"),
            is_reference=code == groups.reference,
            flagged=is_below(judged.value, FOUR_FIFTHS) if judged else None,
            interval_below=judged.high < FOUR_FIFTHS if judged else None,
            favorable=favored,
            shortfall=decided * (overall - rate.value) if rate and reason != "unknown" else None,
            not_judged=reason,
        )
        lines.append(line)
    large = [rate for rate, counted in zip(rates, groups.judged, strict=True) if rate and counted]
    return Rates(groups=tuple(lines), equal_rates_p_value=equal_rates_p_value(large))


def is_below(ratio: float, limit: float) -> bool:
    """Compare a ratio with a limit, so that rounding cannot push 0.8 under 0.8."""
    return ratio < limit and not math.isclose(ratio, limit, rel_tol=1e-12)
