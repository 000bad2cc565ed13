"""Records of further parts of pay. They hold shares and gaps, and no amount."""

from lfitx._core.records import record
from lfitx._population.groups import Group


@record
class ComponentGap:
    """One group and one part of pay. The rows that are ``receiving`` get more than 0 of it.

    The two gaps are taken over those rows alone, as shares of the reference's figure. They are None
    for the reference itself, and where too few people get any.
    """

    component: str
    group: Group
    reference: Group
    rows: int
    receiving: int
    share_receiving: float
    mean_gap: float | None
    median_gap: float | None


@record
class StratumComponents:
    stratum: Group
    gaps: tuple[ComponentGap, ...]


@record
class Components:
    components: tuple[ComponentGap, ...]
    components_by_stratum: tuple[StratumComponents, ...] = ()
