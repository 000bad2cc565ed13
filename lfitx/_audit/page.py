"""Write report.html."""

import json
from functools import partial
from types import SimpleNamespace

from lfitx._audit import naming, wording
from lfitx._audit.catalog import QUESTIONS
from lfitx._audit.finding import Finding
from lfitx._audit.findings import findings
from lfitx._audit.first_screen import first_screen, subject
from lfitx._audit.questions.rules.record import FullProgram
from lfitx._audit.report import Report
from lfitx._pages import wording as shared_wording
from lfitx._pages.page import render


def audit_page(report: Report, *, links: bool = True) -> str:
    """Give the whole page. In a notebook, ``links`` to its parts would lead out of it."""
    found, settings = findings(report), report.run.settings
    sections = [
        (question, [x for x in found if x.kind == question.name and x.severity != "caution"])
        for question in QUESTIONS
    ]
    # The templates name groups often, and always for this report.
    names = {
        x: partial(getattr(naming, x), report) for x in ("people", "member", "label", "body_text")
    }
    return render(
        "_audit/templates/audit.html",
        script="_audit/templates/search.js",
        report=report,
        subject=subject(report),
        screen=first_screen(report),
        sections=[(question, own) for question, own in sections if _tested(own)],
        records={
            question.name: report.each(question.record, crossed=question.crossed)
            for question in QUESTIONS
            if question.record
        },
        full=report.of(FullProgram),
        links=links,
        settings=settings,
        stated={key: json.dumps(value, ensure_ascii=False) for key, value in settings.items()},
        w=SimpleNamespace(**vars(shared_wording) | vars(wording) | names),
    )


def _tested(found: list[Finding]) -> bool:
    """Tell whether a question has more to show than a line that it was left out."""
    return any(x.severity != "untested" or x.detail is not None for x in found)
