"""The SQL and Python exports give Python's predictions, in the real databases and interpreter."""

import datetime
import json
import random
import struct
import subprocess
import sys
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from analysis.verify.handmade import program, rule
from io_tests.export.cases import AWKWARD, build, learned, people, quietly
from io_tests.export.runtimes import in_module, in_python, module_of

import lfitx
from lfitx import Rule
from lfitx._core import cells
from lfitx._core.attributes import Categories, Intervals
from lfitx._core.origin import Origin
from lfitx._io.export.dialects import DIALECTS, Dialect

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")
SQL_CANNOT_HOLD = ("a\0b", "Age")


def test_sql_predicts_as_python_does(case, database):
    if "a\0b" in case.rows or "a\0b" in list(case.rows.get("x", ())):
        with pytest.raises(lfitx.InputError, match="SQL cannot"):
            case.program.export("sql", dialect=database.dialect)
        return
    rows = case.rows.astype({"owner": "boolean"}) if "owner" in case.rows else case.rows
    database.load(rows)
    assert database.predictions(case.program) == in_python(case.program, case.rows)


def test_the_module_predicts_as_python_does(case):
    assert in_module(case.program, case.rows) == in_python(case.program, case.rows)


def test_names_and_values_stay_text_in_sql(database):
    words = [w for w in AWKWARD if w not in SQL_CANNOT_HOLD]
    words += ["'); DROP TABLE data; --", '"; DROP TABLE data; --', "data"]
    values = pd.DataFrame({"x": words, "y": words[1:] + words[:1]})
    names = pd.DataFrame(np.eye(len(words) + 1, len(words), dtype=int), columns=words)
    names['out"come'] = ["on"] * len(words) + ["off"]
    for table in (values, names):
        target = table.columns[-1]
        program = quietly(lfitx.learn, table, target, keep=table.columns[:-1], engine="python")
        database.load(table)
        assert database.predictions(program) == [[outcome] for outcome in table[target]]


@pytest.mark.parametrize("name", ["mixed", "ties, ranges and negations", "grouped"])
def test_a_csv_file_read_as_text_gives_the_same_predictions(name, database):
    case = build(name)
    rows = case.rows.astype(object).map(lambda cell: " ? " if pd.isna(cell) else str(cell))
    rows = rows[~rows["hours"].str.contains(r"\d{15}") | (rows.index < 25)]  # SQLite may round.
    database.load(rows, "VARCHAR")
    expected = in_python(case.program, case.rows.loc[rows.index])
    assert database.predictions(case.program) == expected
    assert in_module(case.program, rows) == expected


@pytest.fixture(scope="module")
def by_rate():
    table = pd.DataFrame({"rate": [0.0, 0.1, 0.2, 0.3], "y": ["low", "low", "high", "high"]})
    return lfitx.learn(table, "y", bins={"rate": [0.1]}, engine="python")


def test_text_is_a_number_exactly_where_python_reads_one(database):
    """Any other word, such as 65+, gets no prediction and leaves the other rows alone."""
    words = ["".join(word) for size in range(1, 6) for word in product("2.e+-", repeat=size)]
    words += ["lots", "1,5", "2020-01-01", "inf", "E5", "0x1F", "1_0", "1 0", "1e999", "-1e999"]
    words += [" 2E-1 ", "\t0.1\xa0", "1e-999", "1e0001", "N/A", " NaN", "\u0663"]
    feature = Intervals("x", (0.1, 2.0, 22.0), missing=True)
    outcome = Categories("y", ("a", "b", "c", "d", "empty"))
    rules = [Rule(outcome.condition(n), (feature.condition(n),), vote=1) for n in range(5)]
    model = program([feature], rules, outcome)
    refused = set(cells.non_numbers(words))
    read = pd.DataFrame({"x": [word for word in words if word not in refused]})
    database.load(pd.concat([read, pd.DataFrame({"x": list(refused)})]), "VARCHAR")
    assert database.predictions(model) == in_python(model, read) + [[None]] * len(refused)


