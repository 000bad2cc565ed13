"""Fit one discretization for the rates, the audited program and the baseline's program."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lfitx._core import cells
from lfitx._core.attributes import Attribute, Categories, Intervals
from lfitx._core.cells import Codes, Value
from lfitx._core.checks import spare_name
from lfitx._core.errors import InputError, listing
from lfitx._core.model import Model
from lfitx._core.schema import Schema
from lfitx._core.table import Column, Table
from lfitx._discretize import fit_schema
from lfitx._discretize.columns import Training, fit_categories, fit_numbers
from lfitx._discretize.fitting import TARGET_BINS
from lfitx._discretize.options import by_column
from lfitx._learn.fitting import shared_schema
from lfitx._population.meanings import holds_codes, is_whole
from lfitx._population.outcome import Favorable, is_score
from lfitx._population.settings import Settings
from lfitx._stats.design import coarse

PROTECTED_BINS = 4
_FINE_BINS = 20


def fine_bins(column: Column, bins: int = _FINE_BINS) -> tuple[Attribute, Codes]:
    """Code a raw column, by default in more bins than the rules use. Dates are cut as years."""
    if column.is_score:
        numbers = column.numbers
    elif len(column.values) > cells.FEW_VALUES and column.moments is not None:
        numbers = column.moments.round(2)
    else:
        return Categories(column.name, column.values), column.codes
    attribute = coarse(column.name, numbers, min(bins, max(len(numbers) // 25, 2)))
    return attribute, attribute.encode(pd.DataFrame({column.name: numbers}))


def with_codes(table: Table, settings: Settings, unstated: Mapping[str, list[Value]]) -> Table:
    """Settle which numbers are codes, of groups or of strata, and must not be cut into ranges.

    Where a protected column is cut, a number that means "not stated" is emptied first.
    """
    for name in (*settings.protected, *settings.by):
        column, cut = table[name], settings.bins_given(name)
        if not column.numeric or not (column.is_score or cut or name in settings.by):
            continue
        if name in settings.by and column.is_score and not (cut or is_whole(column)):
            raise InputError(
                f"The strata {name!r} are measurements, with {len(column.values):,} values. "
                f"Say where to cut them with bins= (--bins), or name {name!r} in controls= instead."
            )
        if not cut and (name in (*settings.by, *settings.labels) or holds_codes(column)):
            # Floats would merge codes of 17 digits.
            values = [cells.parse_number(x) if isinstance(x, str) else x for x in column.values]
            codes = pd.Series(values, dtype=object).astype("category").array.take(column.codes)
            table = table.with_column(name, codes)
        elif blank := [column.values.index(value) for value in unstated.get(name, ())]:
            numbers = np.where(np.isin(column.codes, blank), np.nan, column.numbers)
            table = table.with_column(name, numbers)
    return table


def fit_strata(table: Table, settings: Settings) -> list[Attribute]:
    """Fit the columns of ``by``: each value is a stratum, unless the user gave bins."""
    return [
        _fit_alone(table, name, settings, "quantile", PROTECTED_BINS)
        if table[name].numeric and name in _named(settings.bins, table)
        else fit_categories(table[name])
        for name in settings.by
    ]


def fit_protected(table: Table, settings: Settings) -> tuple[Attribute, ...]:
    """Fit the protected attributes. No outcome guides their cuts, which would inflate a gap."""
    if isinstance(settings.discretizer, Model):
        schema = _borrowed(table, settings)
        return tuple(schema.attribute(name) for name in settings.protected)
    return tuple(
        _fit_alone(table, name, settings, "quantile", PROTECTED_BINS) for name in settings.protected
    )


def fit_head(table: Table, settings: Settings, favorable: Favorable) -> Attribute:
    """Fit the outcome's classes or bins, so that they serve the baseline too."""
    (target,) = table.targets
    names = [target] if settings.baseline is None else [target, settings.baseline]
    outcomes = pd.concat([table.frame[name] for name in names], ignore_index=True).rename(target)
    if isinstance(settings.discretizer, Model):
        (head,) = _borrowed(table, settings).targets
        check_threshold(head, favorable, outcomes)
        return head
    given: Any = _named(settings.bins, table).get(target)
    guide = table.with_column(target, table.frame[names[-1]])
    head = _fit_alone(guide, target, settings, "hash", TARGET_BINS)
    if not isinstance(head, Intervals) and not is_score(outcomes):
        return fit_categories(Column.of(outcomes))
    if favorable.op is None:
        raise InputError(f"{target!r} is cut into bins, so favorable must be a threshold: '>3'.")
    cuts = list(head.cuts) if isinstance(head, Intervals) else []
    cut = favorable.cut(cells.numbers(outcomes))
    if cuts and np.ndim(given) == 0:
        # Move the nearest cut, since a new one beside it would leave a sliver of a bin.
        cuts.remove(min(cuts, key=lambda other: abs(other - cut)))
    rows = Training(Table.of(outcomes.to_frame()))
    return fit_numbers(rows, target, "auto", tuple(sorted({*cuts, cut})))


