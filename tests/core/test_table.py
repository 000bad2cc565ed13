"""The door: kinds that hold for every subset of rows, other libraries' frames, and folds."""

from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest

import lfitx
from lfitx._core.attributes import Categories
from lfitx._core.schema import Schema
from lfitx._core.splits import assign_folds
from lfitx._core.table import Table
from lfitx._learn.screening import is_copy


def test_a_kind_is_settled_on_all_rows_and_holds_for_any_of_them():
    numerals = [str(n) for n in range(1, 31)]
    table = Table.of(pd.DataFrame({"pay": [*numerals, "?"], "code": [*numerals, "x"]}))
    assert table.take(np.arange(3))["pay"].numeric
    assert not table.take(np.arange(30))["code"].numeric
    assert table.with_column("code", table["pay"].numbers)["code"].numeric
    assert np.isnan(table["pay"].numbers[-1])


def test_other_rows_or_cells_never_get_the_codes_that_a_table_has_read():
    table = Table.of(pd.DataFrame({"a": list("xyzx"), "b": list("pqpq")}))
    schema = Schema((Categories("a", ("z", "x")),), ())
    assert schema.encode(table)[:, 0].tolist() == [1, -1, 0, 1]
    assert replace(table, targets=("b",))["a"] is table["a"]
    assert schema.encode(table.take(np.array([2, 0])))[:, 0].tolist() == [0, 1]
    assert schema.encode(table.with_column("a", list("zzxy")))[:, 0].tolist() == [0, 0, 1, -1]
    assert schema.encode(Table.of(table.frame.rename(columns=str.upper)))[0, 0] == 1


@pytest.mark.parametrize(
    ("cells", "copy"),
    [("xyxy", True), ([7, 5, 7, 5], True), ("xyyx", False), ("xyxz", False), ("xxxx", False)],
)
def test_a_copy_of_the_target_has_one_label_for_each_of_its_values(cells, copy):
    table = Table.of(pd.DataFrame({"a": list(cells), "target": list("pqpq")}))
    assert is_copy(table["a"], table["target"]) == copy


def test_rows_of_weight_zero_take_no_part_in_a_kind():
    frame = pd.DataFrame({"pay": [*map(str, range(1, 31)), "x"], "w": [1] * 30 + [0]})
    assert Table.of(frame, "w")["pay"].numeric


def test_a_polars_frame_gives_the_program_that_pandas_gives():
    levels = ["low", "mid", "high"]
    rng = np.random.default_rng(0)
    data = {
        "level": rng.choice(levels, 60).tolist(),
        "count": [None, *rng.integers(0, 40, 59).tolist()],
        "member": [None, *(rng.random(59) < 0.5).tolist()],
        "y": rng.choice(["no", "yes"], 60).tolist(),
    }
    theirs = pl.DataFrame(data, schema_overrides={"level": pl.Enum(levels)})
    ours = pd.DataFrame(data).astype({"level": pd.CategoricalDtype(levels, ordered=True)})
    program = lfitx.learn(theirs, "y", engine="python")
    assert program.to_dict() == lfitx.learn(ours, "y", engine="python").to_dict()
    assert program.predict(theirs[:, ::-1]).equals(program.predict(ours))


def test_estimators_know_polars_columns_by_name():
    X = pl.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
    classifier = lfitx.LFITClassifier(engine="python").fit(X, X["a"])
    assert classifier.predict(X).tolist() == [0, 0, 1, 1]
    with pytest.raises(ValueError, match="same order"):
        classifier.predict(X.select("b", "a"))
    assert list(lfitx.CAIMDiscretizer().fit(X, X["a"]).get_feature_names_out()) == ["a", "b"]


def test_a_twin_asks_its_model_in_polars():
    X = pl.DataFrame({"a": [0, 1] * 20})
    twin = lfitx.twin(lambda rows: rows.select(pl.col("a") > 0), X, engine="python")
    assert twin.predict(X[:2]).tolist() == [False, True]


def test_folds_deal_out_each_class_and_keep_a_person_together():
    classes, people = np.repeat([0, 1], [60, 30]), np.arange(90) // 3 * 7
    folds = assign_folds(classes, 5, 0, people)
    assert pd.crosstab(folds, classes).to_numpy().tolist() == [[12, 6]] * 5
    assert (pd.Series(folds).groupby(people).nunique() == 1).all()
    order = np.random.default_rng(0).permutation(90)
    assert (assign_folds(classes[order], 5, 0, people[order]) == folds[order]).all()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("classes", [[0, 0, 0, 0, 0, 1], [0, 1, 2, 3, 4, 5]])
def test_rare_classes_still_fill_every_fold(classes):
    assert np.bincount(assign_folds(np.array(classes), 3, 0)).tolist() == [2, 2, 2]
    with pytest.raises(lfitx.InputError, match="too few to split into 7 folds"):
        assign_folds(np.array(classes), 7, 0)
