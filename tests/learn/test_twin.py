import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

import lfitx
from lfitx._core.decisions import decisions
from lfitx._learn.twin import held_out


@pytest.fixture(scope="module")
def X():
    frame = lfitx.datasets.make_hiring(600)[["gender", "education", "experience"]]
    return frame.set_axis(frame.index[::-1] * 2)


def policy(rows):
    return np.where((rows["experience"] > 12.35) & (rows["gender"] == "male"), "hire", "reject")


def erratic(rows):
    """Follows a plain rule for men, and none that short rules could find for women."""
    digit = (rows["experience"] * 10).round() % 2 == 0
    return digit.where(rows["gender"] == "female", rows["education"] > 1)


def fidelity(program):
    return program.details["fidelity"][program.targets[0]]


def test_a_function_is_recovered(X):
    program = lfitx.twin(policy, X, max_rules=2, target="offer")
    assert str(program.rules[0]) == "offer = hire if experience > 12.35 and gender = male"
    assert fidelity(program)["held_out"] == 1
    assert "100.0% on held-out rows" in str(program)


@pytest.mark.parametrize("algorithm", ["compact", "pride"])
def test_held_out_rows_shape_nothing_and_give_the_figures(X, algorithm):
    weight = np.arange(len(X)) % 4
    options = {"algorithm": algorithm, "max_rules": 20 if algorithm == "compact" else None}
    program = lfitx.twin(erratic, X, weight=weight, protected="gender", **options)
    table = X.assign(decision=erratic(X), w=weight)
    held = held_out(X, table["decision"], weight, 0.2, 0)
    alone = lfitx.learn(table[~held], "decision", weight="w", **options)
    for part in ("rules", "features"):
        assert program.to_dict()[part] == alone.to_dict()[part]

    table = table.assign(agrees=program.predict(X) == table["decision"])[held]
    figures = fidelity(program)
    assert figures["held_out_rows"] == len(table) == pytest.approx(0.2 * 450, abs=1)
    assert figures["held_out"] == pytest.approx(np.average(table["agrees"], weights=table["w"]))
    for found, column in (
        (figures["groups"]["gender"], "gender"),
        (figures["outcomes"], "decision"),
    ):
        assert [(g["group"], g["rows"], g["fidelity"]) for g in found] == [
            (group, len(rows), pytest.approx(np.average(rows["agrees"], weights=rows["w"])))
            for group, rows in table.groupby(column)
        ]
    women, men = (group["fidelity"] for group in figures["groups"]["gender"])
    assert women < 0.8 < men


def test_a_twin_spends_few_conditions_where_few_do_nearly_as_well():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(3000, 6)).round(2), columns=list("abcdef"))

    def model(x):
        return (x["a"] + 0.04 * x[list("cdef")].sum(axis=1) > 0.5) & (x["b"] > -1)

    short, long = (lfitx.twin(model, rows, max_rules=most, engine="python") for most in (None, 20))
    sizes = [sum(len(rule.body) for rule in each.rules) for each in (short, long)]
    assert sizes[0] <= 8 < sizes[1]
    assert fidelity(short)["held_out"] > fidelity(long)["held_out"] - 0.015


def test_an_exact_twin_keeps_a_rare_exception():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"a": rng.integers(2, size=9000), "b": rng.integers(15, size=9000)})
    rows["c"] = rng.integers(20, size=9000)
    twin = lfitx.twin(lambda x: (x["a"] > 0) & ((x["b"] > 0) | (x["c"] > 0)), rows, engine="python")
    assert fidelity(twin)["training"] == 1


def test_the_order_of_rows_and_columns_does_not_matter_and_the_seed_does(X):
    program = lfitx.twin(erratic, X)
    other = lfitx.twin(erratic, X.sample(frac=1, random_state=0).iloc[:, ::-1])
    assert (other.rules, fidelity(other)) == (program.rules, fidelity(program))
    assert lfitx.twin(erratic, X, random_state=1).rules != program.rules


