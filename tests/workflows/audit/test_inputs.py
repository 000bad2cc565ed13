import numpy as np
import pandas as pd
import pytest
from workflows.audit.helpers import SCORES, counted, population_of

import lfitx
from lfitx._audit.provenance import table_hash

TABLE = counted(f=(20, 80), m=(50, 50)).assign(
    site="here", marks=np.arange(200) % 50 / 7, words=["good", "bad"] * 100
)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"protected": "sx"}, "no column 'sx'. Did you mean 'sex'"),
        ({"protected": []}, "at least one column"),
        ({"protected": "hired"}, "both the target and protected"),
        ({"protected": "site"}, "only one group"),
        (
            {"frame": TABLE.assign(sex=["unknown", *np.arange(199) % 50])},
            "numbers, but also 'unknown'",
        ),
        ({"ignore": "sex"}, "both protected and ignored"),
        ({"target": None}, "Name the column of decisions"),
        ({"target": ["hired", "words"]}, "one column"),
        ({"target": "site"}, "only one class"),
        ({"favorable": "Yes"}, "'Yes' is not an outcome of 'hired', which holds 'no', 'yes'"),
        ({"favorable": None}, "Say which outcome is the good one"),
        ({"favorable": ["yes", "no"]}, "Every outcome"),
        ({"target": "marks"}, "or a threshold such as"),
        ({"target": "marks", "favorable": ">99"}, "No outcome of 'marks' is above 99"),
        ({"baseline": "words"}, "baseline 'words' must be in the terms of 'hired'"),
        ({"truth": "marks"}, "truth 'marks' must be in the terms of 'hired'"),
        ({"baseline": "hired"}, "both the target and the baseline"),
        ({"reference": "w"}, "not a group of 'sex'"),
        ({"reference": {"site": "here"}}, "no protected attribute 'site'"),
        ({"weight": [-1] * 200}, "negative"),
        ({"weight": pd.Series(1, index=range(1, 201))}, "index of weight differs"),
        ({"protected": ["sex", "words"], "redraws": 19}, "Set redraws to 39"),
        ({"min_group": 1}, "min_group"),
        ({"credit": "last"}, "credit"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"program": "model.json"}, "must be a Program"),
        ({"frame": TABLE[:0]}, "no rows"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(change, message):
    options = {"frame": TABLE, "target": "hired", "protected": "sex", "favorable": "yes"}
    with pytest.raises(lfitx.InputError, match=message):
        lfitx.audit(**options | change)


@pytest.mark.parametrize("target", SCORES)
def test_other_scores_are_left_out_or_doubted(target):
    case = population_of(lfitx.datasets.make_hiring(2000), target, ("gender",))
    assert {*case.table.ids, *case.doubted} == set(SCORES) - {target}


def test_the_report_has_the_notes_and_a_doubted_column_is_its_first_finding(hiring):
    frame = hiring[["gender", "score"]][:200].assign(twice=lambda f: 2 * f["score"])
    frame["q7"] = frame["score"] + np.random.default_rng(0).normal(0, 0.01, 200)
    with pytest.warns(lfitx.LfitxWarning, match="'score' goes very closely with 'q7'"):
        found = lfitx.audit(frame, "score", protected="gender", redraws=19)
    report = found.to_dict()
    assert (report["left_out"], report["outcome_copies"]) == (["twice"], ["q7"])
    assert (found.findings[0].severity, len(report["cautions"])) == ("caution", 1)
    assert report["notes"][0].startswith("Left out 'twice': it repeats 'score'.")
    assert "Left out 'twice'" in str(found)


def test_a_group_spelled_in_two_ways_is_not_split_in_silence():
    (caution,) = population_of(TABLE.assign(sex=["Male", "male", " MALE ", "Female"] * 50)).cautions
    assert "'sex' holds ' MALE ', 'Male', 'male'" in caution


def test_the_hash_follows_the_cells_and_not_their_types():
    retyped = TABLE.astype({"sex": "category", "hired": object}).iloc[:, ::-1]
    assert table_hash(retyped) == table_hash(TABLE) != table_hash(TABLE.replace("bad", "poor"))


def test_awkward_columns_do_not_stop_an_audit():
    rng = np.random.default_rng(0)
    frame = TABLE.assign(
        empty=np.nan,
        zeros=np.where(rng.random(200) < 0.92, 0, rng.lognormal(8, 2, 200)),
        holes=np.where(rng.random(200) < 0.3, np.nan, rng.normal(size=200) * 1e200),
        flag=pd.array(rng.choice([True, False, None], 200), dtype="boolean"),
        day=pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(3, size=200), "D"),
        person=[f"p{number}" for number in range(200)],
    )
    with pytest.warns(lfitx.LfitxWarning, match="Left out 'person'"):
        report = lfitx.audit(frame, "hired", protected="sex", favorable="yes").to_dict()
    assert report["protected"]["sex"]["direct"]["verdict"] == "direct"
    assert (report["left_out"], report["freq"]["empty"], report["freq"]["site"]) == (
        ["person"],
        0,
        0,
    )
