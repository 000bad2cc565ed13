"""The question as the audit sees it, with its tables and its facts."""

from dataclasses import astuple, fields

import pandas as pd

from lfitx._audit.question import Question
from lfitx._audit.questions.summary import compute, sentences
from lfitx._audit.questions.summary.record import Summarized, SummaryRule
from lfitx._audit.report import Report


def _table(report: Report) -> pd.DataFrame:
    lines = map(astuple, summary.rules if (summary := sentences.summary_of(report)) else ())
    return pd.DataFrame(lines, columns=[field.name for field in fields(SummaryRule)])


QUESTION = Question(
    name="summary",
    title="How are the decisions made?",
    answer=compute.answer,
    overall=Summarized,
    findings=sentences.findings,
    tables={"summary": _table},
)
