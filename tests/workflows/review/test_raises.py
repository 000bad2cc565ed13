"""Shortfalls and the plan of raises, against statsmodels."""

import numpy as np
import pytest
import statsmodels.formula.api as smf

import lfitx

FORMULA = "np.log(salary) ~ sex + job + years"
CPS = ["education", "experience", "occupation", "sector", "union", "region"]


def paid(frame, raises, column="salary"):
    amounts = frame[column].to_numpy(float, copy=True)
    amounts[raises["row"] - 1] += raises["raise"]
    return frame.assign(**{column: amounts})


def test_expected_pay_and_its_range_are_the_regressions(staff, pay):
    women = staff[staff["sex"] == "female"]
    fit = smf.ols(FORMULA, staff).fit().get_prediction(women.assign(sex="male"))
    theirs = np.exp(fit.summary_frame()[["mean", "obs_ci_lower", "obs_ci_upper"]])
    theirs = theirs.set_axis(women.index)[theirs["mean"].to_numpy() > women["salary"]]
    ours = pay.people.sort_values("row")
    assert (ours["row"] - 1).tolist() == theirs.index.tolist()
    np.testing.assert_allclose(ours[["expected", "expected_low", "expected_high"]], theirs, 1e-6)
    np.testing.assert_allclose(ours["shortfall"], ours["expected"] - ours["outcome"])
    assert pay.people["shortfall"].is_monotonic_decreasing
    short = (smf.ols(FORMULA, staff).fit().resid[staff["sex"] == "male"] < 0).mean()
    assert f"Among men, {short:.0%} also get less than expected" in str(pay)


def test_comparators_are_men_of_the_same_job_with_no_more_years_and_more_pay(staff, pay):
    pairs = pay.people.explode("comparators").dropna(subset="comparators")
    ours, theirs = (
        staff.set_index("badge").loc[pairs[x]].reset_index() for x in ("id", "comparators")
    )
    assert len(pairs) > 2 * len(pay.people)
    assert (theirs["sex"] == "male").all()
    assert (theirs["job"] == ours["job"]).all()
    assert (ours["years"] - theirs["years"]).between(0, 12).all()
    assert (theirs["salary"] > ours["salary"]).all()


@pytest.mark.parametrize(
    ("limits", "closed"),
    [
        ({}, True),
        ({"cap": 0.15}, True),
        ({"cap": 0.03}, False),
        ({"budget": 100_000}, False),
        ({"cap": 0.05, "budget": 200_000}, False),
        ({"budget": 0}, False),
    ],
)
def test_the_plan_keeps_its_limits_and_states_the_gap_that_is_left(staff, pay, limits, closed):
    plan = pay.plan(**limits)
    raises, left = (
        plan.raises,
        -smf.ols(FORMULA, paid(staff, plan.raises)).fit().params["sex[T.male]"],
    )
    assert plan.gaps["after"][0] == pytest.approx(left, abs=1e-7)
    assert plan.closed == closed == (abs(left) < 1e-5) == ("cannot close" not in str(plan))
    assert raises["raise"].between(0.01, limits.get("cap", 1) * raises["pay"]).all()
    assert plan.cost == pytest.approx(raises["raise"].sum())
    if "budget" in limits:
        assert limits["budget"] - 5 < plan.cost <= limits["budget"]
    by_job = raises["raise"].groupby(staff["job"][raises["row"] - 1].to_numpy()).sum()
    assert plan.by_job.set_index("job")["cost"].to_dict() == pytest.approx(by_job.to_dict())


def test_raises_that_leave_a_gap_say_how_far_they_get(pay):
    with pytest.warns(lfitx.LfitxWarning, match=r"A cap of 2% cannot close the gap.* of the way"):
        assert list(pay.raises(cap=0.02)) == ["row", "id", "pay", "raise"]


@pytest.mark.parametrize("controls", [None, ["job", "years"]])
def test_two_gaps_close_together_and_nobody_is_listed_twice(staff, controls):
    options = {"protected": ["sex", "origin"], "id": "badge", "engine": "python"}
    found = lfitx.review(staff, "salary", controls=controls, **options)
    fair = smf.ols(f"{FORMULA} + origin", staff).fit().predict(staff.assign(sex="male", origin="a"))
    np.testing.assert_allclose(
        found.people["expected"], np.exp(fair[found.people["row"] - 1]), 0.02
    )
    assert set(found.people["group"]) == {"female", "b"}
    assert found.people["id"].is_unique
    fit = smf.ols(f"{FORMULA} + origin", paid(staff, found.raises())).fit()
    assert fit.params[["sex[T.male]", "origin[T.b]"]].abs().max() < (0.003 if controls else 1e-5)


def test_amounts_that_reach_zero_are_closed_in_their_own_units_and_with_weights(staff):
    frame = staff.assign(salary=(staff["salary"] - 28_000).clip(0), w=1 + staff.index % 3)
    options = {"controls": ["job", "years"], "weight": "w", "engine": "python"}
    raises = lfitx.review(frame, "salary", protected="sex", **options).raises()
    fit = smf.wls("salary ~ sex + job + years", paid(frame, raises), weights=frame["w"]).fit()
    assert abs(fit.params["sex[T.male]"]) < 0.05


def test_a_price_needs_its_direction_and_then_lists_those_who_pay_more(staff):
    prices, options = staff.rename(columns={"salary": "premium"}), {"engine": "python"}
    with pytest.raises(lfitx.InputError, match="favorable='lower'"):
        lfitx.review(prices, "premium", protected="sex", **options)
    found = lfitx.review(prices, "premium", protected="sex", favorable="lower", **options)
    assert set(found.people["group"]) == {"male"}
    assert (found.people["outcome"] > found.people["expected"]).all()
    with pytest.raises(lfitx.InputError, match="more is better"):
        found.plan()


def test_a_score_with_a_pass_mark_lists_only_those_who_missed_it(staff):
    scores, options = staff.rename(columns={"salary": "exam"}), {"engine": "python"}
    found = lfitx.review(scores, "exam", protected="sex", favorable=">=36000", **options)
    assert 0 < found.people["outcome"].max() < 36_000
    with pytest.raises(lfitx.InputError, match="such as pay"):
        found.plan()


def test_a_limit_in_the_wrong_place_is_pointed_to_the_right_one(staff):
    with pytest.raises(TypeError, match=r"'budget'\. Give that to the result's raises"):
        lfitx.review(staff, "salary", protected="sex", budget=5)


@pytest.mark.parametrize(
    "limits", [{"budget": -1}, {"budget": np.nan}, {"cap": -0.1}, {"cap": 10}, {"cap": "10%"}]
)
def test_bad_limits_are_refused(pay, limits):
    with pytest.raises(lfitx.InputError, match=f"{next(iter(limits))} must be"):
        pay.raises(**limits)


def test_cps_gives_the_plan_that_was_worked_by_hand(data):
    cps = lfitx.read_table(data / "cps1985.csv")
    plan = lfitx.review(cps, "wage", protected="gender", controls=CPS, engine="python").plan()
    assert (len(plan.raises), round(plan.gaps["share"][0], 3)) == (167, 0.690)
    assert round(plan.cost / cps["wage"].sum(), 4) == 0.0629
    assert round((plan.raises["raise"] / plan.raises["pay"]).max(), 2) == 1.32
    fit = smf.ols(f"np.log(wage) ~ gender + {'+'.join(CPS)}", paid(cps, plan.raises, "wage")).fit()
    assert abs(fit.params["gender[T.male]"]) < 1e-4
