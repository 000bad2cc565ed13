"""Recognize dates, durations and times of day by their text, and put them on a number line.

pandas reads the dates. This module only says which columns to give it, and whether the day or the
month comes first.
"""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import lru_cache
from itertools import filterfalse
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

UNITS = {"dates": "years", "durations": "days", "times of day": "hours"}

_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?"
_STAMP = re.compile(rf"(?P<day>.*?)(?:,?[ T](?P<clock>{_CLOCK}.*))?", re.DOTALL)
_DURATION = re.compile(rf"(-?\d+ days?,? \+?)?{_CLOCK}")
_TIME_OF_DAY = re.compile(rf"{_CLOCK}( ?[AP]M)?", re.IGNORECASE)
# pandas would also read "May", "1.2.3" and "20-29" as dates. A whole date names its year.
_WHOLE_DATE = re.compile(
    r"\d{4}-\d\d|\d{4}([-/. ])\d\d?\1\d\d?|\d\d?([-/. ])\d\d?\2(\d\d){1,2}"
    r"|(?=.{,40}$)(?=.*[A-Za-z]{3})(?=.*(\d{4}|\d\D+\d\d$))[-/.,\w ]+"
)
_DAY_AND_MONTH = r"^(\d\d?)[-/. ](\d\d?)[-/. ]\d"
# What systems write for "no date": nothing but zeros, a spreadsheet's day zero, or the last day.
_NO_DATE = re.compile(
    r"[-/.:0 ?]*|(1899-12-3[01]|0?1/0?0/1900|0001-01-01|9999-12-31|12/31/9999)( .*)?"
    r"|#?n/?a|na[nt]|null|none",
    re.IGNORECASE,
)
_MOST_ODD = 0.1
_LAST_SHORT_YEAR = 2040
_YEARS = (1678, 2261)  # Every version of pandas can hold these.
_SAMPLE = 100
_DAY = pd.Timedelta(days=1)
_SOME_DAY = "2000-01-01"
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
_SPREADSHEET_DAYS = range(61, 100_000)


