"""The record of the summary: a short program of the decisions."""

from lfitx._core.model import Model, describe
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


def summary_rules(program: Model, hide_below: int) -> tuple[SummaryRule, ...]:
    """List a program's rules from the largest vote, without those that rest on too few rows."""
    return tuple(
        SummaryRule(rule=describe(program, x), rows=x.support, confidence=x.confidence, vote=x.vote)
        for x in sorted(program.rules, key=lambda rule: -rule.vote)
        if x.support >= hide_below
    )
