"""Add up rows by several codes at once."""

import numpy as np
from scipy import sparse

from lfitx._core.cells import Codes


def summing(codes: Codes, size: int) -> sparse.csc_array:
    """Give the matrix that adds each row to the sums which its line of ``codes`` names."""
    starts = np.arange(0, codes.size + 1, codes.shape[1], dtype=np.int32)
    return sparse.csc_array((np.ones(codes.size), codes.ravel(), starts), (size, len(codes)))
