"""Give each column of a training table its part, and check that it can play it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from numbers import Number

import numpy as np
import pandas as pd

from lfitx._core.checks import names_of
from lfitx._core.errors import InputError, listing, refuse_all, warn
from lfitx._core.names import find_columns
from lfitx._core.table import Column, Table
from lfitx._learn import personal, screening

ID_REASON = "nearly every row has its own value, as with an id"
PERSONAL_REASON = "a person's name, address or number is no merit, and can give the group away"


def prepare(
    frame: object, target: object, *, weight: object = None, ignore: object = (), keep: object = ()
) -> Table:
    """Give the table to learn from, and warn of what it leaves out or may misread."""
    table, reasons = screened(frame, target, weight=weight, ignore=ignore, keep=keep, unfit=_unfit)
    kept = find_columns(keep, table.frame.columns)
    for name in (*table.features, *table.targets):
        numerals = () if name in kept else screening.numeral_doubts(table[name])
        for doubt in (*numerals, *screening.spelling_doubts(table[name])):
            warn(doubt)
    for doubt in screening.order_doubts([table[x] for x in table.features if x not in kept]):
        warn(doubt)
    for reason in dict.fromkeys(reasons.values()):
        names = [name for name in reasons if reasons[name] == reason]
        warn(
            f"Left out {listing(names, 100)}: {reason}. Name a column in keep= (--keep) to use it "
            f"anyway.{screening.time_hint([table[name] for name in names])}"
        )
    if not table.features:
        raise InputError("No column is left to learn from, besides the target.")
    return table


def _unfit(column: Column) -> str | None:
    if screening.is_id(column):
        return ID_REASON
    return PERSONAL_REASON if personal.is_personal(column) else None


def screened(
    frame: object,
    target: object,
    *,
    weight: object,
    ignore: object,
    keep: object,
    unfit: Callable[[Column], str | None],
) -> tuple[Table, dict[str, str]]:
    """Drop the rows of weight zero, and leave out the ignored columns.

    A column that is not named in ``keep`` is left out too if ``unfit`` gives a reason for that.
    Those reasons come back with the table.
    """
    table = Table.of(frame, weight)
    if isinstance(target, pd.Series | np.ndarray):
        raise InputError("target must name a column of the table, not hold its values.")
    columns = table.frame.columns
    weight_name = weight if np.isscalar(weight) else None
    typed = [names_of(option) for option in (target, ignore, keep, weight_name)]
    find_columns(chain(*typed), columns)
    targets, ignored, kept, weight_column = (find_columns(names, columns) for names in typed)
    if not targets:
        raise InputError("target must name at least one column.")
    for name in targets:
        if name in ignored or name in weight_column:
            role = "ignored" if name in ignored else "the weight"
            raise InputError(f"Column {name!r} cannot be both the target and {role}.")

    candidates = [n for n in columns if n not in (*targets, *ignored, *weight_column)]
    refuse_all((n for n in candidates if not table[n].numeric), lambda name: table[name].values)
    reasons = {x: why for x in candidates if x not in kept and (why := unfit(table[x]))}
    features = tuple(name for name in candidates if name not in reasons)
    # A measurement with a few words in it looks like an id, and must not be dropped for one.
    ids = [name for name in reasons if reasons[name] == ID_REASON]
    screening.check_cells([table[name] for name in (*features, *targets, *ids)], kept, ids)
    return replace(table, features=features, targets=targets, ids=tuple(reasons)), reasons


def check_outcomes(table: Table) -> None:
    """Warn of missing outcomes and of copies of a target. One target at least must vary."""
    varied = any(len(table[name].values) > 1 for name in table.targets)
    for name in table.targets:
        target, codes, values = table[name].series, table[name].codes, table[name].values
        present = [value for value in values if value is not None]
        if not present or (len(present) < 2 and not (varied and len(table.targets) > 1)):
            held = f"only one class, {present[0]!r}" if present else "no values"
            raise InputError(f"The target {name!r} has {held}. Learning needs at least two.")
        if None in values:
            warn(
                f"The target {name!r} is missing in {(codes == len(present)).sum():,} rows. "
                "The rules take (missing) as their outcome."
            )
        first = target.iloc[int(codes.argmin())]
        if isinstance(present[0], str) and not isinstance(first, str | Number):
            warn(f"The labels of {name!r} are stored as text, so predict gives {present[0]!r}.")
        copies = [f for f in table.features if screening.is_copy(table[f], table[name])]
        if copies and len(values) > 1:
            warn(
                f"{listing(copies)} repeats the target {name!r}, so the rules will say little "
                "else. Leave it out with ignore= (--ignore)."
            )
