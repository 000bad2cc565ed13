"""Learn again from changed codes, and keep only the statistics. Workers run these functions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lfitx._core.attributes import Attribute
from lfitx._core.cells import Codes, Floats
from lfitx._core.states import find_states
from lfitx._engines import induction
from lfitx._engines.problem import encode_problem

# Every engine gives the same rules, and this one needs nothing installed on a worker.
_ENGINE = "python"


@dataclass(frozen=True)
class Coded:
    """A table's features as codes, with its integer weights."""

    features: tuple[Attribute, ...]
    codes: Codes
    units: NDArray[np.int64]
    first_credit: bool = False

    def take(self, rows: NDArray[np.intp]) -> "Coded":
        """Keep some rows."""
        return replace(self, codes=self.codes[rows], units=self.units[rows])

    def select(self, columns: Sequence[int]) -> "Coded":
        """Keep some features."""
        features = tuple(self.features[column] for column in columns)
        return replace(self, features=features, codes=self.codes[:, columns])

    def with_column(self, column: int, values: Codes) -> "Coded":
        """Replace one feature's codes."""
        codes = self.codes.copy()
        codes[:, column] = values
        return replace(self, codes=codes)


def partial_weights(table: Coded, outcomes: Codes) -> list[Floats]:
    """Learn by PRIDE, and give each feature's PW by value, outcome and form (counted, weighted)."""
    problem = encode_problem(table.features, find_states(table.codes), outcomes, table.units)
    bodies = induction.pride(problem, _ENGINE)
    found = induction.coverage(problem, bodies, _ENGINE)
    if table.first_credit:
        bodies = {
            code: [body for body, _ in induction.heaviest_first(bodies[code], found[code])]
            for code in bodies
        }
        found = induction.coverage(problem, bodies, _ENGINE, first_credit=True)
    tables = [np.zeros((feature.size, len(bodies), 2)) for feature in table.features]
    for code, rules in bodies.items():
        conditions = np.array([condition for body in rules for condition in body], dtype=np.intp)
        units = np.repeat([float(c.units) for c in found[code]], [len(body) for body in rules])
        counts = np.bincount(conditions, minlength=len(problem.conditions))
        weights = np.bincount(conditions, units, len(problem.conditions))
        for (feature, value), *forms in zip(problem.conditions, counts, weights, strict=True):
            tables[feature][value, code] = forms
    return tables


def frequencies(table: Coded, outcomes: Codes) -> Floats:
    """Give freq, with a line for each feature and a column for each form."""
    return np.array([part.sum(axis=(0, 1)) for part in partial_weights(table, outcomes)])
