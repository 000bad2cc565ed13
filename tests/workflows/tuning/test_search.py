from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_wine

import lfitx
from lfitx import InputError, LfitxWarning, LimitError
from lfitx._cli.options import WorkerOptions
from lfitx._tuning import ranking, space
from lfitx._tuning.search import GroupingSearch


def planted(seed, rows=300):
    """Six blobs on a ring in a and b, of alternating class, and a column of noise."""
    random = np.random.default_rng(seed)
    blob = random.integers(6, size=rows)
    angle = random.uniform(0, 2 * np.pi) + blob * np.pi / 3
    frame = pd.DataFrame(
        {
            "a": random.normal(np.cos(angle), 0.17),
            "b": random.normal(np.sin(angle), 0.17),
            "noise": random.normal(size=rows),
        }
    )
    return frame, pd.Series(blob % 2, name="y")


@pytest.fixture
def wine():
    X, y = load_wine(return_X_y=True, as_frame=True)
    return X[["alcohol", "flavanoids", "hue", "proline"]], y


THREE = ["alcohol", "hue", "proline"]


@pytest.mark.parametrize(("count", "bell"), [(1, 1), (2, 2), (3, 5), (4, 15), (6, 203)])
def test_partitions_are_as_many_as_the_bell_number(count, bell):
    columns = list("abcdef"[:count])
    found = list(space.partitions(columns))
    assert len(found) == len(set(found)) == bell
    assert all(sorted(sum(one, ())) == columns for one in found)


@pytest.mark.parametrize("fitness", ["accuracy", "np", "variance"])
def test_three_columns_give_exactly_five_ranked_partitions(wine, fitness):
    search = GroupingSearch(columns=THREE, fitness=fitness, n_clusters=3).fit(*wine)
    assert set(search.results_["groups"]) == {
        ("alcohol", "hue", "proline"),
        ("alcohol+hue", "proline"),
        ("alcohol+proline", "hue"),
        ("alcohol", "hue+proline"),
        ("alcohol+hue+proline",),
    }
    assert list(search.results_.index) == [1, 2, 3, 4, 5]
    assert search.results_["score"].dropna().round(9).is_monotonic_decreasing
    assert set(search.get_feature_names_out()) == {*search.results_["groups"][1], "flavanoids"}


def test_the_genetic_search_finds_a_planted_pair_and_drops_the_noise():
    found = 0
    for seed in range(10):
        search = GroupingSearch(method="genetic", n_clusters=6, time_limit=None, random_state=seed)
        groups = search.fit(*planted(seed)).best_groups_
        found += ["a", "b"] in groups and not any("noise" in group for group in groups)
    assert found >= 9


def test_np_preservation_equals_a_count_from_two_programs(wine):
    X, y = wine
    results = GroupingSearch(columns=THREE, fitness="np", n_clusters=3).fit(X, y).results_
    scores = dict(zip(results["groups"], results["score"], strict=True))

    def shares(groups):
        hashing = lfitx.BiometricHashDiscretizer(n_clusters=3, groups=groups)
        rules = lfitx.learn(X.assign(y=y), "y", discretizer=hashing).rules
        counts = Counter(condition.attribute for rule in rules for condition in rule.body)
        return Counter({name: count / counts.total() for name, count in counts.items()})

    before, after = shares(None), shares([["alcohol", "hue"]])
    before["alcohol+hue"] = before.pop("alcohol") + before.pop("hue")
    moved = sum(abs(after[name] - before[name]) for name in before) / 2
    assert scores["alcohol+hue", "proline"] == pytest.approx(1 - moved)
    assert np.isnan(scores["alcohol", "hue", "proline"])


def test_at_equal_bits_correlated_columns_are_grouped_with_no_target():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(4500, 3)), columns=list("abc"))
    X["c"] = X["a"] + X["c"] / 10
    search = GroupingSearch(fitness="variance").fit(X)
    assert any({"a", "c"} <= set(group) for group in search.best_groups_)
    assert set(search.results_["bits"]) == {6}
    apart = search.results_["score"][search.results_["groups"] == ("a", "b", "c")].item()
    assert apart == pytest.approx(0.8825, abs=0.01)  # The best four levels of a normal variable.


def test_a_callable_steers_the_search_to_overlap_and_no_group_is_clustered_twice(wine, monkeypatch):
    wanted = {("alcohol", "hue"), ("hue", "proline")}
    calls = Counter()
    fit_group = ranking.fit_group

    def counted(training, group, k):
        calls[group] += 1
        return fit_group(training, group, k)

    def fitness(groups, codes, y, sample_weight):
        assert list(codes.columns) == ["+".join(group) for group in groups]
        assert y.tolist() == wine[1].tolist()
        assert set(sample_weight) == {1}
        return -len(wanted ^ set(map(tuple, groups)))

    monkeypatch.setattr(ranking, "fit_group", counted)
    search = GroupingSearch(fitness=fitness, method="genetic", n_clusters=3).fit(*wine)
    assert set(map(tuple, search.best_groups_)) == wanted
    assert search.results_["dropped"][1] == ("flavanoids",)
    assert set(calls.values()) == {1}
    assert search.results_["groups"].is_unique


