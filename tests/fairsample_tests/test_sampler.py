import numpy as np
import pandas as pd
import pytest
from fairsample_tests.helpers import LeastSquares, biased_table, make_search, table_with
from imblearn.pipeline import make_pipeline
from scipy import sparse
from sklearn import config_context
from sklearn.model_selection import cross_validate
from sklearn.utils import estimator_checks

from fairsample import BalanceSampler


def sampler(**options):
    return BalanceSampler(**{"privileged": "a", "favorable": 1, "random_state": 0} | options)


def test_the_sample_has_the_worked_counts_and_no_row_twice():
    X, y, group = table_with((19500, 500, 1900, 100))
    drawn = sampler(alpha=0.5, beta=0.8, gamma=0.4, size="common")
    rows, labels = drawn.fit_resample(X, y, sensitive_features=group)
    assert rows.ravel().tolist() == sorted(set(drawn.sample_indices_))
    found = np.bincount(2 * (group[drawn.sample_indices_] == "b") + 1 - labels)
    assert tuple(found) == drawn.sample_counts_ == (166, 112, 68, 48)


def test_a_sampler_keeps_as_many_rows_as_its_balance_allows():
    X, y, group = table_with((19500, 500, 1900, 100))
    assert len(sampler().fit_resample(X, y, sensitive_features=group)[0]) == len(X)
    drawn = sampler(alpha=0.5, beta=0.8, gamma=0.4).fit(X, y, sensitive_features=group)
    assert (sum(drawn.sample_counts_), drawn.sample_counts_[3]) == (821, 100)


def test_index_and_dtypes_follow_the_rows():
    X, y, group = biased_table(300)
    X = X.assign(kind=group.astype("category"), n=pd.array(range(300), dtype="Int64"))
    index = pd.Index([f"r{row // 2}" for row in range(300)], name="repeating")
    X, y, group = (part.set_axis(index) for part in (X, y.astype("category"), group))
    drawn = sampler(favorable="yes", beta=1)
    X_sample, y_sample = drawn.fit_resample(X, y, sensitive_features=group)
    pd.testing.assert_frame_equal(X_sample, X.iloc[drawn.sample_indices_])
    pd.testing.assert_series_equal(y_sample, y.iloc[drawn.sample_indices_])
    assert X_sample["n"].tolist() == drawn.sample_indices_.tolist()


@pytest.mark.parametrize("container", [np.asarray, np.ndarray.tolist, sparse.coo_array])
def test_arrays_lists_and_sparse_matrices_are_sampled_alike(container):
    X, y, group = table_with((60, 20, 30, 10))
    drawn = sampler()
    sample = drawn.fit_resample(container(X), list(y), sensitive_features=list(group))[0]
    dense = sample.toarray() if sparse.issparse(sample) else sample
    np.testing.assert_array_equal(np.ravel(dense), drawn.sample_indices_)


def test_one_seed_gives_nested_samples_and_another_seed_other_rows():
    X, y, group = table_with((900, 300, 400, 200))
    first, near, other = (
        sampler(beta=beta, random_state=seed).fit(X, y, sensitive_features=group)
        for beta, seed in [(0.5, 0), (0.55, 0), (0.5, 1)]
    )
    shared = np.intersect1d(first.sample_indices_, near.sample_indices_)
    assert len(shared) == np.minimum(first.sample_counts_, near.sample_counts_).sum()
    assert set(first.sample_indices_) != set(other.sample_indices_)


@pytest.mark.parametrize("routing", [False, True])
def test_cross_validation_samples_only_the_training_rows(routing, fits):
    X, y, group = biased_table(600)
    model = make_pipeline(sampler(favorable="yes", alpha=1, beta=1, gamma=1), LeastSquares())
    if not routing:
        model.set_params(balancesampler__protected="in_b", balancesampler__privileged=0)
    params = {"sensitive_features": group} if routing else {}
    with config_context(enable_metadata_routing=routing):
        folds = cross_validate(
            model, X, y, cv=3, params=params, return_indices=True, scoring="accuracy"
        )
    assert np.isfinite(folds["test_score"]).all()
    for (seen, _), train in zip(fits, folds["indices"]["train"], strict=True):
        assert set(seen.index) < set(train)
        counts = pd.crosstab(group[seen.index], y[seen.index]).to_numpy()
        assert np.ptp(counts) <= 1


