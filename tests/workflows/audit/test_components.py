"""Further parts of pay: who gets any, and the gaps among those."""

import numpy as np
import pandas as pd
import pytest

import lfitx
from lfitx._audit.conduct import answer
from lfitx._audit.findings import TABLES
from lfitx._audit.run import inquire


@pytest.fixture
def staff():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"sex": rng.choice(["f", "m"], 400), "job": rng.choice([*"abc"], 400)})
    extra = rng.integers(100, 900, 400) * np.where(frame["sex"] == "f", 1, 2)
    none = rng.choice([0, np.nan], 400)
    return frame.assign(
        pay=rng.normal(50, 5, 400), extra=np.where(rng.random(400) < 0.6, extra, none)
    )


def inquiry_into(frame, **options):
    options = {"by": "job", "components": "extra", "reference": "m", "hide_below": 5} | options
    return inquire(frame, target="pay", protected="sex", **options)


def by_hand(frame):
    paid = frame[frame["extra"] > 0].groupby("sex")["extra"].agg(["mean", "median"])
    return [(frame["extra"][frame["sex"] == "f"] > 0).mean(), *(paid.loc["f"] / paid.loc["m"] - 1)]


def test_the_gaps_are_taken_over_those_who_get_some_overall_and_in_each_stratum(staff):
    report, figures = (
        answer(inquiry_into(staff), ["components"]),
        ["share_receiving", "mean_gap", "median_gap"],
    )
    whole, parts = (
        TABLES[x](report).query("group == 'f'") for x in ("components", "strata_components")
    )
    np.testing.assert_allclose(whole[figures], [by_hand(staff)])
    np.testing.assert_allclose(parts[figures], [by_hand(own) for _, own in staff.groupby("job")])


def test_a_component_is_never_held_equal(staff):
    assert list(inquiry_into(staff).population.held_equal("sex")) == ["job"]
    with pytest.raises(lfitx.InputError, match="both a component and a control"):
        inquiry_into(staff, controls="extra")


def test_no_gap_of_a_few_people_shows_or_follows_by_subtraction(staff):
    few = staff.index[(staff["sex"] == "f") & (staff["job"] == "a") & (staff["extra"] > 0)]
    staff.loc[few[2:], "extra"] = 0
    table = TABLES["strata_components"](answer(inquiry_into(staff), ["components"]))
    hidden = table[(table["group"] == "f") & table["mean_gap"].isna() & table["median_gap"].isna()]
    assert (hidden["stratum"].iloc[0], len(hidden)) == ("a", 2)


def test_words_are_no_amount(staff):
    with pytest.raises(lfitx.InputError, match="must be an amount of pay"):
        answer(inquiry_into(staff.assign(extra="yes")), ["components"])
