"""Each type of column is read for what it is, or named in a warning."""

import datetime
import io
import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lfitx
from lfitx import InputError, LfitxWarning
from lfitx._core import cells, times
from lfitx._core.attributes import Categories
from lfitx._core.table import Column

pytestmark = pytest.mark.filterwarnings("error")

STEPS = np.arange(60) % 30
TENTHS = STEPS / 10
OUTCOMES = np.where(STEPS > 11, "high", "low")
DAYS = pd.Timestamp("2020-01-01") + pd.to_timedelta(STEPS, "D")


def learn(frame, **options):
    return lfitx.learn(frame, "y", engine="python", **options)


@pytest.fixture
def saved(tmp_path):
    def through_parquet(frame, **options):
        table = frame if isinstance(frame, pa.Table) else pa.Table.from_pandas(frame)
        pq.write_table(table, tmp_path / "table")
        return lfitx.read_table(tmp_path / "table", **options)

    return through_parquet


NUMBERS = {
    "float32": TENTHS.astype("float32"),
    "float16": TENTHS.astype("float16"),
    "nullable": pd.array(TENTHS.astype("float32"), "Float32"),
    "arrow": pd.array(TENTHS.astype("float32"), pd.ArrowDtype(pa.float32())),
    "objects": pd.Series(list(TENTHS.astype("float32")), dtype=object),
    "categorical": pd.Categorical(TENTHS.astype("float32")),
    "decimal": [Decimal(int(step)) / 10 for step in STEPS],
}


@pytest.mark.parametrize("kind", NUMBERS)
def test_a_number_on_a_cut_falls_below_it_at_any_precision(kind, saved):
    assert float(np.float32(1.1)) > 1.1  # So plain widening would put it above.
    program = learn(pd.DataFrame({"x": TENTHS, "y": OUTCOMES}), bins={"x": [1.1]})
    frame = pd.DataFrame({"x": NUMBERS[kind]})
    for rows in (frame, saved(frame), saved(frame, types={"x": "number"})):
        assert program.predict(rows).tolist() == OUTCOMES.tolist()


@pytest.mark.parametrize("dtype", [pl.Float32, pl.Decimal(4, 1)])
def test_polars_numbers_fall_on_the_same_side(dtype):
    program = learn(pd.DataFrame({"x": TENTHS, "y": OUTCOMES}), bins={"x": [1.1]})
    assert program.predict(pl.DataFrame({"x": TENTHS}).cast(dtype)).tolist() == OUTCOMES.tolist()


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_narrow_floats_read_as_numpy_prints_them(dtype):
    rng = np.random.default_rng(0)
    narrow = (rng.normal(size=5000) * 10.0 ** rng.integers(-3, 3, 5000)).astype(dtype)
    narrow = narrow[np.abs(np.frexp(narrow)[0]) != 0.5]  # A power of two is exact as it is.
    assert cells.numbers(pd.Series(narrow)).tolist() == [float(str(x)) for x in narrow]


def test_a_program_that_holds_widened_floats_still_knows_them():
    stored = Categories("x", (float(np.float32(0.1)), 0.5))
    assert stored.encode(pd.DataFrame({"x": np.float32([0.5, 0.1])})).tolist() == [1, 0]


UNORDERED = {
    "dates": DAYS,
    "zoned dates": DAYS.tz_localize("Europe/Paris"),
    "text dates": DAYS.strftime("%d/%m/%Y"),
    "durations": pd.to_timedelta(STEPS, "h"),
    "times": [datetime.time(9, step) for step in STEPS],
    "quarters": pd.period_range("2000Q1", periods=30, freq="Q")[STEPS],
    "intervals": pd.interval_range(0, 30)[STEPS],
    "fractions as categories": pd.Categorical(TENTHS),
}


