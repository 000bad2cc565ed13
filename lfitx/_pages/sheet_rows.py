"""Put a table's rows into a workbook that has only its headings.

XlsxWriter takes seconds over a list of ten thousand people, since it handles each cell by itself.
So it writes the workbook and its styles, and the plain cells are written here, a column at a time.
"""

import io
import math
import re
import zipfile
from collections.abc import Sequence
from xml.sax.saxutils import escape

import pandas as pd
from xlsxwriter.utility import xl_col_to_name, xl_rowcol_to_cell

_LONGEST = 32_767  # The characters that a cell can hold.
# What XML cannot carry is written as _x0001_, and so is the start of a text that looks like that.
_CODED = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def with_rows(book: bytes, sheets: Sequence[tuple[pd.DataFrame, Sequence[int]]]) -> bytes:
    """Fill each sheet, in order, from a table and the numbers of its columns' styles."""
    parts = {f"xl/worksheets/sheet{n}.xml": x for n, x in enumerate(sheets, 1) if x[0].size}
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(content, "w") as new:
        for entry in old.infolist():
            xml = old.read(entry).decode()
            if entry.filename in parts:
                xml = _filled(xml, *parts[entry.filename])
            new.writestr(entry, xml, compresslevel=1)
    return content.getvalue()


def _filled(xml: str, table: pd.DataFrame, styles: Sequence[int]) -> str:
    numbers = [*map(str, range(2, len(table) + 2))]
    columns = [[f'<row r="{number}">' for number in numbers]]
    for at, ((_, cells), style) in enumerate(zip(table.items(), styles, strict=True)):
        letter, texts = xl_col_to_name(at), zip(numbers, _contents(cells), strict=True)
        columns.append([x and f'<c r="{letter}{row}" s="{style}"{x}</c>' for row, x in texts])
    rows = "</row>".join(map("".join, zip(*columns, strict=True)))
    last = xl_rowcol_to_cell(len(table), table.shape[1] - 1)
    xml = re.sub('<dimension ref="[^"]*"', f'<dimension ref="A1:{last}"', xml)
    return xml.replace("</sheetData>", f"{rows}</row></sheetData>")


def _contents(cells: pd.Series) -> list[str]:
    """Give each cell's type and value, or nothing for an empty one."""
    if cells.dtype == object:  # Here True and 1 may meet, and they must not count as one value.
        return [_content(x) for x in cells.where(cells.notna(), None).tolist()]
    codes, values = cells.factorize()
    contents = [*map(_content, values.tolist()), ""]
    return [contents[code] for code in codes.tolist()]


def _content(value: object) -> str:
    if value is None:
        return ""
    if pd.api.types.is_bool(value):
        return f' t="b"><v>{value:d}</v>'
    if pd.api.types.is_integer(value) or pd.api.types.is_float(value):
        return f"><v>{value:.16G}</v>" if math.isfinite(value) else ' t="e"><v>#DIV/0!</v>'
    text = _CODED.sub(lambda x: f"_x{ord(x[0]):04X}_", escape(str(value)[:_LONGEST]))
    return f' t="inlineStr"><is><t xml:space="preserve">{text}</t></is>'
