"""Write report.html."""

import json
from types import SimpleNamespace

from lfitx._audit import wording
from lfitx._audit.catalog import QUESTIONS
from lfitx._audit.finding import Finding
from lfitx._audit.findings import findings, highlights
from lfitx._audit.report import Report
from lfitx._core.text import printable
from lfitx._pages import wording as shared_wording
from lfitx._pages.page import render

MOST_RULES = 5_000
FIRST_RULES = 25
_MOST_GROUPS = 6


def audit_page(report: Report, *, links: bool = True) -> str:
    """Give the whole page. In a notebook, ``links`` to its parts would lead out of it."""
    found, settings = findings(report), report.run.settings
    first = highlights(found)
    sections = [
        (question, [x for x in found if x.kind == question.name and x.severity != "caution"])
        for question in QUESTIONS
    ]
    return render(
        "_audit/templates/audit.html",
        script="_audit/templates/search.js",
        report=report,
        findings=found,
        highlights=[x for question in QUESTIONS for x in first if x.kind == question.name],
        sections=[(question, own) for question, own in sections if _tested(own)],
        links=links,
        settings=settings,
        stated={key: json.dumps(value, ensure_ascii=False) for key, value in settings.items()},
        rules=_rule_lines(report),
        first_rules=FIRST_RULES,
        w=SimpleNamespace(**vars(shared_wording) | vars(wording)),
    )


def _tested(found: list[Finding]) -> bool:
    """Tell whether a question has more to show than a line that it was left out."""
    return any(x.severity != "untested" or x.detail is not None for x in found)


def _rule_lines(report: Report) -> list[tuple[str, str, str, str]]:
    """Write the cells of the rule table. There are thousands, which a template writes slowly."""
    labels = {
        name: [printable(shared_wording.group_text(line.group)) for line in found.groups]
        for name, found in report.views.items()
    }
    return [
        (
            printable(rule.rule),
            f"{rule.rows:,}",
            shared_wording.percent(rule.confidence),
            "\n".join(_coverage(labels[k], shares) for k, shares in (rule.coverage or {}).items()),
        )
        for rule in report.rules[:MOST_RULES]
    ]


def _coverage(labels: list[str], shares: tuple[float | None, ...]) -> str:
    """Write the share of each group that a rule matches, from the highest."""
    shown = [(x, label) for x, label in zip(shares, labels, strict=True) if x]
    shown.sort(key=lambda pair: -pair[0])
    parts = [f"{label} {shared_wording.percent(share)}" for share, label in shown[:_MOST_GROUPS]]
    return ", ".join(parts) + ", …" * (len(shown) > _MOST_GROUPS)
