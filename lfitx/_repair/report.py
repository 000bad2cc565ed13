"""What a repair measured. repair.json, the page and the sentences all derive from these records."""

from typing import Literal

from lfitx._core.cells import Value
from lfitx._core.records import absent, record
from lfitx._core.source import TableSource
from lfitx._stats.shares import Estimate

FORMAT = 1

Shortfall = Literal["volume", "ratio", "accuracy", "unconfirmed accuracy", "another group"]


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
class Changes:
    """An alternative's figures less those of the decisions in use, with paired intervals."""

    ratio: Estimate
    accuracy: Estimate
    mcc: Estimate
    volume: Estimate


@record
class GroupChange:
    """How many of a group's test rows ``gain`` and ``lose`` the good decision, and their share.

    A group is ``behind`` if the decisions in use clearly favor another.
    """

    group: str
    rows: int
    behind: bool
    gain: int
    lose: int
    before: float
    after: float
    change: Estimate


@record
class Candidate:
    """A program that was tried, with its figures on the search rows and on the test rows."""

    rules: int
    columns: tuple[str, ...]
    search_ratio: float
    search_accuracy: float
    search_volume: float
    ratio: float
    accuracy: float
    volume: float
    chosen: bool


@record
class Against:
    """The decisions in use on the test rows, and whether the program is an alternative to them.

    ``because`` lists the requirements that it misses. ``volume`` is the share of good decisions.
    """

    verdict: Literal["found", "not found"]
    because: tuple[Shortfall, ...]
    column: str
    favorable: str
    tolerance: float
    ratio: Estimate
    accuracy: Estimate
    mcc: Estimate
    volume: Estimate
    rates: tuple[GroupShare, ...]
    changes: Changes
    groups: tuple[GroupChange, ...]
    candidates: tuple[Candidate, ...]


@record
class RepairReport:
    """The question, the verdict and the figures behind it.

    The verdict is "met" if the ratio holds in the search and on the test rows, "unconfirmed" if
    it falls short on the test rows by what may be chance, and otherwise "missed". The program is
    ``lopsided`` if it gives nearly everyone the same answer.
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
    source: TableSource | None = absent()
    monotone: dict[str, str] | None = absent()
    lopsided: bool | None = absent()
    against: Against | None = absent()
    notes: tuple[str, ...] | None = absent()

    @property
    def succeeded(self) -> bool:
        """Whether the answer to the question asked is yes: an alternative, or else the ratio."""
        return self.against.verdict == "found" if self.against else self.verdict == "met"