@pytest.mark.parametrize("kind", UNORDERED)
def test_an_order_that_rules_cannot_see_is_named(kind, saved):
    frame = pd.DataFrame({"x": UNORDERED[kind], "y": OUTCOMES})
    for fetch in (frame.copy, lambda: saved(frame)):
        with pytest.warns(LfitxWarning, match="'x'.* categor"):
            assert learn(fetch()).schema.features[0].size == 30


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        (pd.to_datetime(["2020-01-01", "2020-07-02", None]), [2020, 2020.5]),
        (pd.to_timedelta(["36h", "-6h", None]), [1.5, -0.25]),
        (["1/1/2020", "7/20/2020", None], [2020, 2020 + 201 / 366]),
        (["01.01.2020", "02.07.2020", None], [2020, 2020.5]),
        (["1 Jan 2020", "2 Jul 2020", None], [2020, 2020.5]),
        (["Jan 1, 2020", "Thursday, July 2, 2020", None], [2020, 2020.5]),
        (["01JAN2020", "02-Jul-20", None], [2020, 2020.5]),
        (["1/1/65 12:00 AM", "7/20/20 6:00 PM", None], [1965, 2020 + 201.75 / 366]),
        (["2020/1/1", "2020/7/2 02:00+02:00", None], [2020, 2020.5]),
        (["13/1/2020", "2020-07-02", None], [2020 + 12 / 366, 2020.5]),
        (["9:30", "17:00:00", None], [9.5, 17]),
        (["9:30 AM", "5:00 pm", None], [9.5, 17]),
    ],
)
def test_times_become_numbers_on_request(saved, values, numbers):
    found = saved(pd.DataFrame({"x": values}), types={"x": "number"})["x"]
    assert found.tolist() == pytest.approx([*numbers, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    "days", ["01/02/2024 03/04/2024", "13/02/2024 02/14/2024", "1/2/24 1/3/24"]
)
def test_dates_that_could_mean_two_days_are_not_guessed(saved, days):
    with pytest.raises(InputError, match=r"such as '\d+/\d+/\d+'.* one sure way"):
        saved(pd.DataFrame({"x": days.split()}), types={"x": "number"})


@pytest.mark.parametrize(
    "words", ["May June", "1.2.3 1.2.4", "20-29 30-39", "5-Jan 6-Jan", "A1234 Apt2024", "0 00:00"]
)
def test_words_that_pandas_could_take_for_dates_are_none(words):
    assert times.kind_of(words.split()) is None


@pytest.mark.parametrize("odd", ["0", "00:00:00", "0000-00-00", "9999-12-31", "n/a", "TBD"])
def test_odd_cells_among_dates_are_missing_and_counted(saved, odd):
    frame = pd.DataFrame({"x": [odd, odd, *DAYS.strftime("%Y-%m-%d")[2:]]})
    for options in ({}, {"types": {"x": "number"}}):
        with pytest.warns(LfitxWarning, match=f"also '{odd}', in 2 of its 60 rows"):
            assert saved(frame, **options)["x"].isna().tolist() == [True] * 2 + [False] * 58
    assert np.isnan(Column.of(frame["x"]).moments).tolist() == [True] * 2 + [False] * 58


def test_a_program_that_learned_an_odd_date_still_meets_it(cli, tmp_path):
    frame = pd.DataFrame({"day": ["2024-01-02", "2024-02-01", "n/a"], "y": list("aab")})
    learn(frame, keep="day").save(tmp_path / "model.json")
    frame.to_csv(tmp_path / "new.csv", index=False)
    assert cli("predict", tmp_path, tmp_path / "new.csv").out.split() == [*"yaab"]


@pytest.mark.parametrize("as_pandas", [False, True])
def test_an_ordered_arrow_dictionary_keeps_its_order(as_pandas):
    levels = ["low", "mid", "high"]
    skill = pa.DictionaryArray.from_arrays(pa.array([2, 1, 0, None] * 3), levels, ordered=True)
    table = pa.table({"skill": skill, "y": list("abbb") * 3})
    data = table.to_pandas(types_mapper=pd.ArrowDtype)[::-1] if as_pandas else table
    program = learn(data)
    assert program.schema.features == (Categories("skill", (*levels, None), ordered=True),)
    assert program.predict(data).tolist() == list("bbba" if as_pandas else "abbb") * 3


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%Y-%m-%d"])
def test_dates_take_one_order_in_any_spelling(form):
    days = pd.to_datetime(["2023-12-31", "2024-02-20", "2024-03-05"]).strftime(form).tolist()
    frame = pd.DataFrame({"day": days[::-1], "y": list("aab")})
    program = lfitx.learn(frame, "y", keep="day", engine="python")
    assert list(program.schema.features[0].values) == days


def test_dates_that_were_learned_as_numbers_are_refused_with_the_flag():
    program = lfitx.learn(pd.DataFrame({"day": [2020.5, 2024.25], "y": list("ab")}), "y")
    with pytest.raises(lfitx.InputError, match="dates as years, add --type 'day=number'"):
        program.predict(pd.DataFrame({"day": ["2024-01-01"]}))


def test_a_date_is_one_category_with_or_without_its_midnight():
    program = learn(pd.DataFrame({"x": DAYS, "y": OUTCOMES}), keep="x")
    assert program.predict(pd.DataFrame({"x": DAYS.date})).tolist() == OUTCOMES.tolist()


def test_parquet_keeps_numbered_categories_and_reads_extension_types(saved):
    frame = pd.DataFrame({"zip": pd.Categorical([28001, None, 28002])})
    assert saved(frame)["zip"].cat.categories.tolist() == [28001, 28002]
    table = pa.table(
        {
            "id": pa.array([uuid.UUID(int=1).bytes], pa.uuid()),
            "json": pa.array(['{"a":1}'], pa.json_()),
            "view": pa.array(["a"], pa.string_view()),
            "time": pa.array([3_600 * 10**9 + 1], pa.time64("ns")),
        }
    )
    assert saved(table).iloc[0].tolist() == [str(uuid.UUID(int=1)), '{"a":1}', "a", "01:00:00"]


@pytest.mark.parametrize("kind", [pa.binary(), pa.binary(2)])
def test_bytes_that_differ_stay_apart(saved, kind):
    table = pa.table({"key": pa.array([b"\0a", b"a\0", b"a\n", b"\xff ", b"ab"], kind)})
    assert saved(table)["key"].tolist() == ["0x0061", "0x6100", "0x610a", "0xff20", "ab"]


LATE = pd.DataFrame({"late": [0, 1, 2, 5] * 5, "y": ["grant", "grant", "grant", "refuse"] * 5})
NEW = pd.DataFrame({"late": [-1, 3, 3.5, 4, 40]})
NEAREST = ["grant", "grant", "grant", "refuse", "refuse"]


def test_a_new_count_goes_with_the_nearest_and_a_tie_with_the_lower(tmp_path):
    learn(LATE).save(tmp_path / "model.json")
    program = lfitx.load(tmp_path)
    with pytest.warns(LfitxWarning, match="go with the nearest.* in 'late'"):
        assert program.predict(NEW).tolist() == NEAREST
    assert not program.verify(pd.concat([LATE, NEW.assign(y=NEAREST)])).failures


@pytest.mark.prolog
def test_prolog_puts_a_new_count_in_the_same_place():
    with pytest.warns(LfitxWarning, match="go with the nearest"):
        answers = learn(LATE).query("predict(Row, y, Y)", rows=NEW)
    assert [answer["Y"] for answer in answers] == NEAREST


def test_programs_that_saw_other_counts_disagree_between_them():
    other = learn(LATE.replace({"late": {5: 3}}))
    assert learn(LATE).find_disagreement(other) is not None


def test_a_new_declared_category_has_no_neighbour():
    program = learn(LATE.astype({"late": "category"}))
    with pytest.warns(LfitxWarning, match="meet no condition"):
        assert program.predict(NEW[-1:]).tolist() == ["grant"]


def test_one_refusal_names_every_column_of_a_frame():
    worded = ["Exempt", *map(str, STEPS[1:])]
    frame = pd.DataFrame({"a": worded, "b c": worded, "d": [np.inf, *TENTHS[1:]], "y": OUTCOMES})
    with pytest.raises(InputError, match="--ignore 'a' --ignore 'b c' --ignore 'd'"):
        learn(frame)
    schema = learn(frame.assign(a=TENTHS, d=TENTHS), ignore="b c").schema
    with pytest.raises(InputError, match=r"(?s)'a' must hold numbers.*'d' holds an infinite"):
        schema.encode(frame)


def test_a_wide_frame_gives_no_warning_of_pandas():
    text = pd.DataFrame(np.eye(120)[:6] + 0.5).add_prefix("c").to_csv(index=False)
    frame = pd.read_csv(io.StringIO(text))
    assert len(lfitx.LFITClassifier(engine="python").fit(frame, list("aaabbb")).predict(frame)) == 6


def test_a_numpy_generator_seeds_as_scikit_learn_allows():
    X = np.random.default_rng(0).normal(size=(40, 2))
    first, second = (
        lfitx.BiometricHashDiscretizer(groups=[[0, 1]], random_state=np.random.RandomState(0))
        for _ in range(2)
    )
    assert (first.fit_transform(X) == second.fit_transform(X)).all()
