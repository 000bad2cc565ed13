"""Time and peak memory of the balance search on a large synthetic table.

    python benchmarks/balance_scale.py [--rows 1000000] [--size common] [--radius 0.05]

The table has 30 columns of float64. 18% of its rows are unprivileged; 0.8% of the privileged rows
and 2.3% of the others are unfavorable. Memory is the resident size of this process and its
workers added up, so it includes the table and counts shared arrays once for each process.
"""

import argparse

import numpy as np
from common import PeakMemory, print_table, timed
from sklearn.linear_model import LogisticRegression

from fairsample import BalanceSearch


def synthetic_table(rows):
    generator = np.random.default_rng(0)
    unprivileged = generator.random(rows) < 0.18
    unfavorable = generator.random(rows) < np.where(unprivileged, 0.023, 0.008)
    X = generator.standard_normal((rows, 30))
    X[:, :10] += 0.7 * unfavorable[:, None]
    X[:, 8:12] += 0.5 * unprivileged[:, None]
    X[:, -1] = unprivileged
    return X, unfavorable, unprivileged


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--size", choices=["common", "largest"], default="common")
    parser.add_argument("--step", type=float, default=0.1)
    parser.add_argument("--radius", type=float, default=0.05)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    search = BalanceSearch(
        LogisticRegression(),
        privileged=False,
        favorable=False,
        di_label=True,
        strategy="grid",
        size=args.size,
        step=args.step,
        radius=args.radius,
        n_jobs=args.jobs,
        random_state=0,
    )
    with PeakMemory() as peak:
        X, y, group = synthetic_table(args.rows)
        _, seconds = timed(lambda: search.fit(X, y, sensitive_features=group))
    print(search.summary(), end="\n\n")
    measured = f"{args.rows:,}", f"{len(search.results_):,}", f"{seconds:.0f}"
    print_table(
        ["Rows", "Points", "Seconds", "Peak memory, MB"], [[*measured, f"{peak.megabytes:,.0f}"]]
    )


if __name__ == "__main__":
    main()
