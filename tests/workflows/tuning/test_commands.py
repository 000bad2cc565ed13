import shlex

import pandas as pd
import pytest
from sklearn.datasets import load_iris

import lfitx
from lfitx._cli import main
from lfitx._tuning.search import GroupingSearch


@pytest.fixture
def iris():
    return load_iris(as_frame=True).frame.set_axis(["a", "b, b", "c", "=d", "y"], axis="columns")


@pytest.fixture
def run(iris, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    iris.to_csv("iris.csv", index=False)

    def run(line):
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(line))
        return stop.value.code, *capsys.readouterr()

    return run


def test_compare_writes_tables_and_plots(run, tmp_path):
    code, out, _ = run(
        "compare iris.csv --target y --discretizer caim --discretizer hash:4 --folds 2 --jobs 1 "
        "--plot c --out out"
    )
    assert code == 0
    scores = pd.read_csv("out/comparison.csv", index_col=0)
    assert list(scores.index) == ["caim", "hash:4"]
    assert all(f"{right:.3f}" in out for right in scores["accuracy"])
    assert "'=d," in (tmp_path / "out/np.csv").read_text()
    for name in ("bins", "comparison"):
        assert (tmp_path / f"out/{name}.png").read_bytes().startswith(b"\x89PNG")


def test_groups_prints_the_options_that_make_learn_use_the_winner(run, iris):
    code, out, _ = run("groups iris.csv --target y --bins 3 --seed 4 --jobs 1 --out out")
    assert code == 0
    assert len(pd.read_csv("out/groupings.csv")) == 15
    flags = out.rpartition("add: ")[2]
    assert run(f"learn iris.csv --target y --out given {flags}")[0] == 0
    assert run("learn iris.csv --target y --out found --search accuracy --bins 3 --seed 4")[0] == 0
    expected = lfitx.learn(iris, "y", discretizer=GroupingSearch(n_clusters=3, random_state=4))
    assert lfitx.load("given").rules == lfitx.load("found").rules == expected.rules


def test_groups_needs_no_target_for_variance(run):
    code, out, _ = run("groups iris.csv --fitness variance --column a --column c --jobs 1")
    assert code == 0
    assert "--group a,c --bins a+c=16" in out


def test_learn_hashes_groups_and_joins_them(run):
    assert run("learn iris.csv --target y --out out --group a,c --bins a+c=5 --joined")[0] == 0
    (joined,) = lfitx.load("out").schema.features
    assert {part.name: part.size for part in joined.parts}["a+c"] == 5


def test_a_bare_choice_serves_the_columns_that_are_not_named_and_keeps_no_id(run, iris):
    iris.assign(row=range(150)).to_csv("iris.csv", index=False)
    flags = "--discretizer quantile --discretizer a=hash --bins 3 --bins c=2.5,5"
    assert run(f"learn iris.csv --target y --out out {flags}")[0] == 0
    expected = lfitx.learn(
        iris,
        "y",
        discretizer={"a": "hash", "b, b": "quantile", "=d": "quantile"},
        bins={"a": 3, "b, b": 3, "c": [2.5, 5], "=d": 3},
    )
    assert lfitx.load("out").schema == expected.schema


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare iris.csv --target y --discretizer hash:many", "NAME:BINS"),
        ("compare iris.csv --target y --plot e", "no column 'e'"),
        ("groups iris.csv", "Name the --target"),
        ("groups iris.csv --target y --column a", "two numeric columns"),
        ("learn iris.csv --target y --group a,e", "no feature to hash called 'e'"),
        ("learn iris.csv --target y --group a,c --discretizer caim", "Drop --discretizer"),
        ("learn iris.csv --target y --joined --search np", "takes no --group or --joined"),
    ],
)
def test_a_mistake_exits_2_with_its_cause_and_writes_nothing(run, tmp_path, line, message):
    code, _, error = run(f"{line} --out out")
    assert code == 2
    assert message in error
    assert not (tmp_path / "out").exists()
