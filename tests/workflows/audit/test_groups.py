"""Who is a group, what is an outcome, and what a row stands for."""

import numpy as np
import pandas as pd
import pytest
from workflows.audit.helpers import asked, counted, population_of, rates

import lfitx
from lfitx._audit.questions.groups.record import Rates


def with_third(label):
    frame = counted(f=(50, 50), m=(50, 50), x=(38, 2))
    return frame.assign(sex=frame["sex"].astype(object).replace({"x": label}))


@pytest.mark.parametrize(
    ("label", "options"),
    [
        (None, {}),
        ("Unknown", {}),
        ("Prefer not to say", {}),
        ("Declined to self-identify", {}),
        ("U", {"unknown": "u"}),
        ("U", {"unknown": {"sex": ["U"]}}),
    ],
)
def test_people_of_unknown_group_are_shown_and_take_no_part(label, options):
    found = rates(with_third(label), **options)
    assert [found[g]["impact_ratio"] for g in ("f", "m", label)] == [1, 1, None]
    assert [found[g]["shortfall"] for g in "fm"] == [0, 0]
    shown = ["rows", "favorable_rows", "favorable_rate", "flagged", "is_reference", "not_judged"]
    assert [found[label][key] for key in shown] == [40, 38, 0.95, None, False, "unknown"]


@pytest.mark.parametrize("label", ["NA", "None", "Other"])
def test_a_word_that_may_name_a_group_is_a_group(label):
    assert rates(with_third(label))[label]["is_reference"]


def test_the_unknown_cannot_be_named_the_reference():
    with pytest.raises(lfitx.InputError, match="whose sex is not stated"):
        population_of(with_third("Unknown"), reference="Unknown")


def test_an_unknown_value_that_no_row_holds_is_pointed_out():
    with pytest.warns(lfitx.LfitxWarning, match="No row of 'sex' holds the unknown value 'V'"):
        population_of(with_third("U"), unknown="V")


def test_a_number_for_unknown_falls_in_no_range():
    frame = counted(f=(120, 120)).assign(age=[*np.arange(200) % 40 + 20, *[999] * 40])
    found = rates(frame[["age", "hired"]], protected=("age",), unknown=999)
    assert [line["rows"] for line in found.values()] == [50, 50, 50, 50, 40]
    assert found[None]["not_judged"] == "unknown"


def test_a_group_under_the_least_share_is_shown_but_not_judged():
    frame = counted(f=(480, 480), m=(500, 500), x=(38, 2))
    assert rates(frame, min_share=0.02)["x"]["is_reference"]
    found = rates(frame, min_share=0.021)
    assert (found["x"]["not_judged"], found["x"]["flagged"]) == ("under min_share", None)
    assert (found["x"]["favorable_rate"], found["f"]["flagged"]) == (0.95, False)
    with pytest.raises(lfitx.InputError, match=r"0\.02 for 2%"):
        population_of(frame, min_share=2)


def test_every_combination_of_groups_has_a_line():
    frame = counted(f=(40, 40), m=(40, 40)).assign(race=["a", "b"] * 40 + ["a", None] * 40)
    lines = asked("groups", frame, protected=("sex", "race")).of(Rates, "sex & race").groups
    assert {line.group: (line.rows, line.not_judged) for line in lines} == {
        ("f", "a"): (40, None),
        ("f", "b"): (40, None),
        ("f", None): (0, "unknown"),
        ("m", "a"): (40, None),
        ("m", "b"): (0, "no rows"),
        ("m", None): (40, "unknown"),
    }


def coded(name):
    codes = np.repeat(np.arange(1, 17), 40)
    hired = np.arange(640) % 10 < np.where(codes == 3, 4, 8)
    return pd.DataFrame({name: codes, "hired": np.where(hired, "yes", "no")})


