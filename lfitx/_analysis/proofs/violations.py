"""Whether a program obeys a policy on every possible row.

The policy's thresholds and values split the program's columns further, so that each of its
conditions holds for all of a part or for none.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import pairwise

from lfitx._analysis.proofs.rows import Row, as_table, prediction
from lfitx._analysis.proofs.search import SECONDS, Clock, Instance, confirm
from lfitx._analysis.proofs.space import ColumnVariable, Space
from lfitx._analysis.proofs.witnesses import Witness
from lfitx._core.attributes import Attribute, Categories, Intervals
from lfitx._core.cells import Value, plain
from lfitx._core.checks import spare_name
from lfitx._core.condition import Condition, value_text
from lfitx._core.errors import InputError, listing, warn
from lfitx._core.files import PathLike
from lfitx._core.model import Model, check_changeable
from lfitx._core.rule import Rule
from lfitx._core.schema import Schema
from lfitx._engines.asp import Fact
from lfitx._io.rule_syntax import Written
from lfitx._written.policy import Policy, accepts, open_policy, spelled
from lfitx._written.schema import as_range

_Lines = Mapping[Condition, int]


def find_violation(
    model: Model,
    /,
    policy: PathLike | Model,
    *,
    target: str | None = None,
    unseen: bool = False,
    time_limit: float | None = SECONDS,
) -> Witness | None:
    """Find a row on which the program's prediction breaks a policy.

    None is a proof that there is no such row. The policy may cut numbers elsewhere than the
    program does, and may test columns that the program does not read.

    Parameters
    ----------
    policy : path or Program
        A file of rules, as for :func:`lfitx.check`. Each demands its head of every row that it
        matches.
    target : name, optional
        Search only the policy's rules for this target.
    unseen : bool
        Also try what training never saw: an empty cell or a new category, in any column.
    time_limit : seconds or None
        If it passes first, this raises :class:`LimitError` and nothing is proved.
    """
    clock = Clock(time_limit)
    demands, readers = _fitted(model, _rules_for(model, open_policy(policy), target), unseen)
    probe = Schema(tuple(readers.values()), (), demands.declared.background)
    space = Space([model, replace(model, schema=probe)], unseen=unseen)
    for attribute in model.schema.targets:
        rules = [rule for rule in demands.rules if rule.head.attribute == attribute.name]
        if not rules:
            continue
        instance = Instance(space)
        facts: list[Fact] = instance.ballot_facts(0, model, attribute)
        for number, rule in enumerate(rules):
            tests = [_test(instance, readers[c.attribute], c) for c in rule.body]
            facts.append(("applies", number, instance.body_of(tests)))
            facts += [("permits", number, code) for code in _permitted(attribute, rule.head)]
        row = instance.search(["violation"], facts, clock, copies=max(attribute.size - 1, 1))
        if row is not None:
            return _witness(model, attribute, demands, rules, row)
    return None


def _rules_for(model: Model, policy: Policy, target: str | None) -> Policy:
    """Tie the policy's names to the program's, and keep the rules for the chosen targets."""
    schema, background = model.schema, model.schema.background
    known = (*schema.known_columns, *(model.origin.ignored or ()))
    policy = policy.named(known, strict=False)
    if target is not None:
        name = schema.target(target).name
        policy = replace(policy, rules=tuple(r for r in policy.rules if r.head.attribute == name))
        if not policy.rules:
            raise InputError(f"The policy has no rule for {name!r}.")
    for rule in policy.rules:
        if rule.head.attribute not in model.targets:
            raise InputError(
                f"Line {rule.line:,} of the policy demands a value of {rule.head.attribute!r}, but "
                f"the program predicts {listing(model.targets)}. To search only the rules for one "
                "of those, name it in target= (--target)."
            )
        if chained := [c.attribute for c in rule.body if c.attribute in model.targets]:
            raise InputError(
                f"Line {rule.line:,} of the policy tests {listing(chained)}, which the program "
                "predicts. A proof can only test the columns that come before a prediction."
            )
    if background is not None and not set(background.reads).isdisjoint(policy.tests):
        check_changeable(model, "hold the program to a policy about the columns behind it")
    if strangers := [name for name in policy.tests if name not in (*known, *policy.hashes)]:
        warn(
            f"The policy tests {listing(strangers)}, which the program does not know. The search "
            f"lets it take any value. The program's columns are {listing(schema.columns)}."
        )
    return policy


def _fitted(model: Model, policy: Policy, unseen: bool) -> tuple[Policy, dict[str, Attribute]]:
    """Spell the policy's values as the program does, and give an attribute for each column."""
    own = {each.name: each for each in (*model.schema.features, *model.schema.targets)}
    meaning: dict[Condition, Condition] = {}
    readers: dict[str, Attribute] = {}
    for name, lines in policy.tests.items():
        known = own.get(name)
        if name in policy.hashes:
            meant, reader = {c: c for c in lines}, policy.hashes[name]
        elif isinstance(known, Categories):
            meant = spelled(name, lines, known.values)
            reader = _more_categories(known, meant.values())
            if unseen and {type(x) for x in reader.labels if x is not None} <= {int, float}:
                reader = _as_numbers(name, {meant[c]: line for c, line in lines.items()}, None)[1]
        elif known or name in model.schema.columns or any(c.op == "in" for c in lines):
            meant, reader = _as_numbers(name, lines, known if name in model.targets else None)
        else:
            meant = spelled(name, lines, ())
            named = dict.fromkeys(condition.value for condition in meant.values())
            other = [spare_name("(other)", map(str, named))] * any(c.op == "!=" for c in lines)
            reader = Categories(name, (*named, *other))
        meaning |= meant
        if name not in model.targets:
            readers[name] = reader
    return policy.respelled(meaning), readers


