"""Write tables as a workbook."""

import io
from collections.abc import Mapping
from datetime import datetime

import pandas as pd
import xlsxwriter

_WIDEST_COLUMN = 700  # In pixels.


def workbook(tables: Mapping[str, pd.DataFrame]) -> bytes:
    """Write a sheet for each table. Text stays text, however much it looks like a formula."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # The same bytes on every run.
        bold = book.add_format({"bold": True})
        for name, table in tables.items():
            sheet = book.add_worksheet(name)
            sheet.add_write_handler(str, lambda on, *cell: on.write_string(*cell))
            sheet.write_row(0, 0, list(table.columns), bold)
            for row, line in enumerate(table.astype(object).itertuples(index=False), start=1):
                # write_row would drop the rest of a row after a text that is too long for a cell.
                for column, cell in enumerate(line):
                    sheet.write(row, column, None if pd.isna(cell) else cell)
            sheet.freeze_panes(1, 0)
            sheet.autofit(_WIDEST_COLUMN)
    return content.getvalue()
