"""The largest table that lfitx takes on."""

from collections.abc import Mapping

from lfitx._core.errors import LimitError, flags

MAX_ROWS = 10_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 250_000_000
MAX_BYTES = 2 * 2**30
"""The size of a file, and of whatever it unpacks to."""

MAX_CATEGORIES = 10_000
"""Distinct values in a column that rules may use. Reading allows more, as an id column has."""

MANY_CATEGORIES = 500
"""With more distinct values than this, a column would take most of a learner's time."""


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table of this shape, or one that has grown to it while being read."""
    for count, limit, what, mend in (
        (rows, MAX_ROWS, "rows", "Use a sample of its rows."),
        (columns, MAX_COLUMNS, "columns", "Keep only the columns that you need."),
        (rows * columns, MAX_CELLS, "cells", "Use fewer rows or columns."),
    ):
        if count > limit:
            raise LimitError(f"The table is over the limit of {limit:,} {what}. {mend}")


def check_categories(counts: Mapping[str, int]) -> None:
    """Refuse the columns whose count of distinct values passes the limit."""
    if sizes := {name: size for name, size in counts.items() if size > MAX_CATEGORIES}:
        lines = [f"Column {name!r} has {size:,} distinct values." for name, size in sizes.items()]
        raise LimitError(
            "\n".join(lines) + f"\nThat passes the limit of {MAX_CATEGORIES:,}. Group the values, "
            f"or add {flags('--ignore', sizes)} (in Python, ignore={list(sizes)})."
        )


def check_bytes(size: int) -> None:
    """Refuse content of this size."""
    if size > MAX_BYTES:
        raise LimitError(
            f"The table is over the limit of {MAX_BYTES:,} bytes, unpacked. "
            "Use fewer rows or columns."
        )
