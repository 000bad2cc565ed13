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


def by_person(values: Rows, people: Codes | None) -> Rows:
    """Add up each person's rows. Only these sums vary independently."""
    if people is None:
        return values
    rows = np.arange(len(people))
    return sparse.csr_array((np.ones(len(people)), (people, rows))) @ values
