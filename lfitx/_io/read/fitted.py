"""Read a table in the terms of the one that a program was learned from.

Each file is typed and tidied alone, so two files can disagree on what is a number, or on which
spelling of a word to keep.
"""

from typing import Any

import pandas as pd

from lfitx._core import cells, times
from lfitx._core.attributes import Categories, Intervals
from lfitx._core.errors import warn
from lfitx._core.schema import Schema
from lfitx._io.read.grid import Kind
from lfitx._io.read.spellings import lookalikes

_YEARS = (1900, 2100)
_DAYS_BY_1927 = 10_000


def pinned_types(schema: Schema) -> dict[str, Kind]:
    """Name the features with categories that a file would lose: ``007``, or 0 in dates."""
    reads = {} if schema.background is None else schema.background.reads
    texts: dict[str, Kind] = {name: "text" for name, kind in reads.items() if kind == "text"}
    return texts | {
        feature.name: "text"
        for feature in schema.features
        if isinstance(feature, Categories)
        and (any(map(_is_numeral, feature.values)) or times.odd_dates(feature.values))
    }


def _is_numeral(value: cells.Value) -> bool:
    return isinstance(value, str) and cells.parse_number(value) is not None


def respelled(frame: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """Give words and dates the spelling that the schema knows them by, with a warning."""
    frame = schema.spelled(frame)
    for attribute in (*schema.features, *schema.targets):
        if isinstance(attribute, Intervals) and attribute.name in frame:
            frame = _in_years(frame, attribute)
        if not isinstance(attribute, Categories) or attribute.name not in frame:
            continue
        known = {value for value in attribute.values if isinstance(value, str)}
        values = [v for v in cells.categories(frame[attribute.name])[1] if v is not None]
        found = {value for value in values if isinstance(value, str)}
        changes = {} if known.issuperset(values) else times.same_moments(sorted(known), values)
        for group, one_word in lookalikes(sorted(known | found)):
            if one_word and len(fitted := known.intersection(group)) == 1:
                changes.update(dict.fromkeys(set(group) - known, fitted.pop()))
        if changes:
            examples = ", ".join(f"{old!r} as {new!r}" for old, new in sorted(changes.items())[:3])
            warn(f"Column {attribute.name!r} is spelled otherwise in the program. Read {examples}.")
            column = [changes.get(cell, cell) for cell in frame[attribute.name].tolist()]
            frame = cells.with_column(frame, attribute.name, column)
    return frame


def _in_years(frame: pd.DataFrame, attribute: Intervals) -> pd.DataFrame:
    """Turn a spreadsheet's counts of days into years, if the program saw nothing but years."""
    name, seen = attribute.name, attribute.typical
    if not seen or not all(_YEARS[0] < number < _YEARS[1] for number in seen):
        return frame
    days: list[Any] = [value for value in cells.categories(frame[name])[1] if value is not None]
    dates = times.from_day_counts(days)
    if not dates or days[0] < _DAYS_BY_1927 or (years := times.as_numbers(dates)) is None:
        return frame
    warn(f"The program knows {name!r} in years. Read {days[0]} as a spreadsheet's {dates[0]}.")
    return cells.with_column(frame, name, frame[name].map(dict(zip(days, years, strict=True))))
