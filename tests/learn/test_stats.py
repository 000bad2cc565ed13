import numpy as np
import pandas as pd
import pytest

import lfitx
from lfitx import stats
from lfitx.datasets import make_hiring

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")
SCORES = ["blind_score", "gender_biased_score", "ethnicity_biased_score"]

GATE = pd.DataFrame(
    {"a": list("nnyy"), "b": list("nyny"), "c": "k", "both": [1, 1, 1, 3], "copy": [1, 1, 3, 3]}
).assign(w=[1, 2, 4, 8])


@pytest.fixture
def both():
    """both=1 if a=n (weight 3); both=1 if b=n (5); both=3 if a=y and b=y (8)."""
    return lfitx.learn(GATE, "both", weight="w", ignore="copy")


def test_freq_and_np_by_hand(both):
    assert stats.frequency(both).to_numpy().tolist() == [[2, 11], [2, 13], [0, 0]]
    shares = stats.normalized_percentage(both).to_numpy().tolist()
    assert shares == [[0.5, 11 / 24], [0.5, 13 / 24], [0, 0]]


def test_pw_and_gw_by_hand(both):
    table = stats.partial_weight(both).set_index(["attribute", "value", "outcome"])
    assert table.loc["a", "n", 1].tolist() == [1, 3, 0.5, 3 / 8]
    assert table.loc["a", "n", 3].tolist() == [0, 0, 0, 0]
    assert table.loc["b", "y", 3].tolist() == [1, 8, 0.5, 0.5]
    weights = stats.global_weight(both).to_numpy().tolist()
    assert weights[:4] == [["a", "n", 1, 3], ["a", "y", 3, 24], ["b", "n", 1, 5], ["b", "y", 3, 24]]
    assert stats.global_weight(both, order=[3, 1])["counted"].tolist() == [1, 0, 1, 0, 0]


def test_gw_refuses_to_guess_the_order_of_text():
    program = lfitx.learn(GATE, "a", ignore=["both", "w"])
    with pytest.raises(lfitx.InputError, match="needs an ordered target"):
        stats.global_weight(program)


def test_aip_by_hand_and_a_zero_denominator_is_undefined(both):
    baseline = lfitx.learn(GATE, "copy", weight="w", discretizer=both)  # Two rules on a, weight 15.
    expected = [[0, (11 - 15) / 11], [1, 1], [np.nan, np.nan]]
    np.testing.assert_array_equal(stats.absolute_increment(both, baseline), expected)
    expected = [[0, (11 - 15) / 15], [np.nan, np.nan], [np.nan, np.nan]]
    found = stats.absolute_increment(both, baseline, denominator="baseline")
    np.testing.assert_array_equal(found, expected)


def test_aip_refuses_programs_with_different_bins():
    frame = make_hiring(400)
    blind, biased = (lfitx.learn(frame, s, ignore=set(SCORES) - {s}) for s in SCORES[:2])
    with pytest.raises(lfitx.InputError, match=r"one discretization.*gender_biased_score"):
        stats.absolute_increment(biased, blind)


@pytest.mark.parametrize("planted", ["gender", "ethnicity"])
def test_the_planted_bias_leads_aip(planted):
    frame = make_hiring(6000)
    blind = lfitx.learn(frame, SCORES[0], ignore=SCORES[1:])
    biased = lfitx.learn(frame, f"{planted}_biased_score", discretizer=blind)
    assert stats.absolute_increment(biased, blind)["weighted"].idxmax() == planted


def test_the_hiring_table_has_its_stated_shape():
    frame = make_hiring(6000, penalty=0.1, proxy=0.8, confounding=0.5, random_state=3)
    assert frame.equals(make_hiring(6000, penalty=0.1, proxy=0.8, confounding=0.5, random_state=3))
    assert set(frame.value_counts(["gender", "ethnicity"])) == {1000}
    assert frame["blind_score"].between(0, 1).all()
    sums = frame.groupby("gender")[SCORES].sum()
    assert (sums[SCORES[1]] / sums[SCORES[0]]).tolist() == pytest.approx([0.9, 1], abs=1e-4)
    sums = frame.groupby("ethnicity")[SCORES].sum()
    assert (sums[SCORES[2]] / sums[SCORES[0]]).tolist() == pytest.approx([1.1, 1, 0.9], abs=1e-4)
    agree = (frame["club"] == "south") == (frame["gender"] == "male")
    assert agree.mean() == pytest.approx(0.9, abs=0.02)
    assert frame.groupby("gender")["experience"].mean().diff().iloc[1] > 5


def test_aip_warns_when_more_than_the_outcome_differs(both):
    unweighted = lfitx.learn(GATE, "copy", ignore="w", discretizer=both, conflicts="majority")
    with pytest.warns(lfitx.LfitxWarning, match="differ in their total weight and options"):
        stats.absolute_increment(both, unweighted)


@pytest.mark.parametrize("name", stats.__all__)
def test_anything_but_a_program_is_refused(name):
    with pytest.raises(lfitx.InputError, match="Expected a Program, got DataFrame"):
        getattr(stats, name)(*[GATE] * (1 + (name == "absolute_increment")))


def test_borrowed_bins_name_the_columns_that_they_leave_out_and_must_suit_the_target():
    frame = make_hiring(300).drop(columns=SCORES[2])
    blind = lfitx.learn(frame, SCORES[0], ignore=[SCORES[1], "gender"])
    with pytest.warns(lfitx.LfitxWarning, match="Left out 'gender', which the program"):
        lfitx.learn(frame, SCORES[1], discretizer=blind)
    with pytest.raises(lfitx.InputError, match="falls in one of the shared bins"):
        lfitx.learn(frame.assign(points=frame[SCORES[1]] + 5), "points", discretizer=blind)
