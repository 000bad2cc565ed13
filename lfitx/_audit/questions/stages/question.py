"""The question as the audit sees it, with its table and its facts."""

from collections.abc import Iterator

import pandas as pd

from lfitx._audit.question import Question
from lfitx._audit.questions.groups.record import GroupRate
from lfitx._audit.questions.stages import charts, compute, evidence, hide, sentences
from lfitx._audit.questions.stages.record import Cumulative, Stages
from lfitx._audit.report import Report
from lfitx._pages.tables import group_cell

_OWN = (
    "rows",
    "favorable_rows",
    "rows_without_outcome",
    "favorable_rate",
    "impact_ratio",
    "is_reference",
    "adverse_ratio",
    "z",
    "p_value",
)


def _lines(report: Report) -> Iterator[tuple[str, str, GroupRate, Cumulative]]:
    for name, found in report.each(Stages).items():
        for stage in found.stages:
            for line, so_far in zip(stage.rates.groups, stage.cumulative, strict=False):
                yield name, stage.stage, line, so_far


def _table(report: Report) -> pd.DataFrame:
    lines = [
        [name, stage, group_cell(x.group), *(getattr(x, key) for key in _OWN), y.rate, y.ratio]
        for name, stage, x, y in _lines(report)
    ]
    columns = ["attribute", "stage", "group", *_OWN, "cumulative_rate", "cumulative_ratio"]
    return pd.DataFrame(lines, columns=columns)


QUESTION = Question(
    name="stages",
    title="Do outcomes differ at any stage?",
    answer=compute.answer,
    hide=hide.hide,
    record=Stages,
    findings=sentences.findings,
    helpers={"charts": charts, "words": sentences},
    tables={"stages": _table},
    facts={
        "stage_rate(Attribute, Stage, Group, Rate, Rows, Ratio, P, Cumulative)": lambda report: [
            (name, stage, x.group, x.favorable_rate, x.rows, x.impact_ratio, x.p_value, y.ratio)
            for name, stage, x, y in _lines(report)
        ]
    },
    evidence=evidence.evidence,
    gate="stages",
    needs="stages",
)
