"""A review of decisions lists the refused, with their chances and comparators."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import lfitx
from lfitx._audit.conduct import answer
from lfitx._audit.run import inquire
from lfitx._review.chances import chances
from lfitx._review.harm import find_harms

ROLES = {"protected": "sex", "favorable": "yes", "engine": "python"}


def fair_chance(loans):
    return 0.3 + 0.65 * expit(5 * np.log(loans["income"] / 45) - (loans["debt"] - 30) / 15)


def test_the_list_is_the_refused_women_who_meet_the_rule(loans, refused):
    people = refused.people
    (rule,) = set(people["rule"])
    assert rule == "age > 50 and region = north"
    wanted = loans.query("sex == 'female' and approved == 'no' and age > 50 and region == 'north'")
    assert sorted(people["row"] - 1) == wanted.index.tolist()
    assert people["id"].tolist() == loans["file"][people["row"] - 1].tolist()
    assert people["chance"].is_monotonic_decreasing


def test_the_chances_are_near_the_true_ones(loans, refused):
    fair = fair_chance(loans)[refused.people["row"] - 1].to_numpy()
    true, stated = 0.3 / (1.3 - fair), refused.people["chance"].to_numpy()
    assert np.abs(stated - true).mean() < 0.1
    assert np.corrcoef(stated, true)[0, 1] > 0.9
    assert np.abs(refused.people["expected"] - fair).mean() < 0.1


def test_comparators_are_accepted_men_in_the_rule_who_are_no_better(loans, refused):
    pairs = refused.people.explode("comparators").dropna(subset="comparators")
    by_file = loans.set_index("file")
    ours, theirs = by_file.loc[pairs["id"]], by_file.loc[pairs["comparators"]]
    assert theirs.eval(
        "sex == 'male' and approved == 'yes' and age > 50 and region == 'north'"
    ).all()
    lead = fair_chance(theirs).to_numpy() - fair_chance(ours).to_numpy()
    assert (lead < 0.02).mean() > 0.95
    assert np.median(np.abs(theirs["debt"].to_numpy() - ours["debt"].to_numpy())) < 8
    assert {len(set(x)) for x in refused.people["comparators"][:50]} == {3}


def test_a_fair_table_lists_nobody_and_says_so_first(tmp_path):
    found = lfitx.review(lfitx.datasets.make_loans(1_000, penalty=0), "approved", **ROLES)
    assert found.people.empty
    assert {"row", "id", "chance", "comparators"} <= set(found.people)
    assert str(found).startswith("The audit finds no effect of sex")
    assert "Outcomes do differ by sex overall" in str(found)
    assert "may itself be unfair" in str(found)
    found.save(tmp_path)
    assert pd.read_excel(tmp_path / "review.xlsx", "people", engine="calamine").empty


def test_a_table_that_cannot_be_tested_clears_nobody():
    found = lfitx.review(lfitx.datasets.make_loans(18), "approved", **ROLES)
    assert found.people.empty
    assert "That clears nobody" in str(found)


def test_the_reference_is_listed_if_it_is_the_one_that_fares_worse():
    rng = np.random.default_rng(0)
    sex, skill, luck = rng.choice(["f", "m"], 800), rng.integers(5, size=800), rng.random(800)
    hired = np.where(luck < 0.3 + 0.15 * skill - 0.25 * (sex == "f"), "yes", "no")
    frame = pd.DataFrame({"sex": sex, "skill": skill, "hired": hired})
    lists = [lfitx.review(frame, "hired", reference=x, **ROLES).people for x in "fm"]
    assert set(lists[0]["group"]) == {"f"}
    first, second = (x.set_index("row")["chance"].sort_index() for x in lists)
    assert first.to_dict() == pytest.approx(second.to_dict(), abs=0.03)


def test_a_rule_that_chance_could_explain_does_not_lift_the_chances():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"sex": rng.choice(["f", "m"], 3_000), "skill": rng.integers(5, size=3_000)}
    )
    odds = 0.5 * frame["skill"] - 0.5 - 0.7 * (frame["sex"] == "f")
    frame["hired"] = np.where(rng.random(3_000) < expit(odds), "yes", "no")
    inquiry = inquire(frame, target="hired", **ROLES)
    answer(inquiry)
    (harm,) = find_harms(inquiry)
    # The best of many sets of rows, drawn blindly, stands for a rule that was found by luck.
    both = harm.comparison
    sign, draws = np.sign(both.effect().value), rng.random((2_000, 3_000)) < 0.1
    lucky = draws[np.argmax(sign * draws[:, both.rows] @ (both.group * both.outcome))]
    losses = np.array([sign * both.effect_in(x[both.rows]).value for x in (lucky, ~lucky)])
    assert losses[0] > 1.8 * harm.losses[0]
    ruled = replace(harm, rules=("luck",), parts=(~lucky).astype(np.int32), losses=losses)
    inside = frame.index[lucky & (frame["sex"] == "f") & (frame["hired"] == "no")]
    plain, stated = (chances(inquiry.population, x)["chance"][inside].mean() for x in (harm, ruled))
    assert stated == pytest.approx(plain, abs=0.05)


def test_a_model_gives_exactly_those_whom_it_would_have_accepted():
    frame = lfitx.datasets.make_loans(600).drop(columns="approved")
    frame["weight"] = np.arange(600) % 7 > 0  # A row of weight 0 keeps its place in the count.

    def model(rows):
        return np.where(rows["income"] > 40 + 10 * (rows["sex"] == "female"), "yes", "no")

    people = lfitx.review(frame, model=model, weight=frame.pop("weight") * 1, **ROLES).people
    turned = frame.query("sex == 'female' and 40 < income <= 50 and index % 7 > 0")
    assert (people["row"] - 1).tolist() == turned.index.tolist()
    assert set(people["chance"]) == {1}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"id": "flie"}, "id column 'flie'"),
        ({"id": "SEX"}, "cannot be the id, as it is named in protected"),
        ({"id": "approved"}, "cannot be the id"),
        ({"count": "age"}, "needs a row for each"),
    ],
)
def test_bad_options_are_refused(loans, options, message):
    with pytest.raises(lfitx.InputError, match=message):
        lfitx.review(loans, "approved", **ROLES, **options)


def test_decisions_have_no_raises(refused):
    with pytest.raises(lfitx.InputError, match="needs an amount"):
        refused.raises()
