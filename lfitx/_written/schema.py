"""Fit attributes to written rules, and tie each name and value to what it stands for.

An attribute comes from the export's own declaration where there is one, else from the table's
column, else from the rules alone. The rules' thresholds and values are then added to it.
"""

import logging
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lfitx._core import cells, times
from lfitx._core.attributes import Attribute, Categories, Intervals
from lfitx._core.cells import Value
from lfitx._core.condition import Condition
from lfitx._core.errors import InputError, LimitError, listing, unknown, warn
from lfitx._core.limits import MAX_CATEGORIES, MAX_COLUMNS
from lfitx._core.table import Column, Table
from lfitx._discretize.columns import Training, fit_categories, fit_numbers
from lfitx._io.export.notation import attribute_name, literal
from lfitx._io.rule_syntax import Written, narrowed

Clause = tuple[Condition, tuple[Condition, ...]]
"""A head and a body, in the terms of fitted attributes."""

_log = logging.getLogger(__name__)


def check_size(rules: Sequence[Written]) -> None:
    """Refuse at once what no table could hold, since fitting it would take minutes."""
    marks: dict[str, set[object]] = {}
    for test in {condition for rule in rules for condition in (rule.head, *rule.body)}:
        marks.setdefault(test.attribute, set()).update({test.value, test.low, test.high} - {None})
    if len(marks) > MAX_COLUMNS:
        raise LimitError(f"They name more than {MAX_COLUMNS:,} columns, which is the limit.")
    if wide := sorted(name for name, found in marks.items() if len(found) > MAX_CATEGORIES):
        raise LimitError(
            f"They name more than {MAX_CATEGORIES:,} values or thresholds for {listing(wide)}, "
            "which is the limit."
        )


def named(
    rules: Sequence[Written], known: Sequence[str] | None, *, strict: bool = True
) -> list[Written]:
    """Give each condition the name of the attribute or column that it means.

    A head may name a target that is not known, as the table need not hold the outcome. Unless
    ``strict``, a body may name such a column too.
    """
    names: dict[str, str] = {}
    heads = {rule.head.attribute for rule in rules}
    for rule in rules:
        for word in (condition.attribute for condition in (rule.head, *rule.body)):
            if word not in names:
                found = _name(word, known or ())
                if strict and found is None and known is not None and word not in heads:
                    raise InputError(f"Line {rule.line:,}: {unknown('column', word, known)}")
                names[word] = attribute_name(word) if found is None else found

    def rename(condition: Condition) -> Condition:
        return replace(condition, attribute=names[condition.attribute])

    return [r._replace(head=rename(r.head), body=tuple(map(rename, r.body))) for r in rules]


def fitted(
    rules: Sequence[Written], declared: Mapping[str, Attribute], frame: pd.DataFrame | None
) -> tuple[dict[str, Attribute], list[Clause]]:
    """Give the attributes that the rules mention, and the rules in their terms."""
    targets = {rule.head.attribute for rule in rules}
    lines: dict[str, dict[Condition, int]] = {}
    for rule in rules:
        for condition in (rule.head, *rule.body):
            lines.setdefault(condition.attribute, {}).setdefault(condition, rule.line)
        for name in targets.intersection(condition.attribute for condition in rule.body):
            raise InputError(
                f"Line {rule.line:,}: {name!r} is tested here, and is also the head of a rule. "
                "Rules do not chain, so a column is either an outcome or a condition."
            )
    attributes: dict[str, Attribute] = {}
    meaning: dict[Condition, Condition] = {}
    for name, conditions in lines.items():
        column = frame[name] if frame is not None and name in frame.columns else None
        attributes[name], meanings = _fit(name, conditions, declared.get(name), column)
        meaning |= meanings
    clauses = [_clause(rule, meaning, attributes[rule.head.attribute]) for rule in rules]
    return attributes, clauses


def widened(attribute: Attribute, frame: pd.DataFrame) -> Attribute:
    """Add to a declared attribute the values of a table that it was not fitted on."""
    if isinstance(attribute, Categories) and attribute.name in frame.columns:
        found = cells.categories(frame[attribute.name])[1]
        places = attribute.locate(found)
        return _with(attribute, [v for v, at in zip(found, places, strict=True) if at is None])
    if isinstance(attribute, Intervals) and attribute.name in frame.columns:
        empty = bool(np.isnan(cells.numbers(frame[attribute.name])).any())
        return replace(attribute, missing=attribute.missing or empty)
    return attribute


def _name(word: str, known: Sequence[str]) -> str | None:
    for name in (attribute_name(word), word):
        if name in known:
            return name
    return _loosely(word, known)


def _loosely(word: str, known: Iterable[Value]) -> str | None:
    """Find the one text that differs from a word only in case, hyphens and spaces."""

    def key(text: str) -> str:
        return re.sub(r"(?<=\w)[-\s]+(?=\w)", "_", text.strip().casefold())

    alike = [text for text in known if isinstance(text, str) and key(text) == key(word)]
    if len(alike) != 1:
        return None
    _log.info("Took %r in the rules for %r.", word, alike[0])
    return alike[0]


