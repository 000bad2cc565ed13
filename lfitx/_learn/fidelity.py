"""Measure how often a program gives the outcome that a table holds."""

import numpy as np
from numpy.typing import NDArray


def share(flags: NDArray[np.bool_], units: NDArray[np.int64]) -> float:
    """Give the flagged rows' share of the weight."""
    return int(units[flags].sum()) / int(units.sum())
