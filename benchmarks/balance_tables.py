"""Adult and the vehicle fraud table, as the balance benchmarks use them."""

from typing import NamedTuple

import common
import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split


class Table(NamedTuple):
    """Raw features with the protected column among them. In ``y``, 1 is the rarer label."""

    features: pd.DataFrame
    y: np.ndarray
    favorable: int
    privileged: np.ndarray
    train: np.ndarray
    test: np.ndarray


def adult(seed):
    """Men are privileged and a high income is favorable. The test rows are adult.test."""
    known, unseen = common.adult(), common.adult("test")
    frame = pd.concat([known, unseen], ignore_index=True)
    y = frame["income"].str.startswith(">").to_numpy(dtype=int)
    train, test = np.split(np.arange(len(frame)), [len(known)])
    men = (frame["sex"] == "Male").to_numpy()
    return Table(frame.drop(columns=["fnlwgt", "income"]), y, 1, men, train, test)


def fraud(seed):
    """Women are privileged and no fraud is favorable. The test rows are a seeded quarter."""
    frame, target = common.table("fraud")
    y, women = frame[target].to_numpy(dtype=int), (frame["Sex"] == "Female").to_numpy()
    train, test = train_test_split(
        np.arange(len(frame)), test_size=0.25, stratify=2 * y + women, random_state=seed
    )
    return Table(frame.drop(columns=target), y, 0, women, train, test)


TABLES = {"adult": adult, "fraud": fraud}
