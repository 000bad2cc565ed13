"""Tell which rows are one person's: as the user says, or as an id or copied rows show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._core.cells import Codes
from lfitx._core.errors import InputError
from lfitx._core.names import name_words
from lfitx._core.table import Column, Table
from lfitx._learn import personal
from lfitx._population import headers
from lfitx._population.meanings import is_whole
from lfitx._population.settings import Settings

_FEWEST_PEOPLE = 30
_MOST_ROWS_EACH = 50
_ID_WORDS = frozenset({"uid", "uuid", "key", "ssn", "email", *personal.SUBJECTS.split("|")})
_NUMBERING = frozenset({"no", "nr", "num", "number", "ref", "name", "code"})
_PERSON = "person= (--person)"
_RISK = "They count as separate people, so intervals are too narrow and a finding may be false."

Keys = NDArray[np.uint64]


@dataclass(frozen=True)
class People:
    """Each row's person, the ``column`` taken for their id, what was assumed and what is unsure."""

    codes: Codes | None = None
    column: str | None = None
    notes: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()


def find_people(
    table: Table, settings: Settings, categories: Sequence[Codes], groups: Sequence[Codes]
) -> People:
    """Read ``person``, or else look for an id that repeats and then for copied rows.

    ``groups`` holds each protected attribute's codes, and ``categories`` those of them that are
    no ranges of a number.
    """
    if settings.person is not None:
        return _named(table[settings.person])
    if settings.count is not None:
        return People()
    roles = ("target", "protected", "baseline", "truth", "weight", "by", "controls", "keep")
    taken = {name for role in (*roles, "stages", "components") for name in settings.columns(role)}
    free = sorted(name for name in table.frame.columns if name not in taken)
    columns = [table[name] for name in free if not settings.bins_given(name) or _is_id_name(name)]
    for column in columns:
        if _is_id_name(column.name) and (codes := _repeating(column, groups)) is not None:
            note = (
                f"{_seen(column)} Rows that share a value were counted as one person's. Confirm "
                "that with person= (--person), or overrule it with keep= (--keep)."
            )
            return People(codes, column.name, (note,))
    if any(map(_tells_everyone_apart, columns)):
        return People()
    copies = _copied_rows(table, settings.protected)
    if copies.codes is not None:
        return copies
    # A street can repeat in this way too, so the rows are left apart.
    for column in filter(_could_be_id, columns):
        codes = _repeating(column, categories)
        if codes is None or (column.numeric and any(_follows(column, x) for x in categories)):
            continue
        if 1.5 <= len(codes) / (codes.max() + 1) <= _MOST_ROWS_EACH:
            advice = "If it is one, name it with person= (--person), and run again."
            return People(cautions=(f"{_seen(column)} {_RISK} {advice}",))
    return copies


def _named(column: Column) -> People:
    if column.values[-1] is None:
        blank = column.codes == len(column.values) - 1
        raise InputError(
            f"The person column {column.name!r} is empty in {blank.sum():,} rows, first in row "
            f"{column.series.index[blank.argmax()] + 1}. Give every row its person's id."
        )
    return People(column.codes if len(column.values) < len(column.codes) else None)


def _tells_everyone_apart(column: Column) -> bool:
    """Tell whether each row has a name or a person's number of its own."""
    named = _readable(column) and personal.is_personal(column)
    return named and len(column.values) >= 0.95 * len(column.codes)


def _could_be_id(column: Column) -> bool:
    """First names, jobs and dates of birth repeat within one group too."""
    known = (headers.JOB, headers.MERIT, headers.PAY, *headers.ATTRIBUTES)
    if not _readable(column) or headers.says(column.name, *known):
        return False
    return not (personal.is_part_of_name(column) or column.time_kind)


def _readable(column: Column) -> bool:
    try:
        return (not column.numeric or is_whole(column)) and bool(column.values)
    except InputError:  # An ignored column may hold anything.
        return False


def _follows(column: Column, groups: Codes) -> bool:
    """Tell whether near numbers share their group, as with a measurement that differs by group."""
    by_value = np.zeros(len(column.values), dtype=np.int32)
    by_value[column.codes] = groups
    return bool(np.mean(np.diff(by_value) != 0) < (1 - _agreement(by_value)) / 4)


def _repeating(column: Column, groups: Sequence[Codes]) -> Codes | None:
    """Give each row's person, if the values repeat, each within one group, as an id's would."""
    if not _readable(column):
        return None
    codes, count = column.codes, len(column.values) - (None in column.values)
    blank = codes == count
    if count < _FEWEST_PEOPLE or np.count_nonzero(~blank) - count < 0.05 * len(codes):
        return None
    if not any(_within_groups(codes[~blank], group[~blank]) for group in groups):
        return None
    return np.where(blank, count + np.cumsum(blank) - 1, codes).astype(np.int32)


def _seen(column: Column) -> str:
    return (
        f"Column {column.name!r} repeats as a person's id would, with {len(column.values):,} "
        f"values in {len(column.codes):,} rows."
    )


