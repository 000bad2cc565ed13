"""The question as the audit sees it, with its tables and its facts."""

from lfitx._audit.question import Question
from lfitx._audit.questions.changes import compute, sentences
from lfitx._audit.questions.changes.record import Change, Changes
from lfitx._pages.tables import tabulate

QUESTION = Question(
    name="changes",
    title="What has changed since the earlier audit?",
    answer=compute.answer,
    check=compute.check,
    record=Changes,
    findings=sentences.findings,
    helpers={"changes": sentences},
    tables={"changes": lambda r: tabulate(Change, {k: x.changes for k, x in r.views.items()})},
    facts={
        "change(Attribute, Group, Measure, Before, After, Verdict)": lambda report: [
            (name, x.group, x.measure, x.before, x.after, x.verdict)
            for name, found in report.views.items()
            for x in found.changes or ()
        ],
    },
    gate="worse",
    needs="since",
)
