"""Open a file of rules, or a stored model, as a program."""

import os
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from lfitx._core.attributes import UNSEEN, Attribute
from lfitx._core.checks import names_of
from lfitx._core.errors import InputError, listing, unknown, warn
from lfitx._core.files import PathLike
from lfitx._core.limits import MAX_CATEGORIES, check_categories
from lfitx._core.schema import Schema
from lfitx._core.table import Table
from lfitx._discretize import fit_schema
from lfitx._io.export.notation import MARK
from lfitx._io.rule_syntax import Written
from lfitx._learn import written_rules
from lfitx._learn.bnet_file import bnet_program
from lfitx._learn.roles import prepare
from lfitx._program import Program, load
from lfitx._written import schema as written_schema
from lfitx._written.exported import read_text
from lfitx._written.files import is_model, reading


def read_rules(
    path: PathLike,
    frame: pd.DataFrame | None = None,
    *,
    weight: Any = None,
    ignore: Hashable | Iterable[Hashable] = (),
) -> Program:
    """Read rules such as ``income(high) :- age > 30, sex(male).`` The file is never run.

    Without a table, a program.pl or an untouched ``export("lfit")`` gives the program that was
    exported. Other rules get one vote each and the kind "approximate".

    Parameters
    ----------
    path : path
        The text file.
    frame : DataFrame, optional
        Rows with their outcomes, on which the rules get their support, weight and votes. The
        kind is then "exact" if they are correct, complete and minimal there, "partial" if they
        only leave rows unexplained, and "approximate" otherwise.
    weight : name or array-like, optional
        Row weights.
    ignore : name or list of names
        Columns that should not tell rows apart when the rules are judged.
    """
    if frame is None and (weight is not None or names_of(ignore)):
        raise InputError("weight and ignore name columns of a table, so give the table too.")
    if is_model(path):
        raise InputError(
            f"{path} is a stored model, not a file of rules. It has its votes already, so open it "
            "with lfitx.load, or leave out --table."
        )
    with reading(path) as text:
        return _program(text, frame, weight, ignore, must_weigh=frame is not None)


def read_bnet(path: PathLike) -> Program:
    """Read a Boolean network in .bnet, the format of BoolNet and PyBoolNet. It is never run.

    Each line ``x, formula`` becomes minimal rules for ``x_next = 0`` and ``x_next = 1``. A name
    that has no line of its own is an input.
    """
    with reading(path) as text:
        return bnet_program(text)


def open_program(path: PathLike, frame: pd.DataFrame | None = None, weight: Any = None) -> Program:
    """Open a model.json, its folder, a .bnet file or a rule file.

    A model or an untouched export comes back as it was stored. Other rules are weighed on the
    table if it holds their outcome.
    """
    if is_model(path):
        return load(path)
    if Path(path).suffix.lower() == ".bnet":
        return read_bnet(path)
    with reading(path) as text:
        return _program(text, frame, weight, (), must_weigh=False)


def stored_program(path: PathLike) -> Program | None:
    """Open a model or an untouched export. Other rules, which need a table first, give None."""
    if is_model(path):
        return load(path)
    if Path(path).suffix.lower() == ".bnet":
        return read_bnet(path)
    if not os.path.isfile(path):
        return None  # A pipe can be read only once.
    with reading(path) as text:
        return read_text(text, Program)[2]


def _program(
    text: str, frame: pd.DataFrame | None, weight: Any, ignore: Any, *, must_weigh: bool
) -> Program:
    rules, earlier, untouched = read_text(text, Program)
    if earlier is None and not rules:
        raise InputError(
            "It holds no rule. A rule looks like: income(high) :- age > 30, sex(male)."
        )
    if untouched is not None and not must_weigh:
        return untouched
    declared = Schema((), ()) if earlier is None else earlier.schema
    attributes = {a.name: a for a in (*declared.features, *declared.targets)}
    frame = None if frame is None else declared.rows(frame)
    known = None if frame is None else list(dict.fromkeys([*attributes, *frame.columns]))
    written_schema.check_size(rules)
    rules = written_schema.named(rules, known)
    heads = [rule.head.attribute for rule in rules]
    targets = list(dict.fromkeys([*(t.name for t in declared.targets), *heads]))
    _check_roles(rules, declared)

    table = None
    if frame is not None and (must_weigh or set(targets) <= set(frame.columns)):
        for name in set(targets).difference(frame.columns):
            raise unknown("column", name, frame.columns)
        tested = {c.attribute for rule in rules for c in rule.body}.intersection(frame.columns)
        read = sorted(tested.union(declared.columns).intersection(frame.columns))
        table = prepare(frame, targets, weight=weight, ignore=ignore, keep=read)
        frame = table.frame
    if frame is not None:
        attributes = {name: written_schema.widened(a, frame) for name, a in attributes.items()}
    mentioned, clauses = written_schema.fitted(rules, attributes, frame)
    attributes |= mentioned
    if table is not None and earlier is None:
        attributes = _with_other_columns(attributes, table)
    check_categories({one.name: one.size for one in attributes.values()})
    outcomes = tuple(attributes.pop(name) for name in targets)
    schema = Schema(tuple(attributes.values()), outcomes, declared.background)

    if len(set(clauses)) < len(clauses):
        warn("Some rules are written more than once, and each copy votes.")
    if table is None:
        warn(
            f"The rules {'were edited, and ' * (earlier is not None)}have not been weighed on a "
            f"table that holds {listing(targets)}. Each has one vote, and no support or weight."
            + " Values must be spelled exactly as in the rows to come."
            * (frame is None)
        )
        return written_rules.unweighed(schema, clauses, earlier)
    _check_fit(schema, table)
    program = written_rules.weighed(schema, clauses, table, earlier)
    if earlier is not None and earlier.origin.algorithm == "compact":
        if untouched is not None:
            return written_rules.with_votes_of(untouched, program)
        warn(
            "A compact program's votes were fitted together, and these rules were edited. Each now "
            "votes by its own weight, so check the predictions again."
        )
    if silent := [str(rule) for rule in program.rules if not rule.vote]:
        warn(
            f"No row of the table bears out {listing(silent, 3)}. Such a rule gets no vote, so it "
            "changes no prediction."
        )
    return program


def _check_roles(rules: Sequence[Written], declared: Schema) -> None:
    features, targets = ({a.name for a in side} for side in (declared.features, declared.targets))
    for rule in rules:
        if rule.head.attribute in features or any(c.attribute in targets for c in rule.body):
            raise InputError(
                f"Line {rule.line:,}: this program's outcome is {listing(sorted(targets))}, which "
                f"belongs in heads only. Delete the {MARK.strip()} lines to use another."
            )


def _with_other_columns(attributes: dict[str, Attribute], table: Table) -> dict[str, Attribute]:
    """Add the columns that no rule tests, binned as ``learn`` would bin them.

    Without them, all the rows that a rule matches could fall into one state with both outcomes,
    and no rule could ever be found wrong.
    """
    others = tuple(
        name
        for name in table.features
        if name not in attributes
        and (table[name].numeric or len(table[name].values) < MAX_CATEGORIES)
    )
    schema = fit_schema(replace(table, features=others))
    merged = {feature.name: feature for feature in schema.features} | attributes
    return {name: merged[name] for name in table.frame.columns if name in merged}


def _check_fit(schema: Schema, table: Table) -> None:
    for attribute in (*schema.features, *schema.targets):
        if unseen := int((attribute.encode(table.frame) == UNSEEN).sum()):
            raise InputError(
                f"{unseen:,} rows have a value of {attribute.name!r} that its groups were not "
                "fitted on. Leave those rows out, or learn the program again."
            )
