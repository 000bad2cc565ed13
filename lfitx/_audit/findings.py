"""What the questions say together, and their tables."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields, replace
from typing import get_args

import pandas as pd

from lfitx._audit.catalog import QUESTIONS
from lfitx._audit.evidence import CAUTION, HANDFUL, OPEN, Conclusion, Evidence, Severity
from lfitx._audit.finding import Finding
from lfitx._audit.naming import people
from lfitx._audit.report import Report
from lfitx._pages.tables import group_cell
from lfitx._pages.wording import joined

_TOLD_ELSEWHERE = {CAUTION, OPEN, HANDFUL}
QUESTION_WORDS = {
    "gap": "whether outcomes differ",
    "direct": "whether the group matters with all else equal",
    "where": "whether a bias rule holds",
    "strata": "whether the groups differ within strata",
    "stages": "whether the groups differ at a stage",
    "errors": "whether mistakes are shared evenly",
    "worse": "whether anything has got worse",
}


def told(report: Report) -> list[Finding]:
    """Give every finding in the order of the questions."""
    found = [replace(x, kind=each.name) for each in QUESTIONS for x in each.findings(report)]
    return [*found, *_hidden(report, found), *_untested(report)]


def findings(report: Report) -> tuple[Finding, ...]:
    """Give every finding, the most serious first. Of two alerts, the later question's says more."""
    order = [question.name for question in QUESTIONS]

    def rank(finding: Finding) -> tuple[int, bool, int]:
        alert = finding.severity == "alert"
        crossed = alert and finding.attribute not in report.protected
        return (
            get_args(Severity).index(finding.severity),
            crossed,
            -order.index(finding.kind) * alert,
        )

    return tuple(sorted(told(report), key=rank))


def _hidden(report: Report, found: list[Finding]) -> Iterator[Finding]:
    """Tell each difference whose figures are hidden."""
    for question in QUESTIONS:
        if kept := report.kept_evidence.get(question.name):
            shown = {(x.attribute, x.group) for x in question.evidence(report) if _finds(report, x)}
            unseen = dict.fromkeys((x.attribute, x.group) for x in kept if _finds(report, x))
            for title, group in (x for x in unseen if x not in shown):
                said = (
                    f"A test of {QUESTION_WORDS[str(question.gate)]} found a difference for "
                    f"{people(report, title, group)}. Its figures are hidden, as they would give "
                    "away the outcomes of a few people."
                )
                alone = not any(x.severity == "alert" and x.attribute == title for x in found)
                yield Finding(
                    kind=question.name,
                    severity="alert",
                    headline=said,
                    more="An audit with --hide-below 0 shows them.",
                    brief=said * (title in report.protected or alone),
                    attribute=title,
                    group=group,
                )


def _finds(report: Report, test: Evidence) -> bool:
    return report.standings.get(test) == "alert"


def _untested(report: Report) -> Iterator[Finding]:
    """Say what the conclusions leave untested, once for each attribute and reason."""
    kinds = {question.gate: question.name for question in reversed(QUESTIONS)}
    for name in report.protected:
        left: dict[tuple[str, str], list[str]] = defaultdict(list)
        own = [x for x in report.conclusions if x.attribute == name and x.verdict == "untested"]
        for question in dict.fromkeys(x.question for x in own):
            groups = [x for x in own if x.question == question and set(x.because) - _TOLD_ELSEWHERE]
            tested = any(
                x.group is not None and x not in groups
                for x in report.conclusions
                if (x.question, x.attribute) == (question, name)
            )
            some = [x for x in groups if x.group is not None] if tested else groups[:1]
            if some:
                who = joined(people(report, name, x.group) for x in some) if tested else name
                why = joined(
                    dict.fromkeys(y for x in some for y in x.because if y not in _TOLD_ELSEWHERE)
                )
                if all(HANDFUL in x.because for x in some):
                    why = "they are only a handful of people"
                left[who, why].append(question)
        for (who, why), questions in left.items():
            asked = joined(map(QUESTION_WORDS.__getitem__, questions), 7, "or")
            said = f"For {who}, no test tells {asked}"
            yield Finding(
                kind=kinds[questions[0]],
                severity="untested",
                headline=f"{said}, because {why}." if why else f"{said}.",
                attribute=name,
            )


def _findings_table(report: Report) -> pd.DataFrame:
    lines = [(x.severity, x.kind, x.attribute, str(x)) for x in findings(report)]
    return pd.DataFrame(lines, columns=["severity", "kind", "attribute", "finding"])


def _conclusions_table(report: Report) -> pd.DataFrame:
    lines = [
        (
            x.question,
            x.attribute,
            None if x.group is None else group_cell(x.group),
            x.verdict,
            "; ".join(x.because),
        )
        for x in report.conclusions
    ]
    return pd.DataFrame(lines, columns=[each.name for each in fields(Conclusion)], dtype=object)


TABLES = {"conclusions": _conclusions_table, "findings": _findings_table} | {
    name: table for question in QUESTIONS for name, table in question.tables.items()
}
