import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from oracle import faults, matches, random_table, records
from sklearn.datasets import load_wine

import lfitx
from lfitx import stats

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")
SEEDS = range(25)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("conflicts", ["all", "majority"])
def test_programs_are_correct_complete_and_minimal(seed, conflicts, engine):
    frame = random_table(seed, numeric=True, targets=("y", "z"))
    program = lfitx.learn(frame, ["y", "z"], weight="w", conflicts=conflicts, engine=engine)
    assert program.kind == {"all": "exact", "majority": "majority"}[conflicts]
    assert faults(program, frame, "w") == set()


def test_the_checker_sees_each_fault_and_no_rule_is_spare():
    frame = random_table(5)
    program = lfitx.learn(frame, "y", weight="w")
    for index in range(len(program.rules)):
        fewer = program.rules[:index] + program.rules[index + 1 :]
        assert faults(replace(program, rules=fewer), frame) == {"incomplete"}
    rule = next(rule for rule in program.rules if 0 < len(rule.body) < len(program.features))
    used = {condition.attribute for condition in rule.body}
    spare = next(c for r in program.rules for c in r.body if c.attribute not in used)
    for body, fault in ((rule.body[1:], "incorrect"), ((*rule.body, spare), "not minimal")):
        more = (*program.rules, replace(rule, body=body))
        assert fault in faults(replace(program, rules=more), frame)


@pytest.mark.prolog
@pytest.mark.parametrize("seed", SEEDS)
def test_both_engines_give_the_identical_program(seed):
    frame = random_table(seed, numeric=True)
    frame["w"] = frame["w"] ** 0.5
    options = {"weight": "w", "credit": ["all", "first"][seed % 2]}
    prolog, python = (lfitx.learn(frame, "y", engine=e, **options) for e in ("prolog", "python"))
    assert prolog.to_dict() == python.to_dict()


@pytest.mark.prolog
def test_heads_learned_on_prolog_threads_give_the_identical_program():
    frame = lfitx.datasets.make_hiring(6000).iloc[:, :-2]
    prolog, python = (lfitx.learn(frame, "blind_score", engine=e) for e in ("prolog", "python"))
    assert prolog == python


@pytest.mark.parametrize("seed", SEEDS)
def test_row_and_column_order_do_not_matter(seed):
    frame = random_table(seed, numeric=True)
    frame["w"] = frame["w"] / 7
    shuffled = frame.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    first, second = (lfitx.learn(table, "y", weight="w") for table in (frame, shuffled))
    assert first.rules == second.rules


def test_the_data_and_not_the_names_choose_among_wine_columns():
    wine = load_wine(as_frame=True).frame
    names = {name: f"c{99 - rank}" for rank, name in enumerate(sorted(wine.columns[:-1]))}
    plain = stats.frequency(lfitx.learn(wine, "target", discretizer="caim"))
    renamed = stats.frequency(lfitx.learn(wine.rename(columns=names), "target", discretizer="caim"))
    assert plain.rename(index=names).equals(renamed)


def test_the_hash_seed_does_not_matter():
    code = (
        "import lfitx, oracle\n"
        "for seed in range(8):\n"
        "    frame = oracle.random_table(seed, numeric=True)\n"
        "    program = lfitx.learn(frame, 'y', weight='w')\n"
        "    print(program.to_dict(), program.export('prolog'))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-W", "ignore", "-c", code],
            cwd=Path(__file__).parents[1],
            env={**os.environ, "PYTHONHASHSEED": seed},
        )
        for seed in ("1", "2")
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("credit", ["all", "first"])
def test_support_and_weight_equal_a_count_by_hand(seed, credit, engine):
    frame = random_table(seed, numeric=True)
    frame["w"] *= 10**9 + 7  # Far past 32 bits.
    program = lfitx.learn(frame, "y", weight="w", credit=credit, engine=engine)
    rows = left = records(frame)
    for rule in program.to_dict()["rules"]:
        matched = [row for row in rows if matches(row, rule["body"])]
        own = [row for row in matched if row["y"] == rule["head"]["value"]]
        assert rule["confidence"] == sum(r["w"] for r in own) / sum(r["w"] for r in matched)
        if credit == "first":
            own = [row for row in left if row in own]
            left = [row for row in left if row not in own]
        assert (rule["support"], rule["weight"]) == (len(own), sum(row["w"] for row in own))
    if credit == "first":
        assert sum(rule.weight for rule in program.rules) == frame["w"].sum()
    assert sum(rule.vote for rule in program.rules) < 2**31


