"""How many observations a table is worth, by which a compact program tells a pattern from noise."""

import math

import numpy as np
from numpy.typing import NDArray

from lfitx._core.states import States
from lfitx._core.table import Table
from lfitx._discretize.tally import lowest_terms

_MOST_WEIGHT = 2**16
_MOST_COPIES = 16
_TRUTH_TABLE_COPIES = 64
_SPARSEST_CROSSTAB = 4


def sample_size(table: Table, states: States) -> float:
    """Count the observations behind the rows.

    Small whole weights are copies of a row, and so are the counts of a cross-tabulation. Any other
    weights, such as a survey's, add no observations: they give Kish's effective size. A truth
    table, which lists every combination of several features once, is a definition and no sample,
    so its rows count many times.
    """
    units, rows = table.weights.units, len(table.frame)
    copies = lowest_terms(units)
    if table.weights.unit == 1 and units.max() > 1 and _is_crosstab(table):
        size = float(units.sum())
    elif copies.sum() <= _MOST_COPIES * rows:
        size = float(copies.sum())
    else:
        shares = units / units.sum()
        size = 1 / math.fsum((shares * shares).tolist())
    values = [span + 1 for span in np.ptp(states.codes, axis=0).tolist() if span]
    complete = len(values) > 1 and len(states) == rows == math.prod(values)
    return max(size, _TRUTH_TABLE_COPIES * rows) if complete else size


def whole_weights(weights: NDArray[np.int64], size: float) -> tuple[NDArray[np.int64], int]:
    """Restate weights that stand for ``size`` observations, and give what one of those weighs.

    Their scale leaves no trace. Fine weights are coarsened, since every binary digit costs time.
    """
    weights = lowest_terms(weights)
    total, most = int(weights.sum()), max(_MOST_WEIGHT, _MOST_COPIES * len(weights))
    if total > most:
        weights, total = np.maximum(np.rint(weights / total * most), 1).astype(np.int64), most
    if total <= size:
        return weights * round(min(size, most) / total), 1
    return weights, math.ceil(total / size)


def _is_crosstab(table: Table) -> bool:
    """Tell whether the rows list combinations of values once each, and leave few of them out."""
    units, frame = table.weights.units, table.frame
    weighs = (
        n for n in frame.columns if table[n].numeric and np.array_equal(table[n].numbers, units)
    )
    others = frame.drop(columns=list(weighs)[:1])
    combinations = math.prod(others.nunique(dropna=False).tolist())
    return combinations <= _SPARSEST_CROSSTAB * len(frame) and not others.duplicated().any()
