"""The question as the audit sees it, with its tables and its facts."""

from lfitx._audit.question import Question
from lfitx._audit.questions.groups import charts, compute, sentences
from lfitx._audit.questions.groups.record import GroupRate, Rates
from lfitx._pages.tables import tabulate

QUESTION = Question(
    name="groups",
    title="Do outcomes differ?",
    answer=compute.answer,
    record=Rates,
    always=True,
    crossed=True,
    findings=sentences.findings,
    helpers={"charts": charts},
    tables={
        "groups": lambda r: tabulate(GroupRate, {k: x.groups for k, x in r.comparisons.items()})
    },
    facts={
        "group_condition(Attribute, Group, Condition)": lambda report: [
            (name, x.group, x.condition)
            for name, found in report.views.items()
            for x in found.memberships or ()
        ],
        "favorable_rate(Attribute, Group, Rate, Rows)": lambda report: [
            (name, x.group, x.favorable_rate, x.rows)
            for name, found in report.views.items()
            for x in found.groups
            if x.favorable_rate is not None
        ],
        "impact_ratio(Attribute, Group, Ratio)": lambda report: [
            (name, x.group, x.impact_ratio)
            for name, found in report.views.items()
            for x in found.groups
            if x.impact_ratio is not None
        ],
        "flagged(Attribute, Group)": lambda report: [
            (rates.attributes or name, x.group)
            for name, rates in report.comparisons.items()
            for x in rates.groups
            if x.flagged
        ],
    },
    gate="gap",
)
