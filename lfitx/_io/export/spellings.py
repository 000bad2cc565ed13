"""The other forms in which a category may reach an exported program."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time, timedelta

import numpy as np

from lfitx._core import cells, times
from lfitx._core.attributes import Categories
from lfitx._core.cells import Value

_DATE = re.compile(r"(\d{4}-\d\d-\d\d)( 00:00:00)?")


def spellings(attribute: Categories) -> dict[Value, Value]:
    """Map each other form to the category that ``predict`` takes it for.

    Text in the keys stands only for a cell of text, and a number or boolean only for a typed cell.
    """
    values = attribute.values
    forms = [form for value in values for form in _forms(value)] + [*attribute.widened]
    known, places = set(values), zip(forms, attribute.find(forms), strict=True)
    return {form: values[code] for form, code in places if code is not None and form not in known}


def moments(attribute: Categories) -> dict[Value, tuple[str, str]]:
    """Give each category that is a date or a time of day its kind and its ISO text.

    A database may hold these in a type of its own, and so forget how they were spelled. Two
    spellings of one moment could not be told apart then, and are left out.
    """
    values = attribute.values
    kind, numbers = times.kind_of(values), times.as_numbers(values)
    if numbers is None or kind not in ("dates", "times of day"):
        return {}
    pairs = ((value, x) for value, x in zip(values, numbers, strict=True) if not np.isnan(x))
    found = {value: _date(str(value), x) if kind == "dates" else _time(x) for value, x in pairs}
    counts = Counter(found.values())
    name = "moment" if kind == "dates" else "time"
    return {value: (name, str(each)) for value, each in found.items() if counts[each] == 1}


def _date(text: str, years: float) -> datetime:
    """Only ISO text is sure to keep its time zone and its fractions of a second."""
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    start, end = (datetime(int(years) + later, 1, 1) for later in (0, 1))
    return start + timedelta(seconds=round((end - start).total_seconds() * (years % 1)))


def _time(hours: float) -> time:
    return (datetime.min + timedelta(hours=hours)).time()


def _forms(value: Value) -> Iterator[Value]:
    if isinstance(value, float) and abs(value) < 2**24:
        yield cells.plain(np.float32(value))
    elif isinstance(value, str):
        if date := _DATE.fullmatch(value):
            yield from (date[1], f"{date[1]} 00:00:00")
        elif (word := value.strip().lower()) in ("true", "false"):
            yield word == "true"
        elif (number := cells.parse_number(value)) is not None:
            yield number
