"""Time both searches against a plain serial scikit-learn loop over the default grid's points.

    python benchmarks/balance_speed.py [--cases fraud sex] [--splits 5] [--every 1]

All three get the same NumPy arrays, one process and one BLAS thread. A search's time includes its
baseline, its winner and its final split. The loss, |1 - MCC| + |1 - DI|, is taken on rows that
neither search was given. The loop draws the grid's own rows, and must reproduce its scores.
"""

import argparse
import sys
import time
import warnings
from functools import partial

import numpy as np
import pandas as pd
from balance_tables import add_split_options, classifier, mean_and_error, split
from common import print_table
from sklearn import clone
from sklearn.metrics import matthews_corrcoef
from threadpoolctl import threadpool_limits

from fairsample import BalanceSearch
from fairsample._partitions import partition

PARTITIONS = ["p_f", "p_uf", "up_f", "up_uf"]


def clocked(work):
    """Give a call's result, and its CPU and wall seconds."""
    cpu, wall = time.process_time(), time.perf_counter()
    result = work()
    return result, np.array([time.process_time() - cpu, time.perf_counter() - wall])


def plain_loop(search, points, data):
    """Sample, fit, predict and score each point. Level 0 is scored on both levels' rows."""
    X, y, groups = data.train
    train = search.splits_["train"]
    cells = partition(X, y, groups, data.privileged, data.favorable)
    order = [train[rows] for rows in cells.draw_order(train, search.random_state)[:4]]
    held_out = [
        (X[rows], y[rows], groups[rows] == data.privileged)
        for rows in (search.splits_["level0"], search.splits_["level1"])
    ]
    scores = []
    for level, *counts in points[["level", *PARTITIONS]].itertuples(index=False):
        sample = np.sort(np.concatenate([rows[:n] for rows, n in zip(order, counts, strict=True)]))
        model = clone(search.baseline_estimator_).fit(X[sample], y[sample])
        for X_held, y_held, privileged in held_out[level:]:
            predicted = model.predict(X_held)
            mcc = matthews_corrcoef(y_held, predicted)
            di = predicted[~privileged].mean() / predicted[privileged].mean()
        scores.append((mcc, di))
    return np.array(scores)


def compare(case, seed, args):
    """Yield a line for each search and one for the loop."""
    data = split(case, seed)
    X, y, groups = data.train
    options = {"privileged": data.privileged, "favorable": data.favorable, "random_state": seed}
    options["di_label"] = 1  # High income or fraud.
    for strategy, grid in {"guided": {}, "grid": {"step": args.step}}.items():
        search = BalanceSearch(classifier("lr", seed), strategy=strategy, **options, **grid)
        _, (cpu, wall) = clocked(partial(search.fit, X, y, sensitive_features=groups))
        scores = data.score(search.predict(data.test.X))
        yield {
            "method": strategy,
            "points": len(search.results_),
            "cpu": cpu,
            "wall": wall,
        } | scores

    points = search.results_.query("status != 'infeasible'")
    timed = points.sample(len(points) // args.every, random_state=seed).sort_index()
    looped, seconds = clocked(partial(plain_loop, search, timed, data))
    scored = (timed["status"] == "ok").to_numpy()
    np.testing.assert_allclose(looped[scored], timed[["mcc", "di"]][scored], atol=1e-9)
    cpu, wall = seconds * len(points) / len(timed)
    yield {"method": "plain loop", "points": len(points), "cpu": cpu, "wall": wall} | scores


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", nargs="+", choices=["fraud", "sex"], default=["fraud", "sex"])
    parser.add_argument("--step", type=float, default=0.1)
    parser.add_argument(
        "--every", type=int, default=1, help="time the loop on one point in N, and scale it up"
    )
    add_split_options(parser)
    args = parser.parse_args()
    warnings.filterwarnings("ignore", "On the final split|divide by zero|invalid value")

    lines = []
    for case in args.cases:
        runs = []
        for seed in range(args.first_seed, args.first_seed + args.splits):
            with threadpool_limits(1):
                runs += compare(case, seed, args)
            print(pd.DataFrame(runs[-3:]).round(3).to_string(), file=sys.stderr, flush=True)
        table = pd.DataFrame(runs)
        means = table.groupby("method").mean()
        for method, rows in table.groupby("method", sort=False):
            own, loop = (means.loc[name, ["cpu", "wall"]] for name in (method, "plain loop"))
            quality = (mean_and_error(rows[name]) for name in ("loss", "ratio", "MCC"))
            times = (f"{value:.1f}" for value in (*own, *(loop / own)))
            lines.append([case, method, f"{rows['points'].mean():,.0f}", *quality, *times])
    speed = ["CPU seconds", "Wall seconds", "Times faster, CPU", "Times faster, wall"]
    print_table(["Case", "Method", "Points", "Loss", "Ratio", "MCC", *speed], lines)


if __name__ == "__main__":
    main()
