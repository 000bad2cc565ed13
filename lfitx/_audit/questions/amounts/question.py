"""The question as the audit sees it, with its tables and its facts."""

from lfitx._audit.question import Question
from lfitx._audit.questions.amounts import compute, evidence, hide, sentences
from lfitx._audit.questions.amounts.record import Amount, Amounts, GroupAmounts
from lfitx._pages.tables import tabulate


def _quarters(line: GroupAmounts) -> list[float]:
    return [line.lowest_quarter, line.second_quarter, line.third_quarter, line.highest_quarter]


QUESTION = Question(
    name="amounts",
    title="How do the amounts differ?",
    answer=compute.answer,
    hide=hide.hide,
    record=Amounts,
    findings=sentences.findings,
    tables={
        "amounts": lambda r: tabulate(Amount, {k: x.amounts for k, x in r.each(Amounts).items()}),
        "quartiles": lambda r: tabulate(
            GroupAmounts, {k: x.quartiles for k, x in r.each(Amounts).items()}
        ),
    },
    facts={
        "amount_gap(Attribute, Group, Reference, MeanGap, MedianGap, Confirmed)": lambda report: [
            (name, x.group, x.reference, x.mean_gap, x.median_gap, x.confirmed)
            for name, found in report.each(Amounts).items()
            for x in found.amounts
        ],
        "adjusted_amount(Attribute, Group, Gap, Low, High, Share)": lambda report: [
            (name, x.group, x.adjusted, x.low, x.high, x.adjusted_share)
            for name, found in report.each(Amounts).items()
            for x in found.amounts
            if x.adjusted is not None
        ],
        "group_amount(Attribute, Group, Mean, Median, QuarterShares)": lambda report: [
            (name, x.group, x.mean, x.median, _quarters(x))
            for name, found in report.each(Amounts).items()
            for x in found.quartiles
        ],
    },
    evidence=evidence.evidence,
    gate="gap",
)
