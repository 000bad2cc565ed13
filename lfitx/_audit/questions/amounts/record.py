"""Records of a numeric outcome, such as pay, by group."""

from lfitx._core.records import absent, record
from lfitx._population.groups import Group
from lfitx._stats.shares import Interval


@record
class GroupAmounts:
    """The last four fields give the group's share of each quarter of all the amounts."""

    group: Group
    rows: int
    mean: float
    mean_interval: Interval | None
    median: float
    lowest_quarter: float
    second_quarter: float
    third_quarter: float
    highest_quarter: float


@record
class Amount:
    """A group beside the reference. The two gaps are shares of the reference's figure.

    ``adjusted`` is the gap with the other columns equal, in the outcome's units. The ``log_``
    figures are those of a regression of the logarithm on the controls.
    """

    group: Group
    reference: Group
    mean: float
    median: float
    reference_mean: float
    reference_median: float
    mean_gap: float | None
    median_gap: float | None
    mean_gap_interval: Interval | None
    p_value: float | None
    confirmed: bool = False
    adjusted: float | None = None
    low: float | None = None
    high: float | None = None
    adjusted_share: float | None = None
    log_gap: float | None = absent()
    log_adjusted: float | None = absent()
    log_interval: Interval | None = absent()


@record
class Amounts:
    quartiles: tuple[GroupAmounts, ...]
    amounts: tuple[Amount, ...]
