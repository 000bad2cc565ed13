"""Choose among rows that are in random order, and add them up by person."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lfitx._core.cells import Codes, Floats

Rows = TypeVar("Rows", Floats, sparse.csr_array)


def firsts(people: Codes | None, rows: int) -> NDArray[np.intp]:
    """Give each person's first row."""
    return np.arange(rows) if people is None else np.sort(np.unique(people, return_index=True)[1])


def thinned(classes: Codes, most: int) -> NDArray[np.intp]:
    """Keep at most so many rows, by dropping the last rows of the commonest classes."""
    if len(classes) <= most:
        return np.arange(len(classes))
    sizes, kept = np.bincount(classes), np.zeros(len(classes), dtype=bool)
    for done, code in enumerate(np.argsort(sizes, kind="stable")):
        members = np.flatnonzero(classes == code)[: most // (len(sizes) - done)]
        kept[members] = True
        most -= len(members)
    return np.flatnonzero(kept)


def by_importance(importance: Floats, most: int) -> tuple[NDArray[np.intp], Floats]:
    """Keep about so many rows, and say for how many rows each stands.

    A row's chance to stay is in proportion to its importance, up to certainty. Its place serves
    as the random number, so a person's rows of like importance stay or go together.
    """
    if np.count_nonzero(importance) <= most:
        return np.arange(len(importance)), np.ones(len(importance))
    rest = np.sort(importance).cumsum()[::-1][:most]
    chances = np.minimum(importance / (rest / (most - np.arange(most))).min(), 1)
    (rows,) = (np.arange(len(chances)) + 0.5 < chances * len(chances)).nonzero()
    return rows, 1 / chances[rows]


def by_person(values: Rows, people: Codes | None) -> Rows:
    """Add up each person's rows. Only these sums vary independently."""
    if people is None:
        return values
    rows = np.arange(len(people))
    return sparse.csr_array((np.ones(len(people)), (people, rows))) @ values