def test_a_pipeline_gets_its_raw_columns(X):
    encoder = make_column_transformer((OneHotEncoder(), ["gender"]), remainder="passthrough")
    model = make_pipeline(encoder, LogisticRegression()).fit(X, policy(X))
    figures = fidelity(lfitx.twin(model, X))
    assert figures["held_out"] > 0.9
    assert set(figures["groups"]) == {"gender", "education"}


def test_a_regressor_on_an_array_is_mimicked_by_bins():
    X = np.random.default_rng(0).random((400, 2))
    program = lfitx.twin(LinearRegression().fit(X, 10 * X[:, 0]), X)
    assert {rule.head.op for rule in program.rules} == {"in"}
    assert fidelity(program)["held_out"] > 0.9
    assert len(program.predict(X)) == 400


@pytest.mark.filterwarnings("ignore:.*repeats the target")
def test_many_numbered_classes_stay_classes_and_each_is_trained_on():
    X = pd.DataFrame({0: [*np.arange(140) % 14, 99]})
    model = DecisionTreeClassifier().fit(X, X[0] * 3)
    first = lfitx.twin(model, X, algorithm="pride", discretizer="none", holdout=0.6)
    second = lfitx.twin(first, X, algorithm="pride", discretizer="none")
    assert first.predict(X).tolist() == second.predict(X).tolist() == (X[0] * 3).tolist()


def test_groups_may_be_hidden_from_the_model_and_may_be_missing(X):
    hidden = X["gender"].where(X["education"] > 0)
    program = lfitx.twin(lambda rows: rows["experience"] > 9, X[["experience"]], protected=hidden)
    assert [g["group"] for g in fidelity(program)["groups"]["gender"]] == ["female", "male", None]


def test_without_a_holdout_no_held_out_figure_is_claimed(X):
    assert set(fidelity(lfitx.twin(policy, X, holdout=0))) == {"training"}


def test_a_model_cannot_alter_the_table(X):
    before = X.copy()
    assert decisions(lambda rows: rows.pop("gender"), X).index.equals(X.index)
    assert X.equals(before)


def test_a_function_of_one_row_is_told_how_to_take_the_table(X):
    with pytest.raises(ValueError, match=r"X\.apply\(function, axis=1\)"):
        lfitx.twin(lambda row: "yes" if row["education"] > 2 else "no", X)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (LogisticRegression, {}, "not the class"),
        ("model.pkl", {}, "predict method"),
        (lambda rows: 1, {}, "one value for 600 rows"),
        (lambda rows: [1, 0], {}, "each of the 600 rows"),
        (lambda rows: np.ones((len(rows), 2)), {}, r"shape \(600, 2\)"),
        (lambda rows: pd.Series(policy(rows)), {}, "index"),
        (lambda rows: np.ones(len(rows)), {}, "only one class"),
        (policy, {"holdout": 1}, "holdout must be"),
        (policy, {"holdout": 1e-6}, "keeps none"),
        (policy, {"target": "gender"}, "X has a column"),
        (policy, {"protected": "sex"}, "no column 'sex'"),
        (policy, {"protected": pd.Series(["a"] * 600)}, "index of protected"),
    ],
)
def test_bad_input_is_refused_by_name(X, model, options, message):
    with pytest.raises(lfitx.InputError, match=message):
        lfitx.twin(model, X, **options)


def test_twenty_rules_mimic_boosted_trees_on_adult(data):
    frames = [lfitx.datasets.load_adult(data, split=split) for split in ("train", "test")]
    both = pd.concat(frames, keys=["train", "test"]).drop(columns="fnlwgt")
    y = both.pop("income")
    both = both.astype(dict.fromkeys(both.select_dtypes(exclude="number"), "category"))
    train, test = both.loc["train"], both.loc["test"]
    model = HistGradientBoostingClassifier(random_state=0).fit(train, y["train"])
    program = lfitx.twin(model, train, max_rules=20)
    assert (program.predict(test) == model.predict(test)).mean() >= 0.945
