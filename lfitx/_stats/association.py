"""How well one column tells another."""

import numpy as np
from scipy import sparse

from lfitx._core.cells import Codes, Floats


def strength(codes: Codes, classes: Codes, weights: Floats) -> float:
    """Rate from 0 to 1 how well some codes tell the classes.

    This is the root of Goodman and Kruskal's tau, which for two classes is Cramér's V. It is
    adjusted as R² is, since a column with many values would tell something by chance.
    """
    table = crosstab(codes, classes, weights)
    table = table[table.sum(axis=1) > 0] / table.sum()
    before = 1 - (table.sum(axis=0) ** 2).sum()
    after = 1 - (table**2 / table.sum(axis=1, keepdims=True)).sum()
    size = weights.sum() ** 2 / (weights**2).sum()
    if before < 1e-12 or size <= len(table):
        return 0.0
    explained = 1 - after / before * (size - 1) / (size - len(table))
    return round(float(np.clip(explained, 0, 1) ** 0.5), 6)


def crosstab(codes: Codes, classes: Codes, weights: Floats) -> Floats:
    return sparse.coo_array((weights, (codes, classes))).toarray()