@pytest.mark.parametrize("name", ["race", "EthnicGroup", "eeo_code"])
def test_whole_numbers_that_are_named_as_codes_are_each_a_group(name):
    found = rates(coded(name), protected=(name,))
    assert {code: line["impact_ratio"] for code, line in found.items() if line["flagged"]} == {
        3: 0.5
    }


def test_other_whole_numbers_are_never_cut_in_silence():
    (caution,) = population_of(coded("q7"), protected=("q7",)).cautions
    assert "'q7' were cut into the ranges" in caution
    assert population_of(coded("q7"), protected=("q7",), bins={"q7": 2}).cautions == ()
    assert population_of(coded("age"), protected=("age",)).cautions == ()


@pytest.mark.parametrize("word", ["NA", "n/a", "NULL", "#N/A", "NaN"])
def test_an_outcome_written_as_a_word_for_missing_is_no_refusal(word):
    frame = counted(f=(50, 110), m=(80, 80))
    frame.loc[50:109, "hired"] = word
    line = rates(frame)["f"]
    assert (line["impact_ratio"], line["rows_without_outcome"]) == (1, 60)
    assert f"is {word!r} in 60 of the rows" in population_of(frame).notes[0]
    assert rates(frame, favorable=["yes", word])["f"]["favorable_rows"] == 110


COUNTS = pd.DataFrame(
    {
        "sex": list("ffmmffmm"),
        "site": list("aaaabbbb"),
        "hired": ["yes", "no"] * 4,
        "Freq": [10, 30, 25, 15, 0, 20, 12, 9],
    }
)


def test_counts_give_exactly_what_their_rows_give():
    rows = COUNTS.loc[COUNTS.index.repeat(COUNTS["Freq"])].drop(columns="Freq")
    options = {"protected": "sex", "favorable": "yes", "by": "site", "redraws": 19}
    found = lfitx.audit(COUNTS, "hired", count="freq", **options).to_dict()
    expected = lfitx.audit(rows, "hired", **options).to_dict()
    expected["run"]["settings"]["count"] = "Freq"
    assert found == expected
    assert found["rows"] == 121


@pytest.mark.parametrize(
    ("count", "message"),
    [
        (-1, "negative in 1 of 8 rows, first in row 3"),
        (2.5, "a fraction"),
        (None, "empty"),
        (1e300, "limit of 5,000,000 people"),
    ],
)
def test_a_count_must_be_a_number_of_people(count, message):
    frame = COUNTS.assign(Freq=[1, 1, count, 1, 1, 1, 1, 1])
    with pytest.raises(lfitx.LfitxError, match=message):
        lfitx.audit(frame, "hired", protected="sex", favorable="yes", count="Freq")


def test_a_column_that_looks_like_a_count_is_pointed_out():
    assert "name it with count=" in population_of(COUNTS).cautions[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"protected": COUNTS["sex"]}, "protected takes the names of columns"),
        ({"protected": {"sex": list("xy") * 4}}, "protected takes the names of columns"),
        ({"by": "sex"}, "both protected and the strata"),
        ({"controls": "hired"}, "both the target and a control"),
        ({"controls": "site", "ignore": "site"}, "both a control and ignored"),
        ({"count": "Freq", "person": "site"}, "not both"),
        ({"by": "town", "controls": "age"}, "no column 'town'.*no 'age' either"),
        ({"truth_favorable": 1}, "Name their column with truth="),
    ],
)
def test_options_that_cannot_go_together_are_refused(options, message):
    with pytest.raises(lfitx.InputError, match=message):
        lfitx.audit(COUNTS, "hired", **{"protected": "sex", "favorable": "yes", **options})


def test_only_the_controls_and_the_strata_are_held_equal():
    frame = counted(f=(20, 80), m=(50, 50)).assign(**dict.fromkeys("abc", np.arange(200) % 3))
    case = population_of(frame, protected=("sex", "a"), controls=("b",), by=("c",))
    assert list(case.held_equal("sex")) == ["b", "c"]
    assert list(population_of(frame, protected=("sex", "a")).held_equal("sex")) == ["a", "b", "c"]
