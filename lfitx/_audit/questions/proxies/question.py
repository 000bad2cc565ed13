"""The question as the audit sees it, with its tables and its facts."""

import pandas as pd

from lfitx._audit.question import Question
from lfitx._audit.questions.proxies import charts, compute, sentences
from lfitx._audit.questions.proxies.record import Proxies
from lfitx._audit.report import Report


def _lines(report: Report) -> list[tuple[str, str, float]]:
    return [
        (k, x.attribute, x.strength) for k, v in report.each(Proxies).items() for x in v.proxies
    ]


QUESTION = Question(
    name="proxies",
    title="Which columns stand in for the group?",
    answer=compute.answer,
    record=Proxies,
    always=True,
    findings=sentences.findings,
    helpers={"charts": charts},
    tables={
        "proxies": lambda r: pd.DataFrame(_lines(r), columns=["attribute", "proxy", "strength"])
    },
    facts={"proxy(Attribute, Column, Strength)": _lines},
)
