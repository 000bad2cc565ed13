"""Decide whether a column of text is one of numbers, and under which decimal mark."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from lfitx._core import times
from lfitx._core.cells import FEW_VALUES, MISSING_NUMBER_TEXT, MISSING_TEXT, Codes, Floats
from lfitx._core.errors import listing
from lfitx._io.read.account import Account, pin
from lfitx._io.read.grid import Cells, Grid
from lfitx._io.read.numerals import Numeral, parse, parse_plain
from lfitx._io.read.spellings import tidied, without_odd_dates

EXACT_INTEGERS = 2**53
_ERRORS = frozenset({"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"})
# Words that say only why there is no number. One such as "absent" or "failed" may be an outcome.
_NO_FIGURE = {"exempt", "missing", "no data", "redacted", "suppressed", "unknown", "withheld"}
_NO_FIGURE |= {"not applicable", "not available", "not disclosed", "not provided", "not reported"}
_MISSING = MISSING_NUMBER_TEXT | _ERRORS | _NO_FIGURE | {"<na>", "\\n", "--", "\u2013", "\u2014"}
_INFINITY = re.compile(r"[+-]?inf(inity)?", re.IGNORECASE | re.ASCII)
_ROUND = re.compile(r"\.\d\d0(?!\d)")
_COMMON_MISSING = {case(word) for word in MISSING_NUMBER_TEXT for case in (str.lower, str.upper)}
_COMMON_MISSING |= {"NaN", "None"}
_PADDED_CODE = re.compile(r"\n *0[0-9]+ *\n")
_LETTERED_CODE = re.compile(r"[A-Z]{1,3}-?[0-9]{1,3}[A-Z]?")
_LONG_INTEGER = re.compile(r"[+-]?[0-9]{16,}")
_MAYBE_THOUSANDS = re.compile(r" *[+-]?([1-9][0-9]{0,2}[.,][0-9]{3}|[0-9]*) *")


@dataclass
class Measure:
    """A column of numbers: each spelling's value, under each decimal mark that fits them all."""

    codes: Codes
    values: dict[str, Floats]
    example: str = ""
    """A spelling whose value depends on the mark."""
    grouped: bool = False
    """Whether its points look like thousands marks, as in 950 beside 1.200."""
    remarks: list[str] = field(default_factory=list)


@dataclass
class NotNumbers:
    """A column to keep as text, with the reason if it looks like numbers.

    ``fault`` says why it must not be used as it stands.
    """

    reason: str = ""
    fault: str = ""


def measure(
    name: str, cells: Cells, marks: str, grid: Grid, account: Account
) -> Measure | NotNumbers:
    """Read a column as numbers under the allowed decimal marks, unless it is text."""
    if cells.declared == "number" and (timed := _times(name, cells, marks, account)):
        return timed
    # A look at some of its values spares a long column of names or ids the full parse.
    step = len(cells.spellings) // 1000
    if step and cells.declared is None:
        sample = [text.strip() for text in cells.spellings[::step].tolist()]
        if len(set(sample)) > 100 and not any(map(parse, sample)):
            return NotNumbers()
    return _plain(cells, marks, grid) or _styled(name, tidied(cells), marks, grid, account)


def _times(name: str, cells: Cells, marks: str, account: Account) -> Measure | NotNumbers | None:
    """Measure dates, durations or times of day, in a column that was said to hold numbers."""
    cells = without_odd_dates(name, tidied(cells), account)
    values = [None if text.lower() in _MISSING else text for text in cells.spellings.tolist()]
    if (kind := times.kind_of(values)) is None:
        return None
    if (numbers := times.as_numbers(values)) is None:
        return NotNumbers(
            fault=f"The {kind} in {name!r}, such as {listing(filter(None, values[:2]))}, cannot "
            "all be read in one sure way. Write dates as 2024-03-31 and times as 17:30."
        )
    remark = f"{kind} in {times.UNITS[kind]}"
    return Measure(cells.codes, dict.fromkeys(marks, numbers), remarks=[remark])


def _plain(cells: Cells, marks: str, grid: Grid) -> Measure | None:
    """Take the quick way through the usual column, which leaves nothing to decide."""
    spellings: list[str] = cells.spellings.tolist()
    if words := _COMMON_MISSING.intersection(spellings):
        spellings = ["" if text in words else text for text in spellings]
    joined = "\n".join(["", *spellings, ""])
    mark = "," if "," in joined else "."
    values = parse_plain(spellings, mark) if joined.strip() else None
    if values is None or (np.abs(values) >= EXACT_INTEGERS).any() or _PADDED_CODE.search(joined):
        return None
    remarks = _missing_words(words)
    if all(text in grid.native for text in spellings if mark in text):
        return Measure(cells.codes, dict.fromkeys(marks, values), remarks=remarks)
    if mark not in marks or all(map(_MAYBE_THOUSANDS.fullmatch, spellings)):
        return None
    example = next(text for text in spellings if mark in text)
    return Measure(cells.codes, {mark: values}, example, remarks=remarks)


