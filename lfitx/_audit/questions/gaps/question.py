"""The question as the audit sees it, with its tables and its facts."""

import pandas as pd

from lfitx._audit.question import Question
from lfitx._audit.questions.gaps import charts, compute, hide, sentences
from lfitx._audit.questions.gaps.record import Gap, Gaps
from lfitx._audit.questions.gaps.robustness import merit_name
from lfitx._audit.report import Report
from lfitx._pages.tables import group_cell

_PART = ["kind", "part", "effect", "low", "high", "proxy", "shared_with"]
_WHOLE = ["odds_ratio", "odds_low", "odds_high", "odds_reason", "unit"]
_ROBUSTNESS = ["robustness", "robustness_significant", "robustness_effect", "robustness_unit"]


def all_gaps(report: Report) -> list[tuple[str, Gap]]:
    """Give each gap with its attribute."""
    return [(name, gap) for name, found in report.each(Gaps).items() for gap in found.gaps]


def _table(report: Report) -> pd.DataFrame:
    """Give a line for each part. The effects of one group's lines add up to its gap."""
    lines = []
    for name, gap in all_gaps(report):
        parts = [
            *(
                ("column", x.attribute, x.effect, x.low, x.high, x.proxy, ", ".join(x.shared_with))
                for x in gap.parts
            ),
            ("combined", "combined", gap.combined, None, None, False, ""),
            ("direct", "direct", gap.direct, gap.low, gap.high, False, ""),
        ]
        whose = name, group_cell(gap.group), group_cell(gap.reference), gap.gap
        lines += [
            (*whose, *part, *(getattr(gap, key) for key in _WHOLE + _ROBUSTNESS)) for part in parts
        ]
    columns = ["attribute", "group", "reference", "gap", *_PART, *_WHOLE, *_ROBUSTNESS]
    return pd.DataFrame(lines, columns=columns)


def _benchmarks(report: Report) -> pd.DataFrame:
    lines = [
        (name, group_cell(gap.group), merit_name(x), x.times, x.direct, gap.robustness_unit)
        for name, gap in all_gaps(report)
        for x in gap.benchmarks
    ]
    return pd.DataFrame(lines, columns=["attribute", "group", "merit", "times", "direct", "unit"])


QUESTION = Question(
    name="gaps",
    title="What accounts for the gap?",
    answer=compute.answer,
    hide=hide.hide,
    record=Gaps,
    findings=sentences.findings,
    helpers={"charts": charts, "words": sentences},
    tables={"gaps": _table, "benchmarks": _benchmarks},
    facts={
        "gap(Attribute, Group, Reference, Gap, Combined, Direct, Low, High, Unit)": lambda report: [
            (name, x.group, x.reference, x.gap, x.combined, x.direct, x.low, x.high, x.unit)
            for name, x in all_gaps(report)
        ],
        "gap_part(Attribute, Group, Column, Effect)": lambda report: [
            (name, x.group, part.attribute, part.effect)
            for name, x in all_gaps(report)
            for part in x.parts
        ],
        "robustness(Attribute, Group, ToRemove, ToDoubt)": lambda report: [
            (name, x.group, x.robustness, x.robustness_significant)
            for name, x in all_gaps(report)
            if x.robustness is not None
        ],
        "adjusted_odds(Attribute, Group, Ratio, Low, High)": lambda report: [
            (name, x.group, x.odds_ratio, x.odds_low, x.odds_high)
            for name, x in all_gaps(report)
            if x.odds_ratio is not None
        ],
    },
)
