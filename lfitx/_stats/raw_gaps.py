"""Test the gap between two groups with nothing held equal, however small they are."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc
from scipy.stats import rankdata

from lfitx._core.cells import Flags, Floats
from lfitx._stats.shares import Rate, Sample, exact_p_value, wilson

FOUR_FIFTHS = 0.8
FIVE_FOURTHS = 1.25
_FEW_PEOPLE = 30


class RateTest(NamedTuple):
    """The two-sample z, Fisher's exact p, and the ratio of the rates of the bad outcome.

    That ratio is None if nobody in the reference has the bad outcome.
    """

    z: float
    p_value: float
    adverse_ratio: float | None


def compare_rates(ours: Rate, theirs: Rate) -> RateTest:
    """Test a group's rate of the good outcome against the reference's."""
    pooled = (ours.value * ours.size + theirs.value * theirs.size) / (ours.size + theirs.size)
    variance = pooled * (1 - pooled) * (1 / ours.size + 1 / theirs.size)
    return RateTest(
        z=(ours.value - theirs.value) / math.sqrt(variance) if variance > 0 else 0.0,
        p_value=exact_p_value(ours, theirs),
        adverse_ratio=(1 - ours.value) / (1 - theirs.value) if theirs.value < 1 else None,
    )


def least_p_value(ours: Rate, theirs: Rate) -> float:
    """Give the smallest p that a group of this size could get beside this reference."""
    return min(exact_p_value(wilson(share, ours.size), theirs) for share in (0, 1))


def beyond_chance(p_values: Sequence[float], level: float, pairs: int, left: int) -> list[bool]:
    """Judge some of the tests of ``pairs`` pairs of groups, which share one level.

    Once any pair differs, at most ``left`` pairs can still be alike, so the others are judged
    against that number (Shaffer, 1986).
    """
    passed = min(p_values, default=1.0) <= level / max(pairs, 1)
    return [passed and p_value <= level / max(left, 1) for p_value in p_values]


def rank_p_value(member: Flags, amounts: Floats, sample: Sample) -> float | None:
    """Test that neither group tends to rank higher. Ranks keep a few huge amounts from deciding."""
    if not np.ptp(amounts):
        return None
    weights, ranks = sample.weights / sample.weights.mean(), rankdata(amounts)
    ranks -= np.average(ranks, weights=weights)
    sides = weights * (member - np.average(member, weights=weights))
    terms, sizes = sides * ranks, sample.headcounts(member.astype(np.intp), 2)
    total, spread = abs(terms.sum()), max(terms @ terms, sample.squares(terms)[0])
    if sizes.min() < _FEW_PEOPLE:
        # A few people cannot tell their own variance, but that of ranks is known. For separate
        # people of equal weight this is Mann and Whitney's test, corrected for continuity.
        people = sizes.sum()
        total = max(total - (len(ranks) / people) ** 2 / 2, 0)
        spread = sample.squares(sides)[0] * np.average(ranks**2, weights=weights)
        spread *= people / max(people - 1, 1)
    return float(chdtrc(1, total**2 / spread)) if spread else None
