"""The question as the audit sees it, with its tables and its facts."""

from lfitx._audit.question import Question
from lfitx._audit.questions.changes import comparable, compute, evidence, hide, sentences
from lfitx._audit.questions.changes.record import Change, ChangesSince
from lfitx._pages.tables import tabulate

QUESTION = Question(
    name="changes",
    title="What has changed since the earlier audit?",
    answer=compute.answer,
    hide=hide.hide,
    check=comparable.check,
    record=ChangesSince,
    crossed=True,
    findings=sentences.findings,
    helpers={"words": sentences},
    tables={
        "changes": lambda r: tabulate(
            Change, {k: x.changes for k, x in r.each(ChangesSince, crossed=True).items()}
        )
    },
    facts={
        "change(Attribute, Group, Measure, Before, After, Verdict)": lambda report: [
            (report.term(name), x.group, x.measure, x.before, x.after, x.verdict)
            for name, found in report.each(ChangesSince, crossed=True).items()
            for x in found.changes
            if x.stratum is None
        ],
        "stratum_change(Attribute, Stratum, Group, Measure, Before, After, Verdict)": lambda r: [
            (name, x.stratum, x.group, x.measure, x.before, x.after, x.verdict)
            for name, found in r.each(ChangesSince).items()
            for x in found.changes
            if x.stratum is not None
        ],
    },
    evidence=evidence.evidence,
    gate="worse",
    needs="since",
)
