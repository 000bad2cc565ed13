"""Turn a table of counts into the rows that it stands for."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._core import cells, frames
from lfitx._core.errors import InputError, LimitError
from lfitx._core.limits import check_shape
from lfitx._population.settings import Settings

MOST_PEOPLE = 5_000_000


def expanded(data: Any, settings: Settings) -> tuple[Any, Settings]:
    """Repeat each row, and its weight, as often as its count says. The counts themselves go."""
    settings.check_roles()
    named, name = cells.as_frame(data), str(settings.count)
    rows = _counted_rows(named, name)
    weight = settings.weight[rows] if np.ndim(settings.weight) else settings.weight
    ignore, keep = (tuple(x for x in xs if x != name) for xs in (settings.ignore, settings.keep))
    # A model must get its own kind of table, with the names that it knows, which may be numbers.
    others = np.flatnonzero(named.columns != name).tolist()
    frame = frames.rows_at(frames.columns_at(data, others), rows)
    return frame, replace(settings, weight=weight, ignore=ignore, keep=keep)


def _counted_rows(frame: pd.DataFrame, name: str) -> NDArray[np.intp]:
    counts = cells.numbers(cells.column(frame, name))
    faults = {"empty": np.isnan(counts), "negative": counts < 0, "a fraction": counts % 1 > 0}
    for fault, rows in faults.items():
        if rows.any():
            raise InputError(
                f"The count column {name!r} is {fault} in {rows.sum():,} of {len(rows):,} rows, "
                f"first in row {rows.argmax() + 1}. A count is a whole number of people, from 0 "
                "up. For survey weights, use weight= (--weight)."
            )
    if not counts.any():
        raise InputError(f"The count column {name!r} counts nobody: no row is above zero.")
    if counts.max() > MOST_PEOPLE or counts.sum() > MOST_PEOPLE:
        raise LimitError(
            f"The counts in {name!r} add up to more than the limit of {MOST_PEOPLE:,} people. "
            "Audit one part of the table at a time."
        )
    check_shape(int(counts.sum()), frame.shape[1])
    return np.repeat(np.arange(len(counts)), counts.astype(np.intp))
