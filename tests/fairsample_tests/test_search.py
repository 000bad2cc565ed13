import pickle
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from fairlearn.preprocessing import CorrelationRemover
from fairsample_tests.helpers import (
    LeastSquares,
    assert_same_search,
    biased_table,
    fitted,
    make_search,
    table_with,
)
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import matthews_corrcoef
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from fairsample import BalanceSampler, BalanceSearch, common_size

AXES = ["alpha", "beta", "gamma"]
CELLS = ["p_f", "p_uf", "up_f", "up_uf"]
X, y, group = biased_table()


@pytest.fixture(scope="module")
def search():
    return fitted()


def plain_scores(model, rows, label="yes", table=(X, y, group)):
    X, y, group = (part.iloc[rows] for part in table)
    predicted = model.predict(X)
    rates = pd.Series(predicted == label).groupby(group.to_numpy()).mean()
    return pytest.approx((matthews_corrcoef(y, predicted), rates["b"] / rates["a"]))


def test_the_grids_defaults_are_the_published_ones():
    search = BalanceSearch(LeastSquares(), privileged="a", favorable="yes", random_state=0)
    search.set_params(strategy="grid")
    table = biased_table(400)
    results = search.fit(table[0].to_numpy(), table[1], sensitive_features=table[2]).results_
    coarse, fine = (results[results["level"] == level] for level in (0, 1))
    assert len(coarse) == 1331
    ranked = coarse.assign(loss=coarse["level0_mcc_loss"] + coarse["level0_di_loss"])
    best = ranked.sort_values("loss", kind="stable").head(5)[AXES].to_numpy()
    grid = np.indices((101, 101, 101)).reshape(3, -1).T
    near = np.any([abs(grid - centre * 100).max(axis=1) < 5.5 for centre in best], axis=0)
    np.testing.assert_array_equal(fine[AXES], grid[near & (grid % 10).any(axis=1)] / 100)
    train = search.splits_["train"]
    counts = pd.crosstab(table[2][train], table[1][train])[["yes", "no"]].to_numpy().ravel()
    assert set(results["size"]) == set(results[CELLS].sum(axis=1)) == {common_size(counts)}


def test_scores_are_those_of_a_plain_fit_on_each_levels_own_rows(search):
    train = search.splits_["train"]
    for row in search.results_.query("status == 'ok'").iloc[::6].itertuples():
        sampler = BalanceSampler(privileged="a", favorable="yes", size="common", random_state=0)
        sampler.set_params(alpha=row.alpha, beta=row.beta, gamma=row.gamma)
        sample = sampler.fit_resample(X.iloc[train], y[train], sensitive_features=group[train])
        model = LeastSquares().fit(*sample)
        assert (row.mcc, row.di) == plain_scores(model, search.splits_["level1"])
        assert row.loss == pytest.approx(abs(1 - row.mcc) + abs(1 - row.di))
        if row.level == 0:
            assert (row.level0_mcc, row.level0_di) == plain_scores(model, search.splits_["level0"])


def test_the_splits_are_disjoint_and_stratified_by_group_and_label(search):
    assert sorted(np.concatenate(list(search.splits_.values()))) == list(range(len(X)))
    for rows, share in zip(search.splits_.values(), (0.6, 0.1, 0.15, 0.15), strict=True):
        gaps = pd.crosstab(group[rows], y[rows]) - share * pd.crosstab(group, y)
        assert gaps.abs().max(axis=None) <= 1


@pytest.mark.parametrize("options", [{}, {"size": "largest", "tune_threshold": True, "n_draws": 2}])
def test_no_held_out_row_reaches_a_fit(options, fits):
    search = fitted(**options)
    search.set_params(c2=0).refit(X, y, sensitive_features=group)
    assert len(fits) > 27
    assert {row for seen, _ in fits for row in seen.index} == set(search.splits_["train"])


