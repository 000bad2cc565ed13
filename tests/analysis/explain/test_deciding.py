"""Probabilities, scorecards and reasons, against values worked out by hand or from the table."""

import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from analysis.verify.handmade import matches, program, rule
from sklearn.metrics import log_loss

import lfitx
from lfitx._core.attributes import Categories
from lfitx._core.origin import Origin

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")

FEATURES = [Categories(name, (0, 1)) for name in "abcdef"]
ZEROS = dict.fromkeys("abcdef", 0)


def compact(rules, **options):
    made = program(FEATURES, rules, **options)
    return replace(made, kind="approximate", origin=Origin("compact"))


def loans(seed, size=3000):
    """A table whose true chances are known."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "income": rng.uniform(10, 90, size).round(),
            "late": rng.choice(["never", "often"], size, p=[0.8, 0.2]),
            "owner": rng.choice(["no", "yes"], size),
            "shoe": "any",
        }
    )
    odds = np.exp(
        2 * (frame.income > 40) - 3 * (frame.late == "often") + (frame.owner == "yes") - 1
    )
    chance = odds / (1 + odds)
    return frame.assign(loan=np.where(rng.random(size) < chance, "yes", "no")), chance


@pytest.fixture(scope="module")
def lender():
    return lfitx.learn(loans(0)[0], "loan", algorithm="compact", engine="python")


def test_each_vote_multiplies_the_odds_by_a_fixed_step():
    model = compact([rule("no", 2), rule("yes", 5, a=1)])
    rows = pd.DataFrame({"a": [0, 1]}, index=[7, 9])
    assert list(model.predict_proba(rows)["yes"]) == pytest.approx(
        [1 / 2.4641, 1.771561 / 2.771561]
    )
    scores = model.decision_function(rows)
    assert (scores.name, list(scores.index)) == ("yes", [7, 9])
    assert list(scores) == pytest.approx([-2 * math.log(1.21), 3 * math.log(1.21)])
    assert model.why({"a": 0}).probability == pytest.approx(1.4641 / 2.4641)


def test_probabilities_are_close_to_the_true_ones_on_new_rows(lender):
    rows, chance = loans(1)
    found = lender.predict_proba(rows)["yes"]
    assert (found - chance).abs().mean() < 0.04
    assert log_loss(rows["loan"], found) < 1.02 * log_loss(rows["loan"], chance)


def test_probabilities_from_a_small_table_with_idle_columns_hold_on_new_rows():
    def noisy(seed, size):
        (frame, chance), rng = loans(seed, size), np.random.default_rng(seed + 9)
        return frame.assign(**{f"noise{n}": rng.normal(size=size) for n in range(12)}), chance

    model, (rows, chance) = (
        lfitx.learn(noisy(0, 300)[0], "loan", algorithm="compact"),
        noisy(1, 3000),
    )
    found = model.predict_proba(rows)["yes"]
    assert log_loss(rows["loan"], found) < 1.08 * log_loss(rows["loan"], chance)
    assert chance.min() / 2 < found.min() < found.max() < (1 + chance.max()) / 2


def test_odds_stored_with_a_discount_lean_towards_the_common_outcome_but_not_past_the_winner():
    rules = [rule("no", 5), rule("yes", 10, a=1), rule("yes", 5, b=1), rule("yes", 15, c=1)]
    model = replace(
        compact(rules, totals=(9.0, 1.0)), origin=Origin("compact", odds_per_vote={"y": 1.1})
    )
    rows = pd.DataFrame({"a": [0, 1, 1, 1], "b": [0, 0, 1, 0], "c": [0, 0, 0, 1]})
    # 1.1 is the root of 1.21, so half of the odds come from the table's 1 to 9.
    low, high = (1.1**total / (3 + 1.1**total) for total in (-5, 20))
    chances = model.predict_proba(rows)["yes"]
    assert list(chances) == pytest.approx([low, 0.5, 0.5, high])
    assert chances[0] < 0.5 < chances[1] < chances[2] < chances[3]
    assert list(model.decision_function(rows) > 0) == list(model.predict(rows) == "yes")
    assert str(model).split()[-6:] == ["17%", "25%", "50%", "50%", "58%", "69%"]


@pytest.mark.parametrize("totals", [(2.0, 1.0), (1.0, 2.0)])
def test_at_a_tie_the_scores_still_name_the_prediction(totals):
    model, rows = compact([rule("no", 3), rule("yes", 3)], totals=totals), pd.DataFrame([ZEROS])
    winner = model.predict(rows).item()
    assert model.predict_proba(rows).idxmax(axis=1).item() == winner
    assert (model.decision_function(rows).item() > 0) == (winner == "yes")
    assert model.decision_function(rows).item() == pytest.approx(0, abs=1e-9)


def test_with_more_outcomes_one_that_training_never_had_gets_no_chance():
    target = Categories("y", ("p", "q", "r", "s"))
    model = compact([rule("p", 2), rule("q", 1)], target=target, totals=(3.0, 2.0, 1.0, 0.0))
    expected = np.array([[1.4641, 1.21, 1, 0]]) / 3.6741
    rows = pd.DataFrame([ZEROS])
    assert model.predict_proba(rows).to_numpy() == pytest.approx(expected)
    assert np.exp(model.decision_function(rows).to_numpy()) == pytest.approx(expected)


def test_a_program_stored_by_the_first_release_gets_probabilities_too():
    folder = Path(__file__).parents[2] / "fixtures" / "format-1"
    stored, rows = lfitx.load(folder / "compact.json"), pd.read_csv(folder / "rows.csv")
    chances = stored.predict_proba(rows)
    assert (chances > 0).all(axis=None)
    assert list(chances.idxmax(axis=1)) == list(rows["predicted by compact"])


def test_only_a_compact_classifier_has_log_odds(lender):
    frame = loans(0)[0]
    X, y = frame.drop(columns="loan"), frame["loan"]
    classifier = lfitx.LFITClassifier(algorithm="compact", engine="python").fit(X, y)
    assert classifier.decision_function(X) == pytest.approx(lender.decision_function(X).to_numpy())
    assert not hasattr(lfitx.LFITClassifier(), "decision_function")
    with pytest.raises(lfitx.InputError, match="Only a compact program"):
        program(FEATURES, []).decision_function(pd.DataFrame([ZEROS]))


@pytest.mark.parametrize("totals", [(2.0, 1.0), (1.0, 2.0)])
def test_a_reader_who_adds_up_the_scorecard_gets_the_prediction(totals):
    model = compact([rule("no", 2), rule("no", 1, b=1), rule("yes", 3, a=1)], totals=totals)
    text = str(model)
    least = int(re.search(r"A total of (\d) or more gives yes", text)[1])
    lines = re.findall(r"^ *([+-]\d+) .*  (always|\w = 1)$", text, re.MULTILINE)
    assert len(lines) == 3
    for a, b in [(0, 0), (0, 1), (1, 0), (1, 1)]:
        met = {"always", f"a = {a}", f"b = {b}"}
        total = sum(int(points) for points, test in lines if test in met)
        assert (total >= least) == (model.predict(pd.DataFrame({"a": [a], "b": b})).item() == "yes")


def test_a_reason_is_the_loss_against_the_mean_of_the_rows_with_the_wanted_outcome():
    frame = loans(0)[0]
    model = lfitx.learn(frame, "loan", algorithm="compact", max_body=1, engine="python")
    row = {"income": 20, "late": "often", "owner": "yes"}
    granted = frame[frame["loan"] == "yes"].to_dict("records")

    def points(row, name):
        own = (r for r in model.rules if r.body and r.body[0].attribute == name)
        return sum(r.vote * (-1) ** (r.head.value == "no") * matches(r.body, row) for r in own)

    found = model.why(row, to="yes").reasons
    assert [reason.attribute for reason in found] == ["late", "income"]
    for reason in found:
        mean = np.mean([points(other, reason.attribute) for other in granted])
        assert reason.points == pytest.approx(mean - points(row, reason.attribute))
        assert reason.values == {reason.attribute: row[reason.attribute]}
    assert model.why(row).reasons == found
    assert model.why(row, to="no").reasons == ()


def test_there_are_at_most_four_reasons_and_a_default_rule_is_none_of_them():
    rules = [rule("yes", vote, **{name: 1}) for vote, name in enumerate("abcdef", start=1)]
    found = compact([rule("no", 99), *rules]).why(ZEROS)
    assert [(each.attribute, each.points) for each in found.reasons] == [
        *zip("fedc", (6, 5, 4, 3), strict=True)
    ]
    assert "not getting y = yes:\n  1. f = 0 costs 6.0 points\n" in str(found)
    assert compact([rule("no", 99)]).why(ZEROS).reasons == ()


def test_a_condition_that_the_row_meets_is_not_blamed_for_a_missed_rule():
    model = compact([rule("no", 1), rule("yes", 6, a=0, b=1, c=1), rule("no", 2, d=0, b=0)])
    found = {each.attribute: each.points for each in model.why(ZEROS).reasons}
    assert found == {"b": 4, "c": 3, "d": 1}


def test_a_disagreement_with_the_recorded_decision_comes_first(lender):
    row = {"income": 20, "late": "often", "owner": "no"}
    found = lender.why(row | {"loan": "yes"})
    assert (found.disagrees, found.recorded, found.outcome) == (True, "yes", "no")
    assert str(found).startswith("The program disagrees with the recorded decision, loan = yes.")
    for agreeing in (row, row | {"loan": "no"}, row | {"loan": None}):
        assert str(lender.why(agreeing)).startswith("loan is no.")


def test_a_twin_shows_the_majority_baseline_beside_its_fidelity():
    X = pd.DataFrame({"x": [1, 2, 3, 80] * 25})
    twin = lfitx.twin(lambda rows: rows["x"] >= 75, X, engine="python")
    assert "majority outcome scores 75.0% on held-out rows" in str(twin).splitlines()[0]


def test_only_the_columns_that_the_rules_read_are_needed(lender):
    rows = loans(2, 20)[0]
    fewer = rows[["income", "late", "owner"]]
    assert lender.predict(fewer).equals(lender.predict(rows))
    assert lender.facts(fewer, format="asp")
    worst = {"income": 20, "late": "never", "owner": "no"}
    assert lender.counterfactuals(worst, to="yes", fixed="shoe")
    with pytest.raises(lfitx.InputError, match="lacks 'late'"):
        lender.predict(fewer.drop(columns="late"))


def test_a_loose_row_reaches_the_model_with_the_dtypes_of_its_table(tmp_path):
    X = pd.DataFrame(
        {
            "site": pd.Categorical(["north", "south"] * 50, ["south", "east", "north"]),
            "test": np.linspace(-1, 1, 100, dtype="float32"),
            "visits": pd.array([1, 2, None, 4] * 25, dtype="Int64"),
        }
    )

    def strict(rows):
        if not rows.dtypes.equals(X.dtypes):
            raise ValueError("wrong dtypes")
        return np.where((rows["test"] > 0) & (rows["site"].cat.codes == 2), "yes", "no")

    lfitx.twin(strict, X, engine="python").save(tmp_path / "model.json")
    twin = lfitx.load(tmp_path)
    for row in (X.iloc[[2]], X.iloc[2], dict(reversed(X.iloc[2].to_dict().items()))):
        assert [c.confirmed for c in twin.counterfactuals(row, to="yes", model=strict)] == [True]
    forgetful = replace(twin, origin=Origin("compact"))
    with pytest.raises(lfitx.InputError, match="give a DataFrame of one row"):
        forgetful.counterfactuals(X.iloc[2], to="yes", model=strict)
