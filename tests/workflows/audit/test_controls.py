"""The regressions on the auditor's controls, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from workflows.audit.helpers import asked

import lfitx
from lfitx._audit.questions.gaps.record import Gaps
from lfitx._audit.questions.regression.question import QUESTION

CONTROLS = ("income", "town")


@pytest.fixture(scope="module")
def loans():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "sex": rng.choice(["f", "m", "x"], 900),
            "income": rng.lognormal(10, 0.5, 900),
            "town": rng.choice(list("abcd"), 900),
            "other": rng.normal(size=900),
            "who": rng.integers(200, size=900),
        }
    )
    odds = np.log(frame["income"]) - 10 - 0.7 * (frame["sex"] == "f") + frame["other"]
    return frame.assign(won=(rng.logistic(size=900) < odds).astype(int))


def ours(frame, controls=CONTROLS, **options):
    report = asked("gaps", frame, "won", favorable=1, reference="m", controls=controls, **options)
    return {gap.group: gap for gap in report.of(Gaps, "sex").gaps}


def theirs(frame, terms="income + town", **options):
    fit = smf.logit(f"won ~ C(sex, Treatment('m')) + {terms}", frame).fit(disp=0, **options)
    return pytest.approx(np.exp([fit.params.iloc[1], *fit.conf_int().iloc[1]]), rel=1e-5)


def figures(found):
    return [found["f"].odds_ratio, found["f"].odds_low, found["f"].odds_high]


def test_the_odds_ratio_is_that_of_the_usual_regression(loans):
    assert figures(ours(loans)) == theirs(loans)
    assert figures(ours(loans, ())) == theirs(loans, "1")
    assert figures(ours(loans, ("income",), by=("town",))) == theirs(loans)
    assert figures(ours(loans, None)) == [None] * 3


def test_repeated_people_get_clustered_errors(loans):
    expected = theirs(loans, cov_type="cluster", cov_kwds={"groups": loans["who"]})
    assert figures(ours(loans, person="who")) == expected


def test_weights_move_the_ratio_as_repeated_rows_do(loans):
    weights = loans["who"].to_numpy() % 3 + 1
    weighted = figures(ours(loans, weight=weights))
    repeated = figures(ours(loans.assign(n=weights), count="n"))
    assert weighted[0] == pytest.approx(repeated[0])
    assert weighted[1] < repeated[1]


def test_a_control_that_repeats_others_changes_nothing(loans):
    frame = loans.assign(monthly=loans["income"] / 12, north=loans["town"] == "a", one=1)
    assert figures(ours(frame, (*CONTROLS, "monthly", "north", "one"))) == theirs(loans)


def test_a_missing_number_drops_no_row(loans):
    blank = loans["who"] < 20
    filled = loans.assign(income=loans["income"].mask(blank, 0), blank=blank)
    found = ours(loans.assign(income=loans["income"].mask(blank)))
    assert figures(found) == theirs(filled, "income + town + blank")


def test_a_small_category_with_one_outcome_is_set_aside_with_a_note(loans):
    frame = loans.assign(town=loans["town"].mask(loans.index < 5, "e"))
    frame.loc[:4, "won"] = 1
    assert figures(ours(frame)) == theirs(frame[5:])
    assert ours(frame)["f"].odds_reason.startswith("5 rows take no part")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda f: {"won": (f["income"] > 22_000).astype(int)}, "separates: it can tell"),
        (lambda f: {"won": (f["income"] > 22_000 + 9e3 * (f["sex"] == "f")) * 1}, "it can tell"),
        (lambda f: {"town": f["won"] * 5}, "separates: some values of 'town'"),
        (lambda f: {"won": f["won"] * (f["town"] != "a")}, "separates: some values of 'town'"),
        (lambda f: {"won": f["won"] * (f["sex"] != "f")}, "everyone in the group"),
        (lambda f: {"won": f["won"] | (f["sex"] == "m")}, "everyone in the reference"),
        (lambda f: {"town": f["sex"] == "f"}, "give the group away"),
        (lambda f: {"town": f["sex"] == "m"}, "give the group away"),
        (lambda f: {"town": f["who"] / 200 + 2 * (f["sex"] == "f")}, "do not overlap"),
    ],
)
@pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")
def test_a_model_without_a_solution_gives_a_reason_and_no_number(loans, change, reason):
    found = ours(loans.assign(**change(loans)))
    assert figures(found) == [None] * 3
    assert reason in found["f"].odds_reason


def whole(frame, target, controls=CONTROLS, **options):
    report = asked("regression", frame, target, reference="m", controls=controls, **options)
    return QUESTION.tables["regression"](report).set_index("term")


@pytest.mark.parametrize("kind", ["decision", "pay", "clustered pay", "profit"])
def test_every_term_of_the_regression_is_that_of_statsmodels(loans, kind):
    frame = loans.assign(pay=loans["income"] ** 0.3 * np.exp(loans["other"])).drop(columns="other")
    base = frame["town"].mode()[0]
    terms = f"C(sex, Treatment('m')) + C(town, Treatment('{base}')) + income"
    if kind == "decision":
        table, fit = (
            whole(frame, "won", favorable=1),
            smf.logit(f"won ~ {terms}", frame).fit(disp=0),
        )
        assert table["odds_ratio"].tolist() == pytest.approx(np.exp(table["estimate"]).tolist())
    elif kind == "profit":
        frame["pay"] -= 20
        table, fit = whole(frame, "pay"), smf.ols(f"pay ~ {terms}", frame).fit("pinv", "HC1")
    else:
        people = {"person": "who"} if kind == "clustered pay" else {}
        errors = ("cluster", {"groups": frame["who"]}) if people else ("HC1",)
        table = whole(frame, "pay", **people)
        fit = smf.ols(f"np.log(pay) ~ {terms}", frame).fit("pinv", *errors)
    towns = [f"town = {x}" for x in "abcd" if x != base]
    ours = table.loc[["(constant)", "sex = f", "sex = x", *towns, "income"]]
    theirs = np.column_stack([fit.params, fit.bse, fit.conf_int(), fit.pvalues])
    assert ours[["estimate", "error", "low", "high", "p_value"]].to_numpy() == pytest.approx(
        theirs, rel=1e-4
    )
    measure = fit.prsquared if kind == "decision" else fit.rsquared
    assert (len(table), *table["rows"].unique()) == (7, 900)
    assert table["fit"].tolist() == pytest.approx([measure] * 7)
    assert table["against"][["sex = f", towns[0]]].tolist() == ["m", base]


@pytest.mark.parametrize("codes", [[1, 2, 4, 31, 32], [1, 2, 3, 4, 5], list(range(100, 130))])
def test_category_codes_are_no_straight_line(codes):
    """Each code has its own rate, which is exactly the same for both sexes."""
    rows = [
        (sex, code, int(at < (0.8 if place % 2 else 0.3) * size), len(codes) * at + place)
        for place, code in enumerate(codes)
        for sex, size in (("f", 20 if place % 2 else 60), ("m", 60 if place % 2 else 20))
        for at in range(size)
    ]
    frame = pd.DataFrame(rows, columns=["sex", "purpose", "won", "day"])
    assert ours(frame, ("purpose",))["f"].odds_ratio == pytest.approx(1)


def test_a_rating_that_a_line_fits_stays_one_term(loans):
    frame = loans.assign(rating=loans["other"].clip(-2, 2).round())
    assert "rating" in whole(frame, "won", ("rating",), favorable=1).index


def test_a_family_gets_no_coefficient_beside_the_titles_that_make_it_up(loans):
    table = whole(loans.assign(area=loans["town"] < "c"), "won", ("area", "town"), favorable=1)
    assert table.filter(like="area", axis=0)["reason"].tolist() == ["the other terms add up to it"]
    assert table.filter(like="town", axis=0)["estimate"].count() == 3


def test_the_term_of_one_person_does_not_show_their_pay(loans):
    frame = loans.assign(town=loans["town"].mask(loans.index == 0, "chief"))
    assert "town = chief" in whole(frame, "income", ("town",), hide_below=0).index
    assert "town = chief" not in whole(frame, "income", ("town",), hide_below=5).index


def test_the_page_and_the_workbook_hold_the_regression(loans, tmp_path):
    options = {"protected": "sex", "favorable": 1, "controls": CONTROLS, "engine": "python"}
    result = lfitx.audit(loans[:300], "won", redraws=19, **options)
    result.save(tmp_path)
    page, table = (tmp_path / "report.html").read_text(), result.table("regression")
    assert "odds ratio" in page
    assert f"{table['odds_ratio'][0]:#.4g}" in page
    sheet = pd.read_excel(tmp_path / "tables.xlsx", "regression", engine="calamine")
    assert sheet["standard error"].tolist() == pytest.approx(table["error"].tolist())
