"""Match the column names that people type to those that a table has."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from lfitx._core.checks import names_of, repeated, spare_name
from lfitx._core.errors import InputError, listing, unknown


def matches(wanted: Iterable[str], names: Iterable[str]) -> dict[str, list[str]]:
    """List what each wanted name may mean: itself, or else the names that differ only in case."""
    known = dict.fromkeys(names)
    folded = defaultdict(list)
    for name in known:
        folded[_folded(name)].append(name)
    return {name: [name] if name in known else folded[_folded(name)] for name in wanted}


def find_columns(option: object, columns: Iterable[str], what: str = "column") -> tuple[str, ...]:
    """Give the table's spelling of one name or several. One refusal names all that it lacks."""
    known = list(columns)
    found = matches(names_of(option), known)
    for name, alike in found.items():
        if len(alike) > 1:
            raise InputError(f"{name!r} could mean {listing(alike)}. Type the {what} exactly.")
    if absent := [name for name, alike in found.items() if not alike]:
        others = f" There is no {listing(absent[1:], 40)} either." if absent[1:] else ""
        raise InputError(f"{unknown(what, absent[0], known)}{others}")
    return tuple(dict.fromkeys(name for (name,) in found.values()))


def find_column(name: object, columns: Iterable[str], what: str = "column") -> str:
    """Give the table's spelling of a name, or refuse it."""
    return find_columns(str(name), columns, what)[0]


def respellings(columns: Iterable[str], wanted: Iterable[str]) -> dict[str, str]:
    """Map each column to the wanted name that it alone fits, where the two differ in case."""
    known, names = set(columns), set(wanted)
    fits = matches(names - known, known - names)
    claims = Counter(column for alike in fits.values() for column in alike)
    return {alike[0]: name for name, alike in fits.items() if len(alike) == 1 == claims[alike[0]]}


def name_words(name: str) -> list[str]:
    """Split a column's name into its words, in lower case. "#" is the word "number"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).replace("#", " number ")
    return re.findall(r"[^\W\d_]+", spaced.lower())


def told_apart(names: Sequence[str]) -> tuple[list[str], str]:
    """Number the later uses of a name, as in ``age_2``. Give the names, and any note."""
    taken, uses, distinct, changed = set(names), Counter[str](), [], []
    for name in names:
        uses[name] += 1
        distinct.append(name if uses[name] == 1 else spare_name(f"{name}_{uses[name]}", taken))
        if uses[name] > 1:
            taken.add(distinct[-1])
            changed.append(distinct[-1])
    note = (
        f"More than one column is named {listing(repeated(names))}. The first keeps its name, "
        f"and the later ones are called {listing(changed)}."
    )
    return distinct, note if changed else ""


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
