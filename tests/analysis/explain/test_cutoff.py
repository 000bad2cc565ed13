"""A moved cut-off, and the reasons of a whole table."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from oracle import random_table

import lfitx
from lfitx._analysis.explain import reasons

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")

FIXTURES = Path(__file__).parents[2] / "fixtures" / "format-2"
LOANS = lfitx.datasets.make_loans(1500)


@pytest.fixture(scope="module")
def lender():
    return lfitx.learn(LOANS, "approved", algorithm="compact", max_rules=8, engine="python")


@pytest.mark.parametrize("outcome", ["yes", "no"])
def test_an_outcome_is_given_from_its_cutoff_up_and_probabilities_stay(lender, outcome):
    chances = lender.predict_proba(LOANS)
    moved = lender
    for cutoff in (1e-9, 0.25, 0.5, *np.unique(chances[outcome])[::4], 0.999):
        moved = moved.with_cutoff(outcome, cutoff)
        assert (moved.predict(LOANS) == outcome).equals(chances[outcome] >= cutoff)
        assert moved.predict_proba(LOANS).equals(chances)
        assert moved == lender.with_cutoff(outcome, cutoff)
    assert moved.with_cutoff("yes", 0.5).rules == lender.rules


def test_a_program_that_was_stored_with_a_discount_takes_a_cutoff():
    stored, rows = lfitx.load(FIXTURES / "compact.json"), pd.read_csv(FIXTURES / "rows.csv")
    moved = stored.with_cutoff("no", 0.2)
    assert list(moved.predict(rows) == "no") == list(rows["yes by compact"] <= 0.8)
    assert list(moved.predict_proba(rows)["yes"]) == pytest.approx(list(rows["yes by compact"]))


def test_reasons_proofs_and_stored_files_follow_the_cutoff(lender, tmp_path):
    moved = lender.with_cutoff("no", 0.3)
    row = LOANS[(lender.predict(LOANS) == "yes") & (moved.predict(LOANS) == "no")].iloc[[0]]
    found = moved.why(row, to="yes")
    assert found.reasons
    assert 0.3 <= found.probability == moved.predict_proba(row)["no"].item() < 0.5
    assert moved.find_disagreement(lender) is not None
    assert "That gives no wherever its chance is at least 30%." in str(moved)
    assert "Fidelity" not in str(moved)
    moved.save(tmp_path / "model.json")
    (tmp_path / "moved.rules").write_text(moved.export("lfit"))
    assert lfitx.load(tmp_path) == lfitx.read_rules(tmp_path / "moved.rules") == moved
    assert json.loads((tmp_path / "model.json").read_text())["format"] == 3
    (default,) = (rule for rule in moved.rules if not rule.body)
    assert default.support == (LOANS["approved"] == default.head.value).sum()


@pytest.mark.parametrize(
    ("options", "arguments", "message"),
    [
        ({}, ("no", 25), "between 0 and 1"),
        ({}, ("no", float("nan")), "between 0 and 1"),
        ({}, ("maybe", 0.2), "no outcome"),
        ({"algorithm": "pride"}, ("no", 0.2), "Only a compact program"),
        ({"target": "region"}, ("north", 0.2), "two outcomes"),
    ],
)
def test_a_cutoff_that_cannot_be_set_is_refused(options, arguments, message):
    usual = {"target": "approved", "algorithm": "compact", "engine": "python"}
    with pytest.raises(lfitx.InputError, match=message):
        lfitx.learn(LOANS[:100], **usual | options).with_cutoff(*arguments)


@pytest.mark.parametrize("seed", range(6))
def test_a_tables_reasons_are_those_of_each_row(seed, monkeypatch):
    monkeypatch.setattr(reasons, "_MOST_CELLS", 50)
    frame = random_table(seed, numeric=True).drop(columns="w")[:20].rename(index=str)
    program, to = lfitx.learn(frame, "y", engine="python"), "p" if seed % 2 else None
    table = program.reasons(frame, to=to)
    assert list(table) == ["reason_1", "reason_2", "reason_3", "reason_4"]
    assert table["reason_1"].notna().any()
    for index, row in frame.iterrows():
        each = [reason.attribute for reason in program.why(row, to=to).reasons]
        assert list(table.loc[index]) == each + [None] * (4 - len(each))
    assert program.reasons(frame[:0]).shape == (0, 4)


def test_the_command_gives_reasons_at_a_cutoff(lender, cli, tmp_path):
    lender.save(tmp_path / "model.json")
    LOANS[:200].to_csv(tmp_path / "rows.csv", index=False)
    command = ("predict", tmp_path / "model.json", tmp_path / "rows.csv")
    table = pd.read_csv(io.StringIO(cli(*command, "--reasons", "--to=yes", "--cutoff=no=0.3").out))
    assert table["reason_1"].notna().equals(table["approved"] == "no")
    expected = lender.with_cutoff("no", 0.3).reasons(LOANS[:200], to="yes")
    assert table.iloc[:, 1:].fillna("").values.tolist() == expected.fillna("").values.tolist()
    assert "needs --reasons" in cli(*command, "--to=yes").err
    assert "as in no=0.25" in cli(*command, "--cutoff=0.3").err


def test_an_explanation_shows_in_a_notebook_with_its_text_escaped():
    frame = pd.DataFrame({"sky": ["<b>sun", "rain"], "walk": ["yes", "no"]})
    shown = lfitx.learn(frame, "walk", engine="python").why({"sky": "<b>sun"})._repr_html_()
    assert "<strong>walk is yes." in shown
    assert "sky is &lt;b&gt;sun" in shown
    assert "<b>" not in shown