def _styled(
    name: str, cells: Cells, marks: str, grid: Grid, account: Account
) -> Measure | NotNumbers:
    forced = cells.declared == "number"
    spellings: list[str] = cells.spellings.tolist()
    present = [text for text in spellings if text.lower() not in _MISSING]
    parsed = {text: numeral for text in present if (numeral := parse(text))}
    for text in grid.native.intersection(parsed):
        parsed[text] = Numeral(parsed[text].point, parsed[text].point, "")
    found, unit = _in_one_unit(parsed, forced)
    marks = _best_marks(found.values(), marks)
    found = {text: numeral for text, numeral in found.items() if numeral.under(marks[0])}
    infinite = {text: float(text) for text in present if not forced and _INFINITY.fullmatch(text)}
    strays = [text for text in present if text not in found and text not in infinite]
    long = [text for text, numeral in found.items() if _is_long(numeral.under(marks[0]))]
    if not forced:
        if _PADDED_CODE.search("\n".join(["", *found, ""])):
            return NotNumbers("zero-padded")
        if long:
            return NotNumbers("long integers")
        if strays:
            return _mixed(name, cells, parsed, len(found), strays, grid, account)
        if all(text.startswith("(") for text in found) and not MISSING_TEXT.issuperset(spellings):
            return NotNumbers()  # Only words for missing, or labels such as (1) and (2).
    if strays and not found:
        fault = f"Column {name!r} should hold numbers, but holds {listing(strays, 3)}."
        return NotNumbers(fault=fault)
    if long:
        account.column_doubts[name].append(
            f"Column {name!r} holds integers that were rounded: {long[0]}."
        )
    if lost := strays + [text for text in spellings if text.lower() in _ERRORS]:
        account.column_doubts[name].append(
            f"In column {name!r}, {listing(lost, 3)} was read as missing."
        )
    values = {}
    for mark in marks:
        known = {text: float(n.under(mark) or "nan") for text, n in found.items()} | infinite
        values[mark] = np.array([known.get(text, math.nan) for text in spellings])
    return Measure(
        cells.codes,
        values,
        example=next((text for text, n in found.items() if n.point != n.comma), ""),
        grouped=any("." not in text for text in found) and any(map(_ROUND.search, found)),
        remarks=[f"in {unit}"] * bool(unit) + _missing_words(set(spellings).difference(present)),
    )


def _missing_words(spellings: set[str]) -> list[str]:
    words = sorted(spellings - MISSING_TEXT)
    return [f"{listing(words, 3)} as missing"] if words else []


def _in_one_unit(parsed: dict[str, Numeral], forced: bool) -> tuple[dict[str, Numeral], str]:
    """Keep the numerals that are surely on one scale: 5% beside 0.05 are not."""
    bare = {text: numeral for text, numeral in parsed.items() if not numeral.unit}
    units = {numeral.unit: numeral for numeral in parsed.values() if numeral.unit}
    if len(units) != 1:
        return bare, ""
    [(unit, sample)] = units.items()
    throughout = not any(text.strip("0.,") for text in bare)
    is_measure = sample.has_plain_unit or forced or len(parsed) > FEW_VALUES
    return (parsed, unit) if sample.is_money or (throughout and is_measure) else (bare, "")


def _best_marks(found: Iterable[Numeral], marks: str) -> str:
    """Give the mark under which most numerals make sense, or both if both suit them all."""
    misfits = dict.fromkeys(marks, 0)
    for numeral in found:
        for mark in marks:
            misfits[mark] += numeral.under(mark) is None
    return min(marks, key=misfits.__getitem__) if any(misfits.values()) else marks


def _is_long(plain: str | None) -> bool:
    return bool(plain and _LONG_INTEGER.fullmatch(plain) and abs(int(plain)) >= EXACT_INTEGERS)


def _mixed(
    name: str,
    cells: Cells,
    parsed: dict[str, Numeral],
    numbers: int,
    strays: list[str],
    grid: Grid,
    account: Account,
) -> NotNumbers:
    """Keep numbers and words together as text, unless that would ruin a measurement."""
    stray = set(strays)
    misfits = [parsed[text] for text in strays if text in parsed]
    several_styles = len(misfits) == len(strays) and all(n.has_plain_unit for n in misfits)
    if numbers <= min(len(strays), FEW_VALUES) and not several_styles:
        return NotNumbers()
    if _are_codes(strays, parsed):
        return NotNumbers("codes")
    rows = np.flatnonzero(np.array([x in stray for x in cells.spellings.tolist()])[cells.codes])
    first = listing([cells.spellings[cells.codes[rows[0]]]])
    found = f"Column {name!r} holds numbers, but line {grid.lines[rows[0]]:,} has {first}"
    found += ", with another unit or decimal mark." if several_styles else "."
    mend = f"Correct such cells, or read them as missing with {pin(name, 'number')}"
    if numbers > FEW_VALUES and len(strays) * 10 <= numbers:
        return NotNumbers("numbers among words", found)
    many = numbers > FEW_VALUES and numbers * 4 > len(strays)
    if many or several_styles or len(rows) <= max(1, len(cells.codes) // 50):
        account.column_doubts[name].append(f"{found} So the column was read as text. {mend}.")
    return NotNumbers("numbers among words")


def _are_codes(strays: list[str], numerals: Iterable[str]) -> bool:
    """Tell grades such as 9, 23, M1 and N25 from a measurement with a few slips in it."""
    coded = len(strays) > 1 and all(map(_LETTERED_CODE.fullmatch, strays))
    return coded and all(text.isdigit() and len(text) <= 3 for text in numerals)
