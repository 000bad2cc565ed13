"""A raw extract's columns get the right roles, and no caution, with no flags to remember."""

import numpy as np
import pandas as pd
import pytest
from population import extracts

import lfitx
from lfitx._population.population import open_population
from lfitx._population.settings import Settings

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")


def opened(frame, target="hired", protected=("sex",), **options):
    options.setdefault("favorable", "yes" if target == "hired" else None)
    return open_population(frame, Settings(target=target, protected=protected, **options))


def held(population):
    return set(population.covariates.columns) - set(population.groups)


def applicants(size=600):
    rng = np.random.default_rng(0)
    merit = rng.normal(size=size).round(2)
    hired = np.where(merit > rng.logistic(size=size), "yes", "no")
    return pd.DataFrame({"sex": rng.choice(["f", "m"], size), "merit": merit, "hired": hired})


@pytest.mark.parametrize("seed", range(3))
def test_a_payroll_holds_the_job_and_the_date_of_hire_equal(seed):
    found = opened(extracts.payroll(seed=seed), "Base Salary", ("Gender",))
    assert held(found) == {"Descr", "Department Name", "Pay Grade", "Hire Date"}
    assert "Hire Date" not in found.table.features
    assert (found.people, found.cautions) == (None, ())
    assert all(repr(name) in " ".join(found.notes) for name in found.table.ids)


def test_a_mortgage_register_keeps_only_what_was_known_before_the_decision():
    loans = extracts.mortgages()
    protected = ("derived_race", "derived_sex", "applicant_age")
    found = opened(loans, "action_taken", protected, favorable=1)
    before = {"activity_year", "census_tract", "loan_purpose", "lien_status", "income"}
    assert held(found) == {*before, "loan_to_value_ratio"}
    assert found.known.tolist() == loans["action_taken"].isin([1, 3]).tolist()
    unstated = [x.labels[at] for x in found.groups.values() for at in x.unknown.nonzero()[0]]
    assert unstated == ["Race Not Available", "Sex Not Available", "8888"]
    assert found.cautions == ()


@pytest.mark.parametrize(
    ("target", "favorable", "attribute", "others"),
    [
        ("decile_score", "<=4", "race", {"age", "age_cat", "dob"}),
        ("score_text", "Low", "age_cat", {"race"}),
    ],
)
def test_a_court_file_loses_its_names_its_other_scores_and_what_happened_later(
    target, favorable, attribute, others
):
    found = opened(extracts.court(600), target, (attribute,), favorable=favorable)
    always = {"sex", "priors_count", "c_charge_desc", "screening_date", "c_jail_in"}
    assert held(found) == always | others
    assert found.cautions == ()


@pytest.mark.parametrize("options", [{}, {"by": ("Grade",)}])
def test_the_county_payroll_gets_no_caution(data, options):
    table = lfitx.read_table(data / "county_payroll.csv")
    for frame in (table, table[["Gender", "Base_Salary", "Grade", "Division"]]):
        found = opened(frame, "Base_Salary", ("Gender",), **options)
        assert held(found) == set(frame) & {"Department", "Department_Name", "Division", "Grade"}
        assert (found.people, found.cautions) == (None, ())


@pytest.mark.parametrize(
    ("target", "other", "stays"),
    [
        ("ANNUAL_RT", "Gross", False),
        ("Total Earnings", "REGULAR", False),
        ("salary", "Pay per hour", False),
        ("salary", "last_year_salary", False),
        ("bonus", "Total", False),
        ("bonus", "base_salary", True),
        ("salary", "overtime_hours", True),
        ("salary", "total_sales", True),
        ("salary", "pay_range_midpoint", True),
        ("interest_rate", "salary", True),
    ],
)
def test_other_pay_is_no_reason_for_pay(target, other, stays):
    amounts = np.random.default_rng(0).lognormal(10, 1, (2, 600)).round(2)
    frame = applicants()[["sex"]].assign(**dict(zip((target, other), amounts, strict=True)))
    assert (other in held(opened(frame, target))) == stays


