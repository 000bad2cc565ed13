"""Give each column of a grid its type."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from lfitx._core import times
from lfitx._core.cells import FEW_VALUES, MISSING_TEXT, is_numeric, non_numbers
from lfitx._core.errors import listing
from lfitx._core.names import matches
from lfitx._io.read.account import Account, option
from lfitx._io.read.faults import Faults
from lfitx._io.read.grid import Cells, Grid
from lfitx._io.read.measures import EXACT_INTEGERS, Measure, NotNumbers, measure
from lfitx._io.read.options import ReadOptions
from lfitx._io.read.spellings import tidied, unify, without_final_dot, without_odd_dates

_TRUTH = {"true": True, "false": False}
_MOST_LOOSE_COLUMNS = 100


def typed_frame(grid: Grid, options: ReadOptions, account: Account) -> pd.DataFrame:
    """Build the frame. This empties the grid, to free each column's text as it goes."""
    done: dict[str, tuple[pd.Series, str]] = {}
    measures: dict[str, Measure] = {}
    types, faults = options.types_for(grid.names), Faults()
    used = _used(grid.names, options)
    for name in grid.names:
        cells = grid.columns.pop(0)
        if isinstance(cells, pd.Series):
            done[name] = cells, "number" if is_numeric(cells) else "categories"
            continue
        cells = replace(cells, declared=types.get(name, cells.declared))
        found: Measure | NotNumbers = NotNumbers()
        if cells.declared != "text":
            found = measure(name, cells, options.decimal or ".,", grid, account)
        if isinstance(found, NotNumbers) and found.fault and name in used:
            if cells.declared == "number":
                faults.wordy[name] = found.fault
            else:  # Go on as the user will be told to, in case more would then be at fault.
                faults.worded[name] = found.fault
                cells = replace(cells, declared="number")
                found = measure(name, cells, options.decimal or ".,", grid, account)
        if isinstance(found, Measure):
            measures[name] = found
        else:
            done[name] = _text(name, cells, found.reason, grid, account)
    evident = {
        mark for found in measures.values() if len(found.values) == 1 for mark in found.values
    }
    if len(evident) > 1:
        commas = [name for name, found in measures.items() if "." not in found.values]
        account.doubts.append(
            f"Commas in {listing(commas, 3)} were read as decimal marks, though other columns "
            f"use points. If they are not, use {option('decimal', '.')}."
        )
    for name in list(measures):
        found = measures.pop(name)
        if (mark := _mark(name, found, evident, grid, account)) is None:
            faults.unmarked[name] = (
                f"In column {name!r}, the mark in {found.example!r} could set off decimals or "
                "thousands."
            )
            account.column_doubts[name].append(
                f"{faults.unmarked[name]} A point was taken for decimal."
            )
        done[name] = _numbers(found, mark or ".")
    faults.check({name: done[name][0] for name in grid.names if name in used})
    for name in _found(options.ignore or (), grid.names) - used:
        account.column_doubts.pop(name, None)
    for name in grid.names:
        account.columns[done[name][1]].append(name)
    # Uncopied, each column is a block of its own, and pandas warns of frames with many blocks.
    wide = len(grid.names) >= _MOST_LOOSE_COLUMNS
    return pd.DataFrame({name: done[name][0] for name in grid.names}, copy=wide)


def _used(names: list[str], options: ReadOptions) -> set[str]:
    """Give the columns that must be read rightly. A fitted program's are always among them."""
    others = set(names) - _found(options.ignore or (), names)
    if (schema := options.schema) is None:
        return others
    known = _found(schema.known_columns, names)
    return known if options.ignore is None else known | others


def _found(wanted: Iterable[str], names: list[str]) -> set[str]:
    return {name for alike in matches(wanted, names).values() for name in alike}


def _mark(name: str, found: Measure, evident: set[str], grid: Grid, account: Account) -> str | None:
    """Settle ``1,234`` and ``1.234`` by the other columns, and failing that by the separator."""
    if len(found.values) == 1 or not found.example:
        return next(iter(found.values))
    if len(evident) == 1:
        return next(iter(evident))
    if "." in found.example and grid.separator != ";" and not found.grouped and not evident:
        return "."
    if grid.separator == ",":
        account.column_doubts[name].append(
            f"In column {name!r}, {found.example!r} was read with the point as decimal mark and "
            f"commas between thousands. For the reverse, use {option('decimal', ',')}."
        )
        return "."
    return None


def _numbers(found: Measure, mark: str) -> tuple[pd.Series, str]:
    values = found.values[mark]
    if np.isnan(values).all():
        return pd.Series(values[found.codes]), "empty"
    if (np.abs(values) < EXACT_INTEGERS).all() and (values == np.trunc(values)).all():
        values = values.astype(np.int64)
    remarks = found.remarks + ["decimal comma"] * (mark == "," and bool(found.example))
    return pd.Series(values[found.codes]), "number" + (f" ({', '.join(remarks)})" * bool(remarks))


def _text(
    name: str, cells: Cells, reason: str, grid: Grid, account: Account
) -> tuple[pd.Series, str]:
    cells, numerals = tidied(cells), bool(reason)
    if cells.declared != "text":
        present = [text for text in cells.spellings.tolist() if text not in MISSING_TEXT]
        if present and all(text.lower() in _TRUTH for text in present):
            truths = [_TRUTH.get(text.lower(), np.nan) for text in cells.spellings.tolist()]
            table = np.array(truths, dtype=bool if len(truths) == len(present) else object)
            return pd.Series(table[cells.codes]), "true or false"
        reason = times.kind_of(present) or reason
        if reason == "dates":
            cells = without_odd_dates(name, cells, account)
        if name == grid.names[-1] and grid.separator:
            cells = without_final_dot(name, cells, grid.has_header, account)
        cells = unify(name, cells, account)
    values = pd.Series([np.nan if x in grid.missing else x for x in cells.spellings.tolist()])
    # Plain text that spells many numbers would be cut or refused later. A categorical is not.
    if (numerals or cells.declared == "text") and _has_many_numerals(cells):
        values = values.astype("category")
    return pd.Series(values.array.take(cells.codes)), f"text ({reason})" if reason else "text"


def _has_many_numerals(cells: Cells) -> bool:
    spellings = cells.spellings.tolist()
    return len(spellings) > FEW_VALUES and 2 * len(non_numbers(spellings)) < len(spellings)