def _copied_rows(table: Table, protected: Sequence[str]) -> People:
    """Find rows that are alike in all features, or all but one, more often than chance allows."""
    rng = np.random.default_rng(0)
    columns = {name: table[name].codes for name in sorted(table.features)}
    outcome = table[table.targets[0]].codes
    # A row's key is a sum of random numbers, one for each cell, so a column can be taken out.
    marks = {
        name: rng.integers(2**64, size=codes.max() + 1, dtype=np.uint64)
        for name, codes in columns.items()
    }
    mixed = {name: rng.permutation(np.sort(codes)) for name, codes in columns.items()}
    keys, chance = np.zeros((2, len(outcome)), dtype=np.uint64)
    for name, mark in marks.items():
        keys += mark[columns[name]]
        chance += mark[mixed[name]]
    fine = {name for name, codes in columns.items() if _agreement(codes) < 0.01}

    groups = reduce(np.add, (marks[name][columns[name]] for name in protected))

    def tries() -> Iterator[People | None]:
        yield _copies(keys, chance, groups, outcome, None, measured=bool(fine))
        for name, mark in marks.items():
            # Copies can differ in a month, but not in a measurement.
            if name not in protected and name not in fine:
                rest = keys - mark[columns[name]], chance - mark[mixed[name]]
                yield _copies(*rest, groups, outcome, name, measured=bool(fine))

    return next(filter(None, tries()), People())


def _is_id_name(name: str) -> bool:
    words = set(name_words(name))
    return "id" in words or (bool(words & _ID_WORDS) and words <= _ID_WORDS | _NUMBERING)


def _agreement(codes: NDArray[Any]) -> float:
    """Give the chance that two rows drawn at random have the same code."""
    return float(((np.bincount(codes) / len(codes)) ** 2).sum())


def _within_groups(codes: Codes, groups: Codes) -> bool:
    """Tell whether rows that share a code share a group, where chance would often part them."""
    pairs = np.unique(codes.astype(np.int64) * (int(groups.max()) + 1) + groups)
    sizes = np.bincount(codes)
    parted = len(pairs) - len(sizes)
    by_chance = (1 - _agreement(groups)) * np.count_nonzero(sizes > 1)
    return bool(by_chance >= 10 and parted <= 0.05 * by_chance)


def _copies(
    keys: Keys, chance: Keys, groups: Keys, outcome: Codes, varying: str | None, *, measured: bool
) -> People | None:
    """Judge the rows that share a key. ``groups`` is the protected columns' part of each key.

    ``chance`` holds the keys of the columns shuffled apart. Columns that depend on each other make
    look-alikes too, as a pay scale does. So copies need firmer evidence: each row comes the same
    number of times, or rows that are alike in the rest also share their group and their outcome.
    """
    steps = np.diff(np.sort(keys + outcome.astype(np.uint64)))
    # Keys are random, so no two are as near as two outcomes.
    sizes = np.diff(np.flatnonzero(np.r_[True, steps > outcome.max(), True]))
    copied = 1 - len(sizes) / len(keys)
    if len(sizes) < _FEWEST_PEOPLE or copied < 0.1:
        return None
    changes = np.count_nonzero(steps) + 1 - len(sizes)
    agreeing = 1 - min(changes / np.count_nonzero(sizes > 1), 1)
    times = int(np.gcd.reduce(sizes))
    if times == 1 and agreeing < 0.9:
        return None
    by_chance = np.unique(chance, return_counts=True)[1]
    copied_by_chance = 1 - len(by_chance) / len(keys)
    alone_by_chance = np.count_nonzero(by_chance == 1) / len(keys)
    too_many = measured and copied_by_chance <= copied / 10
    others = np.unique(keys - groups, return_counts=True)[1]
    mixed_by_chance = (1 - _agreement(pd.factorize(groups)[0])) * np.count_nonzero(others > 1)
    mixed = (len(sizes) - len(others)) / max(mixed_by_chance, 1)
    alike_in_all = agreeing >= 0.9 and mixed <= 0.25
    people = np.empty(len(keys), dtype=np.int32)
    alike = "rows are copies of other rows" + (f", apart from {varying!r}" if varying else "")
    if times > 1 and np.mean(sizes == times) >= 0.5 and alone_by_chance >= 0.2:
        people[np.lexsort((outcome, keys))] = np.arange(len(keys)) // times
        copied = 1 - 1 / times
    elif too_many and agreeing >= 0.98 and mixed <= 0.05:
        people[np.argsort(keys)] = np.repeat(np.arange(len(sizes)), sizes)
    elif (times > 1 and np.ptp(sizes) > times) or (
        alike_in_all
        and (
            (too_many and copied >= 0.25)
            or (measured and alone_by_chance >= max(0.02, 20 * np.mean(sizes == 1) * (1 - copied)))
            or (varying is None and copied - copied_by_chance >= 0.3 and agreeing < 1)
        )
    ):
        advice = "If they are the same people, keep one row of each, or name their id with"
        return People(cautions=(f"{copied:.0%} of the {alike}. {_RISK} {advice} {_PERSON}.",))
    else:
        return None
    note = (
        f"{copied:.0%} of the {alike}. Each row and its copies were counted as one person. If "
        f"they are separate people, give each an id and name it with {_PERSON}."
    )
    return People(people, notes=(note,))
