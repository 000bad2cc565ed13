"""With no options, a search is guided, and does not harm the group that it is meant to help."""

import numpy as np
import pandas as pd
import pytest
from fairsample_tests.helpers import LeastSquares, assert_same_search, biased_table
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression

from fairsample import BalanceSearch
from fairsample._final import levels_down


def search(table=None, estimator=None, **options):
    X, y, group = table or biased_table(400)
    options = {"favorable": "yes", "random_state": 0} | options
    return BalanceSearch(estimator or LeastSquares(), **options).fit(X, y, sensitive_features=group)


def exam(rows, seed):
    """Most people pass. Group "b" has lower marks, and the model cannot see the group."""
    generator = np.random.default_rng(seed)
    group = np.where(generator.random(rows) < 0.25, "b", "a")
    X = generator.normal(size=(rows, 2)) - 0.9 * (group == "b")[:, None]
    return X, np.where(2.8 + X.sum(axis=1) > generator.logistic(size=rows), "yes", "no"), group


def passing_rates(model):
    X, _, group = exam(20_000, 99)
    return pd.Series(model.predict(X) == "yes").groupby(group).mean()


@pytest.mark.parametrize(
    ("options", "strategy"),
    [
        ({}, "guided"),
        ({"goal": "odds", "min_ratio": 0, "c2": 2}, "guided"),
        ({"step": 1}, "grid"),
        ({"fixed": ["alpha", "beta"]}, "grid"),
    ],
)
def test_the_search_is_guided_unless_an_option_of_the_grid_is_set(options, strategy):
    found = search(**options)
    assert (found.strategy, found.strategy_) == ("auto", strategy)
    assert_same_search(found, search(strategy=strategy, **options))


def test_the_checkpoint_of_a_default_grid_resumes_as_a_grid(tmp_path, fits):
    X, y, group = table = biased_table(150)
    begun = search(table, strategy="grid", checkpoint=tmp_path / "fits.jsonl")
    fits.clear()
    resumed = search(table, checkpoint=tmp_path / "fits.jsonl")
    assert len(fits) == 2
    assert list(resumed.plan(y, sensitive_features=group).splits) == list(begun.splits_)
    assert_same_search(resumed.refit(X, y, sensitive_features=group), begun)


def test_a_search_that_counted_the_other_label_is_refitted_with_it():
    """That was the default for a rare unfavorable label, so stored searches have no di_label."""
    X, y, group = biased_table(400)
    stored = search(di_label="no").set_params(di_label=None)
    scores = stored.test_scores_
    assert stored.refit(X, y, sensitive_features=group).test_scores_.equals(scores)


@pytest.mark.filterwarnings("ignore:No sample did better")
@pytest.mark.parametrize("seed", range(2))
def test_where_most_people_pass_the_pass_rates_grow_no_less_equal(seed):
    found = search(exam(3000, seed), LogisticRegression())
    before, after = passing_rates(found.baseline_estimator_), passing_rates(found)
    assert after["b"] / after["a"] >= before["b"] / before["a"] - 0.02
    ruled_out = found.results_.query("status == 'less fair'")
    assert len(ruled_out)
    assert ruled_out["ratio"].max() < found.pareto_front_["ratio"].min()
    assert f"{len(ruled_out)} less fair" in found.summary()
    X, y, group = exam(3000, seed)
    with pytest.raises(ValueError, match="cannot be chosen, because the rows as they are"):
        found.refit(X, y, sensitive_features=group, point=ruled_out.index[0])


def test_evening_out_the_failures_is_said_to_level_down():
    X, _, group = table = exam(3000, 0)
    with pytest.warns(UserWarning, match="levels down") as said:
        found = search(table, LogisticRegression(), di_label="no")
    rows = found.splits_["test"][group[found.splits_["test"]] == "b"]
    before, after = (
        (m.predict(X[rows]) == "yes").mean() for m in (found.baseline_estimator_, found)
    )
    assert any(f"{after:.1%} of the worst-off group, 'b'" in str(w.message) for w in said)
    assert f"gives it to {before:.1%}" in found.summary()
    scores = found.test_scores_
    assert scores.loc["balanced", "ratio"] > scores.loc["baseline", "ratio"]
    assert scores.loc["balanced", "other_ratio"] < scores.loc["baseline", "other_ratio"] - 0.1


def test_lifting_the_worst_off_is_not_levelling_down():
    assert not any("levels down" in note for note in search(biased_table()).notes_)


@pytest.mark.parametrize("lost", range(4, 16))
def test_a_loss_is_clear_by_a_sign_test_that_the_groups_share(lost):
    def verdict(worst_gains):
        counts = [100, 100], [20, 60], [worst_gains, 2], [0, lost]
        return levels_down(*map(np.array, counts))

    assert verdict(0) == (binomtest(2, 2 + lost, alternative="less").pvalue < 0.025 / 2)
    assert not verdict(1)


def test_a_model_that_no_sample_improves_is_the_baseline():
    class SpoiltBySampling(LeastSquares):
        """Unless the labels are in their usual proportion, it refuses all of group "b"."""

        def fit(self, X, y):
            self.spoilt_ = abs(np.mean(y == "yes") - share) > 0.003 or X.duplicated().any()
            return super().fit(X, y)

        def decision_function(self, X):
            return super().decision_function(X) - 9 * self.spoilt_ * X["in_b"].to_numpy()

    X, y, _ = table = biased_table()
    share = np.mean(y == "yes")
    with pytest.warns(UserWarning, match="No sample did better"):
        found = search(table, SpoiltBySampling())
    assert found.sample_indices_.tolist() == found.splits_["train"].tolist()
    assert (found.predict(X) == found.baseline_estimator_.predict(X)).all()
