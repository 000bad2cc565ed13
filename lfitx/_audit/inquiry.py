"""An audit under way: what its questions read, and the work that they share."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple

from lfitx._audit.report import Report, Scope
from lfitx._population.columns import Columns
from lfitx._population.decider import Decider
from lfitx._population.population import Population
from lfitx._program import Program

T = TypeVar("T")
Keys = TypeVarTuple("Keys")

Answers = Iterable[tuple[str | Scope, Any]]
"""Records, each after the protected attribute or the scope that it is about."""


@dataclass
class Inquiry:
    """``report`` holds the answers so far, and ``earlier`` is the audit to compare with.

    ``decider`` is the model or program that made the decisions, and ``program`` the latter.
    """

    population: Population
    columns: Columns
    report: Report
    decider: Decider | None = None
    program: Program | None = None
    earlier: Report | None = None
    done: dict[object, Future[Any]] = field(default_factory=dict)


def shared(work: Callable[[Inquiry, *Keys], T]) -> Callable[[Inquiry, *Keys], T]:
    """Do some work when a question first needs it, and once in an audit for the same arguments.

    A thread that asks for work which another has begun waits for that result.
    """

    @wraps(work)
    def once(inquiry: Inquiry, *keys: *Keys) -> T:
        own = Future[T]()
        if (first := inquiry.done.setdefault((work, keys), own)) is own:
            try:
                own.set_result(work(inquiry, *keys))
            except BaseException as error:
                own.set_exception(error)
        return first.result()

    return once