@pytest.mark.parametrize(
    ("labels", "favorable"),
    [
        (["no", "yes"], "yes"),
        ([False, True], True),
        ([False, True], "true"),
        ([2, 1], "1"),
        ([0.0, 1.0], 1),
        (["0", "1"], 1),
    ],
)
def test_the_original_labels_come_back(labels, favorable):
    X, y, group = table_with((60, 20, 30, 20))
    spelled = np.array(labels)[y]
    drawn = sampler(favorable=favorable, size="largest")
    np.testing.assert_array_equal(
        drawn.fit_resample(X, spelled, sensitive_features=group)[1], spelled
    )
    assert drawn.sample_counts_ == (60, 20, 30, 20)


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame, sparse.csr_array])
def test_the_protected_attribute_may_be_a_column_of_x(container):
    X, y, group = table_with((60, 20, 30, 20))
    X = container(np.column_stack([X, group == "a"]))
    drawn = sampler(protected=1, privileged=1, size="largest")
    assert drawn.fit(X, y).sample_counts_ == (60, 20, 30, 20)
    with pytest.raises(ValueError, match="not both"):
        drawn.fit(X, y, sensitive_features=group)
    with pytest.raises(ValueError, match="no column 'sex'"):
        drawn.set_params(protected="sex").fit(X, y)


def test_several_values_may_be_privileged():
    X, y, group = table_with((60, 20, 30, 20))
    group = np.where((group == "a") & (X[:, 0] % 2 == 0), "c", group)
    drawn = sampler(privileged=["a", "c"], size="largest").fit(X, y, sensitive_features=group)
    assert drawn.sample_counts_ == (60, 20, 30, 20)


@pytest.mark.parametrize("make", [sampler, lambda **options: make_search(favorable=1, **options)])
class TestBadInput:
    def test_an_empty_partition_is_refused_with_the_four_counts(self, make):
        X, y, group = table_with((60, 20, 30, 0))
        message = "60 favorable, 20 unfavorable; unprivileged rows: 30 favorable, 0 unfavorable"
        with pytest.raises(ValueError, match=message):
            make().fit(X, y, sensitive_features=group)

    @pytest.mark.parametrize(("classes", "found"), [(1, "has 1: 0"), (3, "has 3: 0, 1, 2")])
    def test_a_label_that_is_not_binary_is_refused_with_its_values(self, make, classes, found):
        X, _, group = table_with((60, 20, 30, 10))
        with pytest.raises(ValueError, match=found):
            make().fit(X, X[:, 0] % classes, sensitive_features=group)

    def test_an_absent_privileged_value_is_refused_with_the_values_found(self, make):
        X, y, group = table_with((60, 20, 30, 10))
        with pytest.raises(ValueError, match=r"privileged value 'A' does not occur.*'a'"):
            make(privileged="A").fit(X, y, sensitive_features=group)

    def test_a_missing_label_is_refused(self, make):
        X, y, group = table_with((60, 20, 30, 10))
        with pytest.raises(ValueError, match="missing in 2 rows"):
            make().fit(X, np.where(X[:, 0] < 2, np.nan, y), sensitive_features=group)

    def test_rows_that_cannot_be_paired_are_refused(self, make):
        X, y, group = table_with((60, 20, 30, 10))
        with pytest.raises(ValueError, match="index of sensitive_features differs from that of X"):
            make().fit(pd.DataFrame(X), y, sensitive_features=pd.Series(group)[::-1])
        with pytest.raises(ValueError, match="X has 120, y has 119"):
            make().fit(X, y[1:], sensitive_features=group)

    def test_the_protected_column_is_required_and_has_a_value_per_row(self, make):
        X, y, group = table_with((60, 20, 30, 10))
        with pytest.raises(ValueError, match="sensitive_features is required"):
            make().fit(X, y)
        with pytest.raises(ValueError, match=r"one column.*\(120, 1, 2\)"):
            make().fit(X, y, sensitive_features=np.dstack([group[:, None]] * 2))


def test_a_privileged_group_that_is_worse_off_gets_a_warning():
    X, y, group = table_with((20, 60, 30, 10))
    with pytest.warns(UserWarning, match=r"worse off.*25.0%, against 75.0%"):
        sampler().fit(X, y, sensitive_features=group)


def test_another_spelling_of_the_privileged_value_gets_a_warning():
    X, y, group = table_with((60, 20, 30, 30))
    with pytest.warns(UserWarning, match="' A ' count as unprivileged"):
        sampler().fit(X, y, sensitive_features=[" A ", *group[1:]])


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, "", "?"])
def test_rows_without_a_protected_value_are_kept_except_at_the_published_size(missing):
    X, y, group = table_with((60, 20, 30, 30))
    groups = [missing] * 5 + group[5:].tolist()
    with pytest.warns(UserWarning, match="missing in 5 rows"):
        largest, common = (
            sampler(size=size).fit(X, y, sensitive_features=groups)
            for size in ("largest", "common")
        )
    assert largest.sample_indices_.tolist() == list(range(140))
    assert common.sample_indices_.min() >= 5


# The other checks of scikit-learn call fit without a protected column.
@pytest.mark.parametrize("estimator", [sampler(), make_search()], ids=["sampler", "search"])
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_estimator_cloneable,
        estimator_checks.check_estimator_repr,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
        estimator_checks.check_estimators_unfitted,
        estimator_checks.check_mixin_order,
    ],
)
def test_the_estimators_keep_scikit_learns_contract(estimator, check):
    check(type(estimator).__name__, estimator)
