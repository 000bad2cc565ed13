"""The commands that a report offers as next steps."""

import json
import shlex

import pandas as pd
from workflows.audit.helpers import counted


def test_the_next_command_reads_the_same_sheet_with_the_same_options(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pd.ExcelWriter("staff.xlsx") as book:
        counted(f=(9, 9), m=(9, 9)).to_excel(book, sheet_name="last year", index=False)
        counted(f=(10, 30), m=(30, 10)).to_excel(book, sheet_name="this year", index=False)
    roles = "--target hired --favorable yes --protected sex --engine python --min-group 12"
    first = cli("audit", "staff.xlsx", "--sheet", "this year", *roles.split(), "--out", "first")
    offered = next(x for x in first.out.splitlines() if x.strip().startswith("lfitx audit"))
    offered = offered.replace("NEXT_TABLE", "staff.xlsx").replace("THIS_FOLDER", "first")
    assert cli(*shlex.split(offered)[1:]).code == 0
    again = json.loads((tmp_path / "NEW_FOLDER" / "report.json").read_text())
    assert (again["rows"], again["run"]["settings"]["min_group"]) == (80, 12)


def test_the_audit_of_one_stage_leaves_out_the_truth_of_the_last(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = counted(f=(12, 48), m=(42, 18)).rename(columns={"hired": "tested"})
    frame["hired"] = frame["tested"].where(frame.index % 3 > 0, "no")
    frame["tested"] = frame["tested"].map({"yes": "pass", "no": "fail"})
    frame.assign(good=["yes", "no"] * 60).to_csv("staff.csv", index=False)
    roles = "--target hired --favorable yes --protected sex --stages tested --truth good"
    first = cli("audit", "staff.csv", *roles.split(), "--out", "first")
    offered = next(x for x in first.out.splitlines() if "--target tested" in x)
    assert cli(*shlex.split(offered)[1:]).code == 0
