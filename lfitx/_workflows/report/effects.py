"""Records of where an effect lies, and of what a gap is made.

An effect or a gap is the group's figure less the reference's, and ``low`` and ``high`` end its 95%
interval. With the unit "share" it is a difference of favorable rates, so 0.2 is 20 points. With
"amount" it is in the outcome's own units.
"""

from typing import Literal

from lfitx._core.condition import Condition
from lfitx._core.records import record
from lfitx._population.groups import Group

Unit = Literal["share", "amount"]


@record
class BiasRule:
    """Conditions under which a group's effect differs from its effect ``elsewhere``.

    That is the effect outside all of the group's rules, and None if they leave too few rows.
    ``reveals`` names the attributes of the body that all but give the group away.
    """

    group: Group
    reference: Group
    body: tuple[Condition, ...]
    rows: int
    effect: float
    low: float
    high: float
    elsewhere: float | None
    p_value: float
    elsewhere_low: float | None
    elsewhere_high: float | None
    reveals: tuple[str, ...] = ()
    unit: Unit = "share"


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
class Membership:
    """The condition that a row meets to belong to a group."""

    group: Group
    condition: Condition
