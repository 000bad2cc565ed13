"""Decide whether a column of text is one of numbers, and under which decimal mark."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from lfitx._errors import InputError, listing
from lfitx._read import numerals
from lfitx._read.account import Account, pin
from lfitx._read.grid import Cells
from lfitx._read.spellings import tidy
from lfitx._schema.cells import _FEW_VALUES, MISSING_NUMBER_TEXT, MISSING_TEXT, Codes, Floats

EXACT_INTEGERS = 2**53
_ERRORS = frozenset({"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"})
_MISSING = MISSING_NUMBER_TEXT | _ERRORS | {"<na>", "\\n", "--", "\u2013", "\u2014"}
_INFINITY = re.compile(r"[+-]?inf(inity)?", re.IGNORECASE)
_PADDED_CODE = re.compile(r"\n0[0-9]+ *\n")
_LONG_INTEGER = re.compile(r"[+-]?[0-9]{16,}")
_THOUSANDS = re.compile(r"[+-]?([1-9][0-9]{0,2}\.[0-9]{3}|[0-9]+|\??) *")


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
    """A column to keep as text, with the reason if it looks like numbers."""

    reason: str = ""


def measure(
    name: str, cells: Cells, marks: str, lines: Sequence[int], account: Account
) -> Measure | NotNumbers:
    """Read a column as numbers under the allowed decimal marks, unless it is text."""
    spellings: list[str] = cells.spellings.tolist()
    forced = cells.declared == "number"
    plain = numerals.parse_plain(spellings) if "." in marks else None
    if plain is None or (np.abs(plain) >= EXACT_INTEGERS).any():
        return _styled(name, cells.respelled([*map(tidy, spellings)]), marks, lines, account)
    joined = "\n".join(["", *spellings, ""])
    if not forced and _PADDED_CODE.search(joined):
        return NotNumbers("zero-padded")
    if "." not in joined:
        return Measure(cells.codes, dict.fromkeys(marks, plain))
    if all(map(_THOUSANDS.fullmatch, spellings)):
        return _styled(name, cells.respelled([*map(tidy, spellings)]), marks, lines, account)
    return Measure(cells.codes, {".": plain})


def _styled(
    name: str, cells: Cells, marks: str, lines: Sequence[int], account: Account
) -> Measure | NotNumbers:
    forced = cells.declared == "number"
    spellings: list[str] = cells.spellings.tolist()
    present = [text for text in spellings if text.lower() not in _MISSING]
    # A look at a few values spares a long column of names or ids the full parse.
    if not forced and not any(map(numerals.parse, present[:: len(present) // 200 + 1])):
        return NotNumbers()
    found, unit = _in_one_unit(present, forced)
    fits = {mark: sum(n.under(mark) is not None for n in found.values()) for mark in marks}
    marks = "".join(mark for mark in marks if fits[mark] == max(fits.values()))
    if len(marks) > 1 and any(n.point is None for n in found.values()):
        marks = "."
    found = {text: numeral for text, numeral in found.items() if numeral.under(marks[0])}
    infinite = {
        text: float(text) for text in present if text.isascii() and _INFINITY.fullmatch(text)
    }
    strays = [text for text in present if text not in found and text not in infinite]
    long = [text for text, numeral in found.items() if _is_long(numeral.under(marks[0]))]
    if not forced:
        if _PADDED_CODE.search("\n".join(["", *found, ""])):
            return NotNumbers("zero-padded")
        if long:
            return NotNumbers("long integers")
        if strays or not found:
            return _mixed(name, cells, len(found), strays, lines, account)
    if strays and not found:
        raise InputError(f"Column {name!r} holds no numbers, only {listing(strays, 3)}.")
    if long:
        account.doubts.append(f"Column {name!r} holds integers that were rounded: {long[0]}.")
    if lost := strays + [text for text in spellings if text.lower() in _ERRORS]:
        account.doubts.append(f"In column {name!r}, {listing(lost, 3)} was read as missing.")
    result = Measure(cells.codes, {}, remarks=[f"in {unit}"] if unit else [])
    for mark in marks:
        known = {text: float(n.under(mark) or "nan") for text, n in found.items()} | infinite
        result.values[mark] = np.array([known.get(text, math.nan) for text in spellings])
    result.example = next((text for text, n in found.items() if n.point != n.comma), "")
    result.grouped = any("." not in text for text in found) and any(
        re.search(r"\.\d\d0(?!\d)", text) for text in found
    )
    if words := sorted(set(spellings).difference(present, MISSING_TEXT)):
        result.remarks.append(f"{listing(words, 3)} as missing")
    return result


def _in_one_unit(texts: list[str], forced: bool) -> tuple[dict[str, numerals.Numeral], str]:
    """Parse the spellings, keeping bare numbers and those in the column's one unit."""
    found = {text: numeral for text in texts if (numeral := numerals.parse(text))}
    with_unit = [numeral for numeral in found.values() if numeral.unit]
    if len({numeral.unit for numeral in with_unit}) == 1:
        throughout = len(with_unit) == len(found) and (forced or len(found) > _FEW_VALUES)
        if throughout or with_unit[0].has_plain_unit:
            return found, with_unit[0].unit
    return {text: numeral for text, numeral in found.items() if not numeral.unit}, ""


def _is_long(plain: str | None) -> bool:
    return bool(plain and _LONG_INTEGER.fullmatch(plain) and abs(int(plain)) >= EXACT_INTEGERS)


def _mixed(
    name: str, cells: Cells, numbers: int, strays: list[str], lines: Sequence[int], account: Account
) -> NotNumbers:
    """Keep numbers and words together as text, unless that would ruin a measurement."""
    if numbers <= len(strays) or not strays:
        return NotNumbers()
    stray = set(strays)
    rows = np.flatnonzero(np.array([x in stray for x in cells.spellings.tolist()])[cells.codes])
    first = cells.spellings[cells.codes[rows[0]]]
    found = f"Column {name!r} holds numbers, but line {lines[rows[0]]:,} has {listing([first])}."
    mend = f"Correct such cells, or read them as missing with {pin(name, 'number')}"
    if numbers > _FEW_VALUES and len(strays) * 10 <= numbers:
        raise InputError(f"{found} {mend}, or keep categories with {pin(name, 'text')}.")
    if numbers > _FEW_VALUES or len(rows) <= max(1, len(cells.codes) // 50):
        account.doubts.append(f"{found} So the column was read as text. {mend}.")
    return NotNumbers("numbers among words")
