"""What a table's names and words stand for: codes, unstated groups and absent outcomes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from lfitx._core import cells
from lfitx._core.attributes import Intervals
from lfitx._core.cells import Value
from lfitx._core.errors import listing, warn
from lfitx._core.table import Column, Table
from lfitx._population.settings import Settings

_NOT_STATED = re.compile(
    r"(unknown|unspecified|undisclosed|undeclared|unreported|missing|declined|refused|n/a|#n/a"
    r"|null|nan|no answer|no response|not (known|available|applicable)"
    r"|(information )?not (stated|specified|disclosed|reported|provided|given|recorded)( by .*)?"
    r"|(i )?(prefers?|declined?|chose|choose|do not wish|don't wish|did not)( not)?( to)? "
    r"(say|answer|state|disclose|(self.)?identify))"
)
_NO_OUTCOME = frozenset({"na", "n/a", "#n/a", "<na>", "nan", "null"})
_MAYBE_NO_OUTCOME = frozenset(
    {"none", "-", "--", ".", "unknown", "missing", "pending", "withdrawn", "incomplete", "tbd"}
)
_CODE_WORDS = frozenset(
    {"race", "racial", "ethnicity", "ethnic", "religion", "nationality", "caste", "tribe"}
    | {"origin", "country", "language", "code", "cd", "category", "group", "band"}
)
_MEASURE_WORDS = frozenset(
    {"age", "year", "years", "born", "birth", "income", "height", "weight", "bmi", "tenure"}
)
_PERSONAL_WORDS = frozenset(
    {"name", "firstname", "lastname", "fullname", "surname", "forename", "email", "mail", "phone"}
)
_OWNER_WORDS = frozenset(
    {"first", "last", "middle", "given", "family", "full", "e", "address", "number", "applicant"}
    | {"candidate", "employee", "customer", "client", "patient", "student", "person"}
)
_COUNT_NAMES = frozenset({"freq", "frequency", "count", "counts", "n", "headcount"})


def name_words(name: str) -> set[str]:
    """Split a column's name into its words, in lower case."""
    return set(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def is_whole(column: Column) -> bool:
    """Tell whether a column holds whole numbers alone."""
    return column.numeric and not (column.numbers % 1 > 0).any()


def holds_codes(column: Column) -> bool:
    """Tell whether a protected column's numbers name groups, and so must not be cut into ranges."""
    words = name_words(column.name)
    return is_whole(column) and bool(words & _CODE_WORDS) and not words & {"year", "years"}


def holds_names(column: Column) -> bool:
    """Tell whether a column holds people's names or addresses, which are no merit of theirs."""
    words = name_words(column.name)
    named = bool(words & _PERSONAL_WORDS) and words <= _PERSONAL_WORDS | _OWNER_WORDS
    return named and not column.numeric and len(column.values) > cells.FEW_VALUES


def is_first_name(column: Column) -> bool:
    """Tell whether a column holds first names, which many people of one sex share."""
    words = name_words(column.name)
    return holds_names(column) and bool(words & {"first", "firstname", "given", "forename"})


def range_cautions(table: Table, settings: Settings, cut: Iterable[Intervals]) -> Iterator[str]:
    """Warn of whole numbers cut into ranges unasked, unless their name says what they measure."""
    for attribute in cut:
        name = attribute.name
        measured = name_words(name) & _MEASURE_WORDS or settings.bins_given(name)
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
    found = {
        name: [value for value in held if _NOT_STATED.fullmatch(_folded(value))]
        for name, held in values.items()
    }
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


def means_no_outcome(value: Value) -> bool:
    """Tell whether a value is missing, or a word that programs write for a missing one."""
    return value is None or _folded(value) in _NO_OUTCOME


def outcome_cautions(column: Column, good: Iterable[Value]) -> Iterator[str]:
    """Say which words were read as no outcome, and which may be meant so but count as refusals."""
    chosen = cells.locate(good, column.values)
    others = [x for at, x in enumerate(column.values) if x is not None and at not in chosen]
    rows = dict(zip(column.values, np.bincount(column.codes).tolist(), strict=True))
    if blank := [value for value in others if means_no_outcome(value)]:
        yield (
            f"{column.name!r} is written {listing(blank)} in {sum(map(rows.__getitem__, blank)):,} "
            "rows. They were taken to have no outcome, and count in no rate."
        )
    unclear = [value for value in others if _folded(value) in _MAYBE_NO_OUTCOME]
    if unclear and len(others) > len(unclear) + len(blank):
        yield (
            f"The {sum(map(rows.__getitem__, unclear)):,} rows in which {column.name!r} is "
            f"{listing(unclear)} count as unfavorable. If they have no outcome, empty those cells, "
            "and audit again."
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
