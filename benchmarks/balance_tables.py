"""Adult and the vehicle fraud table, as the balance benchmarks split and score them."""

from functools import cache
from typing import NamedTuple

import common
import numpy as np
import pandas as pd
from sklearn import clone
from sklearn.metrics import matthews_corrcoef
from sklearn.model_selection import train_test_split

from lfitx._balance.encoding import encode
from lfitx._balance.models import CLASSIFIERS

# The table, the protected columns, and the privileged value where the groups are two.
CASES = {
    "fraud": ("fraud", ["Sex"], "Female"),
    "sex": ("adult", ["sex"], "Male"),
    "race": ("adult", ["race"], None),
    "sex-race": ("adult", ["sex", "race"], None),
}


class Rows(NamedTuple):
    """Encoded features with the protected columns among them. In ``y``, 1 is the rarer label."""

    X: np.ndarray
    y: np.ndarray
    groups: np.ndarray


class Split(NamedTuple):
    """The rows that every method may learn from, and the other rows that score it."""

    train: Rows
    test: Rows
    favorable: int
    privileged: str | None

    def score(self, predicted):
        """Score with scikit-learn and plain means, apart from fairsample's own counting."""
        if predicted.min() == predicted.max():
            return {}
        _, y, groups = self.test
        rates = pd.Series(predicted).groupby(groups).mean()
        by_label = pd.Series(predicted).groupby([groups, y]).mean().unstack()
        scores = {
            "MCC": matthews_corrcoef(y, predicted),
            "ratio": rates.min() / rates.max(),
            "opportunity ratio": by_label[self.favorable].min() / by_label[self.favorable].max(),
            "odds ratio": (by_label.min() / by_label.max()).min(),
            "odds gap": (by_label.max() - by_label.min()).max(),
        }
        if self.privileged and rates[self.privileged]:
            di = rates.drop(self.privileged).iloc[0] / rates[self.privileged]
            scores["loss"] = abs(1 - scores["MCC"]) + abs(1 - di)
        return scores


def split(case, seed):
    """Hold out a third of Adult's two files, or a quarter of the fraud table."""
    name, columns, privileged = CASES[case]
    features, y = _table(name)
    groups = features[columns[0]].astype(str)
    for column in columns[1:]:
        groups += " & " + features[column].astype(str)
    groups = groups.to_numpy(dtype=str)
    parts = train_test_split(
        np.arange(len(y)),
        test_size=1 / 3 if name == "adult" else 1 / 4,
        stratify=np.char.add(groups, y.astype(str)),
        random_state=seed,
    )
    X = encode(features, parts[0])
    train, test = (Rows(X[rows], y[rows], groups[rows]) for rows in parts)
    return Split(train, test, int(name == "adult"), privileged)


def classifier(name, seed):
    """Give one of the command line's four models, seeded."""
    model = clone(CLASSIFIERS[name].estimator)
    return model.set_params(random_state=seed) if "random_state" in model.get_params() else model


def add_split_options(parser):
    parser.add_argument("--splits", type=int, default=5)
    parser.add_argument(
        "--first-seed", type=int, default=0, help="the search was designed on seeds from 100"
    )


def mean_and_error(values):
    """Write a mean over the splits with its standard error."""
    defined = values.dropna()
    if defined.empty:
        return "undefined"
    lost = len(values) - len(defined)
    return f"{defined.mean():.3f} ± {defined.sem():.3f}" + (f", {lost} undefined" if lost else "")


@cache
def _table(name):
    if name == "fraud":
        frame, target = common.table("fraud")
        return frame.drop(columns=target), frame[target].to_numpy(dtype=int)
    frame = pd.concat([common.adult(), common.adult("test")], ignore_index=True)
    y = frame["income"].str.startswith(">").to_numpy(dtype=int)
    return frame.drop(columns=["fnlwgt", "income"]), y
