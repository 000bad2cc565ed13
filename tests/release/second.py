"""The questions that the second release, c356de1, answered beside those in ``probes.py``.

``make_second.py`` stored its answers in ``stored-second/``, and the tests ask again.
"""

import json
from pathlib import Path

import pandas as pd
from release import probes
from release.probes import plain

import fairsample
import lfitx

STORED = Path(__file__).with_name("stored-second")


def recorded(name):
    return json.loads((STORED / name).read_text(encoding="utf-8"))


def staff():
    return pd.read_csv(STORED / "staff.csv")


def new_rows():
    """Give rows that every stored program can read. ``burden`` is what background.pl defines."""
    loans = probes.table("new_rows")
    people = staff().drop(columns=loans.columns, errors="ignore")[: len(loans)]
    return loans.join(people).assign(burden=loans["debt"] / loans["income"])


def program_answers(program):
    rows, target = new_rows(), program.targets[0]
    reasons = [program.why(rows.iloc[[row]], target=target) for row in range(2)]
    answers = {
        "kind": program.kind,
        "features": program.features,
        "details": dict(program.details),
        "predict": program.predict(rows),
        "why": [[each.outcome, each.decided_by, each.votes, each.rules_for] for each in reasons],
    }
    if "repaired_for" not in program.details:
        answers["predict_proba"] = program.predict_proba(rows)
    return plain(answers)


def repair_answers(repair):
    answers = {
        "met": repair.met,
        "verdict": repair.report.verdict,
        "excluded": repair.excluded,
        "front": repair.front,
        "program": repair.program.predict(new_rows()),
        "baseline": repair.baseline.predict(new_rows()),
    }
    return plain(answers)


def audit_answers(audit):
    """Give what an audit's programs predict, and the figures in two of its tables."""
    where = audit.table("where")
    answers = {
        "program": audit.program.predict(new_rows()),
        "summary": audit.summary and audit.summary.predict(new_rows()),
        "groups": audit.table("groups")[["attribute", "group", "rows", "impact_ratio"]],
        "where": where[["attribute", "group", "effect"]] if len(where) else None,
    }
    return plain(answers)


def balancing_data(name):
    data = probes.balancing_data()
    if name == "groups":
        data["sensitive_features"] = probes.table("rows")["region"]
    return data


def new_search(name, **options):
    """Give a guided search for two groups, or for the three ``groups``."""
    return fairsample.BalanceSearch(
        probes.NearestMean(),
        privileged=None if name == "groups" else "male",
        favorable="yes",
        di_label="yes",
        strategy="guided",
        progress=False,
        random_state=0,
        **options,
    )


def new_audit(name, *, since=None, **more):
    people = staff()
    if name == "pay":
        people = people[["sex", "job", "level", "pay", "fair_pay"]]
        options = {"protected": "sex", "favorable": ">32000", "by": "job", "controls": "level"}
        options |= {"truth": "fair_pay", "bins": {"pay": [32000], "fair_pay": [32000]}}
        since = since or lfitx.audit(people.assign(pay=people["fair_pay"]), "pay", **options)
        return lfitx.audit(people, "pay", since=since, **options, **more)
    if name == "hiring":
        people = people[["sex", "origin", "job", "level", "hired"]]
        options = {"protected": ["sex", "origin"], "favorable": "yes", "hide_below": 5}
        return lfitx.audit(people, "hired", by="job", min_share=0.02, **options)
    policy = lfitx.load(probes.STORED / "compact.json")
    rows = probes.table("rows")[[*probes.FEATURES, "repaid"]]
    return lfitx.audit(rows, program=policy, truth="repaid", protected="sex", favorable="yes")


def new_repair(name):
    rows = probes.table("rows")[["sex", "club", "income", "debt", "granted"]]
    options = {"protected": "sex", "favorable": "yes", "max_rules": 4}
    if name == "odds":
        options |= {"goal": "odds", "proxies": "allow", "monotone": {"income": "up"}}
    return lfitx.repair(rows, "granted", **options)
