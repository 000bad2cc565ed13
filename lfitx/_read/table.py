"""The public reader."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from lfitx._errors import InputError, LimitError, check_choice, listing, unknown
from lfitx._files import PathLike
from lfitx._progress import track
from lfitx._read.account import GIVE_NAMES, Account
from lfitx._read.columns import typed_frame
from lfitx._read.delimited import SEPARATORS, read_delimited
from lfitx._read.encoding import to_utf8
from lfitx._read.grid import Grid
from lfitx._read.source import fetch, unpack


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
        number column, cells that are not numbers become missing.
    separator : str, optional
        One character, or ``"tab"``, ``"space"``, ``"comma"``, ``"semicolon"`` or ``"bar"``.
    decimal : {".", ","}, optional
        The decimal mark.
    encoding : str, optional
        The encoding of a text file, such as ``"cp1250"``.
    sheet : str, optional
        The name of a sheet in a workbook. The default is the first that holds anything.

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
    path = os.fsdecode(path)
    given, kinds = _checked_names(names), _checked_types(types)
    separator = _checked_separator(separator)
    if decimal is not None:
        check_choice("decimal", decimal, [".", ","])
    if not isinstance(encoding, str | None):
        raise InputError(f"encoding must be a name such as 'cp1250', got {encoding!r}.")
    source = "standard input" if path == "-" else path if path.isprintable() else ascii(path)
    account = Account()
    try:
        with track("Reading the table"):
            grid = _grid(path, given, kinds, separator, decimal, encoding, sheet, account)
            _check_grid(grid, kinds)
            frame = typed_frame(grid, kinds, decimal, account)
    except (InputError, LimitError) as error:
        raise type(error)(f"Cannot read {source}: {error}") from None
    account.tell(source, len(frame))
    return frame


def _grid(
    path: str,
    names: list[str] | None,
    types: Mapping[str, str],
    separator: str | None,
    decimal: str | None,
    encoding: str | None,
    sheet: str | None,
    account: Account,
) -> Grid:
    data, form = unpack(fetch(path), account)
    data = to_utf8(data, encoding, account)
    return read_delimited(data, names, types, separator, account)


def _check_grid(grid: Grid, types: Iterable[str]) -> None:
    if repeated := _repeated(grid.names):
        raise InputError(
            f"More than one column is named {listing(repeated)}. "
            f"Rename them in the file, or name every column with {GIVE_NAMES}."
        )
    if not grid.lines or not grid.names:
        raise InputError("It has column names but no rows." if grid.names else "It is empty.")
    for name in types:
        if name not in grid.names:
            raise unknown("column", name, grid.names)


def _repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def _checked_names(names: object) -> list[str] | None:
    if names is None:
        return None
    if isinstance(names, str | bytes | set) or not isinstance(names, Iterable):
        raise InputError(f"names must be a list with one name for each column, got {names!r}.")
    given = [str(name).strip() for name in names]
    if not given or not all(given):
        raise InputError("names must give every column a name, but one is empty.")
    if repeated := _repeated(given):
        raise InputError(f"names must all differ, but {listing(repeated)} is repeated.")
    return given


def _checked_types(types: object) -> dict[str, Any]:
    if types is None:
        return {}
    if not isinstance(types, Mapping):
        raise InputError(f"types must map column names to 'text' or 'number', got {types!r}.")
    for name, kind in types.items():
        check_choice(f"The type of column {name!r}", kind, ["text", "number"])
    return {str(name): kind for name, kind in types.items()}


def _checked_separator(separator: object) -> str | None:
    if separator is None:
        return None
    words = {word: mark for mark, word in SEPARATORS.items()}
    if isinstance(separator, str):
        mark = (words | {"\\t": "\t"}).get(separator, separator)
        if len(mark) == 1 and mark not in '"\r\n\0':
            return mark
    raise InputError(
        f"separator must be one character or one of {listing(words)}, got {separator!r}."
    )
