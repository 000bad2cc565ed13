"""The question as the audit sees it, with its table and its facts."""

from collections.abc import Iterator

import pandas as pd

from lfitx._audit.question import Question
from lfitx._audit.questions.regression import compute, hide, sentences
from lfitx._audit.questions.regression.record import RegressionFit, TermEstimate, WholeRegression
from lfitx._audit.report import Report

_FIGURES = ["term", "estimate", "error", "low", "high", "p_value"]
_REST = ["rows", "fit", "model", "against", "odds_ratio", "odds_low", "odds_high", "reason"]


def _terms(report: Report) -> Iterator[tuple[str, RegressionFit, TermEstimate]]:
    for name, found in report.each(WholeRegression).items():
        fit = found.regression
        yield from ((name, fit, line) for line in (*fit.groups, *fit.controls))


def _table(report: Report) -> pd.DataFrame:
    lines = [
        (
            name,
            *(getattr(line, key) for key in _FIGURES),
            *(fit.rows, fit.fit, fit.model, line.against),
            *(sentences.odds_ratios(line) if fit.model == "logistic" else [None] * 3),
            line.reason,
        )
        for name, fit, line in _terms(report)
    ]
    return pd.DataFrame(lines, columns=["attribute", *_FIGURES, *_REST])


QUESTION = Question(
    name="regression",
    title="What does the regression on the controls show?",
    answer=compute.answer,
    hide=hide.hide,
    record=WholeRegression,
    findings=sentences.findings,
    helpers={"words": sentences},
    tables={"regression": _table},
    facts={
        "regression_term(Attribute, Term, Estimate, Error)": lambda report: [
            (name, x.term, x.estimate, x.error) for name, _, x in _terms(report) if not x.reason
        ]
    },
)
