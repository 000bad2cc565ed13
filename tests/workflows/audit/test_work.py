"""An audit does the work that was asked for, and no column makes it blow up."""

import pytest

import lfitx

ASKED = {"protected": "gender", "ignore": "fair", "redraws": 19}


def test_the_rules_are_checked_only_on_request(hiring):
    few = hiring.head(200)
    plain, checked = (lfitx.audit(few, "score", **ASKED, check_rules=x) for x in (False, True))
    before, after = plain.to_dict(), checked.to_dict()
    assert before["protected"]["gender"]["chance"] is None
    assert (before["trust"]["held_out_rows"], before["trust"]["held_out_accuracy"]) == (0, None)
    assert "--check-rules" in plain._repr_html_()
    assert after["protected"]["gender"]["chance"]["redraws"] == 19
    assert after["trust"]["held_out_rows"] == 50
    assert "Learned without a quarter" in str(checked)
    assert before["trust"]["conflicting"] == pytest.approx(after["trust"]["conflicting"])
    assert (before["conclusions"], before["rules"]) == (after["conclusions"], after["rules"])


def test_with_controls_the_rules_read_no_other_column(hiring):
    found = lfitx.audit(hiring, "score", **ASKED, controls="education", bins={"experience": 2})
    assert set(found.program.features) == set(found.summary.features) == {"gender", "education"}
    assert len(found.to_dict()["protected"]["gender"]["proxies"]) > 1
