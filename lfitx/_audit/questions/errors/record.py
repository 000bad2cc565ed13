"""Records of each group's mistakes. Every interval is a 95% interval."""

from lfitx._core.records import absent, record
from lfitx._population.groups import Group
from lfitx._stats.shares import Interval

MEASURES = ("false_negative_rate", "false_positive_rate", "precision", "calibration")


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
class Errors:
    errors: tuple[GroupErrors, ...]
    error_gaps: tuple[ErrorGap, ...] | None = absent()
