"""What a table's names and words stand for: codes, unstated groups and absent outcomes."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from lfitx._core import cells
from lfitx._core.attributes import Intervals
from lfitx._core.cells import Flags, Value
from lfitx._core.errors import listing, warn
from lfitx._core.names import name_words
from lfitx._core.table import Column, Table
from lfitx._population.settings import Settings

# The words of "Race Not Available" or "Information not provided by applicant" that add nothing.
_FILLER = re.compile(
    r"\b(race|sex|gender|ethnicity|age|information|info|data|i|is|to|my)\b| by .*|[()]"
)
_NOT_STATED = re.compile(
    r"unk|unknown|un(specified|disclosed|declared|reported|recorded|determined|available|answered)"
    r"|missing|blank|withheld|refused|n/a|#n/a|null|nan|none (given|stated|specified|provided)"
    r"|no|no (answer|response|reply|co.?applicant)|free form text only|do(n't| not) know"
    r"|not (known|available|applicable|stated|specified|disclosed|reported|provided|given|recorded"
    r"|collected|indicated|declared|answered|asked|identified)|declined?"
    r"|((would )?(prefers?|rather)|declined?|refused?|cho+ses?|(do|did|does)(n't| not)"
    r"( wish| want)?)( not)? (say|answer|state|respond|specify|disclose|provide|(self.)?identify)"
)
_NO_AGE = ("999", "8888", "9999")
_NOTHING = frozenset({"na", "n/a", "#n/a", "<na>", "nan", "null", "not applicable"})
_UNDECIDED = re.compile(
    r"\b(pending|withdrawn|withdrew|incomplete(ness)?|undecided|unknown|missing|tbd|awaiting"
    r"|cancell?ed|on hold|no decision|in (progress|process)|(in|under) review|loan purchased"
    r"|purchased loan)\b|^(open|none|--?|\.)$"
)
# In the United States' mortgage files these codes are withdrawn, incomplete and bought-in loans.
_UNDECIDED_CODES = {"action taken": {4, 5, 6}}
_CODE_WORDS = frozenset(
    {"race", "racial", "ethnicity", "ethnic", "religion", "nationality", "caste", "tribe"}
    | {"origin", "country", "language", "code", "cd", "category", "group", "band"}
)
_MEASURE_WORDS = frozenset(
    {"age", "year", "years", "born", "birth", "income", "height", "weight", "bmi", "tenure"}
)
_COUNT_NAMES = frozenset({"freq", "frequency", "count", "counts", "n", "headcount"})


def is_whole(column: Column) -> bool:
    """Tell whether a column holds whole numbers alone."""
    return column.numeric and not (column.numbers % 1 > 0).any()


def holds_codes(column: Column) -> bool:
    """Tell whether a protected column's numbers name groups, and so must not be cut into ranges."""
    words = set(name_words(column.name))
    return is_whole(column) and bool(words & _CODE_WORDS) and not words & {"year", "years"}


def range_cautions(table: Table, settings: Settings, cut: Iterable[Intervals]) -> Iterator[str]:
    """Warn of whole numbers cut into ranges unasked, unless their name says what they measure."""
    for attribute in cut:
        name = attribute.name
        measured = _MEASURE_WORDS.intersection(name_words(name)) or settings.bins_given(name)
        if is_whole(table[name]) and not measured:
            yield (
                f"The whole numbers of {name!r} were cut into the ranges "
                f"{listing(attribute.labels)}. If they are codes for groups, a range can hide a "
                f"group that fares badly: read the column as text (--type {name}=text), and run "
                "again."
            )


def count_cautions(table: Table, settings: Settings) -> Iterator[str]:
    """Warn of a column that seems to say how many people each row stands for."""
    if settings.count is not None or settings.person is not None:
        return
    for name in (*table.features, *table.ids):
        if name.lower() in _COUNT_NAMES and is_whole(table[name]) and name not in settings.keep:
            yield (
                f"Each row was counted as one person. If {name!r} says how many people a row "
                "stands for, name it with count= (--count), and audit again."
            )


