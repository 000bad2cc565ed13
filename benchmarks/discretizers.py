"""Measure how well the discretizers serve PRIDE. Nothing here is timed.

Usage: python benchmarks/discretizers.py [auto] [planted]
"""

import sys

import common
import numpy as np
import pandas as pd
from sklearn import datasets

import lfitx

CANDIDATES = ["auto", "caim", ("caim", 6), "hash", ("hash", 3), "quantile", "uniform"]


def tables():
    for name in ["iris", "wine", "breast_cancer", "diabetes", "digits"]:
        yield name, getattr(datasets, f"load_{name}")(as_frame=True).frame, "target"
    for name in ["german", "student", "fraud", "adult"]:
        yield name, *common.table(name)
    hiring = lfitx.datasets.make_hiring(6000)
    target = "gender_biased_score"
    yield (
        "hiring (synthetic)",
        hiring.drop(columns=["blind_score", "ethnicity_biased_score"]),
        target,
    )


def auto():
    """Cross-validate each candidate, three times over on small tables."""
    accuracy, rules = {}, {}
    for name, frame, target in tables():
        runs = [
            lfitx.compare_discretizers(frame, target, discretizers=CANDIDATES, random_state=seed)
            for seed in range(3 if len(frame) < 2000 else 1)
        ]
        scores = sum(run.scores for run in runs) / len(runs)
        accuracy[name], rules[name] = scores["accuracy"], scores["rules"]
    accuracy, rules = pd.DataFrame(accuracy).T, pd.DataFrame(rules).T
    accuracy.loc["mean"] = accuracy.mean()
    relative = np.exp(np.log(rules.div(rules["auto"], axis=0)).mean())
    lines = [[name, *(f"{x:.3f}" for x in line)] for name, line in accuracy.iterrows()]
    lines.append(["rules, against auto", *(f"{x:.2f}" for x in relative)])
    common.print_table(["accuracy", *accuracy.columns], lines)


def planted():
    """Of six columns, two tell the class together, one tells it alone, and three are noise."""
    found = 0
    for seed in range(10):
        random = np.random.default_rng(seed)
        X = pd.DataFrame(random.normal(size=(900, 6)), columns=["a", "b", "c", "n1", "n2", "n3"])
        blob, side = random.integers(6, size=900), random.integers(2, size=900)
        place = np.exp(1j * (blob * np.pi / 3 + random.uniform(0, 2 * np.pi)))
        X[["a", "b", "c"]] = X[["a", "b", "c"]] / 6 + np.column_stack(
            [place.real, place.imag, side]
        )
        search = lfitx.GroupingSearch(n_clusters=6, time_limit=None, random_state=seed)
        groups = search.fit(X, blob % 2 + 2 * side).best_groups_
        found += ["a", "b"] in groups and {"n1", "n2", "n3"} <= set(search.results_["dropped"][1])
        print(f"seed {seed}: {groups}, of {len(search.results_)} tried")
    print(f"\nFound the pair and dropped all the noise in {found} of 10 seeds.\n")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (auto, planted)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    for name in sys.argv[1:] or parts:
        parts[name]()
