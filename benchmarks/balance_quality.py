"""Held-out fairness and MCC of the guided search, beside Fairlearn's two methods.

    python benchmarks/balance_quality.py [--cases fraud race] [--models lr rf] [--goal odds]

Every method gets the same rows to learn from and is scored on the same other rows. Fairlearn
trains on all that it gets. The search sets 15% aside for its own final split.
"""

import argparse
import sys
import time
import warnings
from itertools import product

import pandas as pd
from balance_tables import CASES, add_split_options, classifier, mean_and_error, split
from common import print_table
from fairlearn import reductions
from fairlearn.postprocessing import ThresholdOptimizer
from scipy import sparse
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from fairsample import BalanceSearch
from lfitx._balance.models import CLASSIFIERS

RARE = 0.1
# Each goal as ExponentiatedGradient and ThresholdOptimizer name it, and the scores that show it.
GOALS = {
    "selection": (reductions.DemographicParity, "demographic_parity", ["ratio"]),
    "opportunity": (
        reductions.TruePositiveRateParity,
        "true_positive_rate_parity",
        ["opportunity ratio"],
    ),
    "odds": (reductions.EqualizedOdds, "equalized_odds", ["odds gap", "odds ratio"]),
}


def plain(model, data, goal, seed):
    return model.fit(data.train.X, data.train.y).predict(data.test.X)


def exponentiated_gradient(model, data, goal, seed):
    X, y, groups = data.train
    # With a rare label the most accurate model never predicts it, so Fairlearn gets even costs.
    costs = {"fp": y.mean(), "fn": 1 - y.mean()} if y.mean() < RARE else None
    reduction = reductions.ExponentiatedGradient(
        model,
        GOALS[goal][0](),
        objective=reductions.ErrorRate(costs=costs),
        sample_weight_name="model__sample_weight",
    )
    return reduction.fit(X, y, sensitive_features=groups).predict(data.test.X, random_state=seed)


def threshold_optimizer(model, data, goal, seed):
    X, y, groups = data.train
    objective = "balanced_accuracy_score" if y.mean() < RARE else "accuracy_score"
    optimizer = ThresholdOptimizer(estimator=model, constraints=GOALS[goal][1], objective=objective)
    optimizer.fit(X, y, sensitive_features=groups)
    return optimizer.predict(data.test.X, sensitive_features=data.test.groups, random_state=seed)


def guided(model, data, goal, seed):
    X, y, groups = data.train
    search = BalanceSearch(model, privileged=data.privileged, favorable=data.favorable)
    search.set_params(di_label=1, goal=goal, random_state=seed)
    return search.fit(X, y, sensitive_features=groups).predict(data.test.X)


METHODS = {
    "plain": plain,
    "ExponentiatedGradient": exponentiated_gradient,
    "ThresholdOptimizer": threshold_optimizer,
    "guided": guided,
}


def pipeline(name, seed):
    """The linear models fit faster on a sparse matrix, which Fairlearn does not pass on."""
    container = FunctionTransformer(sparse.csr_array if CLASSIFIERS[name].likes_sparse else None)
    return Pipeline([("container", container), ("model", classifier(name, seed))])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--models", nargs="+", choices=CLASSIFIERS, default=["lr"])
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--goal", choices=GOALS, default="selection")
    add_split_options(parser)
    args = parser.parse_args()
    if args.goal == "opportunity" and "fraud" in args.cases:
        parser.error("Fairlearn takes 1 for the favorable label, which on the fraud table is 0.")
    warnings.filterwarnings("ignore", "On the final split|Too small to score|A group needs")

    runs = []
    for case, seed in product(args.cases, range(args.first_seed, args.first_seed + args.splits)):
        data = split(case, seed)
        for name, method in product(args.models, args.methods):
            start = time.process_time()
            predicted = METHODS[method](pipeline(name, seed), data, args.goal, seed)
            run = {"case": case, "model": name, "method": method, "seed": seed}
            runs.append(run | data.score(predicted) | {"seconds": time.process_time() - start})
            print(pd.Series(runs[-1]).to_json(double_precision=4), file=sys.stderr, flush=True)
    shown = [*GOALS[args.goal][2], "MCC"]
    table = pd.DataFrame(runs).reindex(columns=["case", "model", "method", "seconds", *shown])
    print_table(
        ["Case", "Model", "Method", *shown, "CPU seconds"],
        [
            [*keys, *(mean_and_error(rows[name]) for name in shown), f"{rows.seconds.mean():.1f}"]
            for keys, rows in table.groupby(["case", "model", "method"], sort=False)
        ],
    )


if __name__ == "__main__":
    main()
