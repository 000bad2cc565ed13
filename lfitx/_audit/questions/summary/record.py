"""The record of the summary: a short program of the decisions."""

from lfitx._core.records import record


@record
class SummaryRule:
    rule: str
    rows: int
    confidence: float | None
    vote: int


@record
class Summary:
    """Both accuracies come from the same rows, which took no part in choosing the rules."""

    rules: tuple[SummaryRule, ...]
    held_out_rows: int
    held_out_accuracy: float
    majority_accuracy: float


@record
class Summarized:
    summary: Summary | None
