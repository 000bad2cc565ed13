"""The question as the audit sees it, with its tables and its facts."""

import pandas as pd

from lfitx._audit.question import Question
from lfitx._audit.questions.errors import compute, evidence, hide, sentences
from lfitx._audit.questions.errors.record import BandRate, ErrorGap, Errors, GroupErrors
from lfitx._audit.questions.errors.sentences import MEASURE_WORDS
from lfitx._audit.report import Report
from lfitx._pages.tables import group_cell, tabulate


def _lines(report: Report) -> dict[str, tuple[GroupErrors, ...]]:
    return {name: rates.errors for name, rates in report.each(Errors, crossed=True).items()}


def _calibration(report: Report) -> pd.DataFrame:
    lines = _lines(report)
    bands = {k: [band for x in xs for band in x.calibration or ()] for k, xs in lines.items()}
    groups = [group_cell(x.group) for xs in lines.values() for x in xs for _ in x.calibration or ()]
    table = tabulate(BandRate, bands)
    table.insert(1, "group", pd.Series(groups, dtype=object))
    return table[["attribute", "group", "band", "rows", "rate", "low", "high"]]


QUESTION = Question(
    name="errors",
    title="Are mistakes shared evenly?",
    answer=compute.answer,
    hide=hide.hide,
    record=Errors,
    crossed=True,
    findings=sentences.findings,
    tables={
        "errors": lambda r: tabulate(GroupErrors, _lines(r)).drop(columns="calibration"),
        "error_gaps": lambda r: tabulate(
            ErrorGap, {k: x.error_gaps for k, x in r.each(Errors, crossed=True).items()}
        ),
        "calibration": _calibration,
    },
    facts={
        "error_rate(Attribute, Measure, Group, Rate, Rows)": lambda report: [
            (report.term(name), measure, x.group, share.rate, share.rows)
            for name, rates in report.each(Errors, crossed=True).items()
            for x in rates.errors
            for measure in MEASURE_WORDS
            if (share := getattr(x, measure))
        ],
        "error_gap(Attribute, Measure, Group, Other, Gap, P)": lambda report: [
            (report.term(name), x.measure, x.group, x.reference, x.gap, x.p_value)
            for name, rates in report.each(Errors, crossed=True).items()
            for x in rates.error_gaps or ()
        ],
    },
    evidence=evidence.evidence,
    gate="errors",
    needs="truth",
)
