"""The record of a change since an earlier audit."""

from typing import Literal

from lfitx._core.records import record
from lfitx._population.groups import Group

ChangeVerdict = Literal["better", "worse", "no clear change"]


@record
class Change:
    """``low`` and ``high`` bound ``after`` minus ``before``. An audit's bounds hold all at once."""

    group: Group
    reference: Group
    measure: str
    before: float
    after: float
    low: float
    high: float
    verdict: ChangeVerdict


@record
class Changes:
    changes: tuple[Change, ...]