def by_outcome(frame, good, bad):
    rng = np.random.default_rng(1)
    choices = (rng.choice(np.array(x, dtype=object), len(frame)) for x in (good, bad))
    return pd.Series(np.where(frame["hired"] == "yes", *choices)).infer_objects()


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("z", [1], [0]),
        ("credit_decision", ["A"], ["B"] * 5 + ["A"]),
        ("letter", ["A", "B"], ["C", "D"]),
        ("stage", ["Hired", "Offer declined", "Closed"], ["Rejected"] * 5 + ["Closed"]),
        ("job_offer", ["y"] * 9 + ["n"], ["n"]),
        ("desk", ["east", "west", None], [None]),
        ("starting_grade", [3, 4], [None]),
        ("why", ["N/A"], ["skills", "other"]),
        ("start", [f"2024-03-{day:02}" for day in range(1, 29)], [None]),
        ("amount", range(30_000, 50_000, 7), [0]),
    ],
)
def test_a_later_outcome_is_left_out_unless_the_user_names_it(name, good, bad):
    frame = applicants()
    frame[name] = by_outcome(frame, good, bad)
    found = opened(frame)
    assert (held(found), found.table.ids, found.cautions) == ({"merit"}, (name,), ())
    assert found.notes[0].startswith(f"Left out {name!r}: it ")
    for option in ("keep", "controls"):
        named = opened(frame, **{option: (name,)})
        assert (name in held(named), named.notes, named.cautions) == (True, (), ())


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("score", range(60, 100), range(60)),
        ("job_grade", ["A", "B"], ["C"]),
        ("has_license", ["yes"], ["no"] * 19 + ["yes"]),
        ("test_result", ["pass"], ["fail"] * 9 + ["pass"]),
        ("convictions", [0], [0, 1, 2, 3]),
        ("previous_offer", ["y", "y", "n"], ["n"]),
        ("marital_status", ["married", "single"], ["single"]),
    ],
)
def test_a_reason_that_settles_the_outcome_is_held_equal_without_doubt(name, good, bad):
    frame = applicants()
    found = opened(frame.assign(**{name: by_outcome(frame, good, bad)}))
    assert (held(found), found.notes, found.cautions) == ({"merit", name}, (), ())


def test_a_near_copy_that_could_be_either_gets_a_caution_until_the_user_settles_it():
    frame = applicants()
    frame["q7"] = by_outcome(frame, range(60, 100), range(60))
    assert opened(applicants().assign(qualified=frame["hired"])).doubted == ("qualified",)
    (caution,) = opened(frame).cautions
    assert "--ignore 'q7'" in caution
    assert "--keep 'q7'" in caution
    for option in ({"keep": ("q7",)}, {"ignore": ("q7",)}, {"controls": ("merit",)}):
        assert opened(frame, **option).cautions == ()


PERSONAL = "Name|EMPLOYEE_NAME|surname|lastName|Given names|emp_nm|Borrower|Nachname|Home Address"


@pytest.mark.parametrize("header", PERSONAL.split("|"))
def test_names_are_left_out_under_any_usual_header(header):
    frame = applicants().assign(**{header: extracts.names(np.random.default_rng(0), 600)})
    assert held(opened(frame)) == {"merit"}
    assert header in held(opened(frame, keep=(header,)))
    assert header not in lfitx.learn(frame, "hired", engine="python").features


@pytest.mark.parametrize("header", ["school_name", "Job Name", "county", "first_language"])
def test_the_names_of_things_stay(header):
    frame = applicants().assign(**{header: extracts.names(np.random.default_rng(0), 600)})
    assert held(opened(frame)) == {"merit", header}


def test_a_repair_reads_the_columns_as_an_audit_does(tmp_path):
    frame = applicants().assign(surname=extracts.names(np.random.default_rng(0), 600))
    frame.loc[frame["surname"].str.startswith("Al"), "hired"] = "no"
    frame["status"] = by_outcome(frame, ["Hired"], ["Rejected"])
    frame.loc[:49, "hired"] = "pending"
    with pytest.warns(lfitx.LfitxWarning, match="Left out 'status': it repeats 'hired'"):
        found = lfitx.repair(frame, "hired", protected="sex", favorable="yes", engine="python")
    assert found.program.features == found.baseline.features == ("merit",)
    assert found.report.search_rows + found.report.test_rows == 550
    found.save(tmp_path)
    assert "Left out 'surname'" in str(found)
    assert "status" in (tmp_path / "report.html").read_text("utf-8")
    assert not any("Alden" in path.read_text("utf-8") for path in tmp_path.iterdir())


