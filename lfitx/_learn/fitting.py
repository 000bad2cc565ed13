"""Fit the schema of a training table, or take over another program's."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lfitx._core import cells
from lfitx._core.attributes import UNSEEN, Attribute, Categories, Intervals
from lfitx._core.errors import InputError, listing, refuse_all, warn
from lfitx._core.model import Model
from lfitx._core.names import find_columns
from lfitx._core.schema import Schema
from lfitx._core.table import Table
from lfitx._discretize import fit_schema
from lfitx._learn.roles import check_outcomes
from lfitx._learn.screening import check_precision

_log = logging.getLogger(__name__)


def schema_for(
    table: Table, discretizer: Any, bins: Any, supervisor: object, random_state: int | None
) -> Schema:
    """Give the attributes to learn with."""
    check_outcomes(table)
    if isinstance(discretizer, Model):
        if bins is not None or supervisor is not None:
            raise InputError("A program given as discretizer fixes the bins. Drop bins= too.")
        return _borrowed(discretizer.schema, table)
    schema = fit_schema(
        table,
        discretizer=discretizer,
        bins=bins,
        supervisor=None if supervisor is None else str(supervisor),
        random_state=random_state,
    )
    named = [n for option in (discretizer, bins) if isinstance(option, Mapping) for n in option]
    asked = find_columns(named, table.frame.columns)
    for target in schema.targets:
        if isinstance(target, Intervals) and target.name not in asked:
            _note_binning(target, table)
    cut = [one for one in (*schema.features, *schema.targets) if not isinstance(one, Categories)]
    refuse_all((table.frame[name] for one in cut for name in one.columns), check_precision)
    return schema


def shared_schema(schema: Schema, table: Table) -> Schema:
    """Reuse fitted attributes. A new target takes over the bins of the schema's only target."""
    lacking = [name for name in schema.columns if name not in (*table.features, *table.ids)]
    if lacking:
        raise InputError(
            f"The program given as discretizer reads {listing(lacking)}, "
            "which must then be among the features."
        )
    shared = Schema(schema.features, tuple(_target(schema, name) for name in table.targets))
    for attribute in (*shared.features, *shared.targets):
        unseen = attribute.encode(table.frame) == UNSEEN
        if unseen.any():
            values = cells.categories(table.frame[attribute.columns[0]][unseen])[1]
            raise InputError(
                f"{attribute.name!r} holds {listing(values, 5)}, which the shared discretization "
                f"was not fitted on. It knows {listing(attribute.labels)}."
            )
    return shared


def _note_binning(target: Intervals, table: Table) -> None:
    """Whole numbers may well be classes, which the user would not want cut."""
    values = table[target.name].numbers
    text = f"The target {target.name!r} is cut into {len(target.cuts) + 1} bins."
    if (values % 1 > 0).any():
        _log.info(text)
    else:
        warn(
            f"{text} If its numbers are classes, use discretizer={{{target.name!r}: 'none'}} "
            f"(--discretizer {target.name}=none)."
        )


def _borrowed(schema: Schema, table: Table) -> Schema:
    """Share a schema that the user chose, and say what that leaves out."""
    shared = shared_schema(schema, table)
    for target in shared.targets:
        codes = target.codes_in(table)
        if codes.min() == codes.max() and len(table[target.name].values) > 1:
            raise InputError(
                f"Every {target.name!r} falls in one of the shared bins, "
                f"{target.labels[codes[0]]}. It must be in the units of the other program's target."
            )
    expected = {*schema.columns, *(target.name for target in schema.targets)}
    if unread := [name for name in table.features if name not in expected]:
        warn(
            f"Left out {listing(unread)}, which the program given as discretizer does not read. "
            "To use such a column, learn that program with it too; otherwise name it in ignore=."
        )
    return shared


def _target(schema: Schema, name: str) -> Attribute:
    return replace(schema.target(None if len(schema.targets) == 1 else name), name=name)
