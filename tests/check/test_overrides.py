"""Each group's rate of exceptions, and its test."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from statsmodels.stats.proportion import proportions_ztest

import lfitx

pytestmark = pytest.mark.filterwarnings("error::lfitx.LfitxWarning")


@pytest.fixture
def policy(tmp_path):
    def write(text="approved(yes) :- score >= 600. approved(no) :- score < 600."):
        (tmp_path / "policy.txt").write_text(text)
        return tmp_path / "policy.txt"

    return write


def loans(**cells):
    """Each group gives its rows with a high score, those refused, and the same for a low score."""
    rows = []
    for sex, (high, refused, low, approved) in cells.items():
        rows += [(sex, 700, "no")] * refused + [(sex, 700, "yes")] * (high - refused)
        rows += [(sex, 500, "yes")] * approved + [(sex, 500, "no")] * (low - approved)
    return pd.DataFrame(rows, columns=["sex", "score", "approved"])


def test_exceptions_are_counted_each_way_and_tested_as_in_an_audit(policy):
    frame = loans(f=(200, 40, 100, 10), m=(400, 20, 150, 18))
    found = lfitx.check(policy(), frame, "sex", favorable="yes")
    table = found.table("groups").set_index(["direction", "group"])
    assert table[["rows", "exceptions"]].to_dict("split", index=False)["data"] == [
        [200, 40],
        [400, 20],
        [100, 10],
        [150, 18],
    ]
    against = table.loc["against", "f"]
    assert (against.rate, against.reference, against.verdict) == (0.2, "m", "found")
    assert against.p_value == pytest.approx(fisher_exact([[40, 160], [20, 380]]).pvalue)
    assert against.z == pytest.approx(proportions_ztest([160, 380], [200, 400])[0])
    assert against.adverse_ratio == pytest.approx(4)
    assert table.loc["in favor", "f"].verdict == "not found"
    assert table.loc["in favor", "f"].z < 0
    assert "f: 40 of 200 (20.0%), more than for m, beyond chance" in str(found)


def test_without_favorable_the_kinds_go_by_what_was_required(policy):
    frame = loans(f=(200, 10, 100, 2), m=(400, 20, 150, 40))
    table = lfitx.check(policy(), frame, "sex", reference="f").table("groups")
    assert table["direction"].isna().all()
    verdicts = table[table["group"] == "m"].set_index("required")["verdict"].to_dict()
    assert verdicts == {"approved = yes": "not found", "approved = no": "found"}


def test_a_group_that_only_needs_more_overrides_is_not_accused(policy):
    frame = loans(f=(100, 5, 900, 180), m=(1000, 50, 100, 20))
    table = lfitx.check(policy(), frame, "sex", favorable="yes").table("groups")
    assert table["verdict"].dropna().tolist() == ["not found"] * 2


def test_too_few_rows_or_none_are_untested_and_not_cleared(policy):
    frame = loans(f=(1, 1, 0, 0), m=(400, 200, 100, 20), x=(50, 25, 40, 8))
    table = lfitx.check(policy(), frame, "sex", favorable="yes").table("groups")
    assert table[table["group"] == "f"]["verdict"].tolist() == ["untested"] * 2


def test_a_real_but_slight_gap_is_small(policy):
    frame = loans(f=(8000, 3600, 0, 0), m=(9000, 3600, 0, 0))
    table = lfitx.check(policy("approved(yes) :- score >= 600."), frame, "sex").table("groups")
    assert table["verdict"][0] == "small"


@pytest.mark.parametrize(("favorable", "direction"), [("lower", "against"), ("higher", "in favor")])
def test_an_amount_can_miss_its_range_either_way(favorable, direction, policy):
    rates = np.r_[np.linspace(4, 5, 70), [7.0] * 30, np.linspace(4, 5, 108), 2, np.nan, 7]
    frame = pd.DataFrame({"sex": ["f"] * 100 + ["m"] * 111, "rate": rates})
    found = lfitx.check(policy("3 <= rate <= 6."), frame, "sex", favorable=favorable)
    table = found.table("groups").set_index("direction")
    assert table.loc[direction, "exceptions"].tolist() == [30, 1]
    assert table.drop(index=direction)["exceptions"].tolist() == [0, 1]
    assert (table["rows"].tolist(), len(found.exceptions)) == ([100, 110] * 2, 33)


def test_one_persons_rows_count_once(policy):
    frame = loans(f=(40, 8, 0, 0), m=(60, 6, 0, 0)).rename_axis("client").reset_index()
    frame = pd.concat([frame] * 12)
    path = policy("approved(yes) :- score >= 600.")
    table = lfitx.check(path, frame, "sex", favorable="yes", person="client").table("groups")
    assert table["p_value"][0] == pytest.approx(fisher_exact([[8, 32], [6, 54]]).pvalue)


def test_the_command_names_the_groups(cli, policy, tmp_path):
    loans(f=(200, 40, 100, 10), m=(400, 20, 150, 18)).to_csv(tmp_path / "t.csv", index=False)
    flags = "--protected", "Sex", "--favorable", "yes", "--reference", "f"
    done = cli("check", policy(), tmp_path / "t.csv", *flags)
    assert done.code == 1
    assert "Exceptions in favor by sex, where the policy requires approved = no:" in done.out
    assert "m: 20 of 400 (5.0%), fewer than for f, beyond chance" in done.out