@pytest.mark.parametrize("word", ["lots", "1,5", "2020-01-01", "65+", "E5", "inf", "1e999"])
def test_the_module_refuses_a_word_among_numbers(by_rate, word):
    with pytest.raises(ValueError, match="must hold a finite number"):
        module_of(by_rate)["predict"]({"rate": word})


@pytest.mark.parametrize("odds", [1.21, 1.05])
def test_every_outcome_has_its_probability_however_far_behind(odds, database):
    """Of the outcomes, "c" has no rule, and "d" had no training row either."""
    feature, outcome = Intervals("x", (1.0, 2.0, 3.0)), Categories("y", tuple("abcd"))
    votes = [(0, 0, 3), (1, 1, 1), (1, 2, 9000)]
    rules = [Rule(outcome.condition(y), (feature.condition(x),), vote=n) for y, x, n in votes]
    model = program([feature], rules, outcome, totals=(5.0, 1.0, 2.0, 0.0))
    model = replace(model, origin=Origin(algorithm="compact", odds_per_vote={"y": odds}))
    rows = pd.DataFrame({"x": ["1", "2", "3", "4", "65+"]})
    database.load(rows)
    *chances, refused = database.result(model).iloc[:, -5:-1].to_numpy().tolist()
    np.testing.assert_allclose(chances, model.predict_proba(rows[:4]), rtol=1e-9, atol=1e-100)
    assert refused == [None] * 4


def test_an_infinite_number_gets_no_prediction(by_rate, database):
    database.load(pd.DataFrame({"rate": [np.inf, -np.inf, 1.0]}))
    assert database.predictions(by_rate) == [[None], [None], ["high"]]


@pytest.mark.parametrize("kind", ["REAL", "DECIMAL(30, 20)"])
def test_a_value_on_a_cut_falls_below_it_at_any_precision(by_rate, database, kind):
    database.load(pd.DataFrame({"rate": ["0.1", "0.10001"]}), kind)
    assert database.predictions(by_rate) == [["low"], ["high"]]
    assert module_of(by_rate)["predict"]({"rate": np.float32(0.1)}) == "low"


def test_a_widened_float32_stays_on_its_cut_and_its_neighbours_do_not(by_rate, database):
    wide = float(np.float32(0.1))
    rows = pd.DataFrame({"rate": [wide, np.nextafter(wide, 0), np.nextafter(wide, 1)]})
    database.load(rows)
    expected = [["low"], ["high"], ["high"]]
    assert database.predictions(by_rate) == in_python(by_rate, rows) == expected
    assert in_module(by_rate, rows) == expected


def test_a_round_number_is_not_taken_for_a_widened_float32():
    assert np.float32(4000000.2) == 4000000.25
    assert Intervals("x", (4000000.2,)).encode(pd.DataFrame({"x": [4000000.25]})).tolist() == [1]


def test_text_is_compared_exactly_whatever_the_collation(database):
    if database.name == "postgres":
        options = "provider = icu, locale = 'und-u-ks-level2', deterministic = false"
        database.execute(f"CREATE COLLATION IF NOT EXISTS pg_temp.nocase ({options})")
    collation = "pg_temp.nocase" if database.name == "postgres" else "NOCASE"
    database.load(pd.DataFrame({"x": ["a", "A"]}), f"TEXT COLLATE {collation}")
    assert database.execute("SELECT COUNT(*) FROM data WHERE x = 'a'").fetchone() == (2,)
    model = program([Categories("x", ("A", "a"))], [rule("yes", x="A")])
    assert database.predictions(model) == [["no"], ["yes"]]


