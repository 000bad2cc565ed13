"""Records of how the groups fare at each stage of a funnel."""

from lfitx._audit.questions.groups.record import Rates
from lfitx._core.cells import Value
from lfitx._core.records import record
from lfitx._population.groups import Group


@record
class Cumulative:
    """The share of all of a group's people that has passed so far, and its impact ratio."""

    group: Group
    rate: float | None
    ratio: float | None


@record
class StageRates:
    """``rates`` are those of the stage's pool, which is the people who reached it.

    ``passing`` holds the values that were read as a pass.
    """

    stage: str
    passing: tuple[Value, ...]
    rates: Rates
    cumulative: tuple[Cumulative, ...]


@record
class Stages:
    """The stages in order. The last is the audit's target."""

    stages: tuple[StageRates, ...]
