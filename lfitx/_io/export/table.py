"""A table's cells as the facts of an export will state them."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd

from lfitx._core import cells
from lfitx._core.attributes import Attribute, Categories, Intervals
from lfitx._core.cells import Codes, Value
from lfitx._core.hashes import parts_of
from lfitx._core.model import Model, encode_rows

Column = tuple[str, Codes, Sequence[Value]]
"""A name, each row's position among the values, and the values. ``UNSEEN`` gives no fact."""


def raw_columns(model: Model, frame: pd.DataFrame) -> Iterator[Column]:
    """Give every column, read as the program reads it."""
    encode_rows(model, frame)  # The same errors and warnings as predict.
    attributes = (*model.schema.features, *model.schema.targets)
    categorical = {a.name: a for a in attributes if isinstance(a, Categories)}
    cut = {a.name: a for a in parts_of(model.schema.features) if isinstance(a, Intervals)}
    for name, series in frame.items():
        if name in categorical:
            yield str(name), *_as_in_training(series, categorical[str(name)])
        elif name in cut:
            yield str(name), *cells.categories(pd.Series(cut[str(name)].numbers(series)))
        elif name in model.schema.columns or (name in model.targets and cells.is_numeric(series)):
            yield str(name), *cells.categories(pd.Series(cells.numbers(series)))
        else:
            yield str(name), *cells.categories(series)


def binned_columns(model: Model, frame: pd.DataFrame) -> Iterator[Column]:
    """Give each attribute's label, and the columns that are no attribute as they are."""
    features = model.schema.features
    for feature, codes in zip(features, encode_rows(model, frame).T, strict=True):
        yield feature.name, codes, feature.labels
    targets = {target.name: target for target in model.schema.targets}
    for name, series in frame.items():
        if name in targets and _is_readable(targets[str(name)], series):
            yield str(name), targets[str(name)].encode(frame), targets[str(name)].labels
        elif name not in model.features:
            yield str(name), *cells.categories(series)


def value_facts(columns: Iterator[Column], term: Callable[[Value], str]) -> str:
    """Write ``value(Row, Attribute, Value)`` row by row, with rows numbered from 1."""
    endings = []
    for name, codes, values in columns:
        table = [f", {term(name)}, {term(value)}).\n" for value in values]
        table.append("")  # The code of an unseen value, -1, picks this entry.
        endings.append(np.array(table, dtype=object)[codes].tolist())
    return "".join(
        f"value({row}{ending}"
        for row, line in enumerate(zip(*endings, strict=True), start=1)
        for ending in line
        if ending
    )


def _as_in_training(series: pd.Series, attribute: Categories) -> tuple[Codes, list[Value]]:
    """Spell each category as training did, so that the text "1" finds the number 1."""
    codes, found = cells.categories(series)

    def spelled(value: Value, place: int | None) -> Value:
        if place is not None:
            return attribute.values[place]
        # The export sets a new count beside the nearest one, but only if it is a number.
        count = cells.parse_number(value) if attribute.cuts and isinstance(value, str) else None
        return value if count is None else count

    return codes, list(map(spelled, found, attribute.find(found)))


def _is_readable(target: Attribute, series: pd.Series) -> bool:
    """Tell measurements of a binned target from predictions, which are intervals' text."""
    return not isinstance(target, Intervals) or cells.is_numeric(series)
