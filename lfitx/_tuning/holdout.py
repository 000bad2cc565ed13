"""Split a table into folds, and score a program on rows that it has not seen."""

import numpy as np
from numpy.typing import NDArray

from lfitx._core.attributes import Attribute
from lfitx._core.model import Model, predicted_codes
from lfitx._core.splits import assign_folds
from lfitx._core.states import find_states
from lfitx._core.table import Table


def state_folds(
    table: Table, target: Attribute | None, count: int, seed: int | None
) -> NDArray[np.intp]:
    """Give each row's fold, keeping rows with the same features together.

    So no row is tested after its twin was learned, and the folds depend neither on row order nor
    on whether a weight is written out as repeated rows.
    """
    states = find_states(np.column_stack([table[name].codes for name in sorted(table.features)]))
    classes = np.zeros(len(table.frame), np.int32) if target is None else target.codes_in(table)
    return assign_folds(classes, count, seed, people=states.of_row)


def accuracy(program: Model, table: Table) -> float:
    """Give the share of the weight that is predicted rightly, averaged over the targets."""
    features = program.schema.encode(table)
    units = table.weights.units
    right = 0
    for target in program.schema.targets:
        predicted = predicted_codes(program, target.name, features)
        right += int(units[predicted == target.codes_in(table)].sum())
    return right / (int(units.sum()) * len(program.targets))
