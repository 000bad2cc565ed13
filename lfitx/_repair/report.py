"""What a repair measured. repair.json, the page and the sentences all derive from these records."""

from typing import Literal

from lfitx._core.cells import Value
from lfitx._core.records import record
from lfitx._stats.shares import Estimate

FORMAT = 1


@record
class GroupShare:
    """How often a program selects a group's test rows. ``judged`` rates count in the ratio."""

    measure: str
    group: str
    rows: int
    judged: bool
    rate: Estimate | None


@record
class HeldOutFigures:
    """How a program does on the test rows."""

    rules: int
    ratio: Estimate
    mcc: Estimate
    accuracy: Estimate
    groups: tuple[GroupShare, ...]


@record
class FrontPoint:
    """A program that no other beat on both counts in the search, and how it does on test rows."""

    search_ratio: float
    search_mcc: float
    ratio: float
    mcc: float
    accuracy: float
    rules: int
    chosen: bool


@record
class StrongProxy:
    """A column that gives a group away, and its most telling value."""

    attribute: str
    strength: float
    condition: str
    group: str
    share: float
    excluded: bool
    used: bool = False


@record
class ChangedRule:
    """A rule's vote in the baseline and in the repaired program. 0 means that it is not there."""

    rule: str
    before: int
    after: int


@record
class RepairReport:
    """The question, the verdict and the figures behind it.

    The verdict is "met" if the ratio holds in the search and on the test rows, "unconfirmed" if
    it falls short on the test rows by what may be chance, and otherwise "missed".
    """

    format: int = FORMAT
    target: str
    favorable: Value
    protected: tuple[str, ...]
    goal: str
    min_ratio: float
    search_rows: int
    test_rows: int
    random_state: int | None
    verdict: Literal["met", "unconfirmed", "missed"]
    search_ratio: float
    majority_accuracy: float
    repaired: HeldOutFigures
    baseline: HeldOutFigures
    front: tuple[FrontPoint, ...]
    proxies: tuple[StrongProxy, ...]
    changes: tuple[ChangedRule, ...]
