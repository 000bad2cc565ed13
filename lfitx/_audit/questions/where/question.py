"""The question as the audit sees it, with its tables and its facts."""

import pandas as pd

from lfitx._audit.question import Question
from lfitx._audit.questions.where import charts, compute, evidence, sentences
from lfitx._audit.questions.where.record import BiasRule, BiasRules
from lfitx._audit.questions.where.sentences import numbered
from lfitx._audit.report import Report
from lfitx._pages.tables import tabulate


def _table(report: Report) -> pd.DataFrame:
    rules = {name: found.where for name, found in report.each(BiasRules).items()}
    rivals = [
        "; ".join(" and ".join(map(str, body)) for body in rule.rivals)
        for own in rules.values()
        for rule in own
    ]
    return tabulate(BiasRule, rules).assign(rivals=rivals)


QUESTION = Question(
    name="where",
    title="Where is a group treated differently?",
    answer=compute.answer,
    record=BiasRules,
    findings=sentences.findings,
    helpers={"charts": charts},
    tables={"where": _table},
    facts={
        "bias_rule(Number, Attribute, Group, Conditions, Effect)": lambda report: [
            (n, name, x.group, x.body, x.effect) for n, name, x in numbered(report)
        ],
        "bias_evidence(Number, Reference, Rows, Low, High, Elsewhere, P, Unit)": lambda report: [
            (n, x.reference, x.rows, x.low, x.high, x.elsewhere, x.p_value, x.unit)
            for n, _, x in numbered(report)
        ],
        "rival_rule(Number, Conditions)": lambda report: [
            (n, body) for n, _, x in numbered(report) for body in x.rivals
        ],
        "reveals_group(Number, Column)": lambda report: [
            (n, column) for n, _, x in numbered(report) for column in x.reveals
        ],
    },
    evidence=evidence.evidence,
    gate="where",
)
