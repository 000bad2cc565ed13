"""Records of what an attribute does with all else equal."""

from typing import Literal

from lfitx._audit.effects.flips import Flips
from lfitx._audit.effects.measures import Measure
from lfitx._core.records import absent, record
from lfitx._population.groups import Group
from lfitx._stats.shares import Interval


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
class DirectEffect:
    direct: Direct
    flips: Flips | None = absent()