def _as_numbers(
    name: str, lines: _Lines, target: Attribute | None
) -> tuple[dict[Condition, Condition], Attribute]:
    """Cut a column at each threshold, and on both sides of each number that is named."""
    cuts: set[float] = set()
    for condition, line in lines.items():
        if target is None or condition.value not in target.labels:
            span = as_range(replace(condition, op="=") if condition.op == "!=" else condition, line)
            cuts.update(cut for cut in (span.low, span.high) if cut is not None)
    missing = any(c.op == "=" and c.value is None for c in lines)
    return {c: c for c in lines}, Intervals(name, tuple(sorted(cuts)), missing)


def _more_categories(known: Categories, conditions: Iterable[Condition]) -> Categories:
    """Add the values that the policy names, and numbers for its ranges, so that none is empty."""
    values: dict[Value, None] = dict.fromkeys(known.values)
    bounds: set[float] = set()
    for condition in conditions:
        values |= {condition.value: None} if condition.op != "in" else {}
        bounds.update(bound for bound in (condition.low, condition.high) if bound is not None)
    words = [x for x in values if x is not None and not accepts(Condition("", "in"), [x])[0]]
    if bounds and words:
        raise InputError(
            f"The policy compares {known.name!r} with a number, but to the program it holds "
            f"{listing(words, 3)}."
        )
    # A count that training never saw goes with the nearest, so the program tells those apart too.
    edges = [-math.inf, *sorted(bounds.union(known.cuts)), math.inf]
    whole = all(float(x).is_integer() for x in known.values if x is not None) if bounds else False
    for low, high in pairwise(edges if bounds else ()):
        if not accepts(Condition("", "in", low=low, high=high), list(values)).any():
            number = math.floor(high) if math.isfinite(high) else math.floor(low) + 1
            if low < number or not whole:
                values[plain(float(number) if low < number else (low + high) / 2)] = None
    return Categories(known.name, tuple(values))


def _test(instance: Instance, reader: Attribute, condition: Condition) -> int:
    if not isinstance(reader, Categories | Intervals):
        return instance.test(reader, reader.accepted(condition))
    index, _ = instance.space.readings[reader]
    variable = instance.space.variables[index]
    assert isinstance(variable, ColumnVariable)
    return instance.value_test(index, accepts(condition, [cell.value for cell in variable.cells]))


def _permitted(target: Attribute, demand: Condition) -> list[int]:
    """List the predictions that meet a demand. A bin does so only if all of its numbers do."""
    flags = accepts(demand, target.labels)
    if isinstance(target, Intervals) and (demand.op == "in" or demand.value not in target.labels):
        for code, (low, high) in enumerate(pairwise((-math.inf, *target.cuts, math.inf))):
            ends = [
                math.nextafter(low, math.inf),
                math.nextafter(high, -math.inf) if math.isinf(high) else high,
            ]
            inside = isinstance(demand.value, int | float) and low < demand.value <= high
            flags[code] = not inside if demand.op == "!=" else accepts(demand, ends).all()
    return flags.nonzero()[0].tolist()


def _witness(
    model: Model, target: Attribute, policy: Policy, rules: list[Written], row: Row
) -> Witness:
    """Work the answer out again from its raw row."""

    def holds(condition: Condition) -> bool:
        if (derived := policy.hashes.get(condition.attribute)) is not None:
            return derived.encode(as_table(row))[0] in derived.accepted(condition)
        return bool(accepts(condition, [row[condition.attribute]])[0])

    code = prediction(model, target, row)
    broken = [
        r for r in rules if all(map(holds, r.body)) and code not in _permitted(target, r.head)
    ]
    confirm(bool(broken), row)
    message = (
        f'The policy says "{policy.text(broken[0])}", but the program predicts '
        f"{target.name} = {value_text(target.labels[code])}."
    )
    stated = tuple(Rule(rule.head, rule.body) for rule in broken)
    return Witness(row, target.name, (target.labels[code],), stated, message)
