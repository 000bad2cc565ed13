"""Tables on which a careless audit accuses the innocent, clears the guilty or exposes someone."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from workflows.audit.helpers import counted, direct

import lfitx
from lfitx._audit.gates import ratio_failures
from lfitx._audit.questions.direct.record import Direct
from lfitx._audit.questions.direct.sentences import is_borderline

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")


def people(rows, lean=0.0, seed=0):
    rng = np.random.default_rng(seed)
    gender = np.where(rng.random(rows) < expit(lean), "male", "female")
    return rng, pd.DataFrame({"gender": gender, "merit": rng.normal(size=rows).round(2)})


def audited(frame, **options):
    return lfitx.audit(frame, "hired", protected="sex", **{"favorable": "yes", **options})


def test_a_numbered_district_is_held_equal():
    rng = np.random.default_rng(1)
    district = rng.integers(100, size=2000)
    wealth = rng.normal(size=100)[district]
    rng, frame = people(2000, 1.2 * wealth)
    frame = frame.assign(postcode=10_000 + 7 * district, score=wealth + frame["merit"])
    assert direct(frame)["verdict"] == "none found"


@pytest.mark.parametrize("style", ["%Y-%m-%d", "%d/%m/%Y"])
def test_an_idle_date_hides_no_penalty(style):
    rng, frame = people(1000)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(1825, size=1000), "D")
    score = frame["merit"] + 0.5 * (frame["gender"] == "male") + rng.normal(size=1000)
    assert direct(frame.assign(day=days.strftime(style), score=score))["favored"] == ["male"]


def test_a_timestamp_is_held_equal_although_it_looks_like_an_id():
    time = np.random.default_rng(1).random(1500)
    _, frame = people(1500, 4 * (time - 0.5))
    stamps = pd.Timestamp("2015-01-01") + pd.to_timedelta((time * 3e8).astype(int), "s")
    frame = frame.assign(when=stamps, score=frame["merit"] + 3 * time)
    assert direct(frame)["verdict"] == "none found"


def test_a_fair_rule_is_never_accused_over_rounding():
    rng = np.random.default_rng(1)
    choices = {"gender": ["f", "m"], "dx": ["none", "flu"], "town": list("aer"), "merit": [0, 1]}
    frame = pd.DataFrame({name: rng.choice(values, 1000) for name, values in choices.items()})
    frame["score"] = (frame["dx"] == "none") | ((frame["town"] == "a") & (frame["merit"] == 1))
    frame.loc[1, ["dx", "town", "merit", "score"]] = ["rare", "a", 1, False]
    found = [direct(frame, favorable=True, random_state=seed) for seed in range(3)]
    assert min(result["p_value"] for result in found) > 0.5


def test_uneven_blanks_come_first_and_a_group_without_outcomes_never_passes():
    frame = counted(f=(10, 90), m=(50, 50))
    frame.loc[(frame["sex"] == "f") & (frame["hired"] == "no"), "hired"] = None
    result = audited(frame)
    assert "missing unevenly by sex: for 90% of f, and 0% of m" in str(result).split("\n")[0]
    assert list(ratio_failures(result._report, 0.8)) == [
        "sex could not be checked, because a caution stands and too few people have an outcome."
    ]


def test_a_doubt_about_spelling_reaches_the_report():
    frame = counted(f=(50, 50), m=(50, 50))
    frame.loc[100:120, "hired"] = "Yes"
    assert "'Yes', 'yes'" in audited(frame).to_dict()["cautions"][0]


def test_a_low_reference_and_a_small_group_are_not_passed_over():
    low = audited(counted(f=(25, 75), m=(75, 25)), reference="f")
    assert "25.0% of women get the favorable outcome, against 75.0% of men" in str(low)
    small = audited(counted(f=(50, 50), m=(50, 50), x=(0, 25)))
    assert (low._report.verdict("gap", "sex", "f"), small._report.verdict("gap", "sex", "x")) == (
        "found",
        "found",
    )


def test_hiding_leaves_no_trace_of_one_persons_record():
    frame = counted(f=(20, 80), m=(50, 50), x=(0, 1)).assign(dx=["flu", "none"] * 100 + ["rare"])
    report = audited(frame, hide_below=10).to_dict()
    assert {rule["coverage"]["sex"][2] for rule in report["rules"]} == {None}
    assert {line["value"] for line in report["pw"] + report["gw"]} == {"f", "m", "flu", "none"}


def test_gw_counts_the_favorable_value_even_when_it_is_the_lower_number():
    frame = counted(f=(0, 60), m=(60, 0))
    frame["hired"] = (frame["hired"] == "no").astype(int)
    weights = audited(frame, favorable=0).to_dict()["gw"]
    assert {line["value"]: line["counted"] for line in weights} == {"f": 0, "m": 1}


@pytest.mark.parametrize(
    ("p", "expected"), [(0.005, False), (0.05, True), (0.07, True), (0.2, False)]
)
def test_a_p_value_that_the_seed_could_tip_is_borderline(p, expected):
    tested = {"p_value": p, "uncorrected_p_value": p, "redraws": 199}
    assert is_borderline(Direct(verdict="direct", basis="randomization test", **tested)) is expected
