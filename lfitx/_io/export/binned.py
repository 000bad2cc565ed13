"""The clingo and ProbLog exports. Both read facts that Python has already binned.

clingo has no floats, and ProbLog rounds them to 15 places, which would move a value across a cut.
"""

import math
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise

import pandas as pd

from lfitx._core.attributes import Attribute, Intervals
from lfitx._core.cells import Value
from lfitx._core.condition import Condition, interval_text
from lfitx._core.hashes import JoinedHash
from lfitx._core.model import Model, narrowed, summary
from lfitx._core.rule import Rule
from lfitx._io.export.common import fixed_part, heading, rule_comment
from lfitx._io.export.prolog_syntax import constant, number
from lfitx._io.export.table import binned_columns, value_facts

Writer = Callable[[Value], str]

_LARGEST = 2**31 - 1

_ASP_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n"})
_NOT_IN_ASP = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]")
_NOT_IN_PROBLOG = re.compile(r"[\\'\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def asp_text(model: Model) -> str:
    """Write the rules for clingo, with the vote that predicts from them."""
    tests = _Tests(model, _asp_term)
    lines = [heading(model, "A logic program from lfitx, for clingo.")]
    lines += [fixed_part("runtime.lp"), fixed_part("search.lp"), f"program_kind({model.kind}).\n"]
    for index, rule in enumerate(model.rules, start=1):
        lines.append(rule_comment(index, rule))
        lines.append(f"head({index}, {tests.head(rule)}). vote({index}, {rule.vote}).")
        lines.append(f"matches({index}, Row) :- {tests.body(rule)}.")
    lines += ["", *tests.facts(), *_attribute_facts(model)]
    for target in model.schema.targets:
        for rank, code in enumerate(summary(model, target).preference, start=1):
            head = f"{_asp_term(target.name)}, {_asp_term(target.labels[code])}"
            lines.append(f"preference({head}, {rank}).")
    return "\n".join(lines) + "\n"


def problog_text(model: Model) -> str:
    """Write each rule with its confidence as its probability."""
    tests = _Tests(model, _problog_term)
    lines = [heading(model, "A logic program from lfitx, for ProbLog.")]
    lines += [fixed_part("runtime.problog"), f"program_kind({model.kind}).\n"]
    for index, rule in enumerate(model.rules, start=1):
        # A rule that matched no row has no confidence, and no say unless it was never weighed.
        chance = float(rule.vote > 0) if rule.confidence is None else rule.confidence
        lines.append(rule_comment(index, rule))
        lines.append(f"{number(chance)}::outcome(Row, {tests.head(rule)}) :- {tests.body(rule)}.")
    return "\n".join([*lines, "", *tests.facts()]) + "\n"


def asp_facts_text(model: Model, frame: pd.DataFrame) -> str:
    """Write a table for :func:`asp_text`."""
    return _facts_text(model, frame, _asp_term)


def problog_facts_text(model: Model, frame: pd.DataFrame) -> str:
    """Write a table for :func:`problog_text`."""
    return _facts_text(model, frame, _problog_term)


def _facts_text(model: Model, frame: pd.DataFrame, term: Writer) -> str:
    frame = model.schema.rows(frame)
    rows = "".join(f"row({row}).\n" for row in range(1, len(frame) + 1))
    return rows + value_facts(binned_columns(narrowed(model, frame.columns), frame), term)


def _attribute_facts(model: Model) -> Iterator[str]:
    """State each attribute's values and their order, and where each feature comes from."""
    background = model.schema.background
    for attribute in (*model.schema.features, *model.schema.targets):
        name = _asp_term(attribute.name)
        if attribute.name in model.targets:
            yield f"\ntarget({name})."
        else:
            yield f"\nfeature({name})."
            columns = attribute.columns
            if background is not None and background.defines(columns):
                columns = (*columns, *background.reads)
                yield f"computed({name})."
            yield from (f"reads({name}, {_asp_term(column)})." for column in columns)
        if isinstance(attribute, JoinedHash):
            combinations = math.prod(part.size for part in attribute.parts)
            yield from [f"incomplete({name})."] * (attribute.size < combinations)
        labels = [_asp_term(label) for label in attribute.labels]
        yield from (f"domain({name}, {label})." for label in labels)
        yield from (f"rank({name}, {labels[code]}, {code + 1})." for code in attribute.ranked or ())
        if attribute.name not in model.targets:
            yield from (f"spans({name}, {labels[x]}, {ends})." for x, ends in _spans(attribute))


def _spans(attribute: Attribute) -> Iterator[tuple[int, str]]:
    """Give the least and the greatest whole number of each bin, or of each number as a category.

    Where there is no whole number, the two on either side stand for it.
    """
    ends: dict[int, tuple[int, int]] = {}
    if isinstance(attribute, Intervals):
        for code, (low, high) in enumerate(pairwise((-_LARGEST - 1, *attribute.cuts, _LARGEST))):
            ends[code] = math.floor(low) + 1, math.floor(high)
    else:
        for code, label in enumerate(attribute.labels):
            if isinstance(label, int | float) and not isinstance(label, bool):
                ends[code] = math.ceil(label), math.floor(label)
    for code, pair in ends.items():
        yield code, ", ".join(str(min(max(x, -_LARGEST), _LARGEST)) for x in sorted(pair))


class _Tests:
    """Writes heads and bodies, and remembers the tests that several values pass."""

    def __init__(self, model: Model, term: Writer) -> None:
        self._schema = model.schema
        self._term = term
        self._accepted: dict[str, list[Value]] = {}
        self._goal = cache(self._write_goal)

    def head(self, rule: Rule) -> str:
        (label,) = self._labels(rule.head)
        return f"{self._term(rule.head.attribute)}, {self._term(label)}"

    def body(self, rule: Rule) -> str:
        return ", ".join(map(self._goal, rule.body)) or "row(Row)"

    def facts(self) -> Iterator[str]:
        for test, labels in self._accepted.items():
            yield from (f"accepts({test}, {self._term(label)})." for label in labels)

    def _labels(self, condition: Condition) -> list[Value]:
        attribute = self._schema.attribute(condition.attribute)
        labels = attribute.labels
        return [labels[code] for code in attribute.accepted(condition)]

    def _write_goal(self, condition: Condition) -> str:
        name, labels = self._term(condition.attribute), self._labels(condition)
        if condition.op == "!=":
            test = f"{name}, other_than({self._term(condition.value)})"
        elif len(labels) > 1:
            test = f"{name}, {self._term(interval_text(condition.low, condition.high))}"
        else:
            return f"value(Row, {name}, {self._term(labels[0])})"
        self._accepted[test] = labels
        return f"meets(Row, {test})"


def _is_text(value: Value) -> bool:
    """Floats, and integers that clingo would wrap round, are written as text."""
    return isinstance(value, str | float) or (value is not None and abs(value) >= 2**31)


def _asp_term(value: Value) -> str:
    if not _is_text(value):
        return constant(value)
    if _NOT_IN_ASP.search(str(value)):
        return f"code_points({','.join(str(ord(character)) for character in str(value))})"
    return f'"{str(value).translate(_ASP_ESCAPES)}"'


def _problog_term(value: Value) -> str:
    if not _is_text(value):
        return constant(value)
    # ProbLog misreads an atom that ends in an escaped backslash, and drops quotes at its ends.
    return "'" + _NOT_IN_PROBLOG.sub(lambda match: f"\\u{ord(match[0]):04x}", str(value)) + "'"
