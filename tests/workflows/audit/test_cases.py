"""Cases with known answers: the command that a user would type, and what its reader is told."""

import json
import re
from types import SimpleNamespace

import pandas as pd
import pytest


@pytest.fixture
def audited(cli, tmp_path):
    def run(table, flags):
        result = cli("audit", table, *flags.split(), "--jobs", 1, "--out", tmp_path / "out")
        report = json.loads((tmp_path / "out" / "report.json").read_bytes())
        page = (tmp_path / "out" / "report.html").read_text("utf-8")
        first = re.sub("<.*?>", " ", page.partition('id="findings">')[2].partition("</section>")[0])
        return SimpleNamespace(
            code=result.code,
            report=report,
            verdicts={
                (x["question"], x["attribute"], x["group"]): x["verdict"]
                for x in report["conclusions"]
                if x["attribute"] in report["protected"]
            },
            screens=[" ".join(text.split()) for text in (result.out, first)],
        )

    return run


def assert_told_once(found, *facts):
    for screen in found.screens:
        assert [screen.count(fact) for fact in facts] == [1] * len(facts), screen
        assert "No sign of bias" not in screen


def test_ricci_outcomes_differ_by_race(audited, data):
    found = audited(
        data / "ricci.csv", "--target Combine --favorable >=70 --protected Race --fail-under 0.8"
    )
    black, hispanic, _ = found.report["protected"]["Race"]["groups"]
    figures = [
        [line[key] for key in ("impact_ratio", "p_value", "z")] for line in (black, hispanic)
    ]
    assert figures[0] == pytest.approx([0.553, 0.023, -2.37], rel=0.02)
    assert figures[1] == pytest.approx([0.433, 0.0072, -2.84], rel=0.02)
    assert [found.verdicts["gap", "Race", x] for x in (None, "B", "H")] == ["found"] * 3
    assert_told_once(found, "Outcomes differ by Race")
    assert found.code == 1


def test_a_layoff_through_one_grade_differs_by_age_and_the_grade_accounts_for_it(audited, tmp_path):
    cells = [("older", "senior", 54, 216), ("older", "junior", 0, 30)]
    cells += [("younger", "senior", 9, 36), ("younger", "junior", 0, 255)]
    rows = [
        (age, grade, cut)
        for age, grade, out, kept in cells
        for cut in ["yes"] * out + ["no"] * kept
    ]
    pd.DataFrame(rows, columns=["age", "grade", "cut"]).to_csv(tmp_path / "t.csv", index=False)
    found = audited(tmp_path / "t.csv", "--target cut --favorable no --protected age --fail-on gap")
    older = found.report["protected"]["age"]["groups"][0]
    figures = older["impact_ratio"], older["adverse_ratio"], older["z"]
    assert figures == pytest.approx((0.845, 6, -5.99), rel=1e-3)
    assert [found.verdicts[x, "age", None] for x in ("gap", "direct")] == ["found", "not found"]
    assert_told_once(
        found, "Outcomes differ by age", "6.00 times as often", "grade accounts for all"
    )
    assert found.code == 1


def test_berkeleys_gap_is_the_departments_and_one_of_them_favors_women(audited, data):
    flags = "--target Admit --favorable Admitted --protected Gender --by Dept --count Freq"
    found = audited(data / "berkeley.csv", flags)
    assert [found.verdicts[x, "Gender", "Female"] for x in ("gap", "strata", "where")] == [
        "found"
    ] * 3
    assert_told_once(
        found, "14.2", "Dept accounts for", "1.8 points more", "Dept = A", "20.3 points more"
    )
    assert not any(re.search(r"20\.[^3]", screen) for screen in found.screens)


def test_bostons_race_gap_remains_with_the_controls_among_three_attributes(audited, data):
    controls = "pirat,hirat,lvrat,chist,mhist,phist,unemp,insurance,condomin,hschool"
    protected = "--protected afam --protected single --protected selfemp"
    found = audited(
        data / "boston_hmda.csv", f"--target deny --favorable no {protected} --controls {controls}"
    )
    assert [found.verdicts[x, "afam", "yes"] for x in ("gap", "direct")] == ["found"] * 2
    assert_told_once(found, "afam: a difference was found", "single: a ", "selfemp: no")
    for screen in found.screens:
        race = screen.partition("afam: ")[2].partition("single: a ")[0]
        assert ("odds ratio of 0." in race, "chance" in race) == (True, False)


def test_the_wages_of_1985_are_compared_as_wages_in_each_occupation(audited, data):
    found = audited(data / "cps1985.csv", "--target wage --protected gender --by occupation")
    tables = found.report["protected"]["gender"]["strata"]["tables"]
    gaps = {table["stratum"]: table["amounts"][0]["mean_gap"] for table in tables}
    assert [gaps["services"], gaps["sales"]] == pytest.approx([-0.162, -0.448], abs=5e-4)
    assert [found.verdicts[x, "gender", "female"] for x in ("gap", "strata", "direct")] == [
        "found"
    ] * 3
    assert_told_once(found, "21.2% lower", "Within the same occupation, the wage of women is")
    assert not any(re.search("ahead|favored|favors|points", screen) for screen in found.screens)


def test_the_countys_women_are_paid_less_within_grades(audited, data):
    flags = "--target Base_Salary --protected Gender --by Grade --controls Grade --engine python"
    found = audited(data / "county_payroll.csv", f"{flags} --components Overtime_Pay")
    (pooled,) = found.report["protected"]["Gender"]["strata"]["pooled_amounts"]
    assert (round(pooled["gap"], 4), pooled["rows"]) == (-0.0434, 10_258)
    assert pooled["error"] == pytest.approx(
        0.0044, abs=5e-5
    )  # Robust. The classical one is 0.0042.
    assert (found.verdicts["strata", "Gender", "F"], found.report["cautions"]) == ("found", [])
    overtime = "34.0% of women and 70.1% of men get some Overtime_Pay", "49.2% lower"
    assert_told_once(found, "5.3% lower", "4.3% lower", *overtime, "lfitx review")
