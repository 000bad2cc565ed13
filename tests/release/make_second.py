"""The record of how ``stored-second/`` was written, from synthetic data, by release c356de1.

It was run once, as ``python -m release.make_second`` with that release's code and this folder's
parent on the path, and runs on no other code. Nothing that it wrote is ever edited or written
again: it stands for files that users hold.
"""

import json
import os
import pickle
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
from release import make, probes, second
from release.probes import FEATURES, NUMBERS
from release.second import STORED

import fairsample
import lfitx

RELEASE = "c356de1"
ROOT = Path(lfitx.__file__).parents[1]
BACKGROUND = """value(Row, burden, Burden) :-
    value(Row, debt, Debt), value(Row, income, Income), Burden is Debt / Income.
"""


def write(name, content):
    (STORED / name).write_text(json.dumps(content, allow_nan=False) + "\n", encoding="utf-8")


def store(name, thing):
    (STORED / f"{name}.pickle").write_bytes(pickle.dumps(thing))


def store_folder(name, result):
    store(name, result)
    result.save(STORED / name)
    for made_for_people in ("report.html", "tables.xlsx", "program.pl", "findings.pl"):
        (STORED / name / made_for_people).unlink(missing_ok=True)


def staff(count=800):
    """Give people of whom the women in sales are paid less, and hired less often."""
    draw = np.random.RandomState(2)
    sex, job = draw.choice(["female", "male"], count), draw.choice(["desk", "sales", "lab"], count)
    level, wronged = draw.randint(1, 5, count), (sex == "female") & (job == "sales")
    fair_pay = (27_000 + 2_000 * level + draw.normal(0, 1_000, count)).round(-1)
    rows = {
        "sex": sex,
        "origin": draw.choice(
            ["here", "there", "far", "Unknown"], count, p=[0.6, 0.34, 0.01, 0.05]
        ),
        "job": job,
        "level": level,
        "fair_pay": fair_pay,
        "pay": fair_pay - 4_000 * wronged,
        "hired": np.where(draw.rand(count) < 0.5 + 0.1 * level - 0.55 * wronged, "yes", "no"),
    }
    return pd.DataFrame(rows)


def programs():
    rows = probes.table("rows")
    loans = rows[[*FEATURES, "granted"]]
    compact = {"algorithm": "compact", "max_rules": 6}
    defined = {"background": "background.pl", "bins": {"burden": [0.7]}}
    return {
        "compact": lfitx.learn(loans, "granted", ignore="club", **compact),
        "monotone": lfitx.learn(
            loans, "granted", monotone={"income": "up"}, favorable="yes", **compact
        ),
        "classes": lfitx.learn(rows[[*FEATURES, "grade"]], "grade", **compact),
        "counts": lfitx.learn(second.staff()[["sex", "level", "hired"]], "hired"),
        "background": lfitx.learn(
            rows[["sex", "income", "debt", "granted"]][:60],
            "granted",
            ignore=["income", "debt"],
            **defined,
        ),
        "twin": lfitx.twin(probes.lender, rows[FEATURES], protected="sex", max_rules=6),
    }


def estimators():
    rows = probes.table("rows")[:200]
    X, numbers, y = rows[FEATURES], rows[NUMBERS], rows["granted"]
    compact = lfitx.LFITClassifier(algorithm="compact", max_rules=6)
    hashing = lfitx.BiometricHashDiscretizer(n_clusters=3, groups=[NUMBERS[:2]], random_state=0)
    sampler = fairsample.BalanceSampler(
        alpha=0.5, beta=0.5, gamma=0.5, privileged="male", favorable="yes", random_state=0
    )
    return {
        "classifier": lfitx.LFITClassifier(bins=2).fit(X[:60], y[:60]),
        "classifier-compact": compact.fit(X, y),
        "transformer-caim": lfitx.CAIMDiscretizer().fit(numbers, y),
        "transformer-hash": hashing.fit(numbers),
        "transformer-grouping": lfitx.GroupingSearch(n_clusters=2).fit(numbers[:80], y[:80]),
        "sampler": sampler.fit(**probes.balancing_data()),
        "search-grid": probes.new_search().fit(**probes.balancing_data()),
        "search-two": second.new_search("two").fit(**second.balancing_data("two")),
        "search-groups": second.new_search("groups").fit(**second.balancing_data("groups")),
    }


def names_in_the_manual():
    """Give every word that the manual shows as code."""
    pages = [page.read_text("utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))]
    code = re.findall(r"```.*?```|`[^`]*`|^#+ [^\n]*", "\n".join(pages), re.DOTALL | re.MULTILINE)
    return sorted(set(re.findall(r"[A-Za-z_]\w*", " ".join(code))))


def main():
    if subprocess.run(["git", "diff", "--quiet", RELEASE], cwd=ROOT).returncode:
        sys.exit(f"Only the code of {RELEASE} may write these files.")
    STORED.mkdir()
    os.chdir(STORED)  # A pickled program keeps the path of its background as it was given.
    staff().to_csv(STORED / "staff.csv", index=False)
    (STORED / "background.pl").write_text(BACKGROUND, encoding="utf-8")
    answers = {"programs": {}, "estimators": {}, "attributes": {}, "audits": {}, "repairs": {}}

    for name, program in programs().items():
        program.save(STORED / f"{name}.json")
        (STORED / f"{name}.rules").write_text(program.export("lfit"), encoding="utf-8")
        answers["programs"][name] = second.program_answers(program)
        store(name, program)  # With whatever it has cached.

    for name, estimator in estimators().items():
        store(name, estimator)
        answers["attributes"][name] = [key for key in vars(estimator) if key[0] != "_"]
        answers["estimators"][name] = getattr(probes, f"{name.split('-')[0]}_answers")(estimator)
    for name in ("two", "groups"):
        search = second.new_search(name, checkpoint=STORED / f"checkpoint-{name}.jsonl")
        search.fit(**second.balancing_data(name))

    for name in ("pay", "hiring", "program"):
        audit = second.new_audit(name)
        store_folder(f"audit-{name}", audit)
        answers["audits"][name] = second.audit_answers(audit)
    store("findings", audit.findings)
    answers["findings"] = [str(finding) for finding in audit.findings]

    for name in ("selection", "odds"):
        repair = second.new_repair(name)
        store_folder(f"repair-{name}", repair)
        answers["repairs"][name] = second.repair_answers(repair)

    comparison = probes.comparison()
    store("comparison", comparison)
    answers["comparison"] = probes.plain([comparison.scores, comparison.np, comparison.baseline])

    answers["versions"] = {name: version(name) for name in ("numpy", "pandas", "scikit-learn")}
    write("answers.json", answers)
    write("surface.json", make.surface())
    write("flags.json", make.flags())
    write("manual.json", names_in_the_manual())


if __name__ == "__main__":
    main()