@pytest.mark.parametrize("database", ["PostgreSQL"], indirect=True)
def test_the_settings_of_a_postgresql_session_change_nothing(database):
    features = [Categories("x", ("a", "b\\'")), Categories("day", ("2024-01-02", "2024-02-01"))]
    model = program(features, [rule("yes", x="b\\'", day="2024-01-02")])
    database.load(pd.DataFrame({"x": "b\\'", "day": pd.to_datetime(features[1].values)}))
    with database.connection.transaction(force_rollback=True):
        database.execute("SET standard_conforming_strings = off; SET DateStyle = 'SQL, DMY'")
        query = f"SELECT predicted_y FROM ({model.export('sql', dialect='postgres')}) AS scored"
        assert database.execute(query).fetchall() == [("yes",), ("no",)]


def test_names_that_a_database_would_confuse_are_refused():
    def export(names, dialect):
        features = [Categories(name, ("p", "q")) for name in names]
        return program(features, [rule("yes", **{names[0]: "p"})]).export("sql", dialect=dialect)

    long = ["n" * 63 + "a", "n" * 63 + "b"]
    for names, refuses, takes in ((["Age", "age"], "duckdb", "postgres"), (long, "postgres", None)):
        with pytest.raises(lfitx.InputError, match="cannot tell the columns"):
            export(names, refuses)
        assert names[0] in export(names, takes)


def test_some_rows_of_another_table_can_be_put_in_front(by_rate, database):
    database.load(pd.DataFrame({"rate": [0.0, 1.0]}))
    database.execute("ALTER TABLE data RENAME TO loans")
    query = by_rate.export("sql", dialect=database.dialect)
    lines = database.execute(f"WITH data AS (SELECT * FROM loans WHERE rate > 0) {query}")
    assert [line[-1] for line in lines.fetchall()] == ["high"]


def test_a_missing_column_is_an_error_and_not_a_word(by_rate, database):
    database.load(pd.DataFrame({"other": [1]}))
    with pytest.raises(database.error, match="rate"):
        database.predictions(by_rate)
    with pytest.raises(ValueError, match="lacks 'rate'"):
        module_of(by_rate)["predict"]({"other": 1})


def test_the_working_of_an_earlier_run_is_not_reused(by_rate, database):
    database.load(pd.DataFrame({"rate": [0.0]}))
    database.execute(f"CREATE TABLE scored AS {by_rate.export('sql', dialect=database.dialect)}")
    for step in (
        "DROP TABLE data",
        "ALTER TABLE scored RENAME TO data",
        "UPDATE data SET rate = 1",
    ):
        database.execute(step)
    if database.name == "postgres":
        with pytest.raises(database.error, match="ambiguous"):
            database.predictions(by_rate)
    else:
        assert database.predictions(by_rate) == [["high"]]


def test_every_float_is_read_back_exactly(database):
    rng = random.Random(0)
    floats = [round(rng.uniform(-1e4, 1e4), rng.randrange(12)) for _ in range(600)]
    floats += [x for x in struct.unpack("300d", rng.randbytes(2400)) if np.isfinite(x)]
    floats += [0.0, 5e-324, 1e22, 2.0**53, sys.float_info.max, 100.0]
    number = DIALECTS.get(database.dialect, Dialect()).number
    query = "SELECT " + ", ".join(f"CAST({number(x)} AS DOUBLE PRECISION)" for x in floats)
    assert list(database.execute(query).fetchone()) == floats


@pytest.mark.parametrize("database", ["SQLite", "DuckDB"], indirect=True)
def test_a_sum_may_be_longer_than_a_database_lets_an_expression_be_deep(database):
    feature = Categories("x", tuple(f"v{n}" for n in range(1010)))
    model = program([feature], [rule("yes", x=value) for value in feature.values])
    database.load(pd.DataFrame({"x": ["v0", "v1009", "other"]}))
    assert database.predictions(model) == [["yes"], ["yes"], ["no"]]


