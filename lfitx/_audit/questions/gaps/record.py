"""Records of what a gap is made of. Gaps are in the units that ``Unit`` describes."""

from lfitx._audit.report import Unit
from lfitx._core.records import record
from lfitx._population.groups import Group


@record
class Part:
    """The part of a gap that one column accounts for. A ``proxy`` stands in for the group."""

    attribute: str
    effect: float
    low: float
    high: float
    proxy: bool = False


@record
class Gap:
    """A gap is the sum of its parts, ``combined`` and ``direct``.

    ``low`` and ``high`` belong to ``direct``. Where that cannot be estimated it is None, and
    ``combined`` holds all that the parts leave. ``odds_reason`` says why controls gave no odds.
    """

    group: Group
    reference: Group
    gap: float
    direct: float | None
    low: float | None
    high: float | None
    combined: float
    parts: tuple[Part, ...]
    odds_ratio: float | None = None
    odds_low: float | None = None
    odds_high: float | None = None
    odds_reason: str | None = None
    unit: Unit = "share"


@record
class Gaps:
    gaps: tuple[Gap, ...]
