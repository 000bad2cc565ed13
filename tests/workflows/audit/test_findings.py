"""From records with figures set by hand to sentences, tables, Prolog, charts and gates."""

import io
import shutil
import subprocess
from dataclasses import FrozenInstanceError, replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from workflows.audit.helpers import changed, counted, with_effects

import lfitx
from lfitx import Condition, plots
from lfitx._audit.findings import TABLES
from lfitx._audit.gates import finding_failures
from lfitx._audit.page import audit_page
from lfitx._audit.questions.direct.record import DirectEffect
from lfitx._audit.questions.where.record import BiasRules
from lfitx._audit.wording import magnitude
from lfitx._cli.audit import show_audit
from lfitx._pages.chart import Chart, Mark
from lfitx._pages.workbook import workbook

ODD = "n'or\\th é"


@pytest.fixture(scope="module")
def loans():
    frame = lfitx.datasets.make_loans(300)
    frame.loc[::7, "age"] = np.nan
    frame.loc[1::9, "age"] = 50
    frame.loc[::11, "region"] = None
    return frame.replace({"region": {"north": ODD}})


@pytest.fixture(scope="module")
def plain_audit(loans):
    options = {"protected": ["sex", "debt"], "bins": {"debt": [29.5]}, "redraws": 39}
    return lfitx.audit(loans, "approved", favorable="yes", **options)


@pytest.fixture(scope="module")
def found(plain_audit):
    return with_effects(plain_audit)


def said(audit, kind):
    return [x for x in audit.findings if x.kind == kind and x.attribute == "sex"]


def test_a_bias_rule_says_who_where_how_much_and_how_surely(found):
    first = found.findings[0]
    assert (first.kind, first.severity, first.group) == ("where", "alert", "female")
    assert first.headline == (
        "Where age > 50 and region = north, women get the favorable outcome 25.0 points less often "
        "than comparable men (95% interval 20.0 to 30.0; 1,040 rows). Elsewhere: no clear "
        "difference."
    )
    assert str(found).split("\n") == list(map(str, found.findings))
    with pytest.raises(FrozenInstanceError):
        first.detail.effect = 0


def test_a_rule_in_amounts_that_reveals_the_group_and_is_reversed_elsewhere(plain_audit):
    figures = {"effect": 1250.0, "low": 900.0, "high": 1600.0, "unit": "amount"}
    figures |= {"elsewhere": -35.5, "elsewhere_low": -60.0, "elsewhere_high": -11.0}
    (rule,) = said(with_effects(plain_audit, reveals=("region",), **figures), "where")
    for words in ("1,250 more in approved", "900 to 1,600", "35.5 lower", "region all but gives"):
        assert words in rule.headline


def test_a_rule_that_is_the_exception_leads_with_the_larger_effect_outside_it(plain_audit):
    figures = {"effect": -0.01, "low": -0.03, "high": 0.01}
    figures |= {"elsewhere": -0.2, "elsewhere_low": -0.25, "elsewhere_high": -0.15}
    (rule,) = said(with_effects(plain_audit, **figures), "where")
    outside, inside = rule.headline.split("). ")
    assert outside.startswith("Except where age > 50 and region = north, women")
    assert "20.0 points less often" in outside
    assert inside.startswith("Where age > 50 and region = north, they show no clear difference")


def test_a_gap_names_its_large_parts_and_calls_an_unclear_rest_chance(found):
    (gap,) = said(found, "gaps")
    assert gap.headline == (
        "Of the 14.2-point gap between women and men, income accounts for 16.0, which is more than "
        "all of it. With all else equal, women are 1.8 points ahead on average (95% interval 1.2 "
        "points behind to 4.8 points ahead), which could be chance."
    )
    assert "debt works the other way, by 2.0" in gap.more
    assert " age" not in str(gap)


def with_verdict(audit, **changes):
    direct = replace(audit._report.of(DirectEffect, "sex").direct, **changes)
    return changed(audit, "sex", DirectEffect(direct=direct))


def test_a_verdict_of_none_found_does_not_clear_an_attribute_that_has_a_rule(found, capsys):
    audit = with_verdict(found, verdict="none found", p_value=0.4)
    assert "That does not clear it: a bias rule" in said(audit, "direct")[0].headline
    assert "sex: found" in repr(audit)
    assert audit._report.conclusion("direct", "sex").because == ("a bias rule is confirmed",)
    assert next(finding_failures(audit._report, ["direct"])).startswith("direct: Where age > 50")
    show_audit(audit)
    for text in (capsys.readouterr().out, audit_page(audit._report)):
        assert "sex: a difference was found." in text


@pytest.mark.parametrize(("loser", "shown"), [("female", False), ("other", True)])
def test_a_direct_effect_leads_only_if_no_rule_has_told_it(found, loser, shown):
    audit = with_verdict(found, verdict="direct", favored=("male",), disfavored=(loser,))
    assert bool(said(audit, "direct")[0].brief) == shown


