import doctest
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fairsample import _ratios, _sampler, balance_ratios, common_size
from fairsample._ratios import allot, shares_at

WORKED = (19500, 500, 1900, 100)
PARTLY_INFEASIBLE = (9000, 100, 300, 600)
FULL = (100, 100, 100)

any_counts = st.tuples(*[st.integers(1, 10**6)] * 4)
unit = st.floats(0, 1)


def balance_of(cells):
    p_f, p_uf, up_f, up_uf = np.array(cells) / sum(cells)
    return p_f + p_uf, p_f + up_f, (p_f / (p_f + p_uf)) / (up_f / (up_f + up_uf))


def test_worked_shares():
    shares = balance_ratios(WORKED, alpha=0.5, beta=0.8, gamma=0.4)
    assert shares == pytest.approx((0.42082, 0.28373, 0.17373, 0.12173), abs=5e-6)


def test_worked_bound():
    shares = np.array([balance_ratios(WORKED, alpha=0.5, beta=0.8, gamma=0.4)])
    assert allot(WORKED, shares, size="largest", ends=FULL).sum() == 821


def test_worked_common_size():
    assert common_size(WORKED) == 394


def test_worked_share_of_infeasible_points_and_the_common_size_of_the_rest():
    shares = shares_at(PARTLY_INFEASIBLE, np.indices((101, 101, 101)).reshape(3, -1).T / 100)
    infeasible = np.isnan(shares).any(axis=1)
    assert round(infeasible.mean(), 2) == 0.16
    needed = shares[~infeasible].max(axis=0)
    size = common_size(PARTLY_INFEASIBLE)
    assert (needed * size <= PARTLY_INFEASIBLE).all()
    assert (needed * (size + 1) > PARTLY_INFEASIBLE).any()


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(any_counts, unit, unit, unit)
def test_no_imbalance_grows_and_no_majority_or_advantage_flips(counts, alpha, beta, gamma):
    assume(not np.isnan(shares_at(counts, np.array([[alpha, beta, gamma]]))).any())
    shares = balance_ratios(counts, alpha=alpha, beta=beta, gamma=gamma)
    assert sum(shares) == pytest.approx(1)
    assert min(shares) >= 0
    for old, new, parity in zip(balance_of(counts), balance_of(shares), (0.5, 0.5, 1), strict=True):
        assert min(old, parity) * (1 - 1e-8) <= new <= max(old, parity) * (1 + 1e-8)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("size", ["common", "largest"])
def test_whole_counts_add_up_to_the_size_of_exact_arithmetic(seed, size):
    generator = np.random.RandomState(seed)
    counts = tuple(int(10**power) for power in generator.uniform(0.5, 5, 4))
    points = generator.randint(0, 11, (100, 3)) * 10
    rows = allot(counts, shares_at(counts, points / 100), size=size, ends=FULL)
    p_f, p_uf, up_f, up_uf = map(Fraction, counts)
    for point, row in zip(points.tolist(), rows.tolist(), strict=True):
        alpha, beta, gamma = (Fraction(value, 100) for value in point)
        P = (p_f + p_uf) / sum(counts) * (1 - alpha) + alpha / 2
        F = (p_f + up_f) / sum(counts) * (1 - beta) + beta / 2
        A = p_f / (p_f + p_uf) * (up_f + up_uf) / up_f * (1 - gamma) + gamma
        rate = F / (1 + A * P - P)
        shares = [P * A * rate, P * (1 - A * rate), (1 - P) * rate, (1 - P) * (1 - rate)]
        if min(shares) < 0:
            assert row == [0, 0, 0, 0]
            continue
        bound = int(min(n / share for n, share in zip(counts, shares, strict=True) if share))
        assert sum(row) == (bound if size == "largest" else common_size(counts))
        for taken, share, available in zip(row, shares, counts, strict=True):
            assert abs(taken - share * sum(row)) < 1
            assert taken <= available


def test_gamma_above_one_needs_an_opt_in_and_reverses_the_advantage():
    with pytest.raises(ValueError, match="raise gamma_max"):
        balance_ratios(WORKED, alpha=0, beta=1, gamma=1.25)
    assert balance_of(balance_ratios(WORKED, alpha=0, beta=1, gamma=1.25, gamma_max=2))[2] < 1


@pytest.mark.parametrize(("counts", "gamma"), [(PARTLY_INFEASIBLE, 0), ((90, 10, 10, 90), 2)])
def test_an_infeasible_point_is_refused(counts, gamma):
    with pytest.raises(ValueError, match="infeasible for the counts"):
        balance_ratios(counts, alpha=1, beta=0, gamma=gamma, gamma_max=2)


@pytest.mark.parametrize("counts", [(1, 2, 3), (1, 2, 3, -4), (1, 2, 3, 4.5), None, "many"])
def test_counts_must_be_four_whole_numbers(counts):
    with pytest.raises(ValueError, match="four whole numbers"):
        common_size(counts)


@pytest.mark.parametrize("alpha", [-0.1, 1.1, float("nan"), "0.5", None])
def test_a_parameter_outside_its_range_is_refused(alpha):
    with pytest.raises(ValueError, match="alpha must be a number from 0 to 1"):
        balance_ratios(WORKED, alpha=alpha, beta=0, gamma=0)


@pytest.mark.parametrize("module", [_ratios, _sampler])
def test_docstring_examples_hold(module):
    result = doctest.testmod(module)
    assert result.attempted
    assert not result.failed


def test_fairsample_stands_alone_and_routes_metadata_whichever_package_is_imported_first():
    code = """
import sys, fairsample
assert "lfitx" not in sys.modules and "matplotlib" not in sys.modules
import numpy, sklearn, sklearn.naive_bayes, imblearn.pipeline
sklearn.set_config(enable_metadata_routing=True)
sampler = fairsample.BalanceSampler(privileged=1, favorable=1)
model = imblearn.pipeline.make_pipeline(sampler, sklearn.naive_bayes.GaussianNB())
model.fit(numpy.eye(8), [0, 1] * 4, sensitive_features=[0, 0, 1, 1] * 2)
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
