"""What the report says in answer."""

from collections.abc import Iterator

from lfitx._audit.finding import Finding
from lfitx._audit.questions.summary.record import Summarized, Summary
from lfitx._audit.report import Report
from lfitx._pages.wording import count, percent


def summary_of(report: Report) -> Summary | None:
    """Give the summary, which a report of the first release lacks."""
    found = report.get(Summarized)
    return found.summary if found else None


def findings(report: Report) -> Iterator[Finding]:
    """Say how well the summary does."""
    if (summary := summary_of(report)) is None:
        return
    headline = (
        f"A summary of {count(len(summary.rules), 'rule', 'rules')} gets "
        f"{percent(summary.held_out_accuracy)} of the decisions right on rows that it had not "
        f"seen. Always guessing the commonest outcome gets {percent(summary.majority_accuracy)}."
    )
    useless = summary.held_out_accuracy <= summary.majority_accuracy
    more = "So the rules show tendencies at most, and do not predict a decision." * useless
    yield Finding(severity="note", headline=headline, more=more, detail=summary)
