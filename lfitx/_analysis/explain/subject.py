"""The one row that a question is about."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from lfitx._core import cells, frames
from lfitx._core.attributes import Categories
from lfitx._core.cells import Value
from lfitx._core.condition import Condition
from lfitx._core.decisions import decisions
from lfitx._core.errors import InputError
from lfitx._core.matcher import Matcher
from lfitx._core.model import Model, encode_rows, narrowed
from lfitx._core.origin import ModelInput
from lfitx._core.rule import Rule


class Subject:
    """``given`` is the row as a table, and ``values`` holds the cells that the program reads."""

    def __init__(self, program: Model, row: Any) -> None:
        self._row, self.given = row, _as_table(row)
        self.frame = program.schema.rows(self.given)
        self.program = program = narrowed(program, self.frame.columns)
        self.matcher = Matcher(program.schema, encode_rows(program, self.frame))
        features = program.schema.features
        self.numeric = {
            name for each in features if not isinstance(each, Categories) for name in each.columns
        }
        self.values = {name: self._value(name) for name in program.schema.columns}

    def unmet(self, rule: Rule) -> tuple[Condition, ...]:
        """Give the conditions of a rule that the row fails."""
        return tuple([condition for condition in rule.body if not self.matcher.mask(condition)])

    def ask(self, model: Any, changes: Sequence[Mapping[str, Value]]) -> pd.Series:
        """Ask a model about changed copies of the row, in the form of the row's own table.

        A dict or a Series has lost its table's dtypes, which a twin remembers.
        """
        loose = isinstance(self._row, Mapping | pd.Series)
        inputs = {each.name: each for each in self.program.origin.inputs or ()} if loose else {}
        places = {name: place for place, name in enumerate(inputs)}
        columns = {}
        for label in sorted(self.given, key=lambda label: places.get(str(label), len(places))):
            name, column = str(label), self.given[label]
            if name not in self.program.targets:
                dtype = _dtype(inputs[name]) if name in inputs else column.dtype
                filled = [each.get(name, column.iloc[0]) for each in changes]
                columns[label] = _column(filled, dtype, name in self.numeric)
        X = frames.in_kind_of(self._row, pd.DataFrame(columns))
        try:
            return decisions(model, X)
        except (TypeError, ValueError) as error:
            if not loose or isinstance(error, InputError):
                raise
            raise InputError(
                f"The model refused the row: {str(error).rstrip('.')}. A dict or a Series does not "
                "keep a table's dtypes, so give a DataFrame of one row, such as frame.iloc[[0]]."
            ) from error

    def _value(self, name: str) -> Value:
        column = self.frame[name]
        return cells.plain(cells.numbers(column)[0] if name in self.numeric else column.iloc[0])


def _dtype(column: ModelInput) -> Any:
    if column.categories is None:
        return column.dtype
    return pd.CategoricalDtype(column.categories, bool(column.ordered))


def _column(filled: list[Any], dtype: Any, numeric: bool) -> pd.Series:
    """Give cells a dtype, unless that would change one, as whole numbers would change 2.5."""
    series = pd.Series([np.nan if cell is None else cell for cell in filled], dtype=object)
    known = getattr(dtype, "categories", None)
    if known is not None and not series.dropna().isin(known).all():
        return series.astype("category")
    with suppress(TypeError, ValueError, OverflowError, ImportError):
        typed = series.astype(dtype)
        kept = typed.dtype.kind == "f" or [*map(cells.plain, typed)] == [*map(cells.plain, series)]
        if kept and typed.dtype != object:
            return typed
    return series.infer_objects() if numeric or series.notna().any() else series


def _as_table(row: Any) -> pd.DataFrame:
    row = row if isinstance(row, pd.Series) else cells.as_pandas(row)
    if isinstance(row, Mapping):
        row = pd.Series(dict(row), dtype=object)
    if isinstance(row, pd.Series):
        row = row.to_frame().T.infer_objects()
    elif isinstance(row, np.ndarray) and row.ndim in (1, 2):
        row = pd.DataFrame(np.atleast_2d(row))
    if not isinstance(row, pd.DataFrame):
        raise InputError(
            "row must be a dict, a Series, an array or a DataFrame of one row, such as "
            f"frame.iloc[[0]], got {type(row).__name__}."
        )
    if len(row) != 1:
        raise InputError(f"Expected one row, got {len(row):,}. Pick one, as in frame.iloc[[0]].")
    return row