def test_the_final_split_has_no_say_in_the_search():
    options = {"tune_threshold": True, "size": "largest"}
    first = fitted(**options)
    spoiled = X.copy()
    spoiled.iloc[first.splits_["test"]] *= -1
    second = fitted(table=(spoiled, y, group), **options)
    pd.testing.assert_frame_equal(first.results_, second.results_)
    np.testing.assert_array_equal(first.predict(X), second.predict(X))
    assert (
        second.test_scores_.loc["balanced", "mcc"] < 0 < first.test_scores_.loc["balanced", "mcc"]
    )


def test_the_final_scores_are_those_of_the_baseline_and_the_winner(search):
    train, test = search.splits_["train"], search.splits_["test"]
    for name, rows in {"baseline": train, "balanced": search.sample_indices_}.items():
        model = LeastSquares().fit(X.iloc[rows], y[rows])
        scores = search.test_scores_.loc[name]
        assert (scores["mcc"], scores["di"]) == plain_scores(model, test)
        assert (scores["mcc"], scores["di_unfavorable"]) == plain_scores(model, test, "no")
        assert scores["unprivileged_rate"] / scores["privileged_rate"] == pytest.approx(
            scores["di"]
        )
        assert scores["di_low"] < scores["di"] < scores["di_high"]
    np.testing.assert_array_equal(search.predict(X), model.predict(X))
    assert (
        search.test_scores_.loc["balanced", "ratio"] > search.test_scores_.loc["baseline", "ratio"]
    )


def test_di_counts_the_favorable_label_unless_told_otherwise(search):
    assert search.di_label_ == "yes"
    assert "DI, counting 'yes'" in search.summary()
    assert fitted(favorable="no", privileged="b").di_label_ == "no"
    other = fitted(di_label="no")
    pd.testing.assert_series_equal(
        other.results_["di"], other.results_["di_unfavorable"], check_names=False
    )


def test_equal_samples_are_fitted_once(fits):
    results = fitted(table=biased_table(300), step=0.1, radius=0).results_
    distinct = len(results.query("status != 'infeasible'")[CELLS].drop_duplicates())
    assert len(fits) - 2 == distinct < len(results) / 2


def test_a_forests_warm_start_carries_no_trees_to_another_sample():
    options = {"step": 0.2, "radius": 0, "fixed": ["alpha"]}
    forests = (ExtraTreesClassifier(1, max_depth=3, warm_start=warm) for warm in (True, False))
    assert_same_search(*(fitted(forest, **options) for forest in forests))


def test_a_fixed_axis_stays_at_zero():
    results = fitted(fixed=["alpha", "gamma"]).results_
    assert set(results["alpha"]) == set(results["gamma"]) == {0}
    assert results["beta"].max() == 1


def test_gamma_max_extends_the_axis_to_its_very_end(search):
    assert search.results_["gamma"].max() == 1
    assert fitted(gamma_max=1.25).results_["gamma"].max() == 1.25


def test_infeasible_points_are_skipped_and_counted():
    rows, labels, groups = table_with((900, 20, 30, 60))
    search = fitted(table=(np.column_stack([labels, rows % 7]), labels, groups), favorable=1)
    infeasible = search.results_.query("status == 'infeasible'")
    assert [1, 0, 0] in infeasible[AXES].to_numpy().tolist()
    assert infeasible["loss"].isna().all()
    assert f"{len(infeasible)} infeasible" in search.summary()


@pytest.mark.parametrize("estimator", [LeastSquares(), GaussianNB()])
@pytest.mark.parametrize(("favorable", "privileged"), [("yes", "a"), ("no", "b")])
def test_a_tuned_threshold_scores_as_its_model_predicts(estimator, favorable, privileged):
    search = fitted(
        estimator,
        favorable=favorable,
        privileged=privileged,
        di_label="yes",
        tune_threshold=True,
        radius=0,
    )
    search.results_ = search.results_.dropna(subset="threshold").reset_index(drop=True)
    search.refit(X, y, sensitive_features=group)
    row = search.results_.loc[search.best_index_]
    assert search.best_estimator_.threshold == row["threshold"]
    di = row["di"] if privileged == "a" else 1 / row["di"]
    assert (row["mcc"], di) == plain_scores(search, search.splits_["level1"])


