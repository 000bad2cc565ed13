"""Find the table among a file's rows: its header, its body, and what surrounds them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from lfitx._core.cells import MISSING_NUMBER_TEXT
from lfitx._core.errors import InputError, listing
from lfitx._core.limits import check_shape
from lfitx._io.read.account import GIVE_NAMES, Account, option, pin
from lfitx._io.read.grid import Grid, Row, gather
from lfitx._io.read.header import is_comment, weigh
from lfitx._io.read.numerals import looks_numeric
from lfitx._io.read.options import ReadOptions
from lfitx._io.read.spellings import tidy

_SAMPLE_ROWS = 300
_MOST_TITLE_ROWS = 50
_RULE = re.compile(r"(?=.*---)[-:+| ]+")
_SUMMARY = re.compile(
    r"((?P<total>(grand )?total[se]?|sum|summe|gesamt)|average|mean):?", re.IGNORECASE
)


def find_table(rows: Iterator[Row], options: ReadOptions, account: Account) -> Grid:
    """Gather the rows of data under their names."""
    rows = _without_blanks(rows, account)
    head = list(islice(rows, _SAMPLE_ROWS))
    if not head:
        raise InputError("It is empty.")
    check_shape(0, len(_filled(head[0][1])))
    start = _table_start(head)
    above, head = head[:start], head[start:]
    if len(head) > 1 and _is_rule(head[1][1]):
        del head[1]
    has_header = _has_header(head, options.names, above, account)
    if not has_header:
        # With no header to mark the start, a thin first row is data and not a title.
        while above and len(above[-1][1]) > 1 and not is_comment(above[-1][1][0]):
            head.insert(0, above.pop())
    _report_skipped(above, has_header, account)
    header = head.pop(0)[1] if has_header else None
    titles = _titles(header, options, head)
    if has_header:
        _refuse_second_header(head, titles, set(options.types_for(titles)))
    body = _body(chain(head, rows), titles, header, account)
    columns, lines = gather(_without_totals(body, head[:-1], account), len(titles))
    kept = [
        (title or f"column_{index}", cells)
        for index, (title, cells) in enumerate(zip(titles, columns, strict=True), 1)
        if title or _filled(cells.spellings.tolist())
    ]
    return Grid([t for t, _ in kept], [cells for _, cells in kept], lines, has_header=has_header)


def _filled(row: Iterable[str]) -> list[str]:
    return [cell for cell in row if cell.strip()]


def _is_rule(row: list[str]) -> bool:
    """Tell a line under the header, or a row of units that has only dashes and blanks."""
    cells = {cell.strip() for cell in row}
    return bool(_RULE.fullmatch("".join(row))) or cells == {"", "-"}


def _without_blanks(rows: Iterable[Row], account: Account) -> Iterator[Row]:
    bare = 0
    for row in rows:
        cells = row[1]
        if cells and (cells[0].strip() or _filled(cells)):
            yield row
        else:
            bare += bool(cells)
    if bare:
        account.facts.append(f"rows of empty cells skipped: {bare:,}")


def _cells(rows: Iterable[Row]) -> list[list[str]]:
    return [row for _, row in rows]


def _table_start(head: list[Row]) -> int:
    """Pass over comments, and titles: rows that are much thinner than the table."""
    rows = _cells(head)
    table = [row for row in rows if not is_comment(row[0])] or rows
    width = Counter(map(len, reversed(table))).most_common(1)[0][0]
    fills = sorted(len(_filled(row)) for row in table)
    usual = fills[len(fills) // 2]
    for index, row in enumerate(rows[: min(_MOST_TITLE_ROWS, len(rows) - 1)]):
        filled = _filled(row)
        comment = is_comment(row[0])
        if comment and len(row) != width:
            continue
        # An empty corner cell over a column of row labels does not make a header thin.
        if (len(filled) + (not row[0].strip())) * 2 <= usual:
            continue
        # Group names over the real ones repeat or leave gaps.
        odd = comment or len(row) != width or len(set(filled)) < usual - (not row[0].strip())
        if not (odd and weigh(rows[index + 1], rows[index + 2 :]).surely_names):
            return index
    # The last row can be the header of an empty table, if only comments stand above it.
    return next((index for index, row in enumerate(rows) if not is_comment(row[0])), 0)


def _has_header(
    head: list[Row], names: list[str] | None, above: list[Row], account: Account
) -> bool:
    line, row = head[0]
    evidence = weigh(row, _cells(head[1:]))
    shown = f"Line {line:,} ({listing(map(tidy, row), 4)})"
    if names is None:
        if evidence.surely_data:
            if above and len(above[-1][1]) > 1 and weigh(above[-1][1], _cells(head)).surely_names:
                raise _ragged(head[0], len(above[-1][1]))
            raise InputError(
                f"{shown} looks like data, so the file has no header. Name its "
                f"{len(row):,} columns with {GIVE_NAMES}. If that line is the header, "
                "give the same names."
            )
        if evidence.for_data and evidence.for_data >= evidence.for_names:
            account.doubts.append(
                f"{shown} was taken for the header. If it is data, use {GIVE_NAMES}."
            )
        return True
    found, given = ([tidy(cell).casefold() for cell in _filled(cells)] for cells in (row, names))
    if found == given:
        return True
    if sorted(found) == sorted(given):
        raise InputError(
            f"{shown} is a header with the given names in another order. Leave the names out."
        )
    if evidence.surely_names or (len(set(found) & set(given)) * 2 > len(given)):
        account.doubts.append(f"{shown} was taken for a header. The given names replace it.")
        return True
    if not evidence.surely_data:
        account.doubts.append(
            f"{shown} was kept as data, since names were given. If it is a header, leave them out."
        )
    return False


def _report_skipped(above: list[Row], has_header: bool, account: Account) -> None:
    if not above:
        return
    first, last = above[0][0], above[-1][0]
    place = f"line {first:,}" if first == last else f"lines {first:,} to {last:,}"
    account.facts.append(f"{place} skipped")
    doubtful = [
        row
        for row in _cells(above)
        if not is_comment(row[0]) and (not has_header or len(_filled(row)) > 1)
    ]
    if doubtful:
        account.doubts.append(
            f"The table was taken to start below {place} ({listing(_filled(doubtful[0]), 4)})."
        )


def _titles(header: list[str] | None, options: ReadOptions, head: list[Row]) -> list[str]:
    row = header or head[0][1]
    if options.names is None:
        return [" ".join(tidy(cell).split()) for cell in row]
    width = len(options.names)
    if header is None and any(len(other) == width for other in _cells(head)):
        return options.names  # If the first row does not fit them, it is reported as ragged.
    return options.renamed(row if _filled(row[width:]) else row[:width])


def _refuse_second_header(head: list[Row], titles: list[str], pinned: set[str]) -> None:
    if len(head) < 3 or len(head[0][1]) != len(titles):
        return
    line, row = head[0]
    evidence = weigh(row, _cells(head[1:]))
    words = [
        t for t, x in zip(titles, row, strict=True) if x.strip().lower() not in MISSING_NUMBER_TEXT
    ]
    alone = evidence.words_over_numbers == len(words) > 0
    second = evidence.surely_names and (evidence.words_over_numbers > 1 or alone)
    if second and not pinned.intersection(words) and list(map(tidy, row)) != titles:
        raise InputError(
            f"Line {line:,} ({listing(_filled(row), 4)}) looks like units or a second header. "
            f"Keep one header line. If it is data, say so with {pin(words[0], 'text')}."
        )


def _body(
    rows: Iterable[Row], titles: list[str], header: list[str] | None, account: Account
) -> Iterator[Row]:
    """Yield the rows of data, each exactly as wide as the table."""
    width = len(titles)
    needed = max((index for index, title in enumerate(titles, 1) if title), default=width)
    skipped: dict[str, list[int]] = {"repeat the header": [], "are comments": []}
    for line, row in rows:
        if row == header:
            skipped["repeat the header"].append(line)
        elif len(row) == width:
            yield line, row
        elif len(row) >= needed and not _filled(row[width:]):
            yield line, (row + [""] * width)[:width]
        elif len(row) == 1 and is_comment(row[0]):
            skipped["are comments"].append(line)
        else:
            raise _ragged((line, row), width)
    for reason, lines in skipped.items():
        if lines:
            account.doubts.append(f"Lines that {reason} were left out: {listing(lines, 5)}.")


def _ragged(row: Row, width: int) -> InputError:
    line, cells = row
    if any("\n" in cell for cell in cells):
        mend = "Look there for a quote that is never closed."
    elif len(cells) > width:
        mend = "Put quotes around any cell that holds the separator."
    else:
        mend = "Complete that line or remove it."
    return InputError(
        f"Line {line:,} has {len(cells):,} cells where {width:,} are expected: "
        f"{listing(cells, 4)}. {mend} If the separator was misjudged, name it, "
        f"as in {option('separator', ';')}."
    )


def _without_totals(rows: Iterator[Row], sample: list[Row], account: Account) -> Iterator[Row]:
    """Hold back the last row, to see whether it is a spreadsheet's footer."""
    last = next(rows, None)
    if last is None:
        return
    before = last
    for row in rows:
        yield last
        before, last = last, row
    label, *figures = map(tidy, _filled(last[1]) or [""])
    shown = f"The last row (line {last[0]:,}, {listing([label])})"
    summary = _SUMMARY.fullmatch(label)
    if summary and not any(label in map(tidy, row) for row in _cells(sample)):
        if summary["total"] and all(map(looks_numeric, figures)):
            account.doubts.append(f"{shown} was taken for totals and left out.")
            return
        if len(figures) + 1 < len(_filled(before[1])):
            account.doubts.append(f"{shown} was kept as data. If it holds totals, remove it.")
    elif not figures and len(_filled(before[1])) > 2:
        account.doubts.append(f"{shown} has one cell filled. If it is a footnote, remove it.")
    yield last
