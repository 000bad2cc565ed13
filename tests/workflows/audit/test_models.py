"""Audits of a model's or a program's decisions."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from workflows.audit.helpers import applicants

import lfitx


@pytest.fixture(scope="module")
def people():
    """So few rows that only a flip test can reach a verdict."""
    frame, scores = applicants(36, proxy=0.8)
    frame = frame.assign(hired=np.where(scores["gender_biased_score"] > 0.43, "yes", "no"))
    return frame.set_axis(frame.index[::-1] * 7)


def run(frame, *target, **options):
    options = {"protected": "gender", "min_group": 5, **options}
    report = lfitx.audit(frame, *target, **options).to_dict()
    return report, next(iter(report["protected"].values()))


def test_the_flip_test_counts_the_decisions_that_turn(people):
    def model(rows):
        return rows["education"] >= np.where(rows["gender"] == "male", 1, 4)

    weight = pd.Series([0] * 6 + [1] * 30, index=people.index)
    _, entry = run(people, model=model, favorable=True, weight=weight)
    borderline = people[6:].query("1 <= education < 4")["gender"].value_counts()
    women, men = entry["flips"]["groups"]
    assert entry["flips"]["changed_rows"] == borderline.sum() > 0
    assert (women["gained"], women["lost"]) == (borderline["female"], 0)
    assert (men["gained"], men["lost"]) == (0, borderline["male"])
    assert (entry["direct"]["verdict"], entry["direct"]["favored"]) == ("direct", ["male"])


def test_a_model_that_reads_only_a_proxy_has_a_gap_and_no_flips(people):
    _, entry = run(people, model=lambda rows: rows["club"], favorable="south")
    assert entry["groups"][0]["flagged"]
    assert (entry["flips"]["changed_rows"], entry["direct"]["verdict"]) == (0, "none found")


def test_a_model_that_reads_a_copy_of_the_attribute_is_not_cleared():
    frame = applicants(100)[0][["gender", "education"]].assign(male=lambda X: X["gender"] == "male")
    _, entry = run(frame, model=lambda X: X["education"] + X["male"] > 2, favorable=True)
    assert (entry["flips"]["changed_rows"], entry["direct"]["verdict"]) == (0, "not enough data")


def test_a_pipeline_gets_its_own_columns_and_the_target_is_the_truth(people):
    X = people[["education", "gender"]].astype({"gender": "category"})
    encoder = make_column_transformer((OneHotEncoder(), ["gender"]), remainder="passthrough")
    model = make_pipeline(encoder, LogisticRegression()).fit(X, people["hired"])
    report, entry = run(people.astype(X.dtypes), "hired", model=model, favorable="yes")
    decided, women = model.predict(X), people["gender"] == "female"
    assert entry["groups"][0]["favorable_rate"] == pytest.approx((decided[women] == "yes").mean())
    wrong = (decided != people["hired"])[women].mean()
    assert entry["errors"][0]["error_rate"]["rate"] == pytest.approx(wrong)
    assert "hired" not in report["np"]


def test_a_score_is_flipped_across_the_bins_of_a_numbered_column(people):
    frame = people[["experience", "education"]].set_axis([0, 1], axis="columns")
    _, entry = run(frame, model=lambda rows: rows[1] - rows[0] / 3, protected=0, bins={0: [15]})
    assert entry["direct"]["favored"] == ["(-inf, 15]"]


def test_a_model_that_answers_at_random_is_not_convicted_by_its_flips(people):
    rng = np.random.default_rng(0)
    _, entry = run(people, model=lambda rows: rng.integers(2, size=len(rows)), favorable=1)
    assert entry["flips"]["repeatable"] is False
    assert entry["direct"]["verdict"] == "not enough data"


def test_a_model_with_one_answer_gives_undefined_ratios_and_a_whole_report(people, tmp_path):
    with pytest.warns(lfitx.LfitxWarning, match="same decision"):
        result = lfitx.audit(
            people,
            model=lambda X: ["no"] * len(X),
            protected="gender",
            favorable="yes",
            min_group=5,
        )
    lines = result.to_dict()["protected"]["gender"]["groups"]
    assert [(line["impact_ratio"], line["flagged"]) for line in lines] == [(None, None)] * 2
    result.save(tmp_path)
    assert "not given where the reference group has no" in (tmp_path / "report.html").read_text(
        "utf-8"
    )


def test_a_given_program_is_reported_itself_and_labelled_approximate(people):
    program = lfitx.learn(people, "hired", algorithm="compact", max_rules=3)
    result = lfitx.audit(people, program=program, protected="gender", favorable="yes", min_group=5)
    report = result.to_dict()
    assert result.program is program
    assert report["program"]["kind"] == "approximate"
    assert "APPROXIMATE" in str(result)
    assert "The program is APPROXIMATE" in result._repr_html_()
    expected = (program.predict(people) == "yes").groupby(people["gender"]).mean()
    found = [line["favorable_rate"] for line in report["protected"]["gender"]["groups"]]
    assert found == pytest.approx(list(expected))


def test_a_program_that_predicts_bins_is_judged_at_one_of_its_cuts(people):
    frame = people.drop(columns="hired").rename(columns={"experience": "pay"})
    program = lfitx.learn(frame, "pay", bins={"pay": [10, 18]}, ignore="gender")
    _, entry = run(frame, "pay", program=program, favorable=">18")
    expected = (program.predict(frame) == "(18, inf)").groupby(frame["gender"]).mean()
    assert [line["favorable_rate"] for line in entry["groups"]] == pytest.approx(list(expected))
    assert run(frame, program=program)[0]["favorable"]["threshold"] in (10, 18)
    with pytest.raises(lfitx.InputError, match=r"one of its cuts: 10\.0, 18\.0"):
        run(frame, program=program, favorable=">12")


@pytest.mark.parametrize("kind", [pl.DataFrame, pa.table])
def test_a_function_gets_the_kind_of_frame_that_the_user_passed(kind):
    table, seen = kind({"sex": ["f", "m"] * 3, "x": [1, 1, 2, 2, 3, 3], "n": [20] * 6}), set()

    def screen(rows):
        seen.add((type(rows), str(rows.schema)))
        return np.asarray(rows["x"]) + (np.asarray(rows["sex"]) == "m") > 2

    screen(table.select(["sex", "x"]))
    found = lfitx.audit(table, model=screen, protected="sex", favorable=True, count="n", redraws=19)
    assert found.to_dict()["protected"]["sex"]["flips"]["changed_rows"] == 40
    assert len(seen) == 1
