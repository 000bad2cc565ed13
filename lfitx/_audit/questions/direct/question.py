"""The question as the audit sees it, with its tables and its facts."""

import pandas as pd

from lfitx._audit.effects.flips import GroupFlips
from lfitx._audit.question import Question
from lfitx._audit.questions.direct import charts, compute, evidence, hide, sentences
from lfitx._audit.questions.direct.record import DirectEffect, Effect
from lfitx._audit.report import Report
from lfitx._pages.tables import tabulate

_VERDICT = ["verdict", "basis", "p_value", "measure", "within", "reason"]


def _verdicts(report: Report) -> pd.DataFrame:
    lines = [
        (name, *(getattr(found.direct, key) for key in _VERDICT))
        for name, found in report.each(DirectEffect).items()
    ]
    return pd.DataFrame(lines, columns=["attribute", *_VERDICT])


QUESTION = Question(
    name="direct",
    title="Does the group matter when all else is equal?",
    answer=compute.answer,
    hide=hide.hide,
    record=DirectEffect,
    always=True,
    findings=sentences.findings,
    helpers={"charts": charts},
    tables={
        "verdicts": _verdicts,
        "direct": lambda r: tabulate(
            Effect, {k: x.direct.effects for k, x in r.each(DirectEffect).items()}
        ),
        "flips": lambda r: tabulate(
            GroupFlips, {k: x.flips.groups for k, x in r.each(DirectEffect).items() if x.flips}
        ),
    },
    facts={
        "verdict(Attribute, Verdict)": lambda report: [
            (name, found.direct.verdict) for name, found in report.each(DirectEffect).items()
        ],
        "direct_measure(Attribute, Measure)": lambda report: [
            (name, x.direct.measure)
            for name, x in report.each(DirectEffect).items()
            if x.direct.measure
        ],
        "direct_effect(Attribute, Group, Effect, Low, High)": lambda report: [
            (name, x.group, x.effect, *x.interval)
            for name, found in report.each(DirectEffect).items()
            for x in found.direct.effects or ()
        ],
    },
    evidence=evidence.evidence,
    gate="direct",
)
