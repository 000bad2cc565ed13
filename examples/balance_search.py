"""Reproduce the balance search of "Fair for a few" (arXiv 2506.14306), with plots.

    python examples/balance_search.py --table fraud_oracle.csv --out out/balance

The table is the public vehicle insurance fraud sample of Oracle and Angoss, in which women are the
privileged group. Without --table it is sought in the folder that LFITX_DATA names; failing that, a
synthetic table that is imbalanced in the same two ways stands in for it.
"""

import argparse
import os
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import lfitx
from fairsample import BalanceSearch

AXES = ["alpha", "beta", "gamma"]


def synthetic_claims(rows=15_000):
    """Few claims are fraud, and few are by women, whose claims are fraud less often."""
    generator = np.random.default_rng(0)
    is_woman = generator.random(rows) < 0.16
    signs = generator.standard_normal((rows, 4))
    risk = signs @ [1.0, 0.6, 0.3, 0.0] - 0.5 * is_woman + generator.logistic(size=rows)
    return pd.DataFrame(signs, columns=["a", "b", "c", "d"]).assign(
        Sex=np.where(is_woman, "Female", "Male"), FraudFound_P=(risk > 3.3).astype(int)
    )


def plot_levels(search, figure):
    """Show both scores along each axis of the coarse grid."""
    coarse = search.results_.query("level == 0 and status == 'ok'")
    panels = figure.subplots(2, 3, sharex=True, sharey="row")
    for row, score in zip(panels, ("mcc", "di"), strict=True):
        for ax, axis in zip(row, AXES, strict=True):
            quartiles = coarse.groupby(axis)[score].quantile([0.25, 0.5, 0.75]).unstack()
            ax.fill_between(quartiles.index, quartiles[0.25], quartiles[0.75], alpha=0.25)
            ax.plot(quartiles[0.5], "o-", markersize=3)
            ax.set(xlabel=axis, ylabel=score.upper())
            ax.label_outer()
    figure.suptitle("The coarse grid: median and quartiles over the other two axes")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--table", type=Path, help="the vehicle fraud table, fraud_oracle.csv")
    parser.add_argument("--out", type=Path, default=Path("out/balance"))
    parser.add_argument("--quick", action="store_true", help="search a much coarser grid")
    args = parser.parse_args()

    public = Path(os.environ.get("LFITX_DATA", "."), "fraud_oracle.csv")
    if args.table or public.exists():
        source = "the vehicle fraud table"
        try:
            claims = lfitx.read_table(args.table or public).drop(columns="PolicyNumber")
        except (lfitx.LfitxError, KeyError) as error:
            parser.error(f"Cannot use that as the vehicle fraud table: {error}")
    else:
        source, claims = "synthetic claims", synthetic_claims()
    print(f"Logistic regression on {source}, {len(claims):,} rows.")

    # Categories are spelled out once, which is quick. Scaling learns from rows, so it goes in the
    # pipeline, where it sees no held-out ones.
    encoded = pd.get_dummies(claims.drop(columns="FraudFound_P"))
    scaler = make_column_transformer(
        (StandardScaler(), (encoded.dtypes != "bool").to_numpy()), remainder="passthrough"
    )
    X = encoded.to_numpy(dtype=float)
    model = make_pipeline(scaler, LogisticRegression(max_iter=1000))
    # The paper compares the rates of fraud, which is the unfavorable label.
    search = BalanceSearch(
        model, privileged="Female", favorable=0, di_label=1, strategy="grid", random_state=0
    )
    search.set_params(**({"step": 0.5, "radius": 0.01} if args.quick else {"n_jobs": -1}))
    search.fit(X, claims["FraudFound_P"], sensitive_features=claims["Sex"])
    print(search.summary())

    args.out.mkdir(parents=True, exist_ok=True)
    front, levels = (Figure(figsize=(8, 5), dpi=130, layout="constrained") for _ in range(2))
    search.plot_front(ax=front.subplots())
    front.suptitle(f"The Pareto front on {source}")
    plot_levels(search, levels)
    front.savefig(args.out / "balance_front.png")
    levels.savefig(args.out / "balance_axes.png")
    print(f"Wrote balance_front.png and balance_axes.png to {args.out}")


if __name__ == "__main__":
    main()
