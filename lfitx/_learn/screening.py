"""Spot the columns that would spoil a program in silence: ids, copies and misread text."""

import re
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from numbers import Real
from uuid import UUID

import numpy as np
import pandas as pd

from lfitx._core import cells
from lfitx._core.errors import InputError, flags, listing
from lfitx._core.limits import MAX_CATEGORIES
from lfitx._core.names import name_words
from lfitx._core.table import Column
from lfitx._io.read.numerals import parse
from lfitx._io.read.spellings import lookalikes

_FEWEST_ID_ROWS = 20
_ID_NAME = re.compile(r"(?i:(^|[\W_])id)$|[a-z](Id|ID)$")
_NUMBERING = frozenset({"number", "num", "no", "nr", "nbr", "ref", "reference", "key", "uid"})


def is_id(column: Column) -> bool:
    """Tell whether a column is an id."""
    series = column.series
    named = bool(_ID_NAME.search(column.name))
    # "Loan number" may count loans, so such a name alone makes no allowance for repeats.
    numbered = bool(_NUMBERING.intersection(name_words(column.name)[-1:]))
    if len(series) < _FEWEST_ID_ROWS:
        named = named or column.name.lower().endswith("name")
        return named and len(series) > 2 and series.is_unique
    slack = 0.5 if named else 0.05
    if not column.numeric:
        filled = int(series.notna().sum())
        return filled >= _FEWEST_ID_ROWS and _repeats(column) <= slack * filled
    if _is_infinite(column):
        return False
    values = column.numbers
    if series.iloc[: len(series) // 10 + 100].dropna().duplicated().sum() > slack * len(series):
        return False  # A head full of repeats settles it cheaply.
    values = values[~np.isnan(values)]
    if len(values) < (1 - slack) * len(series) or (values != np.rint(values)).any():
        return False
    gaps = np.diff(np.unique(values))
    repeats = len(values) - len(gaps) - 1
    if repeats > slack * len(values):
        return False
    # A counter takes even steps, unless rows were sampled. Then it is still so dense that a
    # measurement would have repeated itself about ten times.
    even = bool((gaps == gaps.min()).mean() >= 0.9)
    return named or numbered or even or (not repeats and gaps.sum() <= len(values) ** 2 / 20)


def check_cells(columns: Sequence[Column], kept: Collection[str], ids: Collection[str]) -> None:
    """Refuse, all at once, the columns of numbers that hold a few words or an infinity."""
    free = [column for column in columns if column.name not in kept]
    worded = {column.name: words for column in free if (words := _stray_words(column))}
    infinite = [column.name for column in free if _is_infinite(column)]
    crowded = [
        column.name
        for column in free
        if not column.numeric and column.name not in (*ids, *worded)
        if len(column.values) > MAX_CATEGORIES
    ]
    # Alone, these are refused later, and only by work that cannot take them.
    if not worded and len(infinite) + bool(crowded) < 2:
        return
    lines = [f"Column {n!r} holds numbers, but also {listing(x, 3)}." for n, x in worded.items()]
    lines += [f"Column {name!r} holds an infinite number." for name in infinite]
    lines += [f"Column {name!r} has over {MAX_CATEGORIES:,} distinct values." for name in crowded]
    names = [*worded, *infinite, *crowded]
    lines.append(
        f"Correct those cells, or add {flags('--ignore', names)} (in Python, ignore={names})."
    )
    if worded:
        lines.append(
            "To use a column's numbers and words as categories, name it in keep= (--keep)."
        )
    if infinite:
        typed = flags("--type", (f"{name}=number" for name in infinite))
        lines.append(f"To read a file's infinite numbers as missing, add {typed}.")
    raise InputError("\n".join(lines))


def order_doubts(features: Sequence[Column]) -> list[str]:
    """Name the features whose values have an order that rules will not see."""
    lost: dict[str, list[Column]] = {}
    for column in features:
        if not column.numeric and len(column.values) > 2 and (kind := _ordered_kind(column)):
            lost.setdefault(kind, []).append(column)
    return [
        f"The {kind} in {listing((column.name for column in columns), 100)} count as categories, "
        "so rules cannot say that one is greater or later than another, and a new one meets no "
        f"condition.{time_hint(columns) or ' To cut them into ranges, make them plain numbers.'}"
        for kind, columns in lost.items()
    ]


def time_hint(columns: Sequence[Column]) -> str:
    """Say how to turn the dates and durations among these columns into measurements."""
    timed = [column for column in columns if column.time_kind]
    if not timed:
        return ""
    hint = f" To cut {listing(column.name for column in timed)} into ranges, make them numbers"
    if readable := [f"{one.name}=number" for one in timed if one.moments is not None]:
        hint += f", as {flags('--type', readable)} does for a file"
    return hint + "."


def numeral_doubts(column: Column) -> Iterator[str]:
    """Warn of numbers kept as text, in a frame that did not come from ``read_table``."""
    if _is_loose_text(column):
        texts = _texts(column)
        strays = cells.non_numbers(texts)
        codes = not strays and len(set(map(len, texts))) == 1
        if not codes and all(parse(text.strip()) for text in texts):
            yield (
                f"Column {column.name!r} is text such as {listing(strays[:1] or texts[:1])}, so "
                f"its {len(texts):,} values count as categories. Convert it to numbers, "
                "or name the column in keep= (--keep) to use its values as categories."
            )


def spelling_doubts(column: Column) -> Iterator[str]:
    """Warn of one value in several spellings, which ``read_table`` would have merged."""
    for group, _ in lookalikes(_texts(column))[:1]:
        yield (
            f"Column {column.name!r} holds {listing(group, 4)}, which count as different values. "
            "If they are one, give them one spelling."
        )


def check_precision(series: pd.Series) -> None:
    """Refuse whole numbers that differ, but are one number as floats."""
    if series.dtype.kind in "iu" and (np.abs(cells.numbers(series)) >= 2**53).any():
        distinct = series.dropna().drop_duplicates()
        if not distinct.astype(float).is_unique:
            raise InputError(
                f"Column {series.name!r} holds whole numbers too large to tell apart as "
                "measurements. Subtract a constant, or make it text to use them as categories."
            )


def is_copy(feature: Column, target: Column) -> bool:
    """Tell whether a feature equals the target, or is the target under other labels."""
    size = len(target.values)
    if 2 * size > len(target.codes):  # Nearly unique columns relabel each other by chance.
        return feature.series.equals(target.series)
    if feature.numeric and len(cells.categories(feature.series.iloc[:200])[1]) > size:
        return False  # This spares listing the values of a measurement.
    if len(feature.values) != size:
        return False
    labels = np.empty(size, dtype=np.int32)
    labels[feature.codes] = target.codes
    return np.array_equal(labels[feature.codes], target.codes)


def _texts(column: Column) -> list[str]:
    return [] if column.numeric else [value for value in column.values if isinstance(value, str)]


def _is_loose_text(column: Column) -> bool:
    """Tell whether a column has many spellings, which nobody declared to be categories."""
    return not cells.is_categorical(column.series) and len(_texts(column)) > cells.FEW_VALUES


def _stray_words(column: Column) -> list[str]:
    strays = cells.non_numbers(_texts(column)) if _is_loose_text(column) else []
    return strays if 10 * len(strays) <= len(_texts(column)) else []


def _is_infinite(column: Column) -> bool:
    series = column.series
    return series.dtype.kind == "f" and np.isinf(series.to_numpy(float, na_value=np.nan)).any()


def _ordered_kind(column: Column) -> str | None:
    if column.time_kind:
        return column.time_kind
    if cells.is_categorical(column.series):
        many = len(column.values) > cells.FEW_VALUES
        return "numbers" if many and any(type(v) is float for v in column.values) else None
    first = column.series.iloc[int(column.codes.argmin())]
    ordinary = isinstance(first, str | bytes | bool | np.bool_ | Real | Decimal | UUID)
    return None if ordinary else f"values of type {type(first).__name__}"


def _repeats(column: Column) -> int:
    distinct = len(column.values) - (None in column.values)
    return int((column.codes < distinct).sum()) - distinct
