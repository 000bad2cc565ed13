"""Write tables as a workbook."""

import io
import re
from collections.abc import Mapping
from datetime import datetime
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter

_NARROWEST, _WIDEST = 11, 80  # In characters. A longer text wraps.
_WORDS = {
    r"^low$": "interval from",
    r"^high$": "interval to",
    r"_low$": ", interval from",
    r"_high$": ", interval to",
    r"p_value$": "p-value",
    r"^error$": "standard error",
    r"rate_rate$": "rate",
    r"np$": "NP",
    r"aip$": "AIP",
    r"^body$": "conditions",
    r"^undefined$": "why there is no ratio",
    r"^not_judged$": "why not judged",
    r"^flagged$": "below four fifths",
    r"^interval_below$": "whole interval below it",
    r"_": " ",
}
_NAMES = re.compile(r"group|reference|stratum|value|outcome|id|row")
_SHARES = re.compile(
    r"(.*(rate|precision)|(mean|median)_gap)(_low|_high)?|.*(share|quarter)|share_.*"
    r"|(weighted_)?np|overlap|confidence|rate_if_all|robustness(_significant)?"
)


def workbook(tables: Mapping[str, pd.DataFrame], *, in_words: bool = False) -> bytes:
    """Write a sheet for each table. Text stays text, however much it looks like a formula.

    ``in_words`` says that the columns have our own names, which are then spelled out.
    """
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # The same bytes on every run.
        style = cache(lambda **more: book.add_format({"valign": "top", **more}))
        heading = style(bold=True, text_wrap=True, bottom=1, bg_color="#eef1f5")
        for name, table in tables.items():
            sheet = book.add_worksheet(name)
            sheet.add_write_handler(str, lambda on, *cell: on.write_string(*cell))
            for column, (key, cells) in enumerate(table.items()):
                title = _header(str(key)) if in_words else str(key)
                values = cells.tolist()
                rows = np.flatnonzero(pd.notna(cells.array)).tolist()
                filled = [values[row] for row in rows]
                numbers = _number_format(str(key), cells.dtype.kind, filled, in_words)
                texts = {len(x) for x in filled if isinstance(x, str)}
                width = max(*map(len, title.split(" ")), len(title) // 2, *texts, _NARROWEST) + 4
                own = style(num_format=numbers, text_wrap=width > _WIDEST)
                sheet.set_column(column, column, min(width, _WIDEST))
                sheet.write(0, column, title, heading)
                write = sheet.write_number if cells.dtype.kind in "if" else sheet.write
                for row, value in zip(rows, filled, strict=True):
                    write(row + 1, column, value, own)
            sheet.freeze_panes(1, 0)
            if table.size:
                sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
    return content.getvalue()


@cache
def _header(name: str) -> str:
    for pattern, words in _WORDS.items():
        name = re.sub(pattern, words, name)
    return name


def _number_format(name: str, kind: str, filled: list[Any], ours: bool) -> str:
    """Choose how a column's numbers look. The cells keep every digit."""
    if _NAMES.fullmatch(name) or kind not in ("if" if ours else "f"):
        return "General"
    if ours and name.endswith("p_value"):
        return '[<0.001]"<0.001";0.000'
    if ours and _SHARES.fullmatch(name):
        return "0.0%"
    sizes = np.abs(filled)
    if (sizes == sizes.round()).all():
        return "#,##0" if ours else "General"
    usual = np.median(sizes)
    if ours and usual >= 1000:
        return "#,##0"
    return "#,##0.00" if usual >= 1 else "0.000" if usual >= 0.01 else "0.00000"
