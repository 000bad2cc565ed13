"""Read the cells of a DataFrame as numbers or as categories, the same way everywhere."""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._core import times
from lfitx._core.errors import InputError, flags, listing, unknown, warn
from lfitx._core.names import respellings, told_apart

Value = str | int | float | bool | None
"""A category. ``None`` is the missing value."""

Codes = NDArray[np.int32]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

MISSING_TEXT = frozenset({"", "?"})
MISSING_NUMBER_TEXT = MISSING_TEXT | {"na", "n/a", "#n/a", "nan", "null", "none", "-", "."}
"""Words that mean "missing" among numbers. Among categories they may be real names."""

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_ZERO_PADDED = re.compile(r"0\d")
_MOST_DIGITS = 400
_MIDNIGHT = " 00:00:00"
FEW_VALUES = 20


def as_pandas(data: Any) -> Any:
    """Copy a frame of polars or another library to pandas. Anything else comes back as it is."""
    if isinstance(data, pd.DataFrame | np.ndarray) or not hasattr(data, "columns"):
        return data
    import narwhals as nw

    frame = nw.from_native(data, eager_only=True, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        return data

    def copied(series: Any) -> Any:  # to_pandas would need pyarrow.
        dtype = series.dtype
        if dtype == nw.Enum:
            return pd.Categorical(series.to_list(), dtype.categories, ordered=True)
        if _is_ordered_dictionary(getattr(series.to_native(), "type", None)):
            return series.to_native().to_pandas().array
        if dtype.is_integer() and (series.null_count() or dtype in (nw.Int128, nw.UInt128)):
            return pd.array(series.to_list())
        if dtype.is_integer() or dtype.is_float():
            return series.to_numpy()
        return pd.Series(series.to_list(), dtype="category" if dtype == nw.Categorical else None)

    return pd.DataFrame({name: copied(frame[name]) for name in frame.columns})


def as_frame(table: object, wanted: Iterable[str] = ()) -> pd.DataFrame:
    """View a DataFrame or a 2-D array as a pandas frame whose column names are distinct text.

    A column that differs from a ``wanted`` name only in letter case takes that name.
    """
    table = as_pandas(table)
    if isinstance(table, np.ndarray) and table.ndim == 2:
        table = pd.DataFrame(table)
    if not isinstance(table, pd.DataFrame):
        raise InputError(
            f"Expected a pandas or polars DataFrame, got {type(table).__name__}. "
            "lfitx.read_table(path) reads a file."
        )
    names, note = told_apart([str(name) for name in table.columns])
    if note:
        warn(note)
    if changes := respellings(names, wanted):
        names = [changes.get(name, name) for name in names]
    frame = table if names == list(table.columns) else table.set_axis(names, axis="columns")
    for name, dtype in zip(names, frame.dtypes, strict=True):
        if _is_ordered_dictionary(getattr(dtype, "pyarrow_dtype", None)):
            coded: Any = frame[name].array
            frame = with_column(frame, name, coded.__arrow_array__().to_pandas().array)
    return frame


def _is_ordered_dictionary(arrow_type: object) -> bool:
    return bool(getattr(arrow_type, "ordered", False))


def column(frame: pd.DataFrame, name: str) -> pd.Series:
    """Fetch a column, or say which ones there are."""
    if name not in frame.columns:
        raise unknown("column", name, frame.columns)
    return frame[name]


def with_column(frame: pd.DataFrame, name: str, values: Any) -> pd.DataFrame:
    """Add a column or replace one. ``assign`` would warn that a wide frame is fragmented."""
    if name in frame.columns:
        return frame.assign(**{name: values})
    return pd.concat([frame, pd.Series(values, index=frame.index, name=name)], axis="columns")


def plain(cell: Any) -> Value:
    """Turn one cell into a JSON value. Whole floats become integers, so 1.0 and 1 agree."""
    if type(cell) is float and cell % 1 > 0:  # The commonest case among many distinct values.
        return cell
    if isinstance(cell, str):
        return None if cell.strip() in MISSING_TEXT else str(cell)
    if isinstance(cell, bool | np.bool_):
        return bool(cell)
    if cell is None or pd.isna(cell) is True:
        return None
    if isinstance(cell, int | np.integer):
        return int(cell)
    if isinstance(cell, Decimal) and cell.adjusted() < _MOST_DIGITS and cell == cell.to_integral():
        return int(cell) if cell.is_finite() else str(float(cell))
    if isinstance(cell, float | np.floating | Decimal | Fraction):
        number = float(str(cell) if isinstance(cell, np.float32 | np.float16) else cell)
        if math.isinf(number):
            return str(number)
        return int(number) if number.is_integer() and abs(number) < 2**53 else number
    return plain(cell.decode(errors="backslashreplace")) if isinstance(cell, bytes) else str(cell)


def parse_number(text: str) -> int | float | None:
    """Read plain decimal text. Anything else, ``inf`` and ``1_000`` included, gives None."""
    text = text.strip()
    if not _NUMBER.fullmatch(text) or not math.isfinite(number := float(text)):
        return None
    return int(text) if text.lstrip("+-").isdigit() and len(text) < _MOST_DIGITS else number


def categories(series: pd.Series) -> tuple[Codes, tuple[Value, ...]]:
    """Give each row's position among the column's sorted values. The missing value sorts last.

    An ordered pandas categorical keeps its own order, and dates go by the calendar. A column that
    mixes text, numbers and booleans is read as text, so that ``1`` and ``"1"`` are one category.
    """
    if series.dtype.kind == "f":
        series = pd.Series(_floats(series), name=series.name)
        if not np.isinf(series).any():
            return _float_categories(series)
    try:
        raw_codes, uniques = pd.factorize(series)
    except (TypeError, NotImplementedError) as error:
        raise InputError(
            f"Column {series.name!r} holds cells that are neither text nor numbers ({error}). "
            "Leave it out with ignore=, or make it text."
        ) from None
    if isinstance(uniques, pd.CategoricalIndex):
        uniques = uniques.categories.take(uniques.codes)
    found = _plain_values(uniques)
    kinds = {float if type(value) is int else type(value) for value in found if value is not None}
    if len(kinds) > 1:
        found = [None if value is None else str(value) for value in found]
    present: list[Any] = list({value for value in found if value is not None})
    if isinstance(series.dtype, pd.CategoricalDtype) and series.dtype.ordered and len(kinds) == 1:
        ranks = {value: rank for rank, value in enumerate(_plain_values(series.dtype.categories))}
        present.sort(key=ranks.__getitem__)
    else:
        present = times.in_order(sorted(present))
    if None in found or (raw_codes < 0).any():
        present.append(None)
    position = {value: code for code, value in enumerate(present)}
    # factorize marks missing cells with -1, which picks the last entry of this table.
    table = [position[value] for value in found] + [len(present) - 1]
    return np.array(table, dtype=np.int32)[raw_codes], tuple(present)


def _float_categories(series: pd.Series) -> tuple[Codes, tuple[Value, ...]]:
    """Do the work of :func:`plain` on all the values at once, as a measurement has very many."""
    codes, uniques = pd.factorize(series.to_numpy(), sort=True)
    values = uniques.astype(object)
    whole = (uniques == np.rint(uniques)) & (np.abs(uniques) < 2**53)
    values[whole] = uniques[whole].astype(np.int64).astype(object)
    missing = [None] * bool((codes < 0).any())
    return np.where(codes < 0, len(values), codes).astype(np.int32), (*values.tolist(), *missing)


def numbers(series: pd.Series) -> Floats:
    """Read a column as finite floats, with NaN for the missing value."""
    if series.dtype.kind in "iuf":
        result = _floats(series)
    else:
        codes, values = categories(series)
        strays = non_numbers(values)
        if strays:
            fault = f"Column {series.name!r} must hold numbers, but holds {listing(strays, 3)}."
            if kind := times.kind_of(strays):
                fault += f" To read a file's {kind} as {times.UNITS[kind]}, add {_typed(series)}."
            raise InputError(fault)
        parsed = [parse_number(value) if isinstance(value, str) else value for value in values]
        result = np.array([np.nan if x is None else x for x in parsed], dtype=np.float64)[codes]
    if np.isinf(result).any():
        raise InputError(
            f"Column {series.name!r} holds an infinite number. "
            "Replace it with a finite number or leave the cell empty. To read it as missing "
            f"from a file, add {_typed(series)}."
        )
    return result


def _typed(series: pd.Series) -> str:
    return flags("--type", [f"{series.name}=number"])


def is_numeric(series: pd.Series) -> bool:
    """Guess whether a column is a measurement. A ``Table`` asks this once, and keeps the answer.

    Booleans and pandas categoricals are not. Text is, when it spells many distinct numbers, as
    after ``pandas.read_csv`` has met one ``?``. Zero-padded text is taken for codes.
    """
    if series.dtype.kind in "iuf":
        return True
    if is_categorical(series):
        return False
    if len(series) and non_numbers([plain(series.array[0])]):
        return False  # One word settles it, and the first cell of a text column is mostly one.
    try:
        values = [value for value in categories(series)[1] if value is not None]
    except InputError:
        return False  # Lists and the like, which are refused only if the column is used.
    if not values or isinstance(values[0], bool):
        return False
    if not isinstance(values[0], str):
        return True
    return (
        len(values) > FEW_VALUES
        and not non_numbers(values)
        and not any(_ZERO_PADDED.match(str(value).strip()) for value in values)
    )


def is_categorical(series: pd.Series) -> bool:
    """Tell whether a column is declared to hold categories, by pandas or by Arrow."""
    arrow = getattr(series.dtype, "pyarrow_dtype", None)
    return isinstance(series.dtype, pd.CategoricalDtype) or hasattr(arrow, "index_type")


def locate(wanted: Iterable[Value], values: Sequence[Value]) -> list[int | None]:
    """Find each wanted value among ``values``, whether it is spelled as text or as a number."""
    exact = {value: code for code, value in enumerate(values)}
    spelled: dict[Value, int | None] = {}
    for code, value in enumerate(values):
        if isinstance(value, str):
            meaning = _meaning(value)
            spelled[meaning] = None if meaning in spelled else code

    # Older programs hold the float32 0.1 as 0.10000000149.
    narrow = {
        plain(np.float32(value)): code
        for code, value in enumerate(values)
        if isinstance(value, float) and abs(value) < 2**24 and float(np.float32(value)) == value
    }

    def find(value: Value) -> int | None:
        if value in exact or value is None:
            return exact.get(value)
        if isinstance(value, str):
            meaning = _meaning(value)
            if isinstance(meaning, str):  # A date is one value, with or without its midnight.
                return exact.get(value + _MIDNIGHT, exact.get(value.removesuffix(_MIDNIGHT)))
            return exact.get(meaning)
        return spelled.get(value, narrow.get(value))

    return [find(value) for value in wanted]


def _plain_values(values: pd.Index) -> list[Value]:
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "iub":
        return values.tolist()
    found = _floats(values) if values.dtype.kind == "f" else values
    return [plain(cell) for cell in found.tolist()]


def _floats(column: pd.Series | pd.Index) -> Floats:
    """Widen narrow floats to the decimals that they print as, so that 0.1 stays on a cut at 0.1."""
    wide = column.to_numpy(dtype=np.float64, na_value=np.nan)
    dtype = getattr(column.dtype, "numpy_dtype", getattr(column.dtype, "subtype", column.dtype))
    if dtype not in (np.float16, np.float32):
        return wide
    wide, (left,) = wide.copy(), np.nonzero(np.isfinite(wide) & (wide != 0))
    # Try ever more digits. This is faster than going through text.
    for digits in range(6, 10) if dtype == np.float32 else range(1, 6):
        exact = wide[left]
        places = digits - 1 - np.floor(np.log10(np.abs(exact)))
        up, down = 10 ** places.clip(0), 10 ** (-places).clip(0)
        short = np.rint(exact * up / down) * down / up
        with np.errstate(over="ignore"):
            same = short.astype(dtype) == exact
        wide[left[same]], left = short[same], left[~same]
    return wide


def _meaning(text: str) -> Value:
    number = parse_number(text)
    if number is not None:
        return number
    return {"true": True, "false": False}.get(text.strip().lower(), text)


def non_numbers(values: Iterable[Value]) -> list[str]:
    """List the text that is neither a number nor a word for missing."""
    return [
        value
        for value in values
        if isinstance(value, str)
        and parse_number(value) is None
        and value.strip().lower() not in MISSING_NUMBER_TEXT
    ]
