"""The audit's one extension point: what a question must give to reach every output."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import field
from typing import Any

import pandas as pd

from lfitx._audit.evidence import Evidence
from lfitx._audit.finding import Finding
from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.report import Report
from lfitx._core.records import record


@record
class Question:
    """One question. Each function that reads a report gives nothing if it was not put.

    Attributes
    ----------
    name, title
        Its folder, which is also the ``kind`` of its findings, and the heading of its section on
        the page. The section holds the findings and then the folder's section.html, if any.
    answer, check
        The first computes the records, each with the attribute or scope that it is about. It may
        read those of earlier questions. The second refuses bad options before any long work.
    hide
        Gives its records again once all are answered, without the figures that ``hide_below``
        protects. The conclusions still rest on the records as they were.
    record, overall
        The class of an attribute's record, and that of the whole audit's. Their fields are keys
        of report.json.
    always, crossed
        Whether every audit has those records, and whether intersections have one too.
    folded
        Whether its section is for specialists, and so folded away.
    tables
        For ``Audit.table`` and tables.xlsx, by name.
    facts
        For findings.pl: each predicate, written as ``"verdict(Attribute, Verdict)"``, with a
        function that gives the arguments of its facts.
    helpers
        The modules that section.html calls as ``charts`` and ``words``. It gets the records as
        ``entries``, by attribute, and as ``overall``.
    evidence, gate, needs
        Its tests for asp/conclusions.lp; their question there, which is also the word for
        ``--fail-on``; and the option of ``audit`` without which there are none.
    """

    name: str
    title: str
    answer: Callable[[Inquiry], Answers] = lambda inquiry: ()
    check: Callable[[Inquiry], None] = lambda inquiry: None
    hide: Callable[[Inquiry], Answers] = lambda inquiry: ()
    record: type | None = None
    overall: type | None = None
    always: bool = False
    crossed: bool = False
    folded: bool = False
    findings: Callable[[Report], Iterable[Finding]]
    tables: Mapping[str, Callable[[Report], pd.DataFrame]] = field(default_factory=dict)
    facts: Mapping[str, Callable[[Report], Iterable[tuple[Any, ...]]]] = field(default_factory=dict)
    helpers: Mapping[str, Any] = field(default_factory=dict)
    evidence: Callable[[Report], Iterable[Evidence]] = lambda report: ()
    gate: str | None = None
    needs: str | None = None
