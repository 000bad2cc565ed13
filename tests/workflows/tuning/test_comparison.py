import io

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, load_wine
from sklearn.model_selection import StratifiedShuffleSplit

import lfitx
from lfitx import InputError
from lfitx._learn.roles import prepare
from lfitx._tuning.comparison import compare_discretizers
from lfitx._tuning.holdout import state_folds
from lfitx._tuning.plots import plot_bins


@pytest.fixture
def iris():
    return load_iris(as_frame=True).frame.set_axis([*"abcd", "y"], axis="columns")


def test_caim_with_pride_averages_nine_in_ten_on_wine():
    X, y = load_wine(return_X_y=True)
    model = lfitx.LFITClassifier(discretizer="caim")
    splits = StratifiedShuffleSplit(20, test_size=59, random_state=0).split(X, y)
    assert np.mean([model.fit(X[a], y[a]).score(X[b], y[b]) for a, b in splits]) >= 0.9


def test_figures_equal_those_of_learning_each_fold_by_hand(iris):
    iris["w"] = np.arange(150) % 4 + 1
    result = compare_discretizers(iris, "y", discretizers=[("caim", 4)], weight="w", folds=3)
    head = lfitx.learn(iris, "y", weight="w").schema.target()
    folds = state_folds(prepare(iris, "y", weight="w"), head, 3, 0)
    assert pd.crosstab(folds, iris["y"]).to_numpy().min() >= 15
    lines, shares = [], []
    for fold in range(3):
        test = iris[folds == fold]
        program = lfitx.learn(iris[folds != fold], "y", discretizer="caim", bins=4, weight="w")
        right = np.average(program.predict(test) == test["y"], weights=test["w"])
        lines.append([right, len(program.rules), program.conflict_share["y"]])
        shares.append(lfitx.stats.normalized_percentage(program)["counted"])
    found = result.scores.loc["caim:4", ["accuracy", "rules", "conflict_share"]]
    assert list(found) == pytest.approx(np.mean(lines, axis=0))
    assert list(result.np["caim:4"]) == pytest.approx(np.mean(shares, axis=0))


def test_supervised_cuts_score_no_better_than_chance_on_noise():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.random(400), "y": random.integers(2, size=400)})
    doubled = pd.concat([frame, frame])
    result = compare_discretizers(doubled, "y", discretizers=[("caim", 200)])
    assert result.scores["accuracy"].item() < 0.6
    assert result.baseline == pytest.approx(frame["y"].value_counts(normalize=True).max(), abs=0.01)


def test_a_group_has_np_only_under_its_own_discretizer(iris):
    pair = lfitx.BiometricHashDiscretizer(n_clusters=3, groups=[["c", "d"]])
    result = compare_discretizers(iris, "y", discretizers={"plain": "caim", "pair": pair}, folds=2)
    assert result.np.loc["c+d"].isna().tolist() == [True, False]
    assert list(result.np.sum()) == pytest.approx([1, 1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"discretizers": "caim"}, "must be a list or a mapping"),
        ({"discretizers": []}, "is empty"),
        ({"discretizers": ["caim", "caim"]}, "listed twice"),
        ({"discretizers": ["best"]}, "got 'best'"),
        ({"discretizers": [("hash", {"y": 2})]}, "bins the target"),
        ({"folds": 1}, "folds must be"),
        ({"folds": 500}, "too few to split into 500 folds"),
        ({"target": ["y", "a"]}, "one target at a time"),
    ],
)
def test_bad_options_are_named(iris, options, message):
    with pytest.raises(InputError, match=message):
        compare_discretizers(iris, **{"target": "y", **options})


def test_the_plot_of_bins_shows_every_cut_and_every_row(iris):
    iris.loc[:4, "c"] = np.nan
    program = lfitx.learn(iris, "y", discretizer="caim")
    (axes,) = plot_bins(program, iris, "c").axes
    assert [line.get_xdata()[0] for line in axes.lines] == [2.45, 4.75]
    assert [sum(bar.get_height() for bar in bars) for bars in axes.containers] == [45, 50, 50]
    assert axes.get_xlabel() == "c (5 rows missing)"
    with pytest.raises(InputError, match="'y' is not cut into intervals"):
        plot_bins(program, iris, "y")


def test_names_that_look_like_mathematics_are_drawn_as_text(iris):
    name = r"$\broken^{$"
    frame = iris.rename(columns={"a": name}).assign(y=iris["y"].map(lambda y: f"_{y}{name}"))
    program = lfitx.learn(frame, "y")
    comparison = compare_discretizers(frame, "y", discretizers={name: "caim"}, folds=2)
    bins = plot_bins(program, frame, name)
    assert len(bins.legends[0].texts) == 3
    for figure in (bins, comparison.plot()):
        figure.savefig(io.BytesIO(), format="png", dpi=30)  # Parsing the name would raise.
