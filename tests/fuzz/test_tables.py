"""Seeded fuzzing: bad input raises only lfitx's errors, and good input comes back whole."""

import csv
import gzip
import io
import random

import pytest
from fuzz import harness
from io_tests.read.samples import ARFF, CSV, FRAME, ROWS, unzipped, workbook, zipped

from lfitx._core.cells import categories

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")

PIECES = [
    *"\"',;|\t \n\r\0\\{}%#?.-e(0é²\u0663\u200b\ufeff\x85\x1c",
    "",
    "1e999",
    "inf",
    "NA",
    "Total",
]
PIECES += ["9" * 30, "1,234", "1.200", "$", "true", "@data\n", "sep=;\n", "---", "\n\n"]
OPTIONS = [{}] * 6 + [
    {"names": list("abcd")},
    {"types": {"city": "number"}},
    {"types": {"pay": "number", "age": "text"}},
    {"decimal": ","},
    {"separator": " "},
    {"encoding": "utf-16"},
]
XLSX = unzipped(workbook(s=ROWS))
SHEET = "xl/worksheets/sheet1.xml"


def mutate(content, rng):
    return harness.mutate(content, PIECES, rng)


def soup(rng):
    width = rng.randint(1, 4)
    cells = ["".join(rng.choices(PIECES, k=rng.randint(1, 2))) for _ in range(rng.randint(1, 5))]
    rows = [",".join(rng.choices(cells, k=width)) for _ in range(rng.randint(0, 5))]
    return "\n".join([",".join(list(FRAME)[-width:])] * rng.randint(0, 1) + rows)


MAKERS = {
    "csv": lambda rng: mutate(CSV, rng),
    "soup": soup,
    "arff": lambda rng: mutate(ARFF, rng),
    "gzip": lambda rng: mutate(gzip.compress(CSV, mtime=0), rng),
    "zip": lambda rng: mutate(zipped({"t.csv": CSV}), rng),
    "xlsx": lambda rng: mutate(zipped(XLSX), rng),
    "sheet": lambda rng: zipped(XLSX | {SHEET: mutate(XLSX[SHEET], rng)}),
    "parquet": lambda rng: mutate(FRAME.to_parquet(), rng),
}


@pytest.mark.parametrize("form", MAKERS)
def test_bad_input_raises_only_our_errors(read, form):
    def attempt(rng):
        frame = read(MAKERS[form](rng), **rng.choice(OPTIONS))
        assert all(len(categories(frame[name])[0]) == len(frame) > 0 for name in frame)

    assert harness.fuzz(attempt, 75)["refused"]


@pytest.mark.parametrize("seed", range(100))
def test_whatever_the_csv_module_writes_comes_back(read, seed):
    rng = random.Random(seed)
    words = ["red", "dark, blue", 'a "b"', "x;y", "one two", "é|è", "#tag", "two\nlines", "?"]
    makers = [lambda: rng.randint(-99, 9999), rng.random, lambda: rng.choice(words)]
    columns = rng.choices(makers, k=rng.randint(2, 6))
    names = [f"name {index}" for index in range(len(columns))]
    rows = [[make() for make in columns] for _ in range(rng.randint(1, 40))]
    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=rng.choice(",;\t| "), quoting=quoting).writerows([names, *rows])
    frame = read(text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])))
    assert list(frame) == names
    assert frame.astype(object).where(frame.notna(), "?").to_numpy().tolist() == rows
