"""Warn when the rows that count in no rate belong to one group more than to another."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.special import chdtrc

from lfitx._core.cells import Flags
from lfitx._core.condition import value_text
from lfitx._core.table import Column
from lfitx._population.groups import Groups
from lfitx._population.meanings import means_nothing

_UNEVEN_BLANKS = 0.05
# People withdraw at rates that differ a little, and such a row says itself that it is no refusal.
_UNEVEN_UNDECIDED = 0.2
_LEVEL = 0.01


def blank_cautions(
    target: Column, known: Flags, attributes: Mapping[str, Groups], min_group: int
) -> Iterator[str]:
    """Give a caution for each attribute whose groups lack outcomes at clearly different rates."""
    if known.all():
        return
    blank = ~known & np.array([*map(means_nothing, target.values)])[target.codes]
    for name, groups in attributes.items():
        uneven = _uneven(groups, blank, min_group, _UNEVEN_BLANKS)
        if uneven := uneven or _uneven(groups, ~known, min_group, _UNEVEN_UNDECIDED):
            yield (
                f"Outcomes are missing unevenly by {name}: for {uneven}. Those rows count in no "
                "rate and no test, so if they stand for an outcome, the rates and verdicts may be "
                "reversed. Fill them in or, if they truly have none, delete them, and run again."
            )


def _uneven(groups: Groups, absent: Flags, min_group: int, least: float) -> str | None:
    """Name the two extreme groups, if they differ by ``least`` and a chi-squared test agrees."""
    (large,) = ((groups.count() >= min_group) & ~groups.unknown).nonzero()
    sizes, counts = groups.count()[large], groups.count(absent)[large]
    if len(large) < 2 or np.ptp(shares := counts / sizes) < least:
        return None
    overall = counts.sum() / sizes.sum()
    statistic = (sizes * (shares - overall) ** 2).sum() / (overall * (1 - overall))
    if chdtrc(len(large) - 1, statistic) > _LEVEL:
        return None
    return ", and ".join(
        f"{shares[at]:.0%} of {value_text(groups.labels[large[at]])}"
        for at in (shares.argmax(), shares.argmin())
    )
