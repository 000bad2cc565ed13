"""The question as the audit sees it, with its tables and its facts."""

from functools import partial

import pandas as pd

from lfitx._audit.question import Question
from lfitx._audit.questions.amounts.record import Amount, GroupAmounts
from lfitx._audit.questions.groups import sentences as of_groups
from lfitx._audit.questions.groups.record import GroupRate
from lfitx._audit.questions.strata import charts, compute, evidence, hide, sentences
from lfitx._audit.questions.strata.record import (
    Pooled,
    PooledAmount,
    Strata,
    StratumGap,
    WithinStrata,
)
from lfitx._audit.report import Report
from lfitx._pages.tables import group_cell, tabulate


def all_strata(report: Report) -> dict[str, Strata]:
    """Give each attribute's strata."""
    return {name: found.strata for name, found in report.each(WithinStrata).items()}


def _by_stratum(report: Report, cls: type, field: str) -> pd.DataFrame:
    tables = [
        (name, table) for name, strata in all_strata(report).items() for table in strata.tables
    ]
    records = {
        name: [line for table in strata.tables for line in getattr(table, field) or ()]
        for name, strata in all_strata(report).items()
    }
    lines = tabulate(cls, records)
    labels = [group_cell(t.stratum) for _, t in tables for _ in getattr(t, field) or ()]
    lines.insert(1, "stratum", pd.Series(labels, dtype=object))
    return lines


QUESTION = Question(
    name="strata",
    title="Do outcomes differ within each stratum, such as a job?",
    answer=compute.answer,
    hide=hide.hide,
    record=WithinStrata,
    findings=sentences.findings,
    helpers={"charts": charts, "words": of_groups, "own": sentences},
    tables={
        "strata": partial(_by_stratum, cls=GroupRate, field="groups"),
        "strata_pooled": lambda r: tabulate(
            Pooled, {k: x.pooled for k, x in all_strata(r).items()}
        ),
        "strata_pooled_amounts": lambda r: tabulate(
            PooledAmount, {k: x.pooled_amounts for k, x in all_strata(r).items()}
        ),
        "strata_gaps": partial(_by_stratum, cls=StratumGap, field="gaps"),
        "strata_amounts": partial(_by_stratum, cls=Amount, field="amounts"),
        "strata_quartiles": partial(_by_stratum, cls=GroupAmounts, field="quartiles"),
    },
    facts={
        "pooled_odds(Attribute, Group, Reference, Ratio, Low, High, P, Shortfall)": lambda report: [
            (name, x.group, x.reference, x.odds_ratio, x.low, x.high, x.p_value, x.shortfall)
            for name, strata in all_strata(report).items()
            for x in strata.pooled
        ],
        "pooled_amount(Attribute, Group, Reference, Gap, Low, High, P, Logarithm)": lambda report: [
            (name, x.group, x.reference, x.gap, x.low, x.high, x.p_value, x.logarithm)
            for name, strata in all_strata(report).items()
            for x in strata.pooled_amounts
        ],
        "strata_disagree(Attribute, Group)": lambda report: [
            (name, x.group) for name, y in all_strata(report).items() for x in y.pooled if x.uneven
        ],
        "pooling_reverses(Attribute, Group)": lambda report: [
            (name, x.group)
            for name, y in all_strata(report).items()
            for x in y.pooled
            if x.reversed
        ],
        "stratum_gap(Attribute, Stratum, Group, Gap, P, Confirmed)": lambda report: [
            (name, table.stratum, x.group, x.gap, x.p_value, x.confirmed)
            for name, strata in all_strata(report).items()
            for table in strata.tables
            for x in table.gaps
        ],
        "stratum_mean_gap(Attribute, Stratum, Group, Gap, P, Confirmed)": lambda report: [
            (name, table.stratum, x.group, x.mean_gap, x.p_value, x.confirmed)
            for name, strata in all_strata(report).items()
            for table in strata.tables
            for x in table.amounts or ()
        ],
    },
    evidence=evidence.evidence,
    gate="strata",
    needs="by",
)
