"""Records of where an effect lies. Effects are in the units that ``Unit`` describes."""

from lfitx._audit.report import Unit
from lfitx._core.condition import Condition
from lfitx._core.records import record
from lfitx._population.groups import Group


@record
class BiasRule:
    """Conditions under which a group's effect differs from its effect ``elsewhere``.

    That is the effect outside all of the group's rules, and None if they leave too few rows.
    ``reveals`` names the attributes of the body that all but give the group away. ``rivals`` are
    the bodies with another column that the data cannot tell from this one, the closest first.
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
    rivals: tuple[tuple[Condition, ...], ...] = ()


@record
class BiasRules:
    """``unsearched`` names the groups that were compared, but had too few rows to split."""

    where: tuple[BiasRule, ...]
    unsearched: tuple[Group, ...] = ()
