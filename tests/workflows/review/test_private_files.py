"""The command, and files that name people."""

import html
import io
import pickle
import stat

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from python_calamine import CalamineWorkbook

from lfitx._pages.workbook import workbook

PAY = ["--target", "salary", "--protected", "sex", "--by", "job", "--engine", "python"]


def test_only_the_owner_can_read_the_files_even_over_public_ones(pay, tmp_path):
    (tmp_path / "review.html").touch()
    (tmp_path / "review.html").chmod(0o644)
    pay.save(tmp_path)
    modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()}
    assert modes == {"review.html": 0o600, "review.xlsx": 0o600}
    assert "names people" in (tmp_path / "review.html").read_text().split("<h1>")[0]


def test_the_workbook_puts_each_person_above_their_comparators(loans, refused, tmp_path):
    refused.save(tmp_path)
    sheet = pd.read_excel(tmp_path / "review.xlsx", "comparators", engine="calamine")
    wanted = [x for line in refused.people.itertuples() for x in (line.id, *line.comparators)]
    assert sheet["id"].tolist() == wanted
    assert (sheet["role"] == "listed").tolist() == (sheet["file"] == sheet["id"]).tolist()
    held = ["age", "region", "income", "debt"]
    assert sheet[held].to_numpy().tolist() == loans[held].to_numpy()[sheet["row"] - 1].tolist()
    assert "The data is synthetic" in (tmp_path / "review.html").read_text()


def test_every_kind_of_cell_comes_back_from_a_workbook():
    mixed = [True, 1, 2.5e-20, " a & <b> ", "_x0041_", "a\x01b", "two\r\nlines", "né 😀", None, -3]
    table = pd.DataFrame({"mixed": mixed, "whole": pd.array([None, *range(9)], dtype="Int64")})
    content = workbook({"empty": table[:0], "full": table.assign(kind=pd.Categorical([*"ab"] * 5))})
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_name("full")
    first, second, third = zip(*sheet.to_python()[1:], strict=True)
    assert list(first) == ["" if x is None else x for x in mixed]
    assert [x is True for x in first[:2]] == [True, False]
    assert (second, third) == (("", *range(9)), ("a", "b") * 5)
    assert openpyxl.load_workbook(io.BytesIO(content), read_only=True)["full"].max_row == 11


def test_what_is_printed_or_shown_in_a_notebook_names_nobody(pay):
    shown = html.unescape(pay._repr_html_())
    assert "A plan of raises" in shown
    assert "E0" not in f"{shown}{pay}{pay!r}{pay.plan()}"


def test_a_pickled_review_still_plans(pay):
    assert pickle.loads(pickle.dumps(pay)).plan(cap=0.05).cost == pay.plan(cap=0.05).cost


def test_the_command_keeps_long_ids_and_markup_as_text(cli, staff, tmp_path):
    jobs = staff["job"].replace({"sales": "<script>x", "works": "=1+1"})
    staff.assign(badge=10**17 + staff.index, job=jobs).to_csv(tmp_path / "staff.csv", index=False)
    out = tmp_path / "out"
    result = cli(
        "review", tmp_path / "staff.csv", *PAY, "--id", "BADGE", "--cap", 0.02, "--out", out
    )
    assert result.code == 0, result.err
    assert "A cap of 2% cannot close the gap" in result.out
    assert "legal advice" in result.out
    assert "1000000" not in result.out + result.err
    sheets = pd.read_excel(out / "review.xlsx", None, dtype=object, engine="calamine")
    assert [int(x) - 10**17 + 1 for x in sheets["raises"]["id"]] == sheets["raises"]["row"].tolist()
    assert set(sheets["cost by job"]["job"]) == {"office", "<script>x", "=1+1"}
    page = (out / "review.html").read_text()
    assert "staff.csv" in page
    assert "<script>" not in page


@pytest.mark.parametrize(
    ("option", "message"),
    [(["--budget", "-5"], "--budget must be"), (["--id", "nobody"], "id column 'nobody'")],
)
def test_the_command_refuses_bad_options(cli, staff, tmp_path, option, message):
    staff.to_csv(tmp_path / "staff.csv", index=False)
    result = cli("review", tmp_path / "staff.csv", *PAY, *option, "--out", tmp_path / "out")
    assert (result.code, message in result.err) == (2, True)
    assert not (tmp_path / "out").exists()


def test_one_command_closes_the_countys_gap_within_grades(cli, data, tmp_path):
    roles = ["--target", "Base_Salary", "--protected", "Gender", "--controls", "Grade"]
    assert cli("review", data / "county_payroll.csv", *roles, "--out", tmp_path).code == 0
    sheets = pd.read_excel(tmp_path / "review.xlsx", None, engine="calamine")
    people, beside, raises = (sheets[x] for x in ("people", "comparators", "raises"))
    county = pd.read_csv(data / "county_payroll.csv")
    assert set(county["Gender"][raises["row"] - 1]) == {"F"}
    assert len(people) == len(raises) > 2_000
    assert people["comparators"][500:].notna().mean() > 0.9
    assert beside["id"][beside["role"] == "listed"].tolist() == people["id"][:500].tolist()
    assert "sets the first 500 beside" in " ".join(sheets["about"]["about"])
    county["raised"] = raises.set_index(raises["row"] - 1)["raise"].reindex(county.index).fillna(0)
    county["logs"] = np.log(county["Base_Salary"] + county["raised"])
    assert abs(smf.ols("logs ~ Gender + Grade", county).fit().params["Gender[T.M]"]) < 0.001