def _fit(
    name: str, lines: Mapping[Condition, int], declared: Attribute | None, column: pd.Series | None
) -> tuple[Attribute, dict[Condition, Condition]]:
    attribute = declared
    if attribute is None and any(condition.op == "in" for condition in lines):
        empty = column is not None and bool(np.isnan(cells.numbers(column)).any())
        attribute = Intervals(name, (), empty)
    elif attribute is None:
        attribute = Categories(name, ()) if column is None else fit_categories(Column.of(column))
    if isinstance(attribute, Intervals):
        meaning = {condition: as_range(condition, line) for condition, line in lines.items()}
        attribute = _cut(attribute, list(meaning.values()), column)
    else:
        meaning = as_categories(attribute, lines, known=column is not None)
        if column is None and not attribute.labels and any(c.op == "!=" for c in lines):
            warn(
                f"Without a table, a negation on {name!r} accepts only the other values that the "
                "rules name. Read them with a table that holds all of its values."
            )
        if isinstance(attribute, Categories):
            attribute = _with(attribute, [c.value for c in meaning.values() if c.op != "in"])
    for condition, line in lines.items():
        try:
            attribute.accepted(meaning[condition])
        except InputError as error:
            raise InputError(f"Line {line:,}: {error}") from None
    return attribute, meaning


def as_range(condition: Condition, line: int) -> Condition:
    """On a column that is cut into ranges, ``age(30)`` is the range that holds 30 alone."""
    value = condition.value
    if condition.op == "in" or value is None:
        return condition
    if condition.op == "!=" or isinstance(value, str | bool):
        raise InputError(
            f"Line {line:,}: {condition.attribute!r} is cut into ranges, which "
            f"{literal(condition)} does not fit. Compare it with a number, using > or <=."
        )
    below = math.nextafter(value, -math.inf)
    return Condition(condition.attribute, "in", low=below, high=float(value))


def _cut(
    attribute: Intervals, conditions: Sequence[Condition], column: pd.Series | None
) -> Intervals:
    bounds = {bound for c in conditions for bound in (c.low, c.high) if bound is not None}
    if any(abs(bound) > 1e308 for bound in bounds):
        raise InputError(f"A threshold on {attribute.name!r} is too large to cut at.")
    missing = attribute.missing or any(condition.op != "in" for condition in conditions)
    if bounds <= set(attribute.cuts) and attribute.typical:
        return replace(attribute, missing=missing)
    cuts = tuple(sorted(bounds.union(attribute.cuts)))
    # Each bin needs a typical value. Without rows, the cuts themselves stand in for them.
    known = column is not None and not np.isnan(cells.numbers(column)).all()
    rows = Training(Table.of(pd.DataFrame({attribute.name: column if known else [*cuts, 0.0]})))
    cut = fit_numbers(rows, attribute.name, "auto", cuts)
    assert isinstance(cut, Intervals)
    return replace(cut, missing=missing)


def as_categories(
    attribute: Attribute, lines: Mapping[Condition, int], *, known: bool
) -> dict[Condition, Condition]:
    """Spell each condition's value as the attribute does. ``known``: it has all its values."""
    labels = attribute.labels
    written = list(dict.fromkeys(c.value for c in lines if c.op != "in" and c.value is not None))
    present = [label for label in labels if label is not None]
    dates = times.same_moments(present, written)
    spelled: dict[Value, Value] = {}
    for value, place in zip(written, cells.locate(written, labels), strict=True):
        close = _loosely(value, labels) if place is None and isinstance(value, str) else None
        spelled[value] = labels[place] if place is not None else dates.get(value, close or value)
    absent = [value for value in spelled.values() if value not in labels]
    if len({_kind(value) for value in (*present, *absent)}) > 1:
        if present and _kind(present[0]) is not str:
            stray = next(value for value in absent if _kind(value) is not _kind(present[0]))
            line = next(line for condition, line in lines.items() if condition.value == stray)
            raise InputError(
                f"Line {line:,}: {attribute.name!r} holds values such as {listing(present, 3)}, "
                f"not {stray!r}. A threshold is written as a comparison, such as age > 30."
            )
        spelled = {value: str(label) for value, label in spelled.items()}
    if absent and (labels or known):
        warn(
            f"The rules name {listing(absent, 5)} for {attribute.name!r}, which has no such "
            f"value. Its values are {listing(labels)}."
        )
    return {c: replace(c, value=spelled.get(c.value)) for c in lines}


def _kind(value: Value) -> type:
    return float if type(value) is int else type(value)


def _with(attribute: Categories, values: Iterable[Value]) -> Categories:
    merged = dict.fromkeys((*attribute.values, *values))
    if len(merged) == attribute.size:
        return attribute
    present: list[Any] = [value for value in merged if value is not None]
    if attribute.cuts or not attribute.ordered:
        present.sort(key=lambda value: (isinstance(value, str), value))
    return replace(attribute, values=(*present, *[None] * (None in merged)))


def _clause(rule: Written, meaning: Mapping[Condition, Condition], target: Attribute) -> Clause:
    head = meaning[rule.head]
    if head.op == "!=" or len(target.accepted(head)) > 1:
        raise InputError(
            f"Line {rule.line:,}: a head must state one outcome, and {literal(head)} spans several."
            " The ranges in heads must not overlap."
        )
    # A column may have any number of negations, but only one value or range.
    body: dict[object, Condition] = {}
    for condition in dict.fromkeys(meaning[condition] for condition in rule.body):
        slot = condition if condition.op == "!=" else condition.attribute
        if (first := body.setdefault(slot, condition)) is condition:
            continue
        both = narrowed(first, condition)
        closed = both.low is not None and both.high is not None and both.low >= both.high
        if closed or {first.op, condition.op} != {"in"}:
            raise InputError(
                f"Line {rule.line:,}: no row can meet both {literal(first)} and "
                f"{literal(condition)}. A comma means 'and': for 'or', write two rules."
            )
        body[slot] = both
    return head, tuple(body.values())
