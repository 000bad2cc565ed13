"""Settle which groups are large enough to judge, and which is the reference."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lfitx._core.cells import Flags
from lfitx._core.errors import InputError
from lfitx._population.groups import Groups, NotJudged
from lfitx._stats.shares import Rate, Sample, is_below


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
