"""The record of a change since an earlier audit."""

from typing import Literal

from lfitx._core.cells import Value
from lfitx._core.records import absent, record
from lfitx._population.groups import Group

ChangeVerdict = Literal["better", "worse", "no clear change"]

RATIOS = ("impact_ratio", "pooled_odds")


@record
class Change:
    """``low`` and ``high`` bound ``after`` minus ``before``. An audit's bounds hold all at once.

    ``stratum`` says where the figure was taken, if not over the whole table.
    """

    group: Group
    reference: Group
    measure: str
    before: float
    after: float
    low: float
    high: float
    verdict: ChangeVerdict
    stratum: tuple[Value, ...] | None = absent()


@record
class ChangesSince:
    changes: tuple[Change, ...]
