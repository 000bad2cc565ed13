import numpy as np
import pytest
from scipy import sparse

from lfitx._stats import normal_equations
from lfitx._stats.least_squares import LeastSquares


@pytest.mark.parametrize("shares", [[0.9] * 6, [0.02] * 6, [0.02, 1, 0.03, 0.5, 0, 0.01, 0.3]])
def test_full_and_thin_columns_give_the_textbook_ridge_solution(shares, monkeypatch):
    monkeypatch.setattr(normal_equations, "_BLOCK_ROWS", 400)
    rng = np.random.default_rng(0)
    basis = rng.normal(size=(1000, len(shares))) * (rng.random((1000, len(shares))) < shares)
    weights, target = rng.uniform(0.2, 3, 1000), rng.normal(size=(1000, 2))
    weighed = basis.T * weights
    right = np.linalg.solve(weighed @ basis + np.eye(len(shares)), weighed @ target)
    found = LeastSquares(sparse.csr_array(basis), weights, ridge=1.0).coefficients(target)
    assert found == pytest.approx(right, abs=1e-8)


@pytest.mark.parametrize("most_factored", [3_000, 50])
def test_columns_of_many_categories_give_the_textbook_solution(most_factored, monkeypatch):
    monkeypatch.setattr(normal_equations, "_MOST_FACTORED", most_factored)
    rng = np.random.default_rng(1)
    zips, jobs = rng.integers(300, size=1500), rng.integers(130, size=1500)
    rare = np.arange(1500) == np.flatnonzero(zips == 150)[0]
    terms = [np.ones(1500), rng.normal(size=1500), rare, np.eye(300)[zips], np.eye(130)[jobs]]
    basis = np.column_stack([*terms, np.eye(150)[zips // 2]])  # Towns, which the zips repeat.
    weights, target = rng.uniform(0.2, 3, 1500), rng.normal(size=(1500, 2))
    fit = LeastSquares(sparse.csr_array(basis), weights)
    assert [len(run) for run in fit._gram.runs] == [300, 150, 130]
    for kept in (np.arange(basis.shape[1]), np.r_[:3, 303:583]):
        own = basis[:, kept] * (roots := weights[:, None] ** 0.5)
        squares = own.T @ own + 1e-6 * np.eye(len(kept))
        right = target - basis[:, kept] @ np.linalg.solve(squares, own.T @ (target * roots))
        assert fit.restricted(kept).residuals(target) == pytest.approx(right, abs=1e-4)
    hat = (own * np.linalg.solve(squares, own.T).T).sum(axis=1)
    assert fit.restricted(kept).leverages(None) == pytest.approx(hat, abs=1e-4)


def test_the_variation_of_a_term_is_its_weighted_sum_of_squares():
    rng = np.random.default_rng(2)
    basis = rng.normal(size=(400, 6)) * (rng.random((400, 6)) < [1, 0.03, 1, 0.04, 1, 0.02])
    basis[:, 0], weights, slopes = 1, rng.uniform(0.2, 3, 400), rng.normal(size=(6, 2))
    term = basis[:, 1:4] @ slopes[1:4]
    right = weights @ (term - np.average(term, axis=0, weights=weights)) ** 2
    fit = LeastSquares(sparse.csr_array(basis), weights)
    assert fit.variation(np.arange(1, 4), slopes) == pytest.approx(right)
