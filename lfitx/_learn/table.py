"""Check a training table, and decide which of its columns are features."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lfitx._checks import names_of
from lfitx._encode.weights import Weights, read_weights
from lfitx._errors import InputError, LimitError, listing, warn
from lfitx._read import MAX_CATEGORIES, check_size
from lfitx._read.spellings import lookalikes
from lfitx._schema import cells

_FEWEST_ID_ROWS = 20

_Coded = tuple[cells.Codes, tuple[cells.Value, ...]]


@dataclass(frozen=True)
class Table:
    """The rows that have weight, and the part that each column plays."""

    frame: pd.DataFrame
    weights: Weights
    features: tuple[str, ...]
    targets: tuple[str, ...]
    ids: tuple[str, ...] = ()


def prepare(
    frame: object, target: object, *, weight: object = None, ignore: object = (), keep: object = ()
) -> Table:
    """Drop the rows of weight zero, and leave out ignored columns and ids not named in ``keep``."""
    frame = cells.as_frame(frame)
    check_size(frame)
    if isinstance(target, pd.Series | np.ndarray):
        raise InputError("target must name a column of the table, not hold its values.")
    targets, ignored, kept = names_of(target), names_of(ignore), names_of(keep)
    if not targets:
        raise InputError("target must name at least one column.")
    for name in (*targets, *ignored, *kept):
        cells.column(frame, name)
    if len(frame) == 0:
        raise InputError("The table has no rows.")
    weights = read_weights(frame, weight)
    weight_column = names_of(weight) if np.isscalar(weight) else ()
    for name in targets:
        if name in ignored or name in weight_column:
            role = "ignored" if name in ignored else "the weight"
            raise InputError(f"Column {name!r} cannot be both the target and {role}.")
    present = weights.units > 0
    if not present.all():
        frame, weights = frame[present], Weights(weights.units[present], weights.unit)

    candidates = [name for name in frame if name not in (*targets, *ignored, *weight_column)]
    ids, texts = [], {}
    for name in (*map(str, candidates), *targets):
        series = frame[name]
        coded = cells.categories(series) if _holds_text(series) else None
        texts[name] = [value for value in coded[1] if isinstance(value, str)] if coded else []
        if name not in (*kept, *targets) and _is_id(series, coded):
            ids.append(name)
            _check_text(name, texts[name], kept=False)
    if ids:
        warn(
            f"Left out {listing(ids)}: nearly every row has its own value, as with an id. "
            "Name a column in keep= (--keep) to use it anyway."
        )
    features = tuple(str(name) for name in candidates if name not in ids)
    if not features:
        raise InputError("No column is left to learn from, besides the target.")
    for name in (*features, *targets):
        _check_text(name, texts[name], kept=name in kept)
    return Table(frame, weights, features, targets, tuple(ids))


def check_outcomes(table: Table) -> None:
    """Refuse a target with one class, and warn of missing outcomes and of copies of a target."""
    for name in table.targets:
        target = table.frame[name]
        codes, values = cells.categories(target)
        present = [value for value in values if value is not None]
        if len(present) < 2:
            held = f"only one class, {present[0]!r}" if present else "no values"
            raise InputError(f"The target {name!r} has {held}. Learning needs at least two.")
        if None in values:
            warn(
                f"The target {name!r} is missing in {(codes == len(present)).sum():,} rows. "
                "They are kept, with (missing) as their outcome."
            )
        copies = [f for f in table.features if _repeats(table.frame[f], target, codes)]
        if copies:
            warn(
                f"{listing(copies)} repeats the target {name!r}, so the rules will say little "
                "else. Leave it out with ignore= (--ignore)."
            )


def check_categories(sizes: Collection[tuple[str, int]]) -> None:
    """Refuse an attribute with more values than the limit."""
    for name, size in sizes:
        if size > MAX_CATEGORIES:
            raise LimitError(
                f"Column {name!r} has {size:,} distinct values, which passes the limit of "
                f"{MAX_CATEGORIES:,}. Leave it out or group its values."
            )


def _holds_text(series: pd.Series) -> bool:
    return series.dtype.kind == "O" and not isinstance(series.dtype, pd.CategoricalDtype)


def _check_text(name: str, texts: list[str], *, kept: bool) -> None:
    """Catch, in a frame that did not come from ``read_table``, what that would have caught."""
    strays = cells.non_numbers(texts)
    if not kept and 0 < 10 * len(strays) <= len(texts) and len(texts) > cells.FEW_VALUES:
        raise InputError(
            f"Column {name!r} holds numbers, but also {listing(strays, 3)}. Correct those "
            "cells, or name the column in keep= (--keep) to use its values as categories."
        )
    for group, _ in lookalikes(texts)[:1]:
        warn(
            f"Column {name!r} holds {listing(group, 4)}, which count as different values. "
            "If they are one, give them one spelling."
        )


def _is_id(series: pd.Series, coded: _Coded | None) -> bool:
    """Tell whether a column is an id. ``coded`` is its categories, if they are at hand."""
    if len(series) < _FEWEST_ID_ROWS:
        named = str(series.name).lower().replace(" ", "_").rpartition("_")[2] in ("id", "name")
        return named and len(series) > 2 and series.is_unique
    # A head full of repeats settles it cheaply. If 95% of all rows differ, no such head exists.
    seen = coded or cells.categories(series.iloc[: len(series) // 10 + 100])
    if _repeat_count(seen) > 0.05 * len(series):
        return False
    if not cells.is_numeric(series):
        filled = int(series.notna().sum())
        repeats = _repeat_count(coded or cells.categories(series))
        return filled >= _FEWEST_ID_ROWS and repeats <= 0.05 * filled
    values = cells.numbers(series)
    if not (values == np.rint(values)).all() or not series.is_unique:
        return False
    # A counter may have gaps, after a split. Measurements this dense would repeat about 20 times.
    span = values.max() - values.min() + 1
    return bool(span <= max(len(values), min(len(values) ** 2 / 40, 20 * len(values))))


def _repeat_count(coded: _Coded) -> int:
    codes, values = coded
    filled = codes < len(values) - (None in values)
    return int(filled.sum()) - (len(values) - (None in values))


def _repeats(feature: pd.Series, target: pd.Series, codes: cells.Codes) -> bool:
    """Tell whether a feature equals the target, or is the target under other labels."""
    size = int(codes.max()) + 1
    if 2 * size > len(codes):  # Nearly unique columns relabel each other by chance.
        return feature.equals(target)
    for rows in (slice(0, 200), slice(None)):
        own, values = cells.categories(feature.iloc[rows])
        if len(values) != np.count_nonzero(np.bincount(codes[rows])):
            return False
        if len(values) != len(np.unique(own.astype(np.int64) * size + codes[rows])):
            return False
    return True