def fit_features(
    table: Table, settings: Settings, protected: Sequence[Attribute], head: Attribute
) -> Schema:
    """Fit the other features. The baseline, if there is one, guides the cuts."""
    if isinstance(settings.discretizer, Model):
        return _borrowed(table, settings)
    codes = replace(head, name=settings.baseline or head.name).encode(table.frame)
    guide = spare_name(head.name, table.frame.columns)
    others = tuple(name for name in table.features if name not in settings.protected)
    fitted = fit_schema(
        replace(table.with_column(guide, pd.Categorical(codes)), features=others, targets=(guide,)),
        discretizer=settings.discretizer,
        bins=settings.bins,
        random_state=settings.random_state,
    )
    features = sorted(
        (*protected, *fitted.features), key=lambda a: min(map(table.features.index, a.columns))
    )
    return Schema(tuple(features), (head,))


def check_threshold(head: Attribute, favorable: Favorable, outcomes: pd.Series) -> None:
    """Refuse fixed bins of which one holds favorable and unfavorable outcomes."""
    by_bin = favorable.codes(head)[head.encode(outcomes.to_frame(head.name))]
    if (by_bin != favorable.read(outcomes)[0]).any():
        raise InputError(
            f"The favorable outcomes, {favorable}, end inside one of the program's bins, "
            f"{listing(head.labels)}. Put the threshold on a cut."
        )


def _named(option: object, table: Table) -> dict[str, Any]:
    return by_column("bins", option, table.frame.columns) if isinstance(option, Mapping) else {}


def _fit_alone(table: Table, name: str, settings: Settings, method: str, bins: int) -> Attribute:
    """Fit a column as a target is fitted: by its own values, and by options that name it."""
    given = _named(settings.bins, table).get(name)
    chosen = _named(settings.discretizer, table).get(name, "auto")
    if chosen == "caim":
        raise InputError(f"CAIM cannot cut {name!r} in an audit. Give its cuts in bins= (--bins).")
    if chosen == "auto" and (given is not None or table[name].is_score):
        chosen, given = method, bins if given is None else given
    return fit_schema(
        replace(table, features=(), targets=(name,)),
        discretizer={name: chosen},
        bins={name: given},
        random_state=settings.random_state,
    ).targets[0]


def _borrowed(table: Table, settings: Settings) -> Schema:
    if settings.bins is not None:
        raise InputError("A program given as discretizer fixes the bins. Drop bins= too.")
    lacking = [name for name in settings.protected if name not in settings.discretizer.features]
    if lacking:
        raise InputError(f"The program given as discretizer has no attribute {listing(lacking)}.")
    if settings.baseline is not None:
        shared_schema(settings.discretizer.schema, replace(table, targets=(settings.baseline,)))
    return shared_schema(settings.discretizer.schema, table)