def test_thresholds_add_choices_and_take_none_away():
    plain, tuned = (fitted(radius=0, tune_threshold=tune).results_ for tune in (False, True))
    own_rule = tuned[tuned["threshold"].isna()].reset_index(drop=True)
    pd.testing.assert_frame_equal(own_rule, plain)
    assert tuned["loss"].min() < plain["loss"].min()


def test_repeated_draws_average_the_losses_of_different_samples(fits):
    search = fitted(n_draws=3, step=1, radius=0)
    level1 = search.splits_["level1"]
    samples = [seen for seen, _ in fits[1:-1:8]]  # The first of eight points, in each draw.
    assert len({tuple(sample.index) for sample in samples}) == 3
    models = [LeastSquares().fit(sample, y[sample.index]) for sample in samples]
    mcc, di = np.transpose([plain_scores(model, level1).expected for model in models])
    row = search.results_.iloc[0]
    assert row[["mcc", "di_loss", "di_sd"]].tolist() == pytest.approx(
        [mcc.mean(), abs(1 - di).mean(), di.std(ddof=1)]
    )


class NeedsFewYes(LeastSquares):
    def fit(self, X, y):
        if (y == "yes").mean() > 0.45:
            raise RuntimeError("too many")
        return super().fit(X, y)


def test_a_point_whose_fit_fails_is_recorded_and_skipped():
    with pytest.warns(UserWarning, match=r"failed at \d+ points.*RuntimeError: too many"):
        search = fitted(NeedsFewYes())
    failed = search.results_.query("beta == 1")
    assert set(failed["status"]) == {"failed"}
    assert set(failed["reason"]) == {"RuntimeError: too many"}
    assert search.best_params_["beta"] < 1


class NeedsFewRows(LeastSquares):
    def fit(self, X, y):
        if len(y) > 1000:
            raise MemoryError("too large")
        return super().fit(X, y)


def test_a_baseline_that_fails_is_reported_and_the_search_goes_on():
    with pytest.warns(UserWarning, match="baseline failed with MemoryError"):
        search = fitted(NeedsFewRows())
    assert search.test_scores_["mcc"].isna().tolist() == [True, False]
    assert "Undefined for baseline: MemoryError: too large" in search.summary()


@pytest.mark.parametrize(
    ("estimator", "reason"),
    [
        (DummyClassifier(strategy="constant", constant="yes"), "predicts one label only"),
        (DummyClassifier(strategy="constant", constant="no"), "predicts one label only"),
        (LogisticRegression(C=-1), "'C' parameter"),
    ],
)
def test_a_search_without_one_defined_model_says_why(estimator, reason):
    with pytest.raises(ValueError, match=f"No point gave a model.*{reason}"):
        fitted(estimator)


def test_missing_the_four_fifths_rule_suggests_the_untried_options():
    with pytest.warns(UserWarning, match=r'under 0.8.*size="largest", tune_thr.*gamma_max=1.5'):
        search = fitted(fixed=["gamma"])
    assert "Options that may help" in search.summary()
    with pytest.warns(UserWarning, match='may help: strategy="guided", tune_threshold=True, gam'):
        fitted(fixed=["gamma"], size="largest")


def test_rows_without_a_protected_value_are_a_group_of_their_own():
    partial = group.mask(group.index < 200)
    with pytest.warns(UserWarning, match="missing in 200 rows"):
        search = fitted(table=(X, y, partial))
    scores, test = search.test_scores_.loc["balanced"], search.splits_["test"]
    assert search.sample_indices_.min() >= 200
    assert scores["missing_rows"] == (test < 200).sum() > 0
    assert scores["missing_rate"] == (search.predict(X.iloc[test[test < 200]]) == "yes").mean()
    assert (scores["mcc"], scores["di"]) == plain_scores(search, test, table=(X, y, partial))