@pytest.mark.parametrize(
    "word", ["Pending", "withdrawn", "File closed for incompleteness", "In Progress", "NULL", "-"]
)
def test_a_word_for_no_decision_is_counted_and_in_no_rate(word):
    frame = applicants()
    frame.loc[:59, "hired"] = word
    found = opened(frame)
    assert found.known.tolist() == [False] * 60 + [True] * 540
    assert f"is {word!r} in 60 of the rows" in found.notes[0]
    assert found.cautions == ()


@pytest.mark.parametrize("word", ["withdrawn", "-", "none"])
def test_such_a_word_is_the_bad_outcome_where_there_is_no_other(word):
    assert opened(applicants().replace({"no": word})).known.all()


def test_a_refusal_that_holds_such_a_word_is_still_a_refusal():
    frame = applicants()
    frame.loc[:59, "hired"] = "Denied: incomplete"
    assert opened(frame).known.all()


def test_only_a_large_and_sure_difference_in_undecided_rows_gets_a_caution():
    frame = applicants()
    women = frame.index[frame["sex"] == "f"]
    frame.loc[women[:30], "hired"] = "pending"
    assert opened(frame).cautions == ()
    frame.loc[women[:120], "hired"] = "pending"
    assert "missing unevenly by sex" in opened(frame).cautions[0]
    small = applicants(80)
    small.loc[small.index[small["sex"] == "f"][:3], "hired"] = None
    assert opened(small).cautions == ()


UNSTATED = (
    "Sex Not Available|Information not provided by applicant in mail, Internet, or telephone"
    "|Free Form Text Only|Decline to self-identify|I don't wish to answer|Unknown/Declined|U"
    "|Other or unknown|Prefer not to say|No co-applicant|N/A|not_reported|No data"
)
STATED = "Not Hispanic or Latino|Hispanic, race unknown|Joint|Other|No|NA|I|Not a veteran|X"


@pytest.mark.parametrize("word", [*UNSTATED.split("|"), *STATED.split("|")])
def test_a_group_that_is_not_stated_is_never_judged_and_never_the_reference(word):
    frame = applicants()
    frame.loc[:99, ["sex", "hired"]] = [word, "yes"]
    groups = opened(frame).groups["sex"]
    code, stated = groups.labels.index(word), word in STATED.split("|")
    assert (groups.judged[code], groups.best == code) == (stated, stated)
    assert stated or groups.reference != code


@pytest.mark.parametrize("kind", [int, "Int64", str])
def test_codes_of_17_digits_are_distinct_strata(kind):
    codes = pd.Series(20240000000000001 + np.arange(600) % 24).astype(kind)
    strata = opened(applicants().assign(job=codes), by=("job",)).strata
    assert [int(label) for label in strata.labels] == sorted({int(code) for code in codes})


def test_rows_that_share_a_measurement_by_chance_are_no_copies():
    rng = np.random.default_rng(7)
    frame = applicants(2000)
    frame["hours"] = (rng.uniform(10, 25, 2000) + 20 * (frame["sex"] == "m")).round(1)
    for table in (frame, frame.assign(merit=frame["merit"].round())):
        found = opened(table)
        assert (found.people, found.cautions) == (None, ())


def test_a_models_true_is_the_good_outcome_only_under_a_caution():
    frame = applicants().assign(hired=lambda rows: rows["hired"] == "yes")
    settings = Settings(target="hired", protected=("sex",))
    found = open_population(frame, settings, possible=())
    assert found.favored.tolist() == frame["hired"].tolist()
    assert "True was taken for the good outcome" in found.cautions[0]
    with pytest.raises(lfitx.InputError, match="Say which outcome is the good one"):
        open_population(frame, settings)


def test_a_scores_bands_go_but_a_column_that_may_set_the_score_is_only_doubted():
    frame = applicants().drop(columns="hired")
    frame["score"] = np.random.default_rng(0).uniform(0, 90, 600)
    bands = pd.cut(frame["score"], 3, labels=["a", "b", "c"])
    found = opened(frame.assign(risk_level=bands, branch=bands), "score")
    assert (found.table.ids, found.doubted) == (("risk_level",), ("branch",))
