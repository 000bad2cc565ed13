"""Separators, encodings, headers and whatever surrounds a table."""

import logging

import pandas as pd
import pytest

from lfitx import InputError, LfitxWarning

pytestmark = pytest.mark.filterwarnings("error::lfitx.LfitxWarning")

HEADER = "age,city,pay,hired\n"
BODY = "34,Köln,1200.5,yes\n45,Perú,980.25,no\n29,Köln,15.75,yes\n51,Oslo,2000.5,no\n"
CLEAN = HEADER + BODY
NAMES = ["age", "city", "pay", "hired"]
EXPECTED = pd.DataFrame(
    {
        "age": [34, 45, 29, 51],
        "city": ["Köln", "Perú", "Köln", "Oslo"],
        "pay": [1200.5, 980.25, 15.75, 2000.5],
        "hired": ["yes", "no", "yes", "no"],
    }
)
SAME = {
    "dashes for units": HEADER + "-,,-,\n" + BODY,
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": CLEAN.replace(",", "   ").replace("\n", "  \n "),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "padded": CLEAN.replace(",", " , "),
    "quoted and padded": "".join(f'"{x}"\n'.replace(",", '" , "') for x in CLEAN.split()),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.strip(),
    "blank rows": "\n" + CLEAN.replace("no\n", "no\n\n  \n,,,\n"),
    "separator after every row": CLEAN.replace("\n", ",\n"),
    "separator after the header": HEADER.replace("\n", ",\n") + BODY,
    "separator after the data": HEADER + BODY.replace("\n", ",\n"),
    "title": "Staff of 2024\n\n" + CLEAN,
    "padded title": "Staff,,,\n,,,\n" + CLEAN,
    "comments": "# one, two\n# a, b, c, d\n" + CLEAN,
    "sep line": "sep=:\n" + CLEAN.replace(",", ":"),
    "markdown": "| age | city | pay | hired |\n|---|---|--:|---|\n"
    + "".join(f"| {line.replace(',', ' | ')} |\n" for line in BODY.split()),
    "decomposed accent": CLEAN.replace("ö", "o\u0308", 1),
    **{name: CLEAN.encode(name) for name in ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"]},
}
SAME_WITH_WARNING = {
    "not UTF-8": CLEAN.encode("cp1252"),
    "start below line 1": "Exported,2024-01-01\n\n" + CLEAN,
    "start below": "person,person,job,job\n" + CLEAN,
    "taken for totals": CLEAN + "Total,,4197,\n",
    "repeat the header": CLEAN.replace("29,", HEADER + "29,"),
    "are comments": CLEAN + "# end\n",
    "NUL": CLEAN.replace("Oslo", "Oslo\0\0"),
}


@pytest.mark.parametrize("form", SAME)
def test_a_file_saved_another_way_gives_the_same_table(read, form):
    pd.testing.assert_frame_equal(read(SAME[form]), EXPECTED)


@pytest.mark.parametrize("warning", SAME_WITH_WARNING)
def test_a_guess_about_the_layout_is_announced(read, warning):
    with pytest.warns(LfitxWarning, match=warning):
        frame = read(SAME_WITH_WARNING[warning])
    pd.testing.assert_frame_equal(frame, EXPECTED)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (" \n\n,,\n", "is empty"),
        (HEADER, "no rows"),
        (BODY, r"Line 1 .* no header. Name its 4 columns with --names"),
        ("1,2.5\n3,4.5\n", "no header"),
        ("x,o,win\no,x,loss\nx,x,win\no,o,loss\n", "no header"),
        (CLEAN + "\n1,2,3\n", "Line 7 has 3 cells where 4"),
        (CLEAN + "1,2,3,4,5\n", "Line 6 has 5 cells where 4"),
        ("age,city,pay\n" + BODY, "Line 2 has 4 cells where 3"),
        (CLEAN.replace("no\n", '"no\n', 1), "quote on line 3 is not closed"),
        (CLEAN + '1,a,2,"no\n', "quote on line 6 is not closed"),
        (HEADER + "years,,EUR,\n" + BODY, "Line 2 .* units"),
        ('[{"a": 1, "b": 2}]', "JSON"),
        (bytes(range(256)) * 4, "not a table"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_names_make_the_first_line_data(read):
    pd.testing.assert_frame_equal(read(BODY, NAMES), EXPECTED)
    pd.testing.assert_frame_equal(read("|a comment\n" + BODY, NAMES), EXPECTED)
    pd.testing.assert_frame_equal(read(BODY.split()[0], NAMES), EXPECTED[:1])


def test_a_first_row_of_mostly_missing_cells_is_not_taken_for_a_title(read):
    assert read("18,,,\n" + BODY, NAMES)["age"].tolist() == [18, 34, 45, 29, 51]
    assert read(HEADER + "18,,,\n" + BODY)["age"].tolist() == [18, 34, 45, 29, 51]


def test_names_never_turn_a_header_into_data(read):
    pd.testing.assert_frame_equal(read(CLEAN, NAMES), EXPECTED)
    with pytest.warns(LfitxWarning, match="names replace it"):
        frame = read(CLEAN, list("abcd"))
    pd.testing.assert_frame_equal(frame, EXPECTED.set_axis(list("abcd"), axis=1))
    with pytest.warns(LfitxWarning, match="names replace it"):
        assert len(read("wind,play\n" + "weak,yes\nstrong,no\n" * 30, ["a", "b"])) == 60
    with pytest.warns(LfitxWarning, match="kept as data"):
        assert len(read("left,right\nred,blue\n", ["a", "b"])) == 2
    with pytest.raises(InputError, match="another order"):
        read(CLEAN, NAMES[::-1])


@pytest.mark.parametrize("count", [1, 3, 5])
def test_names_must_match_the_columns_in_number(read, count):
    with pytest.raises(InputError, match=f"{count} names were given, but it has 4 columns"):
        read(BODY, list("abcde")[:count])


@pytest.mark.parametrize("header", ["0,1,2", "id,2019,2020", "2019,2020,2021"])
def test_serial_numbers_can_be_column_names(read, header):
    assert list(read(f"{header}\n7,5.5,9\n8,6.5,4\n")) == header.split(",")


def test_an_unnamed_column_is_kept_if_it_holds_anything(read):
    assert list(read(",a,,b\n0,5,,x\n1,6,,y\n")) == ["column_1", "a", "b"]


def test_a_single_column_is_not_split_at_its_spaces(read):
    with pytest.warns(LfitxWarning, match="Only one column"):
        assert read("city\nNew York\nSan Jose\n")["city"].tolist() == ["New York", "San Jose"]


def test_stray_quotes_do_not_swallow_rows_in_silence(read):
    with pytest.warns(LfitxWarning, match="join lines 2 to 4"):
        read(CLEAN.replace("34,Köln", '34,"Köln').replace("29,Köln", '29,Köln"'))


def test_awkward_text_comes_back_as_written(read):
    cells = ["O'Neil", "a\\b", "a\tb", "a\nb c", 'a "b"', "a,b", "'). halt. %", "<script>", "=1+1"]
    names = ["hours-per-week", "hours_per_week", "Age", "age", "2nd", ">50K"]
    frame = pd.DataFrame(dict.fromkeys(names, cells))
    pd.testing.assert_frame_equal(read(frame.to_csv(index=False)), frame)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", ["женщина из Москвы", "мужчина из Казани", "нет ответа"]),
        ("cp1250", ["Łódź", "Kraków", "Gdańsk"]),
        ("cp932", ["東京都の女性です", "大阪府の男性です", "わかりません"]),
    ],
)
def test_other_scripts_are_recognized(read, encoding, words):
    text = "n,x\n" + "".join(f"{n},{word}\n" for n, word in enumerate(words * 5))
    with pytest.warns(LfitxWarning, match=f"(?i)read as .*({encoding[2:]}|JIS)"):
        assert read(text.encode(encoding))["x"].tolist() == words * 5