def unstated_values(columns: Iterable[Column], asked: Any) -> dict[str, list[Value]]:
    """Give each protected column's values that mean "not stated", by ``unknown`` or by their words.

    ``asked`` holds values for every column, or maps a column's name, or None for all, to them.
    """
    values = {column.name: column.values for column in columns}
    found = {name: _unstated(name, held) for name, held in values.items()}
    scopes = asked.items() if isinstance(asked, Mapping) else [(None, asked)]
    for scope, given in scopes:
        names = list(values) if scope is None else [scope]
        for wanted in filter(lambda value: value is not None, as_values(given)):
            matches = {name: _spellings(wanted, values[name]) for name in names}
            if not any(matches.values()):
                warn(
                    f"No row of {listing(names)} holds the unknown value {wanted!r}. "
                    f"The values are {listing(v for name in names for v in values[name])}."
                )
            for name in names:
                found[name] += matches[name]
    return found


def _unstated(name: str, values: Sequence[Value]) -> list[Value]:
    codes: Sequence[str] = _NO_AGE if "age" in name_words(name) else ()
    if {"m", "f"} <= set(map(_folded, values)):
        codes = ("u",)
    return [x for x in values if str(x).lower() in codes or means_not_stated(x)]


def means_not_stated(value: Value) -> bool:
    """Read "Unknown/Declined" and "Other or unknown", but not "Hispanic, race unknown"."""
    text = _folded(value)
    parts = re.split(r"(?<!\bn)/|,| or | - ", _FILLER.sub("", text.replace("\u2019", "'")))
    said = {" ".join(part.split()) for part in parts} - {"", "other"}
    return bool(said) and text != "no" and all(map(_NOT_STATED.fullmatch, said))


def means_nothing(value: Value) -> bool:
    """Tell whether a value is missing, or a word that programs write for a missing one."""
    return value is None or _folded(value) in _NOTHING


def undecided_values(column: Column, good: Iterable[Value]) -> tuple[Value, ...]:
    """Give the outcomes that are no decision, such as "pending".

    Where no other outcome is bad, they are the bad ones, as "withdrawn" is beside "graduated".
    """
    chosen = cells.locate(good, column.values)
    others = [x for at, x in enumerate(column.values) if at not in chosen and not means_nothing(x)]
    codes = _UNDECIDED_CODES.get(" ".join(name_words(column.name)), set())
    found = [
        value
        for value in others
        if value in codes or (_UNDECIDED.search(_folded(value)) and not _is_refusal(value))
    ]
    return tuple(found) if len(found) < len(others) else ()


def _is_refusal(value: Value) -> bool:
    return bool(re.search(r"denied|rejected|declined|refused|offer|\bnot ", _folded(value)))


def outcome_notes(column: Column, known: Flags) -> Iterator[str]:
    """Count the rows whose outcome is a word for no decision."""
    codes, rows = np.unique(column.codes[~known], return_counts=True)
    counts = {column.values[code]: count for code, count in zip(codes, rows, strict=True)}
    counts.pop(None, None)
    if counts:
        yield (
            f"{column.name!r} is {listing(counts)} in {sum(counts.values()):,} of the rows, "
            "which is no decision, so they count in no rate."
        )


def as_values(option: Any) -> list[Value]:
    """Read an option that takes one value or several."""
    several = isinstance(option, Iterable) and not isinstance(option, str)
    return [cells.plain(value) for value in (option if several else [option])]


def _spellings(wanted: Value, values: tuple[Value, ...]) -> list[Value]:
    (code,) = cells.locate([wanted], values)
    alike = [value for value in values if _folded(value) == _folded(wanted) != ""]
    return alike if code is None else [values[code], *alike]


def _folded(value: Value) -> str:
    return " ".join(value.replace("_", " ").lower().split()) if isinstance(value, str) else ""
