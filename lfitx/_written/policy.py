"""A policy: rules that each demand an outcome of every row that they match.

No vote is taken, and a condition means just what it says of the raw cell. So a head may be a
range or a negation, and one rule may test a column that another demands.
"""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lfitx._core import cells, storage
from lfitx._core.attributes import Attribute, Categories
from lfitx._core.cells import Flags, Floats, Value
from lfitx._core.condition import Condition, number_text, value_text
from lfitx._core.errors import InputError, unknown
from lfitx._core.files import PathLike
from lfitx._core.hashes import Clusters, JoinedHash
from lfitx._core.model import Model, is_compact
from lfitx._core.schema import Schema
from lfitx._core.text import printable
from lfitx._io.rule_syntax import Written, narrowed
from lfitx._written import schema as written_schema
from lfitx._written.exported import as_written, read_text
from lfitx._written.files import is_model, reading


@dataclass(frozen=True)
class Policy:
    """``declared`` is the schema of the program that the rules came from, if there was one."""

    rules: tuple[Written, ...]
    declared: Schema

    @property
    def hashes(self) -> dict[str, Attribute]:
        """The attributes that are no column, but are computed from several."""
        return {x.name: x for x in self.declared.features if isinstance(x, Clusters | JoinedHash)}

    @property
    def outcomes(self) -> list[str]:
        """The columns of which the rules demand a value."""
        return list(dict.fromkeys(rule.head.attribute for rule in self.rules))

    @property
    def tests(self) -> dict[str, dict[Condition, int]]:
        """For each attribute, the conditions on it with the first line of each."""
        found: dict[str, dict[Condition, int]] = {}
        for rule in self.rules:
            for condition in (rule.head, *rule.body):
                found.setdefault(condition.attribute, {}).setdefault(condition, rule.line)
        return found

    def named(self, columns: Iterable[str], *, strict: bool = True) -> "Policy":
        """Spell the names as these columns do. Only if ``strict`` must each be among them."""
        known = list(dict.fromkeys([*columns, *self.hashes]))
        rules = written_schema.named(self.rules, known, strict=strict)
        for rule in rules if strict else ():
            if rule.head.attribute not in known:
                raise InputError(
                    f"Line {rule.line:,}: {unknown('column', rule.head.attribute, known)}"
                )
        return replace(self, rules=tuple(rules))

    def respelled(self, meaning: Mapping[Condition, Condition]) -> "Policy":
        """Put in place of each condition the one that it means, and drop repeated rules."""
        rules = [
            rule._replace(head=meaning[rule.head], body=tuple(meaning[c] for c in rule.body))
            for rule in self.rules
        ]
        distinct: dict[object, Written] = {}
        for rule in rules:
            _check_body(rule)
            distinct.setdefault((rule.head, frozenset(rule.body)), rule)
        return replace(self, rules=tuple(distinct.values()))

    def text(self, rule: Written) -> str:
        """Write a rule for people."""
        hashes = self.hashes
        tests = (
            hashes[c.attribute].describe(c) if c.attribute in hashes else condition_text(c)
            for c in rule.body
        )
        return f"{condition_text(rule.head)} if {' and '.join(tests) or 'always'}"


def open_policy(source: PathLike | Model) -> Policy:
    """Take a policy from a file of rules, a stored model or a program."""
    if isinstance(source, Model):
        return _policy(as_written(source), source)
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"A policy is the path of a rule file or a Program, got {type(source).__name__}."
        )
    if is_model(source):
        return open_policy(storage.read(source, Model))
    with reading(source) as text:
        rules, earlier, _ = read_text(text, Model)
        written_schema.check_size(rules)
        return _policy(rules, earlier)


def spelled(
    name: str, lines: Mapping[Condition, int], values: Sequence[Value]
) -> dict[Condition, Condition]:
    """Tie the values that some conditions name to those of a column."""
    return written_schema.as_categories(Categories(name, tuple(values)), lines, known=bool(values))


def accepts(condition: Condition, values: Sequence[Value]) -> Flags:
    """Flag the values that meet a condition. A negation accepts all others, the missing one too."""
    if condition.op == "in":
        numbers = (cells.parse_number(x) if isinstance(x, str) else x for x in values)
        return accepts_numbers(condition, np.array(list(numbers), dtype=np.float64))
    equal = np.array([value == condition.value for value in values], dtype=bool)
    return equal if condition.op == "=" else ~equal


def accepts_numbers(condition: Condition, numbers: Floats) -> Flags:
    """Flag the numbers that meet a condition. NaN is the missing value."""
    if condition.op == "in":
        low = -math.inf if condition.low is None else condition.low
        high = math.inf if condition.high is None else condition.high
        return (low < numbers) & (numbers <= high)
    equal = np.isnan(numbers) if condition.value is None else numbers == condition.value
    return equal if condition.op == "=" else ~equal


def condition_text(condition: Condition) -> str:
    """Write a condition, with ``>=`` and ``<`` where the policy had them."""
    return f"{printable(condition.attribute)} {demand_text(condition)}"


def demand_text(condition: Condition) -> str:
    """Write what a condition asks of its column, such as ``>= 18``."""
    if condition.op != "in":
        return f"{condition.op} {printable(value_text(condition.value))}"
    ends = [(condition.low, ">", ">="), (condition.high, "<=", "<")]
    return " and ".join(_bound_text(cut, *signs) for cut, *signs in ends if cut is not None) or (
        "is any number"
    )


def _bound_text(cut: float, sign: str, sign_above: str) -> str:
    """``>= 18`` is held as a cut at the float just below 18, which takes far more digits."""
    own, above = number_text(cut), number_text(math.nextafter(cut, math.inf) + 0.0)
    return f"{sign_above} {above}" if len(above) + 4 < len(own) else f"{sign} {own}"


def _check_body(rule: Written) -> None:
    """Refuse a rule that no row could match, since every table would pass it."""
    seen: dict[str, list[Condition]] = {}
    for condition in rule.body:
        for earlier in seen.setdefault(condition.attribute, []):
            if exclusive(earlier, condition):
                raise InputError(
                    f"Line {rule.line:,}: no row can meet both {condition_text(earlier)} and "
                    f"{condition_text(condition)}. A comma means 'and': for 'or', write two rules."
                )
        seen[condition.attribute].append(condition)


def exclusive(first: Condition, second: Condition) -> bool:
    """Tell whether no value can meet both of two conditions on one column."""
    if first.op == second.op == "in":
        both = narrowed(first, second)
        return both.low is not None and both.high is not None and both.low >= both.high
    one, other = (first, second) if first.op == "=" else (second, first)
    return one.op == "=" and not accepts(other, [one.value])[0]


def _policy(rules: Sequence[Written], program: Model | None) -> Policy:
    if program is not None and is_compact(program):
        raise InputError(
            "A compact program's rules only add points, so none of them demands an outcome and "
            "they are no policy. Compare its predictions instead, as find_disagreement does."
        )
    if not rules:
        raise InputError("The policy holds no rule. One looks like: approved(yes) :- veteran(yes).")
    return Policy(tuple(rules), Schema((), ()) if program is None else program.schema)