def test_options_overrule_the_guesses(read):
    frame = read(
        "a:b\n1.250:Łódź\n".encode("cp1250"), separator=":", decimal=",", encoding="cp1250"
    )
    assert frame.to_dict("list") == {"a": [1250], "b": ["Łódź"]}
    assert list(read("a;b\tc\n1;2\t3\n", separator="semicolon")) == ["a", "b c"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"names": "a,b,c,d"}, "must be a list"),
        ({"names": ["a", "a", "b", "c"]}, "'a' is repeated"),
        ({"types": {"agee": "text"}}, "Did you mean 'age'"),
        ({"types": {"age": "date"}}, "must be one of 'text', 'number'"),
        ({"separator": ";;"}, "one character"),
        ({"decimal": "x"}, "decimal must be"),
        ({"encoding": "base64"}, "no text encoding"),
        ({"encoding": "ascii"}, "Line 2 is not valid ascii"),
        ({"sheet": "a"}, "not a workbook"),
    ],
)
def test_a_bad_option_is_named(read, options, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN, **options)


def test_the_account_names_each_kind_and_stays_short(read, caplog):
    caplog.set_level(logging.INFO, "lfitx")
    read(SAME["semicolons and decimal commas"])
    assert "4 rows, 4 columns (UTF-8; semicolon-separated)" in caplog.text
    assert "text: 'city', 'hired'" in caplog.text
    assert "number (decimal comma): 'pay'" in caplog.text
    caplog.clear()
    read(pd.DataFrame([range(500)] * 3).add_prefix("c").to_csv(index=False))
    assert "and 470 more" in caplog.text
    assert len(caplog.text) < 600


@pytest.mark.parametrize("last", ["Total", "average"])
def test_a_category_in_the_last_row_is_not_taken_for_totals(read, last):
    assert len(read(f"loss,cost\nTotal,9\nPartial,3\nPartial,4\n{last},8\n")) == 4


def test_a_doubtful_header_is_announced(read):
    with pytest.warns(LfitxWarning, match="taken for the header"):
        assert len(read("400.5,401.2,kind\n" + "0.1,0.2,a\n0.3,0.4,b\n" * 20)) == 40
