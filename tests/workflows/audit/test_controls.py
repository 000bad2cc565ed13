"""The regressions on the auditor's controls, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from workflows.audit.helpers import population_of

from lfitx._audit.effects.controls import odds_ratios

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
    case = population_of(frame, "won", favorable=1, reference="m", controls=controls, **options)
    return odds_ratios(case, "sex")


def theirs(frame, terms="income + town", **options):
    fit = smf.logit(f"won ~ C(sex, Treatment('m')) + {terms}", frame).fit(disp=0, **options)
    return pytest.approx(np.exp([fit.params.iloc[1], *fit.conf_int().iloc[1]]), rel=1e-5)


def figures(found):
    return [found["f"].odds_ratio, found["f"].odds_low, found["f"].odds_high]


def test_the_odds_ratio_is_that_of_the_usual_regression(loans):
    assert figures(ours(loans)) == theirs(loans)
    assert figures(ours(loans, ())) == theirs(loans, "1")
    assert figures(ours(loans, ("income",), by=("town",))) == theirs(loans)
    assert ours(loans, None) == {}


def test_repeated_people_get_clustered_errors(loans):
    expected = theirs(loans, cov_type="cluster", cov_kwds={"groups": loans["who"]})
    assert figures(ours(loans, person="who")) == expected


def test_weights_move_the_ratio_as_repeated_rows_do(loans):
    weights = loans["who"].to_numpy() % 3 + 1
    weighted = figures(ours(loans, weight=weights))
    repeated = figures(
        ours(loans.loc[loans.index.repeat(weights)].reset_index(drop=True), count="n")
    )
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
    ],
)
@pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")
def test_a_model_without_a_solution_gives_a_reason_and_no_number(loans, change, reason):
    found = ours(loans.assign(**change(loans)))
    assert figures(found) == [None] * 3
    assert reason in found["f"].odds_reason
