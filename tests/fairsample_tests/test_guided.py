import json
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from fairsample_tests.helpers import LeastSquares, assert_same_search, four_groups, guided
from sklearn.metrics import matthews_corrcoef

from fairsample import BalanceSampler

X, y, group = four_groups()
FRESH = four_groups(40_000, seed=1)


@pytest.fixture(scope="module")
def search():
    return guided()


def fresh_rates(model, truth=("yes", "no")):
    X, y, group = FRESH
    return pd.Series(model.predict(X) == "yes")[y.isin(truth)].groupby(group).mean()


class LabelsOnly(LeastSquares):
    """It has no scores, no probabilities and no weights."""

    decision_function = property()

    def predict(self, X):
        return self.classes_[(self._design(X) @ self.coef_ > 0).astype(int)]


def test_it_reaches_parity_on_fresh_rows_in_tens_of_fits_from_labels_alone(fits):
    search = guided(LabelsOnly())
    before, after = fresh_rates(search.baseline_estimator_), fresh_rates(search)
    assert before.min() / before.max() < 0.3
    assert after.min() / after.max() > 0.85
    assert matthews_corrcoef(FRESH[1], search.predict(FRESH[0])) > 0.45
    assert len(fits) < 90


def test_a_model_that_cannot_see_the_groups_needs_a_sample_that_reverses_the_advantage():
    proxy = X[["merit"]].assign(proxy=X["a"] - X["d"] + np.random.RandomState(1).randn(len(X)))
    search = guided(table=(proxy, y, group))
    shares = (y[search.sample_indices_] == "yes").groupby(group).mean()
    assert shares["a"] < shares["d"]
    assert search.report().reverses
    assert search.test_scores_["ratio"].diff().iloc[1] > 0.2


def test_each_goal_evens_out_its_own_rates(search):
    def gaps(model):
        return [np.ptp(fresh_rates(model, truth)) for truth in (["yes", "no"], ["yes"], ["no"])]

    baseline, selection = gaps(search.baseline_estimator_), gaps(search)
    opportunity, odds = (gaps(guided(goal=goal)) for goal in ("opportunity", "odds"))
    assert selection[0] < opportunity[0] < baseline[0]
    assert opportunity[1] < min(0.1, selection[1], baseline[1])
    assert max(odds[1:]) < min(0.12, max(selection[1:]), max(baseline[1:]))


def test_a_point_is_scored_on_every_training_row_by_a_model_that_has_not_seen_it(fits, monkeypatch):
    asked, predict = [], LeastSquares.predict

    def recording(self, X):
        asked.append(pd.Series(predict(self, X), X.index))
        return asked[-1].to_numpy()

    monkeypatch.setattr(LeastSquares, "predict", recording)
    search = guided()
    del asked[1]  # The baseline's view of its own rows scores no point.
    for (seen, _), predicted in zip(fits[1:-1], asked[1:-2], strict=True):
        assert not set(seen.index) & set(predicted.index)
    first = pd.concat(asked[1:5]).sort_index()
    assert first.index.tolist() == search.splits_["train"].tolist()
    whole = fits[4][0].index
    assert len(whole) == search.results_.loc[0, "size"]
    assert set(asked[4].index) == set(first.index) - set(whole)
    rates = (first == "yes").groupby(group).mean()
    expected = matthews_corrcoef(y[first.index], first), rates.min() / rates.max()
    assert search.results_.loc[0, ["mcc", "ratio"]].tolist() == pytest.approx(expected)


def test_the_final_split_has_no_say_and_is_the_grids(search):
    spoiled = X.copy()
    spoiled.iloc[search.splits_["test"]] *= -1
    other = guided(table=(spoiled, y, group))
    pd.testing.assert_frame_equal(other.results_, search.results_)
    np.testing.assert_array_equal(other.predict(X), search.predict(X))
    grid = guided(strategy="grid", step=1, radius=0)
    np.testing.assert_array_equal(grid.splits_["test"], search.splits_["test"])


