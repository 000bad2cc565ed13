"""What a question hands to asp/conclusions.lp, and what comes back."""

from typing import Literal, NamedTuple

from lfitx._core.records import record
from lfitx._population.groups import Group

Severity = Literal["caution", "alert", "unsure", "explanation", "note", "untested"]
Verdict = Literal["found", "not found", "untested"]


class Evidence(NamedTuple):
    """One test, of a group ``against`` another, or with no group of the whole attribute.

    ``shows`` holds constants of asp/conclusions.lp. For a test that could not run it holds the
    reason, in words that can follow "because", with underscores for the spaces.
    """

    question: str
    attribute: str
    group: Group
    against: Group
    shows: tuple[str, ...]


def shown(confirmed: bool, **others: bool) -> tuple[str, ...]:
    """Give the evidence of a test that ran: whether chance explains it, and what else holds."""
    held = (name for name, holds in others.items() if holds)
    return ("beyond_chance" if confirmed else "within_chance", *held)


TOO_FEW = ("too_few_people_can_be_compared",)
HANDFUL, CAUTION = "only a handful of people", "a caution stands"
OPEN = "a bias rule keeps it open"


@record
class Conclusion:
    """The verdict on one question, for one group or, with None, for the whole attribute.

    ``because`` gives the evidence that it rests on, or why no test ran.
    """

    question: str
    attribute: str
    group: Group
    verdict: Verdict
    because: tuple[str, ...]
