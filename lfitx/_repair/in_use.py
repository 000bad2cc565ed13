"""Read the column of the decisions in use, against which an alternative is sought."""

from dataclasses import replace
from typing import Any

import numpy as np

from lfitx._core.cells import Flags, Floats
from lfitx._core.errors import InputError, listing, warn
from lfitx._core.table import Column
from lfitx._learn.screening import spelling_doubts
from lfitx._population.meanings import means_nothing, undecided_values
from lfitx._population.outcome import Favorable, find_favorable
from lfitx._population.population import Population

_CLEAR_Z = 3.0
_UNEVEN_OUTCOMES = 0.1
_NAME_IT = "Name the good decision with against_favorable= (--against-favorable)."


def read_decisions(population: Population, name: str, wanted: Any) -> tuple[str, Flags, Flags]:
    """Give the good decision in words, the rows that got it, and the rows that got any."""
    column = population.table[name]
    for doubt in spelling_doubts(column):
        warn(doubt)
    if wanted is None:
        favorable = _good_decision(population, column)
    else:
        units = population.table.weights.units
        favorable = find_favorable(column, wanted, units, option="against_favorable")
    selected, decided = favorable.read(column.series)
    if len(np.unique(selected[decided])) < 2:
        raise InputError(
            f"{'Every' if selected.any() else 'No'} decision in {name!r} is {favorable}, so no "
            "group fares worse than another. Give the rows of those who were accepted and of "
            "those who were refused."
        )
    good, bad = (population.known[decided & side].mean() for side in (selected, ~selected))
    if abs(good - bad) > _UNEVEN_OUTCOMES:
        raise InputError(
            f"{population.target!r} is known for {good:.0%} of the rows where {name!r} is "
            f"{favorable}, and for {bad:.0%} of the others. The rows with an outcome would "
            "misstate the decisions in use. Give a table in which outcomes are known on both sides."
        )
    return str(favorable), selected, decided


def _good_decision(population: Population, column: Column) -> Favorable:
    """Take the value that goes with good outcomes: a 0 for "no default" is no 0 for "approved"."""
    alike = population.favorable
    if alike.op and column.is_score:
        return alike
    if column.is_score:
        raise InputError(f"{column.name!r} is a score. {_NAME_IT} It takes a cut such as '>0.5'.")
    stated = [value for value in column.values if not means_nothing(value)]
    undecided = undecided_values(column, ())
    values = [value for value in stated if value not in undecided]
    alike = replace(alike, undecided=undecided)
    readable = column.numeric or not alike.op
    same = readable and 0 < (own := alike.read(column.series))[0].sum() < own[1].sum()
    if same and _agreement(population, alike, column) > -_CLEAR_Z:
        return alike
    if len(values) == 1:
        return Favorable((values[0],), undecided=undecided)
    for value in values if len(values) == 2 else ():
        favorable = Favorable((value,), undecided=undecided)
        if _agreement(population, favorable, column) >= _CLEAR_Z:
            warn(
                f"Took {column.name} = {favorable} for the good decision, because it goes with "
                f"good outcomes. If that is wrong, n{_NAME_IT[1:]}"
            )
            return favorable
    raise InputError(
        f"It is unclear which decision is the good one: {column.name!r} holds "
        f"{listing(stated, 5)}. {_NAME_IT}"
    )


def _agreement(population: Population, favorable: Favorable, column: Column) -> float:
    """Give the z-statistic of the correlation of good decisions with good outcomes."""
    selected, decided = favorable.read(column.series)
    rows = decided & population.known
    if not (rows.any() and np.ptp(selected[rows] * 1) and np.ptp(population.favored[rows] * 1)):
        return 0.0
    matrix: Floats = np.corrcoef(selected[rows], population.favored[rows])
    return float(matrix[0, 1] * np.sqrt(rows.sum()))