@pytest.mark.parametrize(
    ("measure", "words"),
    [
        ("mean", "in the mean approved."),
        ("logarithm", "in approved compared in percentages."),
        ("lowest tenth", "in who falls in the lowest tenth of approved."),
    ],
)
def test_a_direct_effect_on_an_amount_says_where_it_shows(found, measure, words):
    audit = with_verdict(found, verdict="direct", favored=("male",), measure=measure)
    assert said(audit, "direct")[0].headline.endswith(f"It shows most clearly {words}")
    assert audit.table("verdicts").set_index("attribute").loc["sex", "measure"] == measure
    assert "most clearly" not in str(with_verdict(audit, measure="rate"))


def test_tables_hold_the_reports_figures_and_keep_their_columns_when_empty(found):
    (rule,) = found.table("where").to_dict("records")
    assert (rule["attribute"], rule["body"]) == ("sex", "age > 50 and region = north")
    parts = found.table("gaps").query("attribute == 'sex'")
    assert list(parts["part"]) == ["income", "debt", "age", "combined", "direct"]
    assert parts["effect"].sum() == pytest.approx(-0.142)
    line, stored = found.table("groups").iloc[0], found.to_dict()["protected"]["sex"]["groups"][0]
    assert [line["ratio_low"], line["ratio_high"]] == stored["ratio_interval"]
    assert found.table("errors").empty
    assert "group" in found.table("errors")
    with pytest.raises(lfitx.InputError, match="'groups'"):
        found.table("grups")


def test_the_workbook_has_every_table_and_the_same_bytes_each_time(found, tmp_path):
    found.save(tmp_path / "a")
    found.save(tmp_path / "b")
    sheets = pd.read_excel(tmp_path / "a" / "tables.xlsx", sheet_name=None, engine="openpyxl")
    assert list(sheets) == list(TABLES)
    assert list(sheets["gaps"]["effect"]) == pytest.approx(list(found.table("gaps")["effect"]))
    for file in (tmp_path / "a").iterdir():
        assert file.read_bytes() == (tmp_path / "b" / file.name).read_bytes()


def test_the_workbook_spells_out_its_headers_and_rounds_only_what_is_seen():
    figures = {
        "group": 2004,
        "rows": 10_291,
        "rate_low": 0.44712,
        "mean": 87_497.5,
        "p_value": 1e-9,
    }
    table = pd.DataFrame([figures | {"finding": "word " * 40}])
    sheet = openpyxl.load_workbook(io.BytesIO(workbook({"t": table}, in_words=True)))["t"]
    assert [(x.value, y.number_format) for x, y in sheet.columns][:5] == [
        ("group", "General"),
        ("rows", "#,##0"),
        ("rate, interval from", "0.0%"),
        ("mean", "#,##0"),
        ("p-value", '[<0.001]"<0.001";0.000'),
    ]
    assert [cell.value for cell in sheet[2]][:5] == list(figures.values())
    assert (round(sheet.column_dimensions["F"].width), sheet["F2"].alignment.wrap_text) == (
        81,
        True,
    )


def test_text_stays_text_in_the_workbook():
    texts = ["=1+1", "{=SUM(A1)}", "+1", "007", "mailto:x", "@a", "1/2", "<r>bold</r>", "<r><</r>"]
    content = workbook({"t": pd.DataFrame({"=A1": texts, "n": [np.nan, *range(8)]})})
    sheet = openpyxl.load_workbook(io.BytesIO(content))["t"]
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [
        (x, "s") for x in ["=A1", *texts]
    ]
    assert [cell.value for cell in sheet["B"]][1:4] == [None, 0, 1]


def test_a_text_too_long_for_a_cell_does_not_blank_its_row():
    content = workbook({"t": pd.DataFrame({"text": ["x" * 40_000], "n": [7]})})
    assert openpyxl.load_workbook(io.BytesIO(content))["t"]["B2"].value == 7


BODIES = {
    "above": (Condition("age", "in", low=50), Condition("region", "=", ODD)),
    "up to": (Condition("age", "in", high=50), Condition("region", "!=", ODD)),
    "missing": (Condition("age", "=", None),),
}


def expected_rows(loans, body):
    meets = {
        "above": (loans["age"] > 50) & (loans["region"] == ODD),
        "up to": (loans["age"] <= 50) & (loans["region"] != ODD),
        "missing": loans["age"].isna(),
    }
    return list(np.flatnonzero(meets[body] & (loans["sex"] == "female")) + 1)


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize(
    "prolog", [pytest.param(name, marks=pytest.mark.needs(name)) for name in ("swipl", "gprolog")]
)
def test_findings_pl_alone_lists_the_affected_rows(plain_audit, loans, prolog, body, tmp_path):
    audit = with_effects(plain_audit, body=BODIES[body])
    audit.save(tmp_path)
    (tmp_path / "facts.pl").write_text(audit.program.facts(loans), encoding="utf-8")
    goal = (
        "findall(R, affected(R, sex, female, -0.25), Rs), verdict(sex, _), \\+ caution(none), "
        "impact_ratio(sex, male, 1.0), gap_part(sex, female, income, -0.16), write(rows(Rs)), nl"
    )
    command = ["--on-warning=status", "-g", goal, "-t", "halt", "findings.pl", "facts.pl"]
    if prolog == "gprolog":
        command = ["--init-goal", f"consult(findings), consult(facts), ({goal} ; true), halt"]
    run = subprocess.run(
        [shutil.which(prolog), *command], cwd=tmp_path, capture_output=True, text=True, timeout=60
    )
    rows = expected_rows(loans, body)
    assert rows
    assert f"rows([{','.join(map(str, rows))}])" in run.stdout
    assert (run.returncode, run.stderr, "warning" in run.stdout) == (0, "", False)


