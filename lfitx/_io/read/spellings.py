"""Keep one category from splitting in two because it was typed in two ways."""

import re
import unicodedata
from collections import defaultdict

from lfitx._core import times
from lfitx._core.cells import MISSING_TEXT
from lfitx._core.errors import listing
from lfitx._io.read.account import Account, pin
from lfitx._io.read.grid import Cells

_LOOKALIKES = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2013\u2014\u2212", "''\"\"----")
_SHORT_WORDS = frozenset({"yes", "no", "low", "mid", "bad", "old", "new", "man", "men", "off"})
_SHORTEST_WORD = 4


def tidy(text: str) -> str:
    """Remove what cannot be seen: padding, no-break spaces, and accents stored apart."""
    if text.isascii():
        return text.strip()
    text = text.strip().strip("\u200b\u2060").strip()
    return unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\u202f", " ")


def tidied(cells: Cells) -> Cells:
    """Tidy a column, and list each spelling once."""
    return cells.respelled([*map(tidy, cells.spellings.tolist())])


def without_final_dot(name: str, cells: Cells, has_header: bool, account: Account) -> Cells:
    """Drop the dot that ends each row of a C4.5 file, such as Adult's test file.

    Left on the labels, it would make them differ from those of the training file.
    """
    labels = [text for text in cells.spellings.tolist() if text]
    if not labels or not all(re.fullmatch(r"\S*[^\s.]\.", text) for text in labels):
        return cells
    if has_header and all(text.replace(".", "").isalpha() for text in labels):
        return cells  # Abbreviations, such as Mr. and Dr.
    account.column_doubts[name].append(
        f"Every value of the last column, {name!r}, ends in a dot. It was dropped, so "
        f"{listing(labels[:1])} reads as {listing([labels[0][:-1]])}. "
        f"To keep it, use {pin(name, 'text')}."
    )
    return cells.respelled([text.removesuffix(".") for text in cells.spellings.tolist()])


def without_odd_dates(name: str, cells: Cells, account: Account) -> Cells:
    """Empty the cells of a date column that hold no date, such as a payroll's 0 for "none"."""
    spellings: list[str] = cells.spellings.tolist()
    odd = set(times.odd_dates([text for text in spellings if text not in MISSING_TEXT]))
    if not odd:
        return cells
    rows = sum(count for text, count in zip(spellings, cells.counts(), strict=True) if text in odd)
    account.column_doubts[name].append(
        f"Column {name!r} holds dates, but also {listing(sorted(odd), 3)}, in {rows:,} of its "
        f"{len(cells.codes):,} rows. Those cells were read as missing."
    )
    return cells.respelled(["" if text in odd else text for text in spellings])


def unify(name: str, cells: Cells, account: Account) -> Cells:
    """Merge the spellings of a word into its commonest one. Codes are only pointed out."""
    spellings: list[str] = cells.spellings.tolist()
    groups = lookalikes(spellings)
    if not groups:
        return cells
    counts = dict(zip(spellings, cells.counts(), strict=True))
    merged: dict[str, str] = {}
    codes: list[list[str]] = []
    for group, one_word in groups:
        if one_word:
            best = max(group, key=lambda text: _preference(text, counts[text]))
            merged.update((text, best) for text in sorted(group) if text != best)
        else:
            codes.append(sorted(group))
    if merged:
        examples = ", ".join(f"{listing([a])} as {listing([b])}" for a, b in [*merged.items()][:3])
        more = f" and {len(merged) - 3:,} more" if len(merged) > 3 else ""
        account.column_doubts[name].append(
            f"Column {name!r} spells a value in several ways. Read {examples}{more}. "
            f"To keep them apart, use {pin(name, 'text')}."
        )
    if codes:
        account.column_doubts[name].append(
            f"Column {name!r} holds {listing(codes[0], 4)}, which differ only in case. They may "
            "be codes, so they stay apart. If they are one value, correct the file; "
            f"if not, confirm it with {pin(name, 'text')}."
        )
    return cells.respelled([merged.get(text, text) for text in spellings])


def lookalikes(spellings: list[str]) -> list[tuple[list[str], bool]]:
    """Group the spellings that differ only in case or padding, and say if each is one word."""
    keys = [_shape(text.strip()).casefold() for text in spellings]
    if len(set(keys)) == len(keys):
        return []
    groups = defaultdict(list)
    for key, text in zip(keys, spellings, strict=True):
        groups[key].append(text)
    return [(group, _is_one_word(key, group)) for key, group in groups.items() if len(group) > 1]


def _shape(text: str) -> str:
    """Reduce a spelling to what a reader notices, apart from case."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    if "  " in text or not text.isprintable():
        text = " ".join(text.split())
    return text[:-1] if text.endswith(".") and text[-2:-1].isalnum() else text


def _is_one_word(key: str, group: list[str]) -> bool:
    """Case carries meaning in short codes (AA, Aa) and in mixed ones (AaBb, AABb)."""
    shapes = {_shape(text) for text in group}
    if len(shapes) == 1 or key in _SHORT_WORDS:
        return True
    mixed = [
        shape
        for shape in shapes
        if not all(word[1:] in (word[1:].lower(), word.upper()[1:]) for word in _words(shape))
    ]
    return len(key) >= _SHORTEST_WORD and len(mixed) < 2 and not (mixed and len(key) < 6)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text)


def _preference(text: str, count: int) -> tuple[bool, int, bool, str]:
    return text == _shape(text), count, text.istitle(), text
