"""Records of how the groups of one attribute fare. Every interval is a 95% interval."""

from lfitx._core.condition import Condition
from lfitx._core.records import absent, record
from lfitx._population.groups import Group, NotJudged
from lfitx._stats.shares import Interval


@record
class GroupRate:
    """``flagged`` and ``interval_below`` are None for a group that is not judged.

    ``not_judged`` then says why. ``shortfall`` is how many more of the group would be favored at
    the rate of all stated groups together.
    """

    group: Group
    rows: int
    favorable_rows: int
    rows_without_outcome: int
    favorable_rate: float | None
    rate_interval: Interval | None
    impact_ratio: float | None
    ratio_interval: Interval | None
    undefined: str | None
    is_reference: bool
    flagged: bool | None
    interval_below: bool | None
    shortfall: float | None = absent()
    not_judged: NotJudged | None = absent()


@record
class Membership:
    """The condition that a row meets to belong to a group."""

    group: Group
    condition: Condition


@record
class Rates:
    """The groups of an attribute, or of an intersection of several."""

    groups: tuple[GroupRate, ...]
    equal_rates_p_value: float | None
    memberships: tuple[Membership, ...] | None = absent()
