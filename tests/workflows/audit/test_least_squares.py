import numpy as np
import pytest
from scipy import sparse

from lfitx._stats import least_squares
from lfitx._stats.least_squares import LeastSquares


@pytest.mark.parametrize("shares", [[0.9] * 6, [0.02] * 6, [0.02, 1, 0.03, 0.5, 0, 0.01, 0.3]])
def test_full_and_thin_columns_give_the_textbook_ridge_solution(shares, monkeypatch):
    monkeypatch.setattr(least_squares, "_BLOCK_ROWS", 400)
    rng = np.random.default_rng(0)
    basis = rng.normal(size=(1000, len(shares))) * (rng.random((1000, len(shares))) < shares)
    weights, target = rng.uniform(0.2, 3, 1000), rng.normal(size=(1000, 2))
    weighed = basis.T * weights
    right = np.linalg.solve(weighed @ basis + np.eye(len(shares)), weighed @ target)
    found = LeastSquares(sparse.csr_array(basis), weights, ridge=1.0).coefficients(target)
    assert found == pytest.approx(right, abs=1e-8)
