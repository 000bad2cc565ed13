"""Small tables for the audit's tests."""

from dataclasses import replace

import numpy as np
import pandas as pd

import lfitx
from lfitx._audit.conclusions import concluded
from lfitx._audit.conduct import answer, open_inquiry
from lfitx._audit.effects.fit import fit_attribute
from lfitx._audit.questions.direct.compute import direct_effects
from lfitx._audit.questions.gaps.record import Gap, Gaps, Part
from lfitx._audit.questions.groups.record import Rates
from lfitx._audit.questions.where.record import BiasRule, BiasRules
from lfitx._core.records import plain
from lfitx._population.population import open_population
from lfitx._population.settings import Settings

SCORES = ["blind_score", "gender_biased_score", "ethnicity_biased_score"]


def counted(**groups):
    """Give a table from each group's numbers of hired and refused rows."""
    rows = [
        (group, outcome)
        for group, (hired, refused) in groups.items()
        for outcome in ["yes"] * hired + ["no"] * refused
    ]
    return pd.DataFrame(rows, columns=["sex", "hired"])


def applicants(rows, **options):
    """Give synthetic applicants with three merits, and apart from them their scores."""
    frame = lfitx.datasets.make_hiring(rows, **options)
    minor = ["availability", "recommendation", "language_1", "language_2", "language_3"]
    return frame.drop(columns=SCORES + minor), frame[SCORES]


def pay_review():
    """Audit synthetic pay with every option that adds figures. Women in sales get 4,000 less."""
    rng = np.random.default_rng(0)
    staff = pd.DataFrame(
        {
            "sex": rng.choice(["female", "male", "Unknown"], 600, p=[0.48, 0.48, 0.04]),
            "job": rng.choice(["office", "sales", "works"], 600),
            "grade": rng.integers(3, size=600),
        }
    )
    staff["fair"] = (30_000 + 2_000 * staff["grade"] + rng.normal(0, 2_000, 600)).round()
    cut = 4_000 * ((staff["sex"] == "female") & (staff["job"] == "sales"))
    options = {"protected": "sex", "favorable": ">32000", "by": "job", "controls": "grade"}
    options |= {"truth": "fair", "hide_below": 0, "check_rules": True, "engine": "python"}
    before = lfitx.audit(staff.assign(pay=staff["fair"] + cut), "pay", reference="male", **options)
    return lfitx.audit(staff.assign(pay=staff["fair"] - cut), "pay", since=before, **options)


def key_paths(value):
    """List the paths of a report's keys."""
    if isinstance(value, dict):
        return {(key, *path) for key, item in value.items() for path in {(), *key_paths(item)}}
    return (
        {path for item in value for path in key_paths(item)} if isinstance(value, list) else set()
    )


def population_of(frame, target="hired", protected=("sex",), **options):
    options.setdefault("favorable", "yes" if target == "hired" else None)
    return open_population(frame, Settings(target=target, protected=protected, **options))


def inquiry_into(frame, target="hired", protected=("sex",), **options):
    options.setdefault("favorable", "yes" if target == "hired" else None)
    return open_inquiry(frame, Settings(target=target, protected=protected, **options))


def asked(questions, frame, *roles, **options):
    """Put only the questions that are named, with spaces between them."""
    return answer(inquiry_into(frame, *roles, **options), questions.split())


def rates(frame, **options):
    """Give the first protected attribute's groups by name, without the rest of an audit."""
    report = asked("groups", frame, **options)
    return {line.group: plain(line) for line in report.of(Rates, report.protected[0]).groups}


def direct(frame, protected="gender", **options):
    """Run the direct-effect test of column ``score`` alone."""
    case = population_of(frame, "score", (protected,), **options)
    return plain(direct_effects(case, {protected: fit_attribute(case, protected)})[protected])


def changed(audit, name, *records):
    """Put some records of one attribute in the place of an audit's own."""
    report = audit._report
    for each in records:
        report = report.with_answer(name, each)
    return replace(audit, _report=concluded(report))


def with_effects(audit, **changes):
    """Give an audit by sex one bias rule, with some changes, and one gap, all set by hand."""
    pair = {"group": "female", "reference": "male"}
    body = lfitx.Condition("age", "in", low=50), lfitx.Condition("region", "=", "north")
    inside = {"body": body, "rows": 1040, "effect": -0.25, "low": -0.3, "high": -0.2}
    outside = {"elsewhere": 0.01, "elsewhere_low": -0.01, "elsewhere_high": 0.03}
    rule = BiasRule(**pair | inside | outside | changes, p_value=0.005)
    parts = tuple(
        Part(attribute=name, effect=effect, low=effect - reach, high=effect + reach)
        for name, effect, reach in (
            ("income", -0.16, 0.02),
            ("debt", 0.02, 0.01),
            ("age", -0.02, 1),
        )
    )
    gap = Gap(**pair, gap=-0.142, direct=0.018, low=-0.012, high=0.048, combined=0.0, parts=parts)
    for name in audit._report.protected:
        audit = changed(audit, name, BiasRules(where=()), Gaps(gaps=()))
    return changed(audit, "sex", BiasRules(where=(rule,)), Gaps(gaps=(gap,)))
