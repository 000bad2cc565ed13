"""The question as the audit sees it, with its tables and its facts."""

from lfitx._audit.question import Question
from lfitx._audit.questions.groups import charts, compute, evidence, hide, sentences
from lfitx._audit.questions.groups.record import GroupRate, Rates, RawGap
from lfitx._pages.tables import tabulate

QUESTION = Question(
    name="groups",
    title="Do outcomes differ?",
    answer=compute.answer,
    hide=hide.hide,
    record=Rates,
    always=True,
    crossed=True,
    findings=sentences.findings,
    helpers={"charts": charts, "words": sentences},
    tables={
        "groups": lambda r: tabulate(
            GroupRate, {k: x.groups for k, x in r.each(Rates, crossed=True).items()}
        ),
        "raw_gaps": lambda r: tabulate(
            RawGap, {k: x.raw_gaps for k, x in r.each(Rates, crossed=True).items()}
        ),
    },
    facts={
        "raw_gap(Attribute, Group, Reference, Ratio, AdverseRatio, Z, P)": lambda report: [
            (report.term(name), x.group, x.reference, x.ratio, x.adverse_ratio, x.z, x.p_value)
            for name, found in report.each(Rates, crossed=True).items()
            for x in found.raw_gaps
        ],
        "group_condition(Attribute, Group, Condition)": lambda report: [
            (name, x.group, x.condition)
            for name, found in report.each(Rates).items()
            for x in found.memberships or ()
        ],
        "favorable_rate(Attribute, Group, Rate, Rows)": lambda report: [
            (name, x.group, x.favorable_rate, x.rows)
            for name, found in report.each(Rates).items()
            for x in found.groups
            if x.favorable_rate is not None
        ],
        "impact_ratio(Attribute, Group, Ratio)": lambda report: [
            (name, x.group, x.impact_ratio)
            for name, found in report.each(Rates).items()
            for x in found.groups
            if x.impact_ratio is not None
        ],
        "flagged(Attribute, Group)": lambda report: [
            (report.term(name), x.group)
            for name, rates in report.each(Rates, crossed=True).items()
            for x in rates.groups
            if x.flagged
        ],
    },
    evidence=evidence.evidence,
    gate="gap",
)
