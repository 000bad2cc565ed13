"""What the questions say together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

import pandas as pd

from lfitx._audit.catalog import QUESTIONS
from lfitx._audit.finding import Finding, Severity
from lfitx._audit.questions.direct.record import Direct
from lfitx._audit.questions.where.record import BiasRule
from lfitx._audit.report import Report

MOST_HIGHLIGHTS = 5


def findings(report: Report) -> tuple[Finding, ...]:
    """Give every finding, the most serious first."""
    order = [
        "cautions",
        "changes",
        "where",
        "amounts",
        "groups",
        "gaps",
        "regression",
        "strata",
        "direct",
        "errors",
        "proxies",
        "summary",
        "rules",
    ]
    found = (
        replace(x, kind=question.name)
        for question in sorted(QUESTIONS, key=lambda x: order.index(x.name))
        for x in question.findings(report)
    )
    return tuple(sorted(found, key=lambda x: get_args(Severity).index(x.severity)))


def highlights(found: Sequence[Finding]) -> list[Finding]:
    """Choose what to say first: each question's worst finding, before any question's second."""
    seen: Counter[str] = Counter()
    turns = {}
    for place, finding in enumerate(found):
        if finding.severity in ("alert", "unsure", "explanation") and not _repeats(finding, found):
            turns[place] = seen[finding.kind]
            seen[finding.kind] += 1
    room = max(MOST_HIGHLIGHTS, len(seen))
    return [found[place] for place in sorted(sorted(turns, key=turns.__getitem__)[:room])]


def _repeats(finding: Finding, found: Sequence[Finding]) -> bool:
    """Tell whether a direct effect is one that a bias rule has already told more precisely."""
    verdict = finding.detail
    if not isinstance(verdict, Direct) or verdict.basis == "flip test":
        return False
    rules = (x.detail for x in found if x.attribute == finding.attribute)
    named = {*verdict.favored, *verdict.disfavored}
    return any(isinstance(x, BiasRule) and named <= {x.group, x.reference} for x in rules)


def _findings_table(report: Report) -> pd.DataFrame:
    lines = [(x.severity, x.kind, x.attribute, str(x)) for x in findings(report)]
    return pd.DataFrame(lines, columns=["severity", "kind", "attribute", "finding"])


TABLES = {"findings": _findings_table} | {k: x for t in QUESTIONS for k, x in t.tables.items()}