@pytest.mark.prolog
def test_a_goal_sees_the_findings_the_program_and_the_rows(plain_audit, loans):
    audit = with_effects(plain_audit, body=BODIES["above"])
    answers = audit.query("affected(Row, sex, Group, _), predict(Row, approved, _)", loans)
    assert answers == [{"Row": row, "Group": "female"} for row in expected_rows(loans, "above")]
    answers = audit.query("in_group(Row, debt, G)", loans, params={"G": "(29.5, inf)"})
    assert [x["Row"] - 1 for x in answers] == list(np.flatnonzero(loans["debt"] >= 30))
    with pytest.warns(lfitx.LfitxWarning, match="Pass the table"):
        assert audit.query("affected(Row, _, _, _)") == []


def test_the_charts_show_the_rule_and_the_parts_in_points(found):
    lines = plots.bias_rules(found.to_dict(), "sex").axes[0].lines
    assert [list(lines[0].get_xdata()), list(lines[1].get_xdata())] == [[-30, -20], [-25]]
    whole, *parts = (bar.get_width() for bar in plots.gap_parts(found, "sex").axes[0].containers[0])
    assert (whole, parts[0], sum(parts)) == pytest.approx((-14.2, -16, -14.2))
    with pytest.raises(lfitx.InputError, match="nobody"):
        plots.gap_parts(found, "sex", "nobody")


def test_a_chart_on_the_page_places_values_in_proportion():
    series = {"": [Mark(0.25), Mark(7.0)]}
    chart = Chart(style="bars", label="", names="ab", series=series, span=(0, 1), clipped=True)
    assert [chart.at(x) for x in (0, 0.25, 7)] == [0, 25, 100]
    assert chart.ticks == pytest.approx([0, 0.2, 0.4, 0.6, 0.8, 1])
    assert replace(chart, span=(-5400, 100)).ticks == [-4000, -2000, 0]


def test_a_gate_stops_at_its_own_kind_and_where_nothing_was_tested(found, plain_audit):
    failure = next(finding_failures(found._report, ["where"]))
    assert failure.startswith("where: Where age > 50")
    assert "no test ran" in next(finding_failures(found._report, ["errors"]))


@pytest.mark.parametrize(
    ("women", "gate", "status"),
    [(20, "direct", 1), (20, "gap", 1), (20, "where", 1), (48, "direct", 0), (38, "gap", 0)],
)
def test_the_command_exits_1_for_a_failed_gate_only(cli, tmp_path, women, gate, status):
    counted(f=(women, 100 - women), m=(50, 50)).to_csv(tmp_path / "t.csv", index=False)
    flags = ["--target", "hired", "--favorable", "yes", "--protected", "sex", "--jobs", 1]
    run = cli("audit", tmp_path / "t.csv", *flags, "--out", tmp_path / "out", "--fail-on", gate)
    assert (run.code, f"Failed, {gate}:" in run.err) == (status, bool(status))
    assert (tmp_path / "out" / "report.html").exists()


def test_a_report_that_cannot_be_written_is_no_failed_gate(cli, tmp_path):
    counted(f=(20, 80), m=(50, 50)).to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "out" / "tables.xlsx").mkdir(parents=True)
    flags = ["--target", "hired", "--favorable", "yes", "--protected", "sex", "--jobs", 1]
    run = cli("audit", tmp_path / "t.csv", *flags, "--out", tmp_path / "out", "--fail-on", "gap")
    assert (run.code, "tables.xlsx" in run.err) == (2, True)


def test_amounts_are_written_for_people():
    assert [magnitude(x, "amount") for x in (-12345.6, 2.345, 0.01234, 0)] == [
        "12,346",
        "2.35",
        "0.0123",
        "0",
    ]


def test_a_rule_that_only_just_passed_keeps_the_direct_effect_open_and_fails_its_gate(found):
    (rule,) = found._report.of(BiasRules, "sex").where
    audit = with_verdict(found, verdict="none found", p_value=0.4, favored=(), disfavored=())
    report = changed(audit, "sex", BiasRules(where=(replace(rule, p_value=0.04),)))._report
    assert report.conclusion("direct", "sex").because == ("a bias rule keeps it open",)
    assert next(finding_failures(report, ["direct"])).startswith("direct: Where age > 50")
