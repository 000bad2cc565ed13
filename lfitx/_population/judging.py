"""Settle which groups are large enough to judge, and which is the reference."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from lfitx._core.cells import Flags
from lfitx._core.errors import InputError
from lfitx._population.groups import UNTESTED, Groups, NotJudged
from lfitx._stats.shares import Rate, Sample, is_below

K = TypeVar("K")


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
    """Settle which groups are judged, the best of them, and the reference."""
    known, size = outcomes.known, len(groups)
    people = outcomes.sample.headcounts(groups.codes, size)
    decided = outcomes.sample.take(known).headcounts(groups.codes[known], size)
    shares_of_rows = groups.count() / len(known)

    def reason(code: int) -> NotJudged | None:
        if groups.unknown[code]:
            return "unknown"
        if people[code] and is_below(shares_of_rows[code], outcomes.min_share):
            return "under min_share"
        if people[code] < outcomes.min_group:
            return "too small" if people[code] else "no rows"
        return "too few outcomes" if decided[code] < outcomes.min_group else None

    reasons = tuple(map(reason, range(size)))
    groups = replace(groups, not_judged=reasons, decided=tuple(decided.tolist()))
    if groups.named and groups.reference is not None and groups.judged[groups.reference]:
        return replace(groups, best=groups.reference)
    rates = enumerate(outcomes.rates(groups))
    stated = {at: rate for at, rate in rates if rate and reasons[at] not in UNTESTED}
    judged = {at: rate for at, rate in stated.items() if groups.judged[at]}
    best = max(judged, key=lambda at: (judged[at].value, decided[at]), default=None)
    return replace(groups, best=best, reference=reference_among(judged or stated), named=False)


def reference_among(rates: Mapping[K, Rate]) -> K | None:
    """Choose the largest group or, if that one is treated worst of all, the second largest.

    So the two largest groups are always compared, and every group that fares worse than the
    largest is compared with it. A small group that fares best would hide both.
    """
    ranked = sorted(rates, key=lambda key: (-round(rates[key].size, 6), -rates[key].value))
    if len(ranked) > 1 and all(rates[ranked[0]].value < rates[x].value for x in ranked[1:]):
        return ranked[1]
    return next(iter(ranked), None)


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