def test_weights_follow_the_rows(fits):
    weights = pd.Series(np.arange(len(X)) + 1.0)
    make_search().fit(X, y, sensitive_features=group, sample_weight=weights)
    assert {(params["sample_weight"] == seen.index + 1).all() for seen, params in fits} == {True}
    with pytest.raises(ValueError, match="index of sample_weight differs"):
        make_search().fit(X, y, sensitive_features=group, sample_weight=weights[::-1])


def test_it_composes_with_a_fairlearn_preprocessor():
    remover = CorrelationRemover(sensitive_feature_ids=["in_b"])
    search = fitted(make_pipeline(remover, LogisticRegression()), radius=0)
    assert set(search.results_["status"]) == {"ok"}
    assert search.best_estimator_[-1].n_features_in_ == 2
    scores = search.test_scores_.loc["balanced"]
    assert (scores["mcc"], scores["di"]) == plain_scores(search, search.splits_["test"])


def test_a_pipeline_gets_raw_columns_and_the_original_labels_come_back():
    raw = X[["merit"]].assign(team=group.astype("category"))
    encoder = make_column_transformer((OneHotEncoder(), ["team"]), remainder="passthrough")
    search = fitted(
        make_pipeline(encoder, GaussianNB()),
        table=(raw, y == "yes", group),
        favorable=True,
        fixed=["alpha", "beta"],
    )
    assert search.predict(raw).dtype == bool
    assert search.predict_proba(raw).shape == (len(raw), 2)
    assert not hasattr(search, "decision_function")


@pytest.mark.parametrize("container", [pd.DataFrame.copy, pd.DataFrame.to_numpy])
def test_a_step_that_works_in_place_spoils_no_rows(container):
    table = container(X * 3 + 1), y, group
    first, second = (
        fitted(
            make_pipeline(StandardScaler(copy=copy), LeastSquares()), table=table, step=1, radius=0
        )
        for copy in (False, True)
    )
    assert_same_search(first, second)


def test_a_pickled_search_predicts_alike_and_holds_no_data(search):
    stored = pickle.dumps(search)
    np.testing.assert_array_equal(pickle.loads(stored).predict(X), search.predict(X))
    assert X["merit"].to_numpy()[search.splits_["train"][5]].tobytes() not in stored


def test_progress_counts_every_fit_of_both_levels(fits):
    shown = {}

    @contextmanager
    def display(label, total):
        steps = []
        yield steps.append
        shown[label] = (sum(steps), total)

    fitted(progress=display)
    assert list(shown) == ["Level 0", "Level 1"]
    assert all(done == total for done, total in shown.values())
    assert sum(total for _, total in shown.values()) == len(fits) - 2


def test_a_bar_shows_on_a_terminal_only(monkeypatch, capsys):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    fitted()
    assert capsys.readouterr() == ("", "")
    monkeypatch.setenv("FORCE_COLOR", "1")
    fitted()
    assert "Level 1" in capsys.readouterr().err


def test_a_partition_too_small_to_split_is_refused_with_the_counts():
    with pytest.raises(ValueError, match=r"at least 4 rows.*30 favorable, 3 unfavorable"):
        fitted(table=table_with((60, 4, 30, 3)), favorable=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"c1": -1}, "c1 must be a number of at least 0"),
        ({"c1": 0, "c2": 0}, "both 0"),
        ({"min_ratio": 80}, "min_ratio must be a number from 0 to 1"),
        ({"di_label": "maybe"}, "di_label value 'maybe' does not occur"),
        ({"goal": "parity"}, "goal must be 'selection', 'opportunity' or 'odds'"),
        ({"strategy": "fast"}, "strategy must be 'auto', 'guided' or 'grid'"),
        ({"size": "big"}, "'common' or 'largest'"),
        ({"gamma_max": 100}, "gamma_max must be a number from 0 to 10"),
        ({"step": 0.125}, "multiple of 0.01"),
        ({"fixed": ["delta"]}, "fixed must name"),
        ({"n_draws": 0}, "n_draws must be a whole number"),
        ({"split": (0.5, 0.5, 0.5, 0.5)}, "add up to 1"),
        ({"estimator": LogisticRegression}, "estimator must be"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        fitted(**options)
