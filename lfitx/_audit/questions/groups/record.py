"""Records of how the groups of one attribute fare. Every interval is a 95% interval."""

from functools import cached_property

from lfitx._core.condition import Condition
from lfitx._core.records import absent, record
from lfitx._population.groups import Group, NotJudged
from lfitx._stats.shares import Interval


@record
class GroupRate:
    """``flagged`` and ``interval_below`` are None for a group that is not judged.

    ``not_judged`` then says why. ``shortfall`` is how many more of the group would be favored at
    the rate of all stated groups together. The last three fields are those of its ``RawGap``
    from the group that ``is_reference``. A line whose figures are hidden has no ``favorable_rows``.
    """

    group: Group
    rows: int
    favorable_rows: int | None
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
    adverse_ratio: float | None = None
    z: float | None = None
    p_value: float | None = None


@record
class RawGap:
    """The test of one group's rate against another's, with nothing held equal.

    ``gap`` is the difference of the rates, from ``low`` to ``high``. ``adverse_ratio`` compares the
    rates of the bad outcome. ``confirmed`` allows for all the tests, and such a gap names the group
    that fares worse first. ``decidable`` is false if so few people could never confirm one.
    """

    group: Group
    reference: Group
    rate: float
    reference_rate: float
    gap: float
    low: float
    high: float
    ratio: float | None
    ratio_interval: Interval | None
    adverse_ratio: float | None
    z: float
    p_value: float
    confirmed: bool
    decidable: bool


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
    raw_gaps: tuple[RawGap, ...] = ()
    memberships: tuple[Membership, ...] | None = absent()

    @cached_property
    def withheld(self) -> frozenset[Group]:
        """The groups that are large enough, but in which too few people have an outcome."""
        return frozenset(x.group for x in self.groups if x.not_judged == "too few outcomes")
