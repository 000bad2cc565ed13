"""Give each column of a training table its part, and check that it can play it."""

from dataclasses import replace
from itertools import chain
from numbers import Number

import numpy as np
import pandas as pd

from lfitx._core.checks import names_of
from lfitx._core.errors import InputError, listing, refuse_all, warn
from lfitx._core.names import find_columns
from lfitx._core.table import Table
from lfitx._learn import screening


def prepare(
    frame: object, target: object, *, weight: object = None, ignore: object = (), keep: object = ()
) -> Table:
    """Drop the rows of weight zero, and leave out ignored columns and ids not named in ``keep``."""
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
    ids = [name for name in candidates if name not in kept and screening.is_id(table[name])]
    features = tuple(name for name in candidates if name not in ids)
    used = [table[name] for name in (*features, *targets)]
    screening.check_cells(used + [table[name] for name in ids], kept, ids)
    doubts = [text for one in used for text in screening.text_doubts(one, kept=one.name in kept)]
    doubts += screening.order_doubts([table[name] for name in features if name not in kept])
    for doubt in doubts:
        warn(doubt)
    if ids:
        warn(
            f"Left out {listing(ids, 100)}: nearly every row has its own value, as with an id. "
            "Name a column in keep= (--keep) to use it anyway."
            + screening.time_hint([table[name] for name in ids])
        )
    if not features:
        raise InputError("No column is left to learn from, besides the target.")
    return replace(table, features=features, targets=targets, ids=tuple(ids), doubts=tuple(doubts))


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
