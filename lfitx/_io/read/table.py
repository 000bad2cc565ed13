"""The public reader."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from lfitx._core.errors import InputError, LimitError, listing
from lfitx._core.files import PathLike
from lfitx._core.names import find_columns, told_apart
from lfitx._core.progress import track
from lfitx._core.source import FILE, READING
from lfitx._io.read.account import Account
from lfitx._io.read.arff import is_arff, read_arff
from lfitx._io.read.columns import typed_frame
from lfitx._io.read.delimited import read_delimited
from lfitx._io.read.encoding import to_utf8
from lfitx._io.read.excel import read_workbook
from lfitx._io.read.fitted import respelled
from lfitx._io.read.grid import Grid
from lfitx._io.read.options import ReadOptions
from lfitx._io.read.parquet import read_parquet
from lfitx._io.read.source import fetch, unpack


def read_table(
    path: PathLike,
    names: Sequence[str] | None = None,
    *,
    types: Mapping[str, str] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a table from delimited text, a spreadsheet, Parquet or ARFF, compressed or not.

    What the file and each column were taken to be is logged at INFO level. A guess that could
    change a result gives an :class:`LfitxWarning`.

    Parameters
    ----------
    path : str or path
        The file, or ``"-"`` for standard input.
    names : list of str, optional
        The column names of a file that has no header. If it has one, they replace it.
    types : mapping, optional
        ``"text"`` or ``"number"`` for any column. Text keeps every spelling apart. In a
        number column, cells that are not numbers become missing, and dates become years.
    separator : str, optional
        One character, or ``"tab"``, ``"space"``, ``"comma"``, ``"semicolon"`` or ``"bar"``.
    decimal : {".", ","}, optional
        The decimal mark.
    encoding : str, optional
        The encoding of a text file, such as ``"cp1250"``.
    sheet : str, optional
        The name of a sheet in a workbook. The default is the first that holds a table.

    Returns
    -------
    pandas.DataFrame
        Empty cells and ``?`` are NaN.

    Raises
    ------
    InputError
        If the file is missing, damaged or ambiguous. The message says how to mend it.
    LimitError
        If the table has too many rows, columns or bytes.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must be a file name or '-', got {type(path).__name__}.")
    options = ReadOptions(names, types, separator, decimal, encoding, sheet)
    return read_with(os.fsdecode(path), options)


def read_with(path: str, options: ReadOptions) -> pd.DataFrame:
    """Read a table under options that have been checked."""
    source = "standard input" if path == "-" else path if path.isprintable() else ascii(path)
    account = Account()
    try:
        with track("Reading the table"):
            grid = _grid(path, options, account)
            _check_grid(grid, options, account)
            frame = typed_frame(grid, options, account)
    except (InputError, LimitError) as error:
        raise type(error)(f"Cannot read {source}: {error}") from None
    account.tell(source, len(frame))
    frame = frame if options.schema is None else respelled(frame, options.schema)
    frame.attrs |= {FILE: os.path.basename(source), READING: options.words()}
    return frame


def _grid(path: str, options: ReadOptions, account: Account) -> Grid:
    data, form = unpack(fetch(path), account)
    if form == "spreadsheet":
        return read_workbook(data, options, account)
    if options.sheet is not None:
        raise InputError("A sheet was named, but it is not a workbook.")
    if form == "parquet":
        account.facts.append("Parquet")
        grid = read_parquet(data, options, account)
    else:
        data = to_utf8(data, options.encoding, account)
        if not is_arff(data):
            return read_delimited(data, options, account)
        account.facts.append("ARFF")
        grid = read_arff(data, options, account)
    names = options.renamed(grid.names)
    if names != grid.names:
        account.doubts.append(f"The given names replace the file's own: {listing(grid.names, 4)}.")
    return replace(grid, names=names)


def _check_grid(grid: Grid, options: ReadOptions, account: Account) -> None:
    grid.names, note = told_apart(grid.names)
    account.doubts += [note] * bool(note)
    if not grid.lines or not grid.names:
        raise InputError("It has column names but no rows." if grid.names else "It is empty.")
    find_columns(options.types, grid.names)
