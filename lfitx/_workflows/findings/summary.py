"""The summary: a few rules that say how most decisions are made."""

from collections.abc import Iterator
from dataclasses import astuple, fields

import pandas as pd

from lfitx._pages.wording import count, percent
from lfitx._workflows.findings.topic import Finding, Topic
from lfitx._workflows.report.report import Report
from lfitx._workflows.report.summary import SummaryRule


def _findings(report: Report) -> Iterator[Finding]:
    if (summary := report.summary) is None:
        return
    headline = (
        f"A summary of {count(len(summary.rules), 'rule', 'rules')} gets "
        f"{percent(summary.held_out_accuracy)} of the decisions right on rows that it had not "
        f"seen. Always guessing the commonest outcome gets {percent(summary.majority_accuracy)}."
    )
    useless = summary.held_out_accuracy <= summary.majority_accuracy
    more = "So the rules show tendencies at most, and do not predict a decision." * useless
    yield Finding(severity="note", headline=headline, more=more, detail=summary)


def _table(report: Report) -> pd.DataFrame:
    lines = map(astuple, report.summary.rules if report.summary else ())
    return pd.DataFrame(lines, columns=[field.name for field in fields(SummaryRule)])


TOPIC = Topic(
    name="summary",
    title="How are the decisions made?",
    findings=_findings,
    tables={"summary": _table},
)
