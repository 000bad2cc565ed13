"""The report: what was audited, and each question's records."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, TypeVar

from lfitx._core.cells import Value
from lfitx._core.records import absent, record

R = TypeVar("R")

Scope = tuple[str, ...]
"""What a record is about: one protected attribute, an intersection, or with none the audit."""

Unit = Literal["share", "amount"]
"""An effect or a gap is the group's figure less the reference's. As a "share" it is a difference of
favorable rates, so 0.2 is 20 points. As an "amount" it is in the outcome's own units."""


@record
class GoodOutcome:
    text: str
    values: tuple[Value, ...] | None = absent()
    op: str | None = absent()
    threshold: float | None = absent()


@record
class Provenance:
    """``settings`` holds the arguments of ``audit`` by name."""

    data_sha256: str
    seed: int
    settings: dict[str, Any]
    versions: dict[str, str]


@record
class Heading:
    """What was audited."""

    target: str
    source: Literal["column", "model", "program"]
    favorable: GoodOutcome
    rows: int
    rows_without_outcome: int
    left_out: tuple[str, ...]
    outcome_copies: tuple[str, ...]
    cautions: tuple[str, ...]
    notes: tuple[str, ...] | None = absent()
    run: Provenance


@record
class Report(Heading):
    """``answers`` holds the records of each scope by their class."""

    protected: tuple[str, ...]
    answers: Mapping[Scope, Mapping[type, Any]]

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

    def get(self, cls: type[R], title: str) -> R | None:
        """Give one attribute's record, or None if the question was not put."""
        return self.answers.get(self.scopes[title], {}).get(cls)

    def of(self, cls: type[R], title: str | None = None) -> R:
        """Give a record that every audit has: one attribute's, or else that of the whole."""
        return self.answers[() if title is None else self.scopes[title]][cls]

    def with_answer(self, about: str | Scope, answer: Any) -> "Report":
        """Add a record, or replace the one of its class."""
        scope = self.scopes[about] if isinstance(about, str) else about
        own = {**self.answers.get(scope, {}), type(answer): answer}
        return replace(self, answers={**self.answers, scope: own})

    # SHIM
    @property
    def comparisons(self):
        from types import SimpleNamespace

        blank = dict.fromkeys(
            [
                "where",
                "gaps",
                "quartiles",
                "amounts",
                "strata",
                "changes",
                "flips",
                "errors",
                "error_gaps",
                "memberships",
            ]
        )
        return {
            t: SimpleNamespace(
                **blank
                | {"attributes": s if len(s) > 1 else None}
                | {k: v for r in self.answers[s].values() for k, v in vars(r).items()}
            )
            for t, s in self.scopes.items()
        }

    @property
    def views(self):
        return {k: v for k, v in self.comparisons.items() if k in self.protected}

    @property
    def intersections(self):
        return [v for k, v in self.comparisons.items() if k not in self.protected]

    def __getattr__(self, name):
        if name.startswith("_") or name == "answers":
            raise AttributeError(name)
        for r in self.answers[()].values():
            if hasattr(r, name):
                return getattr(r, name)
        if name == "summary":
            return None
        raise AttributeError(name)


Protected = Any
