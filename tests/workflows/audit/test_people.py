"""One person's rows count once, whether the user names them or the table shows them."""

import numpy as np
import pandas as pd
import pytest
from workflows.audit.helpers import counted, direct, population_of, rates

import lfitx
from lfitx._stats.shares import Sample


def staff(size, seed=0, digits=1):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "sex": rng.choice(["f", "m"], size),
            "merit": rng.normal(size=size).round(digits),
            "years": rng.integers(20, size=size),
            "site": rng.choice(list("abcd"), size),
        }
    )
    return frame.assign(hired=np.where(frame["merit"] + rng.normal(size=size) > 0, "yes", "no"))


def reviews(name):
    frame = staff(150).loc[np.repeat(range(150), 6)]
    frame[name] = [f"E{number}" for number in frame.index]
    noise = np.random.default_rng(1).normal(size=len(frame))
    return frame.assign(merit=frame["merit"] + noise, years=noise > 0).reset_index(drop=True)


def intervals(frame, **options):
    return [end for x in rates(frame, **options).values() for end in x["ratio_interval"]]


@pytest.mark.parametrize("months", [False, True])
def test_rows_copied_three_times_give_the_intervals_of_one_copy(months):
    once = staff(500)
    thrice = pd.concat([once] * 3, ignore_index=True)
    if months:
        thrice["month"] = np.repeat(["jan", "feb", "mar"], 500)
    case = population_of(thrice)
    assert np.bincount(case.people).tolist() == [3] * 500
    assert "67% of the rows are copies" in case.notes[0]
    assert ("apart from 'month'" in case.notes[0]) == months
    assert intervals(thrice) == pytest.approx(intervals(once))


def test_some_rows_copied_are_tied_where_a_measurement_shows_it():
    once = staff(600, digits=4)
    case = population_of(pd.concat([once, once[:200], once[:50]], ignore_index=True))
    assert np.bincount(np.bincount(case.people)).tolist() == [0, 400, 150, 50]


@pytest.mark.parametrize(
    "frame",
    [
        staff(600).loc[np.repeat(range(600), np.arange(600) % 4 + 1)],
        pd.concat([staff(3000)[["sex", "years", "hired"]]] * 2),
    ],
)
def test_copies_that_could_be_look_alikes_get_a_caution_alone(frame):
    case = population_of(frame.reset_index(drop=True))
    assert case.people is None
    assert "They count as separate people" in case.cautions[0]


def test_people_who_are_only_alike_are_left_apart():
    frame = staff(5000)
    grades = frame.assign(merit=frame["years"] // 4, title=frame["years"] * 7 % 20)
    ruled = grades.assign(hired=np.where(grades["years"] > 9, "yes", "no"))
    for table in (frame, grades, ruled, counted(f=(20, 80), m=(50, 50))):
        case = population_of(table)
        assert (case.people, case.cautions) == (None, ())


def test_no_public_table_is_taken_for_copies(data):
    adult = lfitx.datasets.load_adult(data / "adult")
    boston = lfitx.read_table(data / "boston_hmda.csv")
    for case in (
        population_of(adult, "income", ("sex", "race"), favorable=">50K", ignore=("fnlwgt",)),
        population_of(boston, "deny", ("afam",), favorable="no"),
        population_of(lfitx.read_table(data / "cps1985.csv"), "wage", ("gender",)),
    ):
        assert (case.people, case.cautions) == (None, ())


@pytest.mark.parametrize("ignore", [(), ("employee_id",)])
def test_an_id_that_repeats_ties_rows_together_even_if_it_is_ignored(ignore):
    frame = reviews("employee_id")
    case = population_of(frame, ignore=ignore)
    assert "employee_id" not in case.table.features
    assert "counted as one person's" in case.notes[-1]
    assert intervals(frame, ignore=ignore) == intervals(frame, person="employee_id")
    assert population_of(frame, person="employee_id").notes == case.cautions == ()
    assert population_of(frame, keep=("employee_id",)).people is None


def test_a_column_that_only_behaves_like_an_id_gets_a_caution():
    case = population_of(reviews("badge"))
    assert case.people is None
    assert "'badge' repeats as a person's id would" in case.cautions[0]


def test_an_id_that_people_of_several_groups_share_is_no_persons():
    case = population_of(staff(1000).assign(manager_id=np.arange(1000) % 80))
    assert (case.people, case.cautions) == (None, ())


def test_a_rates_interval_covers_the_truth_when_people_repeat():
    rng, covered = np.random.default_rng(0), []
    person = np.repeat(np.arange(80), 10)
    sample = population_of(staff(800).assign(who=person), person="who").sample
    for _ in range(500):
        hits = rng.random(800) < rng.beta(1, 1, 80)[person]
        (rate,) = sample.shares(hits, np.zeros(800, dtype=int), 1)
        covered.append(rate.low <= 0.5 <= rate.high)
    assert 0.92 < np.mean(covered) < 0.98


def test_a_group_is_as_large_as_its_people_and_not_its_rows():
    frame = counted(f=(20, 80), m=(50, 50)).assign(who=[*np.arange(100) // 5, *range(100, 200)])
    assert rates(frame, person="who")["f"]["not_judged"] == "too small"


def test_a_row_without_a_person_is_refused():
    with pytest.raises(lfitx.InputError, match="'who' is empty in 1 rows, first in row 2"):
        population_of(staff(50).assign(who=["a", None] + ["b"] * 48), person="who")


@pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")
@pytest.mark.parametrize("shown_by", ["copies", "id"])
def test_repeats_that_nobody_named_reach_the_direct_effect_test(shown_by):
    def width(table, **options):
        found = direct(table, "sex", favorable="yes", redraws=19, **options)
        return np.ptp(found["effects"][0]["interval"])

    frame = staff(200).rename(columns={"hired": "score"}).loc[np.repeat(range(200), 6)]
    if shown_by == "id":
        frame["merit"] += np.random.default_rng(0).normal(0, 0.3, len(frame))
    named = frame.reset_index(names="employee_id")
    noticed = width(named if shown_by == "id" else frame.reset_index(drop=True))
    assert noticed == pytest.approx(width(named, person="employee_id"), rel=0.1)
    assert noticed > 1.4 * width(named.assign(employee_id=named.index), person="employee_id")


def test_a_few_people_whose_rows_happen_to_vary_do_not_count_as_many():
    """Each of 60 people always has one outcome. Four more have the same rate as each other."""
    hits = np.concatenate([np.repeat(np.arange(60) % 2, 10), np.tile(np.arange(10) > 0, 4)]) > 0
    people, codes = np.repeat(np.arange(64, dtype=np.int32), 10), 1 * (np.arange(640) >= 600)
    many, few = Sample(np.ones(640), people).shares(hits, codes, 2)
    assert (many.size, few.size) == pytest.approx((60, 4), rel=0.05)