@pytest.mark.parametrize("seed", range(10))
def test_weight_three_is_the_row_written_three_times_and_zero_is_no_row(seed):
    frame = random_table(seed, numeric=True)
    frame.loc[3::4, "w"] = 0
    frame.loc[3, ["a", "y"]] = ["only here", "nowhere else"]
    weighted = lfitx.learn(frame, "y", weight="w")
    written = lfitx.learn(frame.loc[frame.index.repeat(frame["w"])], "y", ignore="w")
    assert weighted.to_dict()["features"] == written.to_dict()["features"]
    assert [replace(r, support=0) for r in weighted.rules] == [
        replace(r, support=0) for r in written.rules
    ]


def test_decimal_weights_add_up_exactly():
    frame = pd.DataFrame({"a": list("xxxy"), "y": list("pppq"), "w": [0.1, 0.1, 0.1, 1e-9]})
    assert [rule.weight for rule in lfitx.learn(frame, "y", weight="w").rules] == [0.3, 1e-9]


def test_a_conflicting_state_is_a_positive_of_both_outcomes_and_is_reported(engine):
    frame = pd.DataFrame({"a": list("xxxy"), "y": list("ppqq")})
    program = lfitx.learn(frame, "y", engine=engine)
    assert [str(rule) for rule in program.rules] == ["y = p if a = x", "y = q if always"]
    assert program.conflict_share == {"y": 0.75}
    majority = lfitx.learn(frame, "y", engine=engine, conflicts="majority")
    assert [str(rule) for rule in majority.rules] == ["y = p if a = x", "y = q if a = y"]


def test_a_wide_table_passes_the_size_of_one_sort_key(engine):
    frame = pd.DataFrame(np.random.default_rng(0).integers(3, size=(80, 90))).astype(str)
    frame.columns = frame.columns.astype(str)
    assert faults(lfitx.learn(frame, "0", engine=engine), frame) == set()


def test_pride_honours_restrictions_and_limits(engine):
    frame = random_table(5).drop(columns="w")
    whole = lfitx.learn(frame, "y", engine=engine)
    with pytest.warns(lfitx.LfitxWarning, match="unexplained"):
        short = lfitx.learn(frame, "y", engine=engine, max_body=2, min_support=2)
    assert short.kind == "partial"
    expected = [str(r) for r in whole.rules if len(r.body) <= 2 and r.support >= 2]
    assert [str(rule) for rule in short.rules] == expected != []
    with pytest.raises(lfitx.LimitError, match="rule limit of 3"):
        lfitx.learn(frame, "y", engine=engine, rule_limit=3)
    with pytest.raises(lfitx.LimitError, match="time limit"):
        lfitx.learn(frame, "y", engine=engine, time_limit=1e-9)
    for limit in ({"rule_limit": 3}, {"time_limit": 1e-9}):
        cut = lfitx.learn(frame, "y", engine=engine, partial=True, **limit)
        assert (cut.kind, faults(cut, frame)) == ("partial", {"incomplete"})


def test_adult_with_census_bins_is_short_enough_and_predicts_its_test_file(data, engine):
    train, test = (lfitx.datasets.load_adult(data / "adult", split=s) for s in ("train", "test"))
    bins = {"age": 8, "capital_gain": 10, "hours_per_week": 10, "capital_loss": 4}
    options = {"discretizer": "hash", "bins": bins, "ignore": ["education_num", "fnlwgt"]}
    program = lfitx.learn(train, "income", engine=engine, **options)
    assert len(program.rules) <= 5000
    assert (program.predict(test) == test["income"]).mean() >= 0.83
    assert program.conflict_share["income"] == pytest.approx(0.18, abs=0.005)


@pytest.mark.prolog
def test_adult_weights_total_exactly_and_alike_on_both_engines(data):
    train = lfitx.datasets.load_adult(data / "adult")
    prolog, python = (
        lfitx.learn(train, "income", weight="fnlwgt", credit="first", engine=engine)
        for engine in ("prolog", "python")
    )
    assert prolog == python
    assert sum(rule.weight for rule in prolog.rules) == 6_179_373_392
