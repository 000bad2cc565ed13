"""Wide extracts, workbooks with formulas, and ARFF as Weka reads it."""

import re
import shlex

import pandas as pd
import pytest
from io_tests.read.samples import unzipped, workbook, zipped

import lfitx
from lfitx import InputError, LfitxWarning

pytestmark = pytest.mark.filterwarnings("error::lfitx.LfitxWarning")

WIDE = [f"rate {index}" for index in range(15)]
EXTRACT = f"ok,ratio,{','.join(WIDE)}\n" + "".join(
    f"{row % 2},{'inf' if row == 3 else row % 30 / 7},"
    + ",".join(["about 5" if row % 25 == 7 else str(row % 40 / 4)] * len(WIDE))
    + "\n"
    for row in range(100)
)


@pytest.mark.parametrize("word", ["Exempt", "Not Applicable", "WITHHELD", " unknown "])
def test_a_word_for_no_figure_is_missing_among_numbers_and_a_category_elsewhere(tmp_path, word):
    rows = [f"{n / 8},{(180, 360)[n % 2]},<{n % 3 + 1}0%,{word}" for n in range(40)]
    lines = ["rate,term,ratio,status", *rows, *[",".join([word] * 4)] * 9]
    (tmp_path / "t.csv").write_text("\n".join(lines))
    frame = lfitx.read_table(tmp_path / "t.csv")
    assert frame.isna().sum().tolist() == [9, 9, 0, 0]
    assert (frame["rate"].sum(), frame["term"].max()) == (97.5, 360)
    assert frame.iloc[-1, 2:].tolist() == [word.strip()] * 2


def test_a_word_that_may_be_an_outcome_is_not_taken_for_missing(tmp_path):
    (tmp_path / "t.csv").write_text(
        "id,score\n" + "".join(f"{n},{n}.5\n" for n in range(40)) + "40,failed"
    )
    with pytest.raises(InputError, match="line 42 has 'failed'"):
        lfitx.read_table(tmp_path / "t.csv")


def test_the_flags_in_one_refusal_settle_a_wide_extract(cli, tmp_path):
    (tmp_path / "t.csv").write_text(EXTRACT)
    command = ["learn", tmp_path / "t.csv", "--target", "OK", "--engine", "python"]
    command += ["--out", tmp_path / "out"]
    refusal = cli(*command)
    assert refusal.code == 2
    flags = shlex.split(re.search(r"--type .*(?= \(in Python)", refusal.err)[0])
    assert flags[1::2] == [f"{name}=number" for name in ["ratio", *WIDE]]
    assert cli(*command, *flags).code == 0
    assert cli(*command, *(flag.replace("=number", "=text") for flag in flags)).code == 0
    ignored = [word for name in ["ratio", *WIDE[1:]] for word in ("--ignore", name.upper())]
    assert cli(*command, *ignored, "--type", "RATE 0=number").code == 0
    predicted = cli("predict", tmp_path / "out", tmp_path / "t.csv", "--type", "rate 0=number")
    assert len(predicted.out.splitlines()) == 101


@pytest.mark.parametrize("command", ["audit", "audit --program", "balance"])
def test_only_a_column_in_use_stops_a_command(cli, tmp_path, command):
    rates = ["about 5" if n == 7 else n % 40 / 4 for n in range(80)]
    rows = [
        f"{'fm'[n % 2]},{n % 4 > 1},{n % 4 > 1 or n % 9 == 0},{rate}"
        for n, rate in enumerate(rates)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["sex,able,ok,rate", *rows]))
    words = [command.split()[0], tmp_path / "t.csv", "--target", "OK", "--protected", "Sex"]
    words += ["--favorable", "true", "--jobs", "1", "--out", tmp_path / "out"]
    if command == "balance":
        words += ["--privileged", "m", "--model", "nb", "--step", "1", "--radius", "0"]
    else:
        words += ["--redraws", "19", "--engine", "python"]
    if "--program" in command:
        learn = ["learn", *words[1:4], "--ignore", "rate", "--engine", "python"]
        assert cli(*learn, "--out", tmp_path / "model").code == 0
        words += ["--program", tmp_path / "model"]
    assert "--type 'rate=number'" in cli(*words).err
    assert cli(*words, "--ignore", "RATE").code == 0
    role = "--protected" if command == "balance" else "--weight"
    assert "--type 'rate=number'" in cli(*words, "--ignore", "RATE", role, "rate").err


def test_warnings_past_the_first_few_still_name_their_columns(read):
    with pytest.warns(LfitxWarning) as caught:
        read(EXTRACT, types=dict.fromkeys(WIDE, "number"))
    said = " ".join(str(warning.message) for warning in caught)
    assert [name for name in WIDE if repr(name) not in said] == []


def test_duplicate_names_are_numbered(read):
    with pytest.warns(LfitxWarning, match="later ones are called 'pay_2', 'pay_3'"):
        frame = read("pay,pay,pay,y\n1,2,3,a\n4,5,6,b\n", types={"PAY_2": "text"})
    assert frame.iloc[0].to_dict() == {"pay": 1, "pay_2": "2", "pay_3": 3, "y": "a"}


def sheet(second):
    return [["a", "b", "y"], [1, 2, "p"], [3, second, "n"], [5, 6, "p"]]


