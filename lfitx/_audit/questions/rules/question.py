"""The question as the audit sees it, with its tables and its facts."""

from collections.abc import Iterable
from dataclasses import fields

import pandas as pd

from lfitx._audit.question import Question
from lfitx._audit.questions.rules import charts, compute, hide, sentences, weights
from lfitx._audit.questions.rules.record import (
    FullProgram,
    GlobalWeight,
    PartialWeight,
    RulesNeeding,
)
from lfitx._audit.report import Report
from lfitx._pages.tables import group_cell


def _statistics(report: Report) -> pd.DataFrame:
    keys = ("freq", "weighted_freq", "np", "weighted_np", "aip", "weighted_aip")
    columns = {
        key: figures
        for key in keys
        if (figures := getattr(report.of(FullProgram), key)) is not None
    }
    return pd.DataFrame(columns).reset_index(names="attribute")


def _weights(cls: type, lines: Iterable[GlobalWeight]) -> pd.DataFrame:
    named = ({**vars(line), "value": group_cell(line.value)} for line in lines)
    return pd.DataFrame(named, columns=[field.name for field in fields(cls)])


QUESTION = Question(
    name="rules",
    title="The full program and its statistics",
    answer=compute.answer,
    hide=hide.hide,
    record=RulesNeeding,
    overall=FullProgram,
    always=True,
    folded=True,
    findings=sentences.findings,
    helpers={"charts": charts, "words": weights},
    tables={
        "statistics": _statistics,
        "pw": lambda report: _weights(PartialWeight, report.of(FullProgram).pw),
        "gw": lambda report: _weights(GlobalWeight, report.of(FullProgram).gw),
    },
)
