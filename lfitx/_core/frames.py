"""Rearrange a table for a model, in the kind that the user gave: any library's frame or an array.

The rest of lfitx works on a pandas copy, but a model may rely on its library's methods and types.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def copied(table: Any) -> Any:
    """Give a table that a model may change without harm to the user's."""
    if isinstance(table, pd.DataFrame | np.ndarray):
        return table.copy()
    return _wrapped(table).clone().to_native()


def columns_at(table: Any, places: Sequence[int], names: Sequence[Any] | None = None) -> Any:
    """Keep some columns, in the given order, and under new ``names`` if there are any."""
    if isinstance(table, np.ndarray):
        return table[:, list(places)]
    if isinstance(table, pd.DataFrame):
        kept = table.iloc[:, list(places)]
        return kept if names is None else kept.set_axis(list(names), axis="columns")
    frame = _wrapped(table)[:, list(places)]
    changes = {} if names is None else dict(zip(frame.columns, map(str, names), strict=True))
    return frame.rename(changes).to_native()


def rows_at(table: Any, rows: NDArray[np.intp]) -> Any:
    """Give the listed rows, numbered anew."""
    if isinstance(table, pd.DataFrame):
        return table.iloc[rows].reset_index(drop=True)
    return table[rows] if isinstance(table, np.ndarray) else _wrapped(table)[rows].to_native()


def with_cells_from(table: Any, place: int, sources: NDArray[np.intp]) -> Any:
    """Fill one column with its own cells from other rows, which keeps its type."""
    changed = copied(table)
    if isinstance(table, np.ndarray):
        changed[:, place] = table[sources, place]
    elif isinstance(table, pd.DataFrame):
        changed.isetitem(place, table.iloc[sources, place].array)
    else:
        frame = _wrapped(table)
        changed = frame.with_columns(frame[frame.columns[place]][sources]).to_native()
    return changed


def in_kind_of(given: Any, frame: pd.DataFrame) -> Any:
    """Turn a pandas frame that was made from ``given`` back into that kind of table."""
    if isinstance(given, np.ndarray):
        return frame.to_numpy()
    if isinstance(given, pd.DataFrame | pd.Series) or not hasattr(given, "columns"):
        return frame
    import narwhals as nw

    original = _wrapped(given)
    backend = nw.get_native_namespace(original)

    def restored(name: str) -> Any:
        column, dtype = frame[name], original.schema[name]
        cells = column.astype(object).where(column.notna(), None).tolist()
        if any(isinstance(cell, str) for cell in cells):  # A changed date comes as its text.
            cells = [None if cell is None else str(cell) for cell in cells]
        series = nw.new_series(name, cells, backend=backend)
        fractional = column.dtype.kind == "f" and (column % 1 > 0).any()
        return series if dtype.is_integer() and fractional else series.cast(dtype)

    return nw.from_dict(
        {name: restored(name) for name in frame.columns}, backend=backend
    ).to_native()


def _wrapped(table: Any) -> Any:
    import narwhals as nw

    return nw.from_native(table, eager_only=True)
