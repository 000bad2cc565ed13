"""The comparison with an earlier audit."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
from release import probes
from workflows.audit.helpers import counted

import lfitx
from lfitx._audit.questions.changes.compute import changes_since
from lfitx._audit.stored import as_report
from lfitx._stats.shares import stored_rate, wilson

OPTIONS = {"protected": "sex", "favorable": "yes", "redraws": 19}


@cache
def audited(women, men=200):
    return lfitx.audit(counted(f=(women, 400 - women), m=(men, 400 - men)), "hired", **OPTIONS)


def changes(before, after):
    found = dict(changes_since(as_report(after), as_report(before)))["sex"].changes
    return {change.measure: change for change in found}


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        (100, 190, "better"),
        (190, 100, "worse"),
        (100, 110, "no clear change"),
        (100, 210, "better"),
        (100, 380, "worse"),
    ],
)
def test_better_means_clearly_nearer_to_equal_treatment(before, after, verdict):
    found = changes(audited(before), audited(after))
    assert {change.verdict for change in found.values()} == {verdict}
    ratio = found["impact_ratio"]
    assert (ratio.before, ratio.after) == pytest.approx((before / 200, after / 200)) or (
        (1 / ratio.before, 1 / ratio.after) == pytest.approx((before / 200, after / 200))
    )
    assert ratio.low < ratio.after - ratio.before < ratio.high


@pytest.mark.parametrize("share", [0, 0.02, 0.5, 0.9, 1])
def test_a_stored_interval_gives_its_size_back(share):
    assert stored_rate(share, wilson(share, 137.5).interval, 0.05).size == pytest.approx(137.5)


def test_the_report_of_the_release_can_be_the_earlier_one():
    rows = probes.table("rows").drop(columns="repaid")
    rows.loc[rows["sex"] == "female", "granted"] = ["yes", "yes", "no"] * 67
    options = {"protected": ["sex", "region"], "favorable": "yes", "redraws": 39}
    found = lfitx.audit(rows, "granted", since=probes.STORED / "audit-table", **options)
    line = found.table("changes").iloc[0]
    assert line[["group", "measure", "verdict"]].tolist() == ["female", "impact_ratio", "better"]
    assert line["before"] == pytest.approx((54 / 201) / (133 / 199))
    assert "Better than in the earlier audit: for women" in str(found)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"hired": "kept"}, {"target": "kept"}, "outcome was 'hired', and is now 'kept'"),
        ({}, {"favorable": "no"}, "favorable outcome was yes, and is now no"),
        ({"sex": "race"}, {"protected": "race"}, "attributes were 'sex', and are now 'race'"),
        ({"f": "w"}, {}, "groups of 'sex' were 'f', 'm', and are now 'm', 'w'"),
        ({}, {"weight": [1, 2] * 100}, "Only the new audit weights"),
    ],
)
def test_an_audit_of_something_else_is_refused_with_the_difference(change, options, message):
    frame = counted(f=(40, 60), m=(50, 50)).rename(columns=change).replace(change)
    with pytest.raises(lfitx.InputError, match=message):
        lfitx.audit(frame, **{"target": "hired", **OPTIONS, **options}, since=audited(100))


def test_a_group_too_small_to_judge_may_come_and_go():
    frame = counted(f=(100, 300), m=(200, 200), x=(1, 2))
    found = lfitx.audit(frame, "hired", **OPTIONS, since=audited(100).to_dict())
    assert set(found.table("changes")["verdict"]) == {"no clear change"}


@pytest.mark.parametrize("text", [None, "", "[1]", '{"format": 1, "protected": 3}', "[" * 10**5])
def test_a_file_that_is_no_report_is_refused(text, tmp_path):
    if text is not None:
        (tmp_path / "report.json").write_text(text)
    with pytest.raises(lfitx.InputError, match="report"):
        lfitx.audit(pd.DataFrame({"sex": [], "hired": []}), "hired", **OPTIONS, since=tmp_path)


@pytest.mark.parametrize(("women", "code"), [(100, 1), (185, 0)])
def test_a_pipeline_stops_when_things_get_worse(women, code, cli, tmp_path):
    audited(190).save(tmp_path / "then")
    counted(f=(women, 400 - women), m=(200, 200)).to_csv(tmp_path / "t.csv", index=False)
    flags = "--target hired --favorable yes --protected sex --redraws 19 --jobs 1 --fail-on worse"
    paths = "--since", tmp_path / "then" / "report.json", "--out", tmp_path / "now"
    assert cli("audit", tmp_path / "t.csv", *flags.split(), *paths).code == code
    stored = json.loads((tmp_path / "now" / "report.json").read_text())["protected"]["sex"]
    assert stored["changes"][0]["after"] == pytest.approx(women / 200)
    assert "What has changed" in (tmp_path / "now" / "report.html").read_text(encoding="utf-8")


def test_the_earlier_report_is_never_overwritten(cli, tmp_path):
    audited(100).save(tmp_path)
    before = (tmp_path / "report.json").read_bytes()
    counted(f=(40, 60), m=(50, 50)).to_csv(tmp_path / "t.csv", index=False)
    flags = ["--target", "hired", "--favorable", "yes", "--protected", "sex"]
    result = cli("audit", tmp_path / "t.csv", *flags, "--since", tmp_path, "--out", tmp_path)
    assert (result.code, "Auditing" in result.err) == (2, False)
    assert (tmp_path / "report.json").read_bytes() == before


def test_a_raise_for_everyone_is_no_change():
    rng = np.random.default_rng(0)
    staff = pd.DataFrame({"sex": rng.choice(["f", "m"], 400), "grade": rng.integers(4, size=400)})
    pay = rng.lognormal(10 + staff["grade"] / 10 - 0.3 * (staff["sex"] == "f"), 0.05)
    options = {"protected": "sex", "redraws": 19, "engine": "python"}
    then = lfitx.audit(staff.assign(pay=pay), "pay", **options)
    now = lfitx.audit(staff.assign(pay=2 * pay), "pay", since=then, **options)
    lines = now.table("changes").set_index("measure")
    assert set(lines["verdict"]) == {"no clear change"}
    assert lines.loc["direct_share", "after"] == pytest.approx(np.expm1(-0.3), abs=0.02)