def test_held_out_rows_take_no_part_in_the_clusters(wine, monkeypatch):
    sizes = set()
    fit_group = ranking.fit_group
    monkeypatch.setattr(
        ranking,
        "fit_group",
        lambda rows, *key: sizes.add(len(rows.table.frame)) or fit_group(rows, *key),
    )
    GroupingSearch(columns=THREE, n_clusters=3).fit(*wine)
    assert sizes == {118}


@pytest.mark.parametrize("fitness", ["accuracy", "variance"])
def test_the_ranking_depends_on_neither_order_nor_how_weights_are_written(wine, fitness):
    X, y = wine
    weights = np.random.default_rng(0).integers(0, 3, len(X))
    rows = np.random.default_rng(1).permutation(X.index.repeat(weights))
    search = GroupingSearch(columns=THREE, fitness=fitness, n_clusters=3)
    pd.testing.assert_frame_equal(
        clone(search).fit(X, y, sample_weight=weights).results_,
        clone(search).fit(X.iloc[rows, ::-1], y.iloc[rows]).results_,
    )


def test_workers_do_not_change_the_ranking(wine):
    one, two = (
        GroupingSearch(columns=THREE, n_clusters=3, n_jobs=n).fit(*wine).results_ for n in (1, 2)
    )
    pd.testing.assert_frame_equal(one, two)


def test_a_dask_cluster_gives_the_same_ranking(wine, cluster):
    search, before = GroupingSearch(columns=THREE, n_clusters=3), cluster.scheduler.n_tasks
    with WorkerOptions(scheduler=cluster.scheduler_address).running() as jobs:
        remote = clone(search).set_params(n_jobs=jobs).fit(*wine).results_
    assert cluster.scheduler.n_tasks >= before + 5
    pd.testing.assert_frame_equal(remote, search.fit(*wine).results_)


@pytest.mark.parametrize("method", ["partitions", "genetic"])
def test_the_time_limit_keeps_what_was_scored_and_says_so(wine, method):
    with pytest.warns(LfitxWarning, match="time limit of 1e-09 s, after 2 groupings"):
        search = GroupingSearch(method=method, time_limit=1e-9).fit(*wine)
    assert len(search.results_) == 2


def test_learn_runs_the_search_and_leaves_it_unfitted(wine):
    X, y = wine
    frame = X.assign(y=y, side=np.arange(len(X)) % 2)
    search = GroupingSearch(columns=THREE, n_clusters={"hue": 4, "alcohol": 3, "proline": 2})
    program = lfitx.learn(frame, "y", discretizer=search)
    assert not hasattr(search, "results_")
    winner = search.fit(frame.drop(columns="y"), y).best_discretizer_
    assert program == lfitx.learn(frame, "y", discretizer=winner)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fitness": "best"}, "must be one of"),
        ({"fitness": lambda *_: "good"}, "must return a number"),
        ({"fitness": lambda *_: np.nan}, "No grouping has a score"),
        ({"method": "all"}, "method must be one of"),
        ({"columns": ["hue"]}, "two numeric columns or more"),
        ({"columns": ["hue", "tint"]}, "no feature to hash called 'tint'"),
        ({"time_limit": 0}, "time_limit must be"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"fitness": "variance", "n_clusters": {"hue": 3}}, "n_clusters must be a whole number"),
    ],
)
def test_bad_options_are_named(wine, options, message):
    with pytest.raises(InputError, match=message):
        GroupingSearch(**{"n_clusters": 2, **options}).fit(*wine)


@pytest.mark.parametrize("fitness", ["accuracy", "np", "variance"])
def test_columns_that_are_never_filled_in_together_are_not_grouped(wine, fitness):
    X, y = wine
    X = X.assign(hue=X["hue"].where(y == 0), proline=X["proline"].where(y > 0))
    search = GroupingSearch(columns=THREE, fitness=fitness, n_clusters=3).fit(X, y)
    together = search.results_["groups"].map(lambda names: "hue+proline" in "".join(names))
    assert together.sum() == 2
    assert search.results_["score"][together].isna().all()


def test_too_many_partitions_are_refused():
    with pytest.raises(LimitError, match="use the method 'genetic'"):
        GroupingSearch(method="partitions").fit(*load_wine(return_X_y=True))
