"""A table whose kinds, missing cells and weights are settled once, where it comes in."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._core import cells, times
from lfitx._core.cells import Codes, Floats, Value
from lfitx._core.errors import InputError
from lfitx._core.limits import check_shape
from lfitx._core.weights import Weights, read_weights

FEW_NUMBERS = 10


@dataclass(frozen=True, eq=False)
class Column:
    """One column. ``numeric`` says that it is a measurement, which can be cut into intervals."""

    series: pd.Series
    numeric: bool

    @classmethod
    def of(cls, series: pd.Series) -> Self:
        """Settle the kind of a column that belongs to no table, such as a model's answers."""
        return cls(series, cells.is_numeric(series))

    @property
    def name(self) -> str:
        """The name, as text."""
        return str(self.series.name)

    @property
    def values(self) -> tuple[Value, ...]:
        """The distinct values in order. The missing value, if there is one, is last."""
        return self._categories[1]

    @property
    def codes(self) -> Codes:
        """Each row's position among ``values``."""
        return self._categories[0]

    @cached_property
    def numbers(self) -> Floats:
        """The cells as floats, with NaN for the missing value. A word among them is an error."""
        return cells.numbers(self.series)

    @cached_property
    def is_score(self) -> bool:
        """Whether it holds more distinct numbers than could be classes or groups."""
        return self.numeric and pd.Series(self.numbers).nunique() > FEW_NUMBERS

    @cached_property
    def time_kind(self) -> str | None:
        """Say "dates", "durations" or "times of day" if it holds those, as such or as text."""
        return None if self.numeric else times.kind_of(self.values)

    @cached_property
    def moments(self) -> Floats | None:
        """Dates as years, durations as days and times of day as hours. Otherwise None."""
        found = None if self.numeric else times.as_numbers(self.values)
        return None if found is None else found[self.codes]

    @cached_property
    def _categories(self) -> tuple[Codes, tuple[Value, ...]]:
        return cells.categories(self.series)


@dataclass(frozen=True, eq=False)
class Table:
    """The rows that have weight, and the part that each column plays. ``table[name]`` is a Column.

    ``ids`` were left out of the features unasked. ``numeric`` is filled in for each new column,
    and then holds for any subset of the rows.
    """

    frame: pd.DataFrame
    weights: Weights
    features: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    numeric: Mapping[str, bool] = field(default_factory=dict)
    # A copy that only changes the roles shares the columns that were read from the same frame.
    _read: tuple[object, dict[str, Column]] = field(default=(None, {}), repr=False)

    def __post_init__(self) -> None:
        if self._read[0] is not self.frame:
            object.__setattr__(self, "_read", (self.frame, {}))
        new = [name for name in self.frame.columns if name not in self.numeric]
        settled = {name: cells.is_numeric(self.frame[name]) for name in new}
        object.__setattr__(self, "numeric", {**self.numeric, **settled})

    @classmethod
    def of(cls, data: object, weight: object = None, **roles: Any) -> Self:
        """Take in a pandas or polars frame or a 2-D array, and drop the rows of weight zero."""
        frame = cells.as_frame(data)
        check_shape(*frame.shape)
        if len(frame) == 0:
            raise InputError("The table has no rows.")
        weights = read_weights(frame, weight)
        if not (present := weights.units > 0).all():
            frame, weights = frame[present], replace(weights, units=weights.units[present])
        return cls(frame, weights, **roles)

    def __getitem__(self, name: str) -> Column:
        columns = self._read[1]
        if name not in columns:
            columns[name] = Column(cells.column(self.frame, name), self.numeric[name])
        return columns[name]

    def take(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> Self:
        """Keep the rows that are flagged or listed by position, with their weights."""
        weights = replace(self.weights, units=self.weights.units[rows])
        return replace(self, frame=self.frame.iloc[rows], weights=weights)

    def with_column(self, name: str, values: Any) -> Self:
        """Add a column or replace one, and settle its kind."""
        others = {other: kind for other, kind in self.numeric.items() if other != name}
        return replace(self, frame=cells.with_column(self.frame, name, values), numeric=others)
