"""Write values for people, keeping users' text as text in terminals and spreadsheets."""

import math
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-][\d.]*(e[+-]?\d+)?", re.IGNORECASE)


def printable(text: object) -> str:
    """Spell out control characters, so that a cell cannot move the cursor or forge a line."""
    if (text := str(text)).isprintable():
        return text
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def printable_lines(text: str) -> str:
    """Like :func:`printable`, for text whose line breaks are meant."""
    return "\n".join(map(printable, text.split("\n")))


def figure(number: float | None, spec: str = ".3f") -> str:
    """Format a number that may be undefined."""
    return "undefined" if number is None or math.isnan(number) else format(number, spec)


def csv_text(frame: "pd.DataFrame") -> str:
    """Write a frame as CSV. Text that a spreadsheet would run gets a leading apostrophe."""
    safe = frame.copy()
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind not in "biufmM":
            safe.isetitem(position, frame.iloc[:, position].astype(object).map(_inert).array)
    return safe.rename(columns=_inert).to_csv(index=False, lineterminator="\n")


def _inert(cell: object) -> object:
    runs = isinstance(cell, str) and _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell)
    return f"'{cell}" if runs else cell
