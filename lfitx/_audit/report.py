"""The report: what was audited, and each question's records."""

from collections.abc import Mapping
from dataclasses import field, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

from lfitx._audit.evidence import Conclusion, Evidence, Severity, Verdict
from lfitx._core.cells import Value
from lfitx._core.records import absent, record
from lfitx._core.source import TableSource
from lfitx._population.groups import Group

R = TypeVar("R")

Scope = tuple[str, ...]
"""What a record is about: one protected attribute, an intersection, or with none the audit."""

Unit = Literal["share", "amount"]
"""An effect or a gap is the group's figure less the reference's. As a "share" it is a difference of
favorable rates, so 0.2 is 20 points. As an "amount" it is in the outcome's own units."""


@record
class GoodOutcome:
    """``better`` says which way an amount is good, if the user did."""

    text: str
    values: tuple[Value, ...] | None = absent()
    op: str | None = absent()
    threshold: float | None = absent()
    better: Literal["higher", "lower"] | None = absent()

    @property
    def by_amount(self) -> bool:
        """Whether the amounts themselves count, as nobody gave a threshold."""
        return self.op is not None and self.text.endswith("(the median)")

    @property
    def directed(self) -> bool:
        """Whether anybody has said which outcomes are the good ones."""
        return not self.by_amount or self.better is not None


@record
class Provenance:
    """``settings`` holds the arguments of ``audit`` by name."""

    data_sha256: str
    seed: int
    settings: dict[str, Any]
    versions: dict[str, str]
    table: TableSource = field(default_factory=TableSource)


@record
class Heading:
    """What was audited. ``whole_numbers`` names the cut columns that hold no fractions.

    ``kept_evidence`` holds all the tests of each question that has hidden the figures of some.
    """

    target: str
    source: Literal["column", "model", "program"]
    favorable: GoodOutcome
    rows: int
    rows_without_outcome: int
    left_out: tuple[str, ...]
    outcome_copies: tuple[str, ...]
    cautions: tuple[str, ...]
    notes: tuple[str, ...] | None = absent()
    whole_numbers: tuple[str, ...] = ()
    kept_evidence: dict[str, tuple[Evidence, ...]] = field(default_factory=dict)
    run: Provenance


@record
class Report(Heading):
    """``answers`` holds the records of each scope by their class.

    The ``conclusions``, and the ``standings`` of the tests behind them, are derived from those.
    ``unhidden`` holds the answers before any figure was hidden. It is never stored.
    """

    protected: tuple[str, ...]
    answers: Mapping[Scope, Mapping[type, Any]]
    conclusions: tuple[Conclusion, ...] = ()
    standings: Mapping[Evidence, Severity] = field(default_factory=dict)
    unhidden: Mapping[Scope, Mapping[type, Any]] | None = field(
        default=None, compare=False, repr=False
    )

    @cached_property
    def scopes(self) -> dict[str, Scope]:
        """The protected attributes and then their intersections, by title."""
        found: dict[str, Scope] = {name: (name,) for name in self.protected}
        for scope in filter(None, self.answers):
            found.setdefault(" & ".join(scope), scope)
        return found

    def each(self, cls: type[R], *, crossed: bool = False) -> dict[str, R]:
        """Give the records of one class by attribute and, if ``crossed``, by intersection too."""
        titles = self.scopes if crossed else self.protected
        return {title: x for title in titles if (x := self.get(cls, title)) is not None}

    def get(self, cls: type[R], title: str | None = None) -> R | None:
        """Give one attribute's record, or the whole's, or None if the question was not put."""
        return self.answers.get(() if title is None else self.scopes[title], {}).get(cls)

    def of(self, cls: type[R], title: str | None = None) -> R:
        """Give a record that every audit has: one attribute's, or else that of the whole."""
        return self.answers[() if title is None else self.scopes[title]][cls]

    def conclusion(self, question: str, title: str, group: Group = None) -> Conclusion | None:
        """Give the conclusion on a group or a whole attribute, if the question was put to it."""
        return self._by_subject.get((question, title, group))

    def verdict(self, question: str, title: str, group: Group = None) -> Verdict:
        """Give that conclusion's verdict. What was never asked is untested."""
        found = self.conclusion(question, title, group)
        return "untested" if found is None else found.verdict

    def term(self, title: str) -> str | Scope:
        """Name an attribute as findings.pl does, where an intersection is a list."""
        return title if title in self.protected else self.scopes[title]

    @cached_property
    def _by_subject(self) -> dict[tuple[str, str, Group], Conclusion]:
        return {(x.question, x.attribute, x.group): x for x in self.conclusions}

    def in_full(self) -> "Report":
        """Give the report with everyone's figures, for a gate. It is not for handing over."""
        return replace(self, answers=self.unhidden or self.answers)

    def with_answer(self, about: str | Scope, answer: Any) -> "Report":
        """Add a record, or replace the one of its class."""
        scope = self.scopes[about] if isinstance(about, str) else about
        own = {**self.answers.get(scope, {}), type(answer): answer}
        return replace(self, answers={**self.answers, scope: own})
