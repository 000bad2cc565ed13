"""How often a search with no options makes the favorable outcome less equal than its baseline.

    python benchmarks/balance_defaults.py [--tables 20]

The tables are synthetic exams of 4,000 people. Most pass, a smaller group has lower marks, and the
model cannot see the group, so a sample has little hold on the gap. Fresh rows give the ratios.
"""

import argparse
import warnings

import numpy as np
import pandas as pd
from balance_tables import classifier
from common import print_table

from fairsample import BalanceSearch

TOLERANCE = 0.02
SEARCHES = {"The defaults": {}, "Counting the failures": {"di_label": 0}}


def exam(rows, seed, stream):
    share, gap, ease = np.random.default_rng(seed).uniform([0.1, 0.4, 1.5], [0.4, 1.2, 3.5])
    generator = np.random.default_rng([seed, stream])
    behind = generator.random(rows) < share
    X = generator.normal(size=(rows, 3)) - np.outer(behind, [gap, gap, 0])
    return X, (ease + X.sum(axis=1) > generator.logistic(size=rows)).astype(int), behind


def ratio(model, X, behind):
    rates = pd.Series(model.predict(X)).groupby(behind).mean()
    return rates.min() / rates.max()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", type=int, default=20)
    seeds = range(1000, 1000 + parser.parse_args().tables)
    warnings.simplefilter("ignore", UserWarning)
    lines = []
    for name, options in SEARCHES.items():
        changes, warned = [], 0
        for seed in seeds:
            X, y, behind = exam(4000, seed, 1)
            search = BalanceSearch(
                classifier("lr", seed), favorable=1, random_state=seed, **options
            )
            search.fit(X, y, sensitive_features=behind)
            X, _, behind = exam(50_000, seed, 2)
            changes.append(ratio(search, X, behind) - ratio(search.baseline_estimator_, X, behind))
            warned += any("levels down" in note for note in search.notes_)
        harmed = sum(change < -TOLERANCE for change in changes)
        lines.append([name, f"{np.mean(changes):+.3f}", f"{min(changes):+.3f}", harmed, warned])
    header = ["Search", "Mean change of the ratio", "Worst", f"Falls over {TOLERANCE}"]
    print_table([*header, "Said to level down"], lines)


if __name__ == "__main__":
    main()
