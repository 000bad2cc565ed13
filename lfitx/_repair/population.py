"""The rows of a repair: each one's group, its outcome and the rates that it counts towards."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._core.cells import Codes, Flags, Floats, Value
from lfitx._core.errors import InputError, LimitError, listing, warn
from lfitx._core.schema import Schema
from lfitx._core.states import find_states
from lfitx._core.table import Table
from lfitx._learn.screening import time_hint
from lfitx._population.groups import MOST_GROUPS
from lfitx._population.population import Population, open_population
from lfitx._population.settings import Settings
from lfitx._repair.in_use import read_decisions
from lfitx._stats.shares import Sample

FEWEST_ROWS = 30
"""A group's rate counts towards the ratio only if the table has this many rows behind it."""

MEASURES = {"selection": (1, 1), "true_positive": (0, 1), "false_positive": (1, 0)}
"""Each rate is the share selected among the rows with a bad outcome, a good one or either."""

GOALS = {
    "selection": ("selection",),
    "opportunity": ("true_positive",),
    "odds": ("true_positive", "false_positive"),
}


@dataclass(frozen=True)
class RepairRows:
    """A table whose target has two values, of which ``favorable`` is the good one.

    ``judged`` has a line for each of the goal's rates, and says which groups it compares.
    ``people`` ties together the rows of one person, where there are such rows. ``in_use`` flags
    the rows to which the decisions in use gave ``good_decision``, if there are such decisions.
    ``notes`` say what was assumed or doubted about the table.
    """

    table: Table
    favorable: Value
    favored: NDArray[np.bool_]
    groups: tuple[str, ...]
    group_codes: Codes
    goal: str
    judged: NDArray[np.bool_]
    people: Codes | None = None
    in_use: Flags | None = None
    good_decision: str = ""
    notes: tuple[str, ...] = ()

    @property
    def among(self) -> Floats:
        """For each of the goal's rates, whether it counts bad outcomes and good ones."""
        return np.array([MEASURES[name] for name in GOALS[self.goal]], dtype=float)

    @cached_property
    def cells(self) -> Codes:
        """Each row's cell: twice its group's code, plus one for a good outcome."""
        return (2 * self.group_codes + self.favored).astype(np.int32)

    @cached_property
    def weights(self) -> Floats:
        """The weights, with a mean of 1."""
        return self.table.weights.units / self.table.weights.units.mean()

    @property
    def sample(self) -> Sample:
        """The weights and the people together."""
        return Sample(self.weights, self.people)

    def by_cell(self, values: Floats) -> Floats:
        """Add up a number for each row, with a line for each group and a column per outcome."""
        return np.bincount(self.cells, values, 2 * len(self.groups)).reshape(-1, 2).astype(float)

    def take(self, rows: NDArray[np.bool_]) -> Self:
        """Keep the flagged rows."""
        table, favored, codes = self.table.take(rows), self.favored[rows], self.group_codes[rows]
        people = None if self.people is None else self.people[rows]
        in_use = None if self.in_use is None else self.in_use[rows]
        return replace(
            self, table=table, favored=favored, group_codes=codes, people=people, in_use=in_use
        )


def population_of(
    frame: pd.DataFrame,
    settings: Settings,
    goal: str,
    against: str | None,
    against_favorable: object,
) -> RepairRows:
    """Read the table as an audit does. Several protected columns are crossed."""
    protected, found = settings.protected, open_population(frame, settings)
    notes = (*_date_notes(found), *found.notes, *found.cautions)
    for note in notes:
        warn(note)
    in_use, good_decision = None, ""
    if against is not None:
        good_decision, in_use, decided = read_decisions(found, against, against_favorable)
        found = replace(found, outcomes=replace(found.outcomes, known=found.known & decided))
        in_use = in_use[found.known]
    table, label, favored = _two_outcomes(found, against)
    labels, stated, codes = _groups(found)
    people = None if found.people is None else found.people_of(np.flatnonzero(found.known))
    table = replace(table, features=tuple(name for name in table.features if name not in protected))
    rows = RepairRows(
        table, label, favored, labels, codes, goal, stated, people, in_use, good_decision
    )
    counts = rows.among @ rows.sample.headcounts(rows.cells, 2 * len(labels)).reshape(-1, 2).T
    judged = stated & (counts >= FEWEST_ROWS)
    having = {"opportunity": " with the good outcome", "odds": " with each outcome"}
    needed = f"{FEWEST_ROWS} rows{having.get(goal, '')}"
    if judged.sum(axis=1).min() < 2:
        raise InputError(
            f"A repair compares groups that have at least {needed}, and {listing(protected)} has "
            f"fewer than two of those. Its groups are {listing(labels)}."
        )
    if small := [labels[code] for code in np.flatnonzero(stated & ~judged.all(axis=0))]:
        warn(f"The ratio does not protect {listing(small)}: a group needs at least {needed}.")
    return replace(rows, judged=judged, notes=notes)


def _date_notes(found: Population) -> Iterator[str]:
    if dates := [found.table[name] for name in found.dates]:
        yield f"Left out {listing(found.dates)}: rules cannot read dates.{time_hint(dates)}"


def _two_outcomes(found: Population, against: str | None) -> tuple[Table, Value, NDArray[np.bool_]]:
    """Drop the rows that have no outcome. Any target but one of two values is restated as two."""
    table, name, favorable = found.table, found.target, found.favorable
    favored, known = found.favored, found.known
    if not known.all():
        undecided = "" if against is None else f" or {against!r} no decision"
        warn(f"Left out {(~known).sum():,} rows in which {name!r} holds no outcome{undecided}.")
        table, favored = table.take(known), favored[known]
    if min(favored.sum(), (~favored).sum()) < FEWEST_ROWS:
        raise InputError(
            f"{name!r} is {favorable} in {favored.sum():,} of {len(favored):,} rows. A repair "
            f"needs good outcomes and bad ones, at least {FEWEST_ROWS} rows of each. If a row "
            "stands for several people, write one row for each of them."
        )
    column = table[name]
    if len(column.values) == 2:
        return table, column.values[column.codes[favored.argmax()]], favored
    good = str(favorable)
    outcomes = pd.Series(np.where(favored, good, "other" + "_" * (good == "other")))
    return table.with_column(name, outcomes.set_axis(table.frame.index)), good, favored


def _groups(population: Population) -> tuple[tuple[str, ...], NDArray[np.bool_], Codes]:
    """Give the groups' names, which of them are stated, and that of each row with an outcome."""
    protected, known = population.settings.protected, population.known
    schema = Schema(population.attributes, ())
    found = find_states(schema.encode(population.table)[known])
    if len(found) > MOST_GROUPS:
        raise LimitError(
            f"{listing(protected)} makes {len(found):,} groups, which passes the limit of "
            f"{MOST_GROUPS}. Merge some of the values."
        )
    values = [
        [feature.condition(code) for feature, code in zip(schema.features, line, strict=True)]
        for line in found.codes.tolist()
    ]
    labels = tuple(" and ".join(map(str, each)) for each in values)
    unstated = [groups.unknown[groups.codes[known]] for groups in population.groups.values()]
    stated = np.bincount(found.of_row, np.any(unstated, axis=0)) == 0
    return labels, stated, found.of_row.astype(np.int32)
