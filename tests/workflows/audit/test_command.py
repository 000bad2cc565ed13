import json
import subprocess

import pytest
from workflows.audit.helpers import counted

from lfitx._audit.gates import ratio_failures
from lfitx._audit.stored import as_report
from lfitx._cli.audit import show_audit
from lfitx._cli.options import references

FLAGS = ("--target", "hired", "--favorable", "yes", "--protected", "sex", "--jobs", "1")


@pytest.fixture
def table(tmp_path):
    frame = counted(f=(3, 37), m=(6, 34), x=(0, 2)).assign(weight=1, debt=-1)
    frame.to_csv(tmp_path / "table.csv", index=False)
    return tmp_path / "table.csv"


@pytest.mark.prolog
def test_the_command_writes_its_files_and_fails_under_a_ratio(cli, table, tmp_path):
    out = tmp_path / "out"
    run = cli("audit", table, *FLAGS, "--weight", "weight", "--out", out, "--fail-under", 0.8)
    assert run.code == 1
    assert "the ratio of f is 0.5000, below 0.8" in run.err
    assert "hidden" in run.out
    names = {"model.json", "program.pl", "report.json", "report.html", "findings.pl", "tables.xlsx"}
    assert {path.name for path in out.iterdir()} - {"summary.json"} == names
    report = json.loads((out / "report.json").read_text(), parse_constant=pytest.fail)
    assert report["protected"]["sex"]["groups"][0]["impact_ratio"] == 0.5
    load = ["swipl", "--on-warning=status", "-g", "true", "-t", "halt", out / "program.pl"]
    assert subprocess.run(load, capture_output=True, check=True).stderr == b""

    # A ratio that is met passes, and so does the group of two, which is too small to judge.
    assert not list(ratio_failures(as_report(report), 0.5))
    for line in report["protected"]["sex"]["groups"]:
        line.update(impact_ratio=None, flagged=None, undefined="of a zero denominator")
    assert "undefined" in next(ratio_failures(as_report(report), 0.5))


def test_written_rules_are_audited_with_a_flip_test(cli, table, tmp_path):
    rules = tmp_path / "rules.txt"
    rules.write_text("hired(yes) :- sex(m).\nhired(no) :- sex(f).\nhired(no) :- sex(x).\n")
    run = cli("audit", table, *FLAGS[2:], "--program", rules, "--out", tmp_path / "out")
    assert run.code == 0
    assert "APPROXIMATE" in run.out
    assert "turns the decision in 82 rows (100.0%). On balance it favors men" in " ".join(
        run.out.split()
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--protected", "age"), "no column 'age'"),
        (("--weight", "debt"), "negative in 82 of 82 rows"),
        (("--favorable", "maybe"), "holds 'no', 'yes'"),
        (("--fail-under", "80"), "a ratio from 0 to 1"),
        (("--fail-on", "bias"), "takes one of"),
        (("--fail-on", "errors"), "needs --truth"),
        (("--target", "weight"), "takes one --target"),
        (("--reference", "w"), "not a group"),
        (("--program", "absent.json"), "absent.json"),
    ],
)
def test_a_mistake_exits_2_with_one_message_and_no_output(cli, table, tmp_path, flags, message):
    run = cli("audit", table, *FLAGS, *flags, "--out", tmp_path / "out")
    assert (run.code, run.out, run.err.count("Error:")) == (2, "", 1)
    assert message in run.err
    assert not (tmp_path / "out").exists()


def test_an_empty_table_exits_2(cli, tmp_path):
    (tmp_path / "empty.csv").write_text("sex,hired\n")
    run = cli("audit", tmp_path / "empty.csv", *FLAGS, "--out", tmp_path / "out")
    assert (run.code, (tmp_path / "out").exists()) == (2, False)
    assert "no rows" in run.err


def test_a_reference_may_hold_an_equals_sign():
    assert references([">=65"], ["age"]) == references(["age=>=65"], ["age"]) == {"age": ">=65"}


def test_with_a_baseline_the_terminal_shows_the_statistics_of_the_rules(result, capsys):
    show_audit(result)
    out = capsys.readouterr().out
    assert max(len(line) for line in out.splitlines() if not line.startswith("    lfitx ")) <= 100
    for word in ("freq", "NP", "PW", "GW", "AIP", "gender: a difference was found."):
        assert word in out
