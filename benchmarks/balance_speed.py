"""Time the balance search against a plain serial scikit-learn loop over the same points.

    python benchmarks/balance_speed.py [--tables fraud adult] [--models lr nb] [--radius 0.05]

Both get the same NumPy arrays and one BLAS thread, which is the loop's faster setting. The
search's time includes starting its workers, the baseline and the final split. The loop draws the
same rows, so the run also checks that both give every point the same scores.
"""

import argparse
import warnings

import numpy as np
from balance_tables import TABLES
from common import print_table, timed
from joblib.externals.loky import get_reusable_executor
from sklearn import clone
from sklearn.metrics import matthews_corrcoef
from threadpoolctl import threadpool_limits

from fairsample import BalanceSearch
from fairsample._partitions import draw_order
from lfitx._balance.encoding import encode
from lfitx._balance.models import CLASSIFIERS

PARTITIONS = ["p_f", "p_uf", "up_f", "up_uf"]


def plain_loop(search, points, X, y, privileged):
    """Sample, fit, predict and score each point. Level 0 is scored on both levels' rows."""
    train = search.splits_["train"]
    cells = 2 * ~privileged[train] + (y[train] != search.favorable)
    order = [train[rows] for rows in draw_order(cells, search.random_state)]
    held_out = [
        (X[rows], y[rows], privileged[rows])
        for rows in (search.splits_["level0"], search.splits_["level1"])
    ]
    scores = []
    for level, *counts in points[["level", *PARTITIONS]].to_numpy():
        sample = np.sort(np.concatenate([rows[:n] for rows, n in zip(order, counts, strict=True)]))
        model = clone(search.baseline_estimator_).fit(X[sample], y[sample])
        for X_held, y_held, group in held_out[level:]:
            predicted = model.predict(X_held)
            mcc = matthews_corrcoef(y_held, predicted)
            di = predicted[~group].mean() / predicted[group].mean()
        scores.append((mcc, di))
    return np.array(scores)


def compare(table_name, model_name, args):
    table = TABLES[table_name](0)
    X = encode(table.features, table.train)[table.train]
    y, privileged = table.y[table.train], table.privileged[table.train]
    search = BalanceSearch(
        CLASSIFIERS[model_name].estimator,
        privileged=True,
        favorable=table.favorable,
        step=args.step,
        radius=args.radius,
        n_jobs=args.jobs,
        random_state=0,
    )
    _, ours = timed(lambda: search.fit(X, y, sensitive_features=privileged))
    get_reusable_executor().shutdown()  # The next search must pay for its own workers.
    points = search.results_.query("status != 'infeasible'")
    with threadpool_limits(1):
        scores, theirs = timed(lambda: plain_loop(search, points, X, y, privileged))
    defined = (points["status"] == "ok").to_numpy()
    same = np.allclose(scores[defined], points.loc[defined, ["mcc", "di"]], rtol=0, atol=1e-9)
    fits = len(points[PARTITIONS].drop_duplicates())
    times = f"{theirs:.1f}", f"{ours:.1f}", f"{theirs / ours:.1f}"
    return table_name, model_name, f"{len(points):,}", f"{fits:,}", *times, "yes" if same else "NO"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=["fraud", "adult"])
    parser.add_argument("--models", nargs="+", choices=CLASSIFIERS, default=["lr"])
    parser.add_argument("--step", type=float, default=0.1)
    parser.add_argument("--radius", type=float, default=0.03)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    warnings.filterwarnings("ignore", "On the final split|divide by zero|invalid value")
    header = ["Table", "Model", "Points", "Distinct samples", "Loop, s", "Search, s"]
    print_table(
        [*header, "Times faster", "Same scores"],
        [compare(table, model, args) for table in args.tables for model in args.models],
    )


if __name__ == "__main__":
    main()
