"""Cumulative class counts along sorted rows, in memory that does not grow with the classes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lfitx._discretize.tally import Integers, lowest_terms
from lfitx._schema.cells import Codes

FORWARD, BACKWARD = 1, -1

Counts = NDArray[np.signedinteger[Any]]


class ClassCounts:
    """Sorted rows, each with the weight of its own class up to it (``through``)."""

    def __init__(self, classes: Codes, weights: Integers | None) -> None:
        # Narrow integers sort by radix, and halve the memory that each pass reads.
        self.classes = classes.astype(np.min_scalar_type(classes.max()))
        order = np.argsort(self.classes, kind="stable")
        self.names = np.arange(classes.max() + 1, dtype=self.classes.dtype)
        parts = np.split(order, np.searchsorted(self.classes[order], self.names[1:]))
        self.members = {name: rows for name, rows in enumerate(parts) if len(rows)}
        self.weights: Counts = (
            np.ones(len(classes), np.int32) if weights is None else lowest_terms(weights)
        )
        self.through = np.empty_like(self.weights)
        for rows in self.members.values():
            self.through[rows] = np.cumsum(self.weights[rows], dtype=self.weights.dtype)

    def running(self, start: int, stop: int, way: int) -> tuple[Counts, Counts]:
        """Walk a run of rows. Give the weight met so far of each row's class, and the row's own."""
        weights = self.weights[start:stop]
        counts = self.before(start if way == FORWARD else stop).take(self.classes[start:stop])
        if way == FORWARD:
            np.subtract(self.through[start:stop], counts, out=counts)
        else:
            counts -= self.through[start:stop]
            counts += weights
        return counts[::way], weights[::way]

    def before(self, row: int) -> Counts:
        """Give the weight of each class among the rows before this one."""
        counts = np.zeros(len(self.names), dtype=self.weights.dtype)
        for name, rows in self.members.items():
            if seen := np.searchsorted(rows, row):
                counts[name] = self.through[rows[seen - 1]]
        return counts
