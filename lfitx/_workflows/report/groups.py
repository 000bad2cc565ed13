"""Records of how the groups of one attribute fare. Every interval is a 95% interval."""

from typing import Literal

from lfitx._core.records import absent, record
from lfitx._population.groups import Group, NotJudged
from lfitx._stats.shares import Interval

Measure = Literal[
    "rate",
    "mean",
    "logarithm",
    "lowest tenth",
    "lowest quarter",
    "highest quarter",
    "highest tenth",
]


@record
class GroupRate:
    """``flagged`` and ``interval_below`` are None for a group that is not judged.

    ``not_judged`` then says why. ``shortfall`` is how many more of the group would be favored at
    the rate of all stated groups together. ``favorable`` repeats ``favorable_rows``.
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
    too_small: bool
    is_reference: bool
    flagged: bool | None
    interval_below: bool | None
    favorable: int | None = absent()
    shortfall: float | None = absent()
    not_judged: NotJudged | None = absent()


@record
class ErrorRate:
    rows: int
    rate: float | None
    interval: Interval | None


@record
class BandRate(ErrorRate):
    """A rate among the rows with one decision, or with scores in one range."""

    band: str


@record
class GroupErrors:
    """Positive means favorable. ``calibration`` gives the share of good truths in each band."""

    group: Group
    error_rate: ErrorRate
    false_negative_rate: ErrorRate
    false_positive_rate: ErrorRate
    precision: ErrorRate | None = absent()
    calibration: tuple[BandRate, ...] | None = absent()


@record
class ErrorGap:
    """The widest gap in one ``measure``. ``p_value`` allows for all the groups and measures."""

    measure: str
    group: Group
    reference: Group
    gap: float
    low: float
    high: float
    p_value: float


@record
class Rates:
    """The groups of an attribute, or of the intersection of several ``attributes``."""

    attributes: tuple[str, ...] | None = absent()
    groups: tuple[GroupRate, ...]
    equal_rates_p_value: float | None
    errors: tuple[GroupErrors, ...] | None = absent()
    error_gaps: tuple[ErrorGap, ...] | None = absent()


@record
class Effect:
    group: Group
    effect: float
    interval: Interval
    overlap: float


@record
class Direct:
    """Whether an attribute matters when all else is equal. ``reason`` says why no test ran.

    ``measure`` is where the effect showed: in the favorable rate, or in an amount's mean or tail.
    """

    verdict: Literal["direct", "none found", "not enough data"]
    basis: Literal["randomization test", "flip test"]
    p_value: float | None
    reason: str | None = absent()
    uncorrected_p_value: float | None = absent()
    redraws: int | None = absent()
    rows: int | None = absent()
    weighted: bool | None = absent()
    favored: tuple[Group, ...] = ()
    disfavored: tuple[Group, ...] = ()
    within: str | None = None
    measure: Measure | None = absent()
    effects: tuple[Effect, ...] | None = absent()
    untested: tuple[Group, ...] = ()


@record
class GroupFlips:
    group: Group
    gained: int
    lost: int
    rate_if_all: float | None


@record
class Flips:
    """``repeatable`` is false for a model that answers at random."""

    changed_rows: int
    changed_share: float
    changed_outcomes: int
    groups: tuple[GroupFlips, ...]
    repeatable: bool


@record
class TellingValue:
    condition: str
    group: Group
    group_rows: int
    rows: int


@record
class Proxy:
    attribute: str
    strength: float
    example: TellingValue | None