@pytest.mark.parametrize(
    ("book", "message"),
    [
        (workbook(merge="A3:B3", s=sheet(4)), "merged across in row 3"),
        (workbook(s=sheet("=A3+1")), "no saved result read as missing: B3"),
        (workbook(s=sheet("#DIV/0!")), "Errors read as missing: #DIV/0! in B3"),
    ],
    ids=["merged", "formula", "error"],
)
def test_a_cell_that_reads_as_blank_is_named(read, book, message):
    with pytest.warns(LfitxWarning, match=message):
        assert read(book)["b"].isna().tolist() == [False, True, False]


def test_calculated_formulas_merged_titles_and_other_sheets_need_no_warning(read):
    members = unzipped(workbook(merge="A1:C1", Other=sheet("=1"), Staff=[["T"], *sheet("=A4+1")]))
    name = "xl/worksheets/sheet2.xml"
    members[name] = re.sub(rb"</f><v ?/>|</f><v></v>", b"</f><v>4</v>", members[name])
    assert read(zipped(members), sheet="staff")["b"].tolist() == [2, 4, 6]


HEAD = (
    "@relation r\n@attribute a {x y,'z\\101',New York}\n@attribute,b,numeric\n@attribute'c'{p,n}\n"
)


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ("\nx,1,p,", ["x", 1, "p"]),
        ("\n,y\t1,,, p % note", ["y", 1, "p"]),
        ("\n'zA''1'n", ["zA", 1, "n"]),
        (" x 1 n", ["x", 1, "n"]),
        ("\n{1,1,2,n}", ["x", 1, "n"]),
        ("\nx,?,n", ["x", "gap", "n"]),
        ("\nx,,n", ["x", "gap", "n"]),
        ("\nNew York,,n", ["New York", "gap", "n"]),
    ],
)
def test_arff_rows_split_as_in_weka_or_else_at_commas(read, row, cells):
    frame = read(f"{HEAD}@data{row}\nx,2,n\n")
    assert frame.astype(object).fillna("gap").iloc[0].tolist() == cells


def test_only_a_bare_question_mark_is_missing_in_arff(read):
    with pytest.warns(LfitxWarning, match="quoted '\\?'"):
        frame = read("@relation r\n@attribute a {'?',x}\n@data\n'?'\n?\nx\n")
    assert frame["a"].fillna("gap").tolist() == ["?", "gap", "x"]


def test_one_refusal_names_every_arff_column_and_types_overrule_it(read):
    text = f"{HEAD}@data\nw,old,n\nx,2,n\n"
    with pytest.raises(InputError, match=r"(?s)--type 'a=text'.*--type 'b=number'"):
        read(text)
    assert read(text, types={"a": "text", "b": "text"})["b"].tolist() == ["old", "2"]


@pytest.mark.filterwarnings("default")
@pytest.mark.parametrize("days", ["20/02/2024 01/02/2024 02/01/2024", "45342 45323 45293"])
def test_dates_to_predict_may_be_written_otherwise_than_in_training(cli, tmp_path, days):
    (tmp_path / "old.csv").write_text("day,y\n2024-01-02,a\n2024-02-01,b\n2024-02-20,c\n")
    (tmp_path / "new.csv").write_text("DAY,n\n" + "".join(f"{day},1\n" for day in days.split()))
    cli("learn", tmp_path / "old.csv", "--target", "y", "--engine", "python", "--out", tmp_path)
    assert cli("predict", tmp_path, tmp_path / "new.csv").out.split() == ["y", "c", "b", "a"]


@pytest.mark.filterwarnings("default")
def test_a_written_rule_finds_its_date_in_another_spelling(cli, tmp_path):
    (tmp_path / "t.csv").write_text("day,y\n20/02/2024,a\n01/02/2024,b\n02/01/2024,b\n")
    (tmp_path / "rules").write_text("y(a) :- day('2024-02-20').\ny(b) :- day('2024-02-01').\n")
    assert cli("predict", tmp_path / "rules", tmp_path / "t.csv").out.split() == [*"yabb"]


@pytest.mark.parametrize(("name", "cell"), [("a", "+ANY"), ("a", "~{<:Ky2;S{#.~}"), ("BMI", "x")])
def test_plain_ascii_is_read_as_it_is_written(read, name, cell):
    assert read(f"{name},hired\n" + f"{cell},yes\nBA,no\n" * 4)[name][0] == cell


@pytest.mark.parametrize("lettered", [["M1", "M2"], [f"N{step}P" for step in range(30)]])
def test_grades_of_which_some_have_letters_are_codes(read, lettered):
    grades = [*map(str, range(5, 40)), *lettered] * 2
    frame = read("grade,y\n" + "".join(f"{x},{at % 2}\n" for at, x in enumerate(grades)))
    assert frame["grade"].tolist() == grades
    assert lfitx.learn(frame, "y", engine="python").schema.features[0].size == len(grades) / 2


@pytest.mark.filterwarnings("default")
def test_counts_of_days_meet_a_program_that_learned_years(cli, tmp_path):
    (tmp_path / "t.csv").write_text("day,n\n45342,1\n45000,1\n")
    years = pd.DataFrame({"day": [2023.5, 2024.25], "y": list("ab")})
    lfitx.learn(years, "y", bins={"day": [2024]}, engine="python").save(tmp_path / "model.json")
    result = cli("predict", tmp_path, tmp_path / "t.csv")
    assert result.out.split() == ["y", "b", "a"]
    assert "Read 45000 as a spreadsheet's 2023-03-15" in result.err
