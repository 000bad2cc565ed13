import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from workflows.audit.helpers import asked

import lfitx
from lfitx._audit.questions.gaps.record import Gaps

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")


def staff(rows=1500, seed=0):
    """Women are more often in the lowest grade, and are paid 2 less. ``site`` does nothing."""
    rng = np.random.default_rng(seed)
    female = rng.random(rows) < 0.4
    grade = np.where(rng.random(rows) < 0.5 * female, 0, rng.integers(3, size=rows))
    union = rng.random(rows) < 0.5 - 0.1 * female
    return pd.DataFrame(
        {
            "sex": np.where(female, "f", "m"),
            "grade": np.array(["low", "middle", "top"])[grade],
            "union": np.where(union, "yes", "no"),
            "site": rng.choice(["east", "west"], rows),
            "pay": 20 + 6 * grade + 3 * union - 2 * female + rng.normal(0, 3, rows),
        }
    )


def gap_of(frame, **options):
    (gap,) = asked("gaps", frame, "pay", reference="m", **options).of(Gaps, "sex").gaps
    return gap


def test_the_parts_are_those_of_an_ordinary_regression_and_add_up():
    frame = staff()
    gap, fit = gap_of(frame), smf.ols("pay ~ sex + grade + union + site", frame).fit()
    terms = pd.DataFrame(fit.model.exog, columns=fit.model.exog_names) * fit.params
    means = terms.groupby(frame["sex"]).mean()
    for part in gap.parts:
        expected = (means.loc["f"] - means.loc["m"]).filter(like=part.attribute).sum()
        assert part.effect == pytest.approx(expected, abs=1e-3)
    assert [(x.attribute, x.proxy) for x in gap.parts] == [
        ("grade", True),
        ("union", False),
        ("site", False),
    ]
    pay = frame.groupby("sex")["pay"].mean()
    assert gap.gap == pytest.approx(pay["f"] - pay["m"])
    assert gap.direct + gap.combined + sum(x.effect for x in gap.parts) == pytest.approx(gap.gap)
    assert [gap.high, gap.low] == pytest.approx(
        -fit.conf_int().loc["sex[T.m]"].to_numpy(), abs=0.06
    )


def test_a_parts_interval_is_as_wide_as_the_part_varies_between_tables():
    def grade_part(frame):
        slopes = smf.ols("pay ~ sex + grade + union", frame).fit().params
        term = frame["grade"].map(lambda x: slopes.get(f"grade[T.{x}]", 0))
        return -term.groupby(frame["sex"]).mean().diff().iloc[-1]

    spread = np.std([grade_part(staff(400, seed)) for seed in range(60)])
    part = gap_of(staff(400)).parts[0]
    assert (part.high - part.low) / 2 == pytest.approx(1.96 * spread, rel=0.2)


def test_the_order_of_columns_and_rows_changes_no_part():
    frame = staff(400).assign(band=lambda rows: rows["grade"].str.upper())
    gap, other = gap_of(frame), gap_of(frame.iloc[::-1, ::-1].reset_index(drop=True))
    assert (gap.parts, gap.direct) == (other.parts, other.direct)
    assert (gap.parts[0].attribute, gap.parts[0].shared_with) == ("band", ("grade",))


def test_only_the_controls_take_a_part():
    gap = gap_of(staff(), controls=("union",))
    assert [part.attribute for part in gap.parts] == ["union"]
    assert gap.low < -5 < gap.high  # The grades' 3 are now put down to sex.


def test_a_column_that_gives_the_group_away_leaves_the_gap_unsplit():
    frame = staff(400).assign(team=lambda rows: rows["sex"].map({"f": "first", "m": "second"}))
    gap = gap_of(frame)
    assert (gap.direct, gap.parts, gap.combined) == (None, (), gap.gap)


def test_the_summary_is_judged_on_people_that_it_never_saw():
    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.integers(4, size=(120, 8)), columns=list("abcdefgh"))
    people = people.assign(sex=rng.choice(["f", "m"], 120), who=range(120))
    options = {"protected": "sex", "favorable": True, "person": "who", "redraws": 19}
    by_lot = pd.concat([people.assign(hired=rng.random(120) < 0.5)] * 5, ignore_index=True)
    summary = lfitx.audit(by_lot, "hired", **options).to_dict()["summary"]
    assert summary["held_out_rows"] == 150
    assert summary["held_out_accuracy"] < 0.72
    by_rule = by_lot.assign(hired=by_lot["a"] > 2)
    result = lfitx.audit(by_rule, "hired", **options)
    summary = result.to_dict()["summary"]
    assert summary["held_out_accuracy"] == 1
    assert summary["majority_accuracy"] == pytest.approx(1 - by_rule["hired"].mean(), abs=0.04)
    assert (result.summary.predict(by_rule) == by_rule["hired"]).all()


def test_a_gap_is_not_split_between_a_title_and_the_family_that_contains_it():
    frame = staff(600).assign(family=lambda rows: rows["grade"] == "low")
    alone, nested = (gap_of(x).parts for x in (frame.drop(columns="family"), frame))
    assert [(x.attribute, x.shared_with) for x in nested] == [
        ("grade", ("family",)),
        *((x.attribute, ()) for x in alone[1:]),
    ]
    assert nested[0].effect == pytest.approx(alone[0].effect, abs=1e-3)


def test_one_person_alone_in_two_categories_does_not_tie_their_columns():
    frame = staff(600)
    frame.loc[0, ["grade", "site"]] = "chief", "abroad"
    assert [part.shared_with for part in gap_of(frame).parts] == [()] * 3
