"""What a kind of finding must give in order to reach every output."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import field
from typing import Any, Literal

import pandas as pd

from lfitx._core.records import record
from lfitx._core.text import printable
from lfitx._population.groups import Group
from lfitx._workflows.report.report import Report

Severity = Literal["caution", "alert", "unsure", "explanation", "note", "untested"]


@record
class Finding:
    """One thing that an audit found. ``str`` gives its sentences.

    Attributes
    ----------
    kind : str
        Its topic, such as "where", "direct", "groups" or "gaps".
    severity : str
        From the most serious: a "caution" about the input, an "alert" that chance does not
        explain, a difference that is "unsure", the "explanation" of a difference, a "note", and
        something left "untested".
    headline, more : str
        What was found, in words that stand alone, and what else a reader should know.
    attribute, group
        Whom it concerns, where that is one protected attribute or one group.
    detail
        The frozen record behind it, whose fields are its keys in report.json.
    """

    kind: str = ""
    severity: Severity
    headline: str
    more: str = ""
    attribute: str | None = None
    group: Group = None
    detail: Any = field(default=None, repr=False, hash=False)

    def __str__(self) -> str:
        return printable(f"{self.headline} {self.more}".strip())


@record
class Topic:
    """A kind of finding. Each function reads a report, and gives nothing if it has no such part.

    Attributes
    ----------
    name, title
        The ``kind`` of its findings, and the heading of its section on the page. The section
        holds the findings and then pages/templates/topics/NAME.html, if there is one.
    tables
        For ``Audit.table`` and tables.xlsx, by name.
    facts
        For findings.pl: each predicate, written as ``"verdict(Attribute, Verdict)"``, with a
        function that gives the arguments of its facts.
    gate, needs
        The word by which ``--fail-on`` stops at its alerts, and the option of ``audit`` without
        which there can be none.
    """

    name: str
    title: str
    findings: Callable[[Report], Iterable[Finding]]
    tables: Mapping[str, Callable[[Report], pd.DataFrame]] = field(default_factory=dict)
    facts: Mapping[str, Callable[[Report], Iterable[tuple[Any, ...]]]] = field(default_factory=dict)
    gate: str | None = None
    needs: str | None = None