def test_the_sampler_draws_the_winners_rows_from_its_parameters(search):
    train = search.splits_["train"]
    sampler = BalanceSampler(**search.best_params_, favorable="yes", random_state=0)
    sample = sampler.fit_resample(X.iloc[train], y[train], sensitive_features=group[train])
    assert sample[0].index.tolist() == search.sample_indices_.tolist()
    np.testing.assert_array_equal(LeastSquares().fit(*sample).predict(X), search.predict(X))
    counts = pd.crosstab(group[sample[0].index].to_numpy(), sample[1].to_numpy())
    assert {name: (row.yes, row.no) for name, row in counts.iterrows()} == sampler.counts


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"counts": {"a": (1, 1)}}, "must map each of 'a', 'b', 'c', 'd'"),
        ({"counts": dict.fromkeys("abcd", 3)}, "two numbers for each group"),
        ({"counts": dict.fromkeys("abcd", (3, -1))}, "whole number of at least 0"),
        ({"counts": dict.fromkeys("abcd", (3, 1)), "beta": 1}, "not both"),
    ],
)
def test_the_sampler_refuses_counts_that_do_not_fit(options, message):
    with pytest.raises(ValueError, match=message):
        BalanceSampler(favorable="yes", **options).fit(X, y, sensitive_features=group)


def test_min_ratio_is_met_narrowly_and_at_a_better_mcc(search):
    eased = guided(c2=0, min_ratio=0.6)
    row, strict = (each.results_.loc[each.best_index_] for each in (eased, search))
    assert 0.6 <= row["ratio"] < 0.68
    assert row["mcc"] > strict["mcc"]


def test_the_front_spans_the_trade_off_and_another_point_can_be_refitted():
    search = guided()
    assert search.pareto_front_["ratio"].min() < 0.4 < 0.9 < search.pareto_front_["ratio"].max()
    before = search.test_scores_.loc["balanced", "ratio"]
    search.set_params(c2=0).refit(X, y, sensitive_features=group)
    assert search.test_scores_.loc["balanced", "ratio"] < before - 0.3
    assert not search.report().reverses
    with pytest.raises(ValueError, match="differs from the search in goal"):
        search.set_params(goal="odds").refit(X, y, sensitive_features=group)


def test_a_rare_label_is_repeated_and_few_of_the_others_are_dropped():
    rare = np.where((y == "yes") & (y.index % 8 == 0), "yes", "no")
    search = guided(table=(X, rare, group), favorable="yes")
    assert search.test_scores_.loc["baseline", "reason"] == "the model predicts one label only"
    assert search.test_scores_.loc["balanced", "mcc"] > 0.08
    repeats = pd.Series(search.sample_indices_).value_counts()
    assert 2 < repeats[rare[repeats.index] == "yes"].mean() < 3.5
    assert "some more than once" in search.summary()


def test_an_interrupted_search_resumes_without_repeating_a_fit(search, tmp_path, fits):
    @contextmanager
    def interrupting(label, total):
        def advance(steps):
            if len(fits) > 10:
                raise KeyboardInterrupt

        yield advance

    path = tmp_path / "fits.jsonl"
    with pytest.raises(KeyboardInterrupt):
        guided(checkpoint=path, progress=interrupting)
    assert_same_search(guided(checkpoint=path), search)
    assert len(fits) == len(path.read_text().splitlines()) - 1 + 3  # Two baselines and a winner.
    with pytest.raises(ValueError, match=r"it differs in strategy\."):
        guided(checkpoint=path, strategy="grid")


def test_progress_reaches_the_end_of_both_levels():
    left = {}

    @contextmanager
    def display(label, total):
        steps = []
        yield steps.append
        assert min(steps) >= 0
        left[label] = total - sum(steps)

    guided(progress=display, min_ratio=0.7)
    assert left == {"Level 0": 0, "Level 1": 0}


class NeedsFewYes(LeastSquares):
    def fit(self, X, y):
        if (y == "yes").mean() > 0.45:
            raise RuntimeError("too many")
        return super().fit(X, y)


def test_a_first_point_that_fails_does_not_end_the_search():
    with pytest.warns(UserWarning, match="RuntimeError: too many"):
        rates = fresh_rates(guided(NeedsFewYes()))
    assert rates.min() / rates.max() > 0.8


def test_a_random_state_object_is_a_seed():
    first, same, other = (guided(random_state=np.random.RandomState(n)) for n in (1, 1, 2))
    assert_same_search(first, same)
    assert first.splits_["test"].tolist() != other.splits_["test"].tolist()


def test_options_of_the_grid_are_not_ignored_in_silence():
    with pytest.warns(UserWarning, match="ignores the grid's options: tune_threshold, fixed"):
        guided(tune_threshold=True, fixed=["alpha"])


def test_the_report_is_plain_json(search):
    stored = json.loads(json.dumps(search.report().to_dict(), allow_nan=False))
    assert [line["rates"]["balanced"]["value"] for line in stored["groups"]] == list(
        search.group_scores_["rate"]
    )
