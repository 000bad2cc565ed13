"""Names and operators, which every database writes alike."""

import re
from collections.abc import Sequence

from lfitx._core.errors import InputError

_UNWRITABLE = re.compile("[\x00\ud800-\udfff]")
_MOST_TERMS = 30
"""Databases refuse an expression that is 1,000 deep, so long sums are bracketed."""


def name(text: str) -> str:
    """Quote a column's name."""
    return quoted(text, '"')


def column(text: str) -> str:
    """Refer to a column. Without its table, SQLite would take an unknown name for text."""
    return f"data.{name(text)}"


def quoted(text: str, quote: str = "'") -> str:
    """Write text in standard quotes."""
    if _UNWRITABLE.search(text):
        raise InputError(
            f"{text!r} holds a character that SQL cannot. Change it in the table and learn again, "
            "or export to Python."
        )
    return quote + text.replace(quote, quote * 2) + quote


def among(cell: str, options: Sequence[str]) -> str:
    """Test for one of some written values."""
    return f"{cell} = {options[0]}" if len(options) == 1 else f"{cell} IN ({', '.join(options)})"


def joined(terms: Sequence[str], operator: str, gap: str = " ") -> str:
    """Join terms by an operator for which bracketing makes no difference."""
    while len(terms) > _MOST_TERMS:
        runs = (terms[start : start + 4] for start in range(0, len(terms), 4))
        terms = [f"({joined(run, operator, gap)})" for run in runs]
    return f"{gap}{operator} ".join(terms)