def test_counts_beyond_the_fitted_range_agree(database):
    late = [0, 1, 2, 4, 5, None] * 5
    case = learned(pd.DataFrame({"late": late, "y": ["a", "a", "b", "a", "c", "b"] * 5}), "y")
    rows = pd.DataFrame({"late": [-3, 0, 2.5, 3, 3.5, 5, 40, None]})
    database.load(rows)
    expected = in_python(case.program, rows)
    assert database.predictions(case.program) == expected
    assert [[module_of(case.program)["predict"]({"late": x})] for x in rows["late"]] == expected


@pytest.mark.parametrize(
    ("categories", "arriving", "kind"),
    [
        (("2020-01-01 00:00:00", "2020-01-02 00:00:00"), datetime.date(2020, 1, 2), "DATE"),
        (("2020-01-01", "2020-01-02"), datetime.datetime(2020, 1, 2), "TIMESTAMP"),
        (("001", "007"), 7, "BIGINT"),
        (("1", "2", "many"), 2.0, "DOUBLE PRECISION"),
        (("False", "True"), True, "BOOLEAN"),
        ((0.0, float(np.float32(0.1))), 0.1, "DOUBLE PRECISION"),
    ],
)
def test_a_category_is_known_in_another_type(categories, arriving, kind, database):
    model = program([Categories("x", categories)], [rule("yes", x=categories[1])])
    cell = str(arriving) if isinstance(arriving, datetime.date) else arriving
    database.load(pd.DataFrame({"x": [cell]}), kind)
    assert in_python(model, pd.DataFrame({"x": [arriving]})) == [["yes"]]
    assert database.predictions(model) == [["yes"]]
    assert module_of(model)["predict"]({"x": arriving}) == "yes"


def test_other_text_for_the_same_number_is_another_category(database):
    model = program([Categories("x", ("001", "007"))], [rule("yes", x="007")])
    rows = pd.DataFrame({"x": ["7", "007"]})
    database.load(rows)
    assert database.predictions(model) == in_python(model, rows) == [["no"], ["yes"]]
    assert module_of(model)["predict"]({"x": "7"}) == "no"


@pytest.mark.parametrize("database", ["DuckDB, no dialect", "DuckDB"], indirect=True)
@pytest.mark.parametrize(
    ("other", "wanted", "kind"),
    [
        ("No", "Yes", "BOOLEAN"),
        ("M", "F", "VARCHAR"),
        ("2024-01-05T10:00:00", "2024-01-05T10:00:00.250", "TIMESTAMP"),
        ("2024-01-05T10:00:00Z", "2024-01-05T10:00:00+02:00", "TIMESTAMP WITH TIME ZONE"),
        ("10:15", "9:30", "TIME"),
        ("25/01/2024", "02/12/2024", "DATE"),
        ("01/25/2024", "02/12/2024", "DATE"),
    ],
)
def test_text_that_duckdb_gives_a_type_keeps_its_meaning(other, wanted, kind, database, tmp_path):
    model = program([Categories("x", (other, wanted))], [rule("yes", x=wanted)])
    (tmp_path / "rows.csv").write_text(f"x,n\n{wanted},1\n{other},2\n")
    database.execute("SET TimeZone = 'Asia/Tokyo'")
    database.execute(f"CREATE OR REPLACE TABLE data AS FROM '{tmp_path / 'rows.csv'}'")
    assert database.execute("SELECT typeof(x) FROM data").fetchone() == (kind,)
    assert database.predictions(model) == [["yes"], ["no"]]


def test_the_module_runs_without_any_package(cli, tmp_path):
    case = learned(people(6, 300), "income", algorithm="compact", max_rules=6)
    case.program.save(tmp_path / "model.json")
    assert cli("export", tmp_path, "--format", "python", "--out", tmp_path / "rules.py").code == 0
    row = case.training.iloc[1].to_json()
    script = f"import json, rules; print(json.dumps(rules.votes(json.loads({row!r}))))"
    output = subprocess.check_output([sys.executable, "-S", "-E", "-c", script], cwd=tmp_path)
    assert json.loads(output) == case.program.why(json.loads(row)).votes
