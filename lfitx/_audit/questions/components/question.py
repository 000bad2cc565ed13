"""The question as the audit sees it, with its tables and its facts."""

import pandas as pd

from lfitx._audit.question import Question
from lfitx._audit.questions.components import compute, sentences
from lfitx._audit.questions.components.record import ComponentGap, Components
from lfitx._audit.report import Report
from lfitx._pages.tables import group_cell, tabulate


def _by_stratum(report: Report) -> pd.DataFrame:
    tables = {name: x.components_by_stratum for name, x in report.each(Components).items()}
    lines = {name: [x for table in own for x in table.gaps] for name, own in tables.items()}
    labels = [group_cell(x.stratum) for own in tables.values() for x in own for _ in x.gaps]
    found = tabulate(ComponentGap, lines)
    found.insert(1, "stratum", pd.Series(labels, dtype=object))
    return found


QUESTION = Question(
    name="components",
    title="How do the further parts of pay differ?",
    check=compute.check,
    answer=compute.answer,
    record=Components,
    findings=sentences.findings,
    tables={
        "components": lambda r: tabulate(
            ComponentGap, {k: x.components for k, x in r.each(Components).items()}
        ),
        "strata_components": _by_stratum,
    },
    facts={
        "component_gap(Attribute, Component, Group, Receiving, MeanGap, MedianGap)": lambda r: [
            (name, x.component, x.group, x.share_receiving, x.mean_gap, x.median_gap)
            for name, found in r.each(Components).items()
            for x in found.components
        ]
    },
)