def kind_of(values: Sequence[object]) -> str | None:
    """Give the key of ``UNITS`` that a column's distinct values belong to, if any.

    Dates may have a few odd values among them, such as 0 or "TBD".
    """
    sample: list[Any] = [x for x in values[:: len(values) // _SAMPLE + 1] if x is not None]
    if not sample or not all(isinstance(text, str) for text in sample):
        return None
    for kind, form in (("times of day", _TIME_OF_DAY), ("durations", _DURATION)):
        if all(map(form.fullmatch, sample)):
            return kind
    days, odd = [], 0
    for text in filterfalse(_NO_DATE.fullmatch, sample):
        if _WHOLE_DATE.fullmatch(day := _parts(text)[0]):
            days.append(day)
        elif (odd := odd + 1) > _MOST_ODD * len(sample):
            return None
    is_dated = days and _parsed(pd.Series(days)).count() >= (1 - _MOST_ODD) * (len(days) + odd)
    return "dates" if is_dated else None


def as_numbers(values: Sequence[object]) -> NDArray[np.float64] | None:
    """Measure them in their unit, with NaN for the odd values among dates.

    Dates such as 01/02/2024 could mean two days, and give None.
    """
    kind = kind_of(values)
    if kind is None or kind == "dates":
        return None if kind is None else _years(tuple(values))
    texts: pd.Series = pd.Series(list[Any](values), dtype=object)
    if texts.str.contains("[Mm]").any():
        spans = _since_midnight(texts)
    else:
        whole = texts.str.replace(r"^(\d+:\d\d)$", r"\1:00", regex=True)
        spans = pd.to_timedelta(whole, errors="coerce")
    numbers = _floats(spans.dt.total_seconds()) / (86_400 if kind == "durations" else 3_600)
    return numbers if (np.isnan(numbers) == texts.isna()).all() else None


def odd_dates(values: Sequence[Any]) -> list[str]:
    """List the values that are no dates, in a column of dates."""
    years = as_numbers(values) if kind_of(values) == "dates" else None
    odd = [] if years is None else [values[at] for at in np.flatnonzero(np.isnan(years)).tolist()]
    return [value for value in odd if value is not None]


def from_day_counts(values: Sequence[Any]) -> list[str] | None:
    """Spell a spreadsheet's counts of days, such as 45356, as dates. Other values give None."""
    if not all(type(value) is int and value in _SPREADSHEET_DAYS for value in values):
        return None
    return [str(_SPREADSHEET_DAY_ZERO + timedelta(days)) for days in values]


def in_order(texts: list[Any]) -> list[Any]:
    """Put dates and times in their true order, whatever their spelling. Leave other values be."""
    numbers = as_numbers(texts)
    return texts if numbers is None else [texts[at] for at in np.argsort(numbers, kind="stable")]


def same_moments(known: Sequence[Any], found: Sequence[Any]) -> dict[Any, str]:
    """Pair each new spelling of a date or a time with the known one. No value may be missing.

    Whole numbers are taken for a spreadsheet's count of days, if the known values are dates.
    """
    kind = kind_of(known)
    written = (kind == "dates" and from_day_counts(found)) or found
    if kind is None or kind != kind_of(written):
        return {}
    ours, theirs = as_numbers(known), as_numbers(written)
    if ours is None or theirs is None:
        return {}
    spelling, exact = dict(zip(ours, known, strict=True)), set(known)
    pairs = zip(found, map(spelling.get, theirs), strict=True)
    return {new: old for new, old in pairs if old is not None and new not in exact}


@lru_cache(maxsize=32)  # Each step of an audit goes through all the columns of dates.
def _years(values: tuple[Any, ...]) -> NDArray[np.float64] | None:
    """Read the days and the clocks apart, since a long column has few distinct ones of each."""
    parts = [_parts(x) if x and not _NO_DATE.fullmatch(x) else ("", None) for x in values]
    codes, spellings = pd.factorize(pd.Series([day for day, _ in parts]))
    days = pd.Series([day if _WHOLE_DATE.fullmatch(day) else "" for day in spellings])
    if (day_first := _is_day_first(days)) is None:
        return None
    dates = _parsed(days, day_first)
    # pandas takes the year 65 for 2065, and moves that limit with the calendar.
    too_late = ~days.str.contains(r"\d{4}") & (dates.dt.year > _LAST_SHORT_YEAR)
    dates = dates.mask(too_late, dates - pd.DateOffset(years=100))
    clocks = _since_midnight(pd.Series([clock or "00:00" for _, clock in parts]))
    moments = dates.take(codes).reset_index(drop=True) + clocks.fillna(pd.Timedelta(0))
    elapsed = moments.dt.day_of_year - 1 + (moments - moments.dt.normalize()) / _DAY
    years = _floats(moments.dt.year + elapsed / (365 + moments.dt.is_leap_year))
    years.flags.writeable = False
    return years


def _parts(text: str) -> tuple[str, str | None]:
    found: Any = _STAMP.fullmatch(text)
    return found["day"], found["clock"]


def _is_day_first(days: pd.Series) -> bool | None:
    """Find the one order of day and month that fits all the dates. None says that none is sure."""
    pairs = days.str.extract(_DAY_AND_MONTH).dropna().astype(int)
    day_first, month_first = (pairs > 12).any().tolist()
    if day_first or month_first:
        return None if day_first and month_first else day_first
    if (pairs[0] == pairs[1]).all():
        return False
    return True if days.str.contains(".", regex=False).any() else None  # As in 01.02.2024.


def _parsed(texts: pd.Series, day_first: bool = False) -> pd.Series:
    # pandas would apply dayfirst to 2024/01/05 too, so the day and the month change places here.
    if day_first:
        texts = texts.str.replace(r"^(\d\d?)([-/. ])(\d\d?)(?=\2\d)", r"\3\2\1", regex=True)
    found = pd.to_datetime(texts, format="mixed", errors="coerce", utc=True)
    return found.where(found.dt.year.between(*_YEARS))


def _since_midnight(clocks: pd.Series) -> pd.Series:
    codes, spellings = pd.factorize(clocks, use_na_sentinel=False)
    moments = _parsed(pd.Series([f"{_SOME_DAY} {clock}" for clock in spellings]))
    return (moments - pd.Timestamp(_SOME_DAY, tz="UTC")).take(codes).reset_index(drop=True)


def _floats(numbers: pd.Series) -> NDArray[np.float64]:
    return np.array(numbers.to_numpy(na_value=np.nan), dtype=np.float64)
