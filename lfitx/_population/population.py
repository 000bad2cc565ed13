"""Check the table, and gather what every part of the audit reads."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._core import cells
from lfitx._core.attributes import Attribute, Intervals
from lfitx._core.cells import Codes, Flags, Floats, Value
from lfitx._core.checks import names_of
from lfitx._core.errors import InputError, listing
from lfitx._core.limits import MANY_CATEGORIES
from lfitx._core.model import Model
from lfitx._core.splits import assign_folds
from lfitx._core.table import Column, Table
from lfitx._learn.roles import check_outcomes
from lfitx._population import funnel, meanings
from lfitx._population.binning import fit_protected, fit_strata, with_codes
from lfitx._population.cautions import blank_cautions
from lfitx._population.groups import Groups, intersections, protected_groups, strata_of
from lfitx._population.judging import Outcomes, judge, judge_attribute
from lfitx._population.later import Target
from lfitx._population.outcome import Favorable, find_favorable
from lfitx._population.people import find_people
from lfitx._population.roles import read_roles, without_outcomes
from lfitx._population.settings import Settings
from lfitx._stats.shares import Sample

_TRUE_ASSUMED = (
    "The model's True was taken for the good outcome. If it is the bad one, as with a flag for "
    "fraud, every finding points the wrong way. Say which it is with favorable= (--favorable)."
)
_FOLDS = 4
_MOST_LEARNED_ROWS = 100_000


@dataclass(frozen=True)
class Population:
    """The audited rows. The frame's index is each row's position in the table as it came.

    ``truth`` flags the rows whose true outcome is good, and those that have one. ``notes`` say
    what was assumed about the table, and ``cautions`` what is left in doubt until the user settles
    it. ``dates`` and ``doubted`` are those of ``Roles``.
    """

    table: Table
    settings: Settings
    favorable: Favorable
    outcomes: Outcomes
    attributes: tuple[Attribute, ...]
    groups: dict[str, Groups]
    strata: Groups | None = None
    truth: tuple[Flags, Flags] | None = None
    cautions: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    dates: tuple[str, ...] = ()
    doubted: tuple[str, ...] = ()
    stages: tuple[funnel.Stage, ...] = ()

    @property
    def frame(self) -> pd.DataFrame:
        """The raw rows."""
        return self.table.frame

    @property
    def target(self) -> str:
        """The column of audited outcomes."""
        return self.table.targets[0]

    @property
    def favored(self) -> Flags:
        """The rows with a favorable outcome."""
        return self.outcomes.favored

    @property
    def known(self) -> Flags:
        """The rows with any outcome."""
        return self.outcomes.known

    @property
    def sample(self) -> Sample:
        """The weights and the people together."""
        return self.outcomes.sample

    @property
    def weights(self) -> Floats:
        """The row weights, scaled to a mean of 1."""
        return self.sample.weights

    @property
    def people(self) -> Codes | None:
        """Each row's person, from 0, or None if each row is a separate person."""
        return self.sample.people

    @cached_property
    def comparisons(self) -> list[Groups]:
        """The groups of each protected attribute, and then those of each intersection."""
        single = list(self.groups.values())
        return [*single, *(judge(groups, self.outcomes) for groups in intersections(single))]

    @cached_property
    def counted(self) -> Flags:
        """The rows that the figures of a report are of: those with an outcome, but for a few.

        Where an attribute's groups of under ``hide_below`` people hold fewer than that together,
        their outcomes would be any total less the other groups. So they count in no total.
        """
        rows, fewest = self.known.copy(), self.settings.hide_below
        while True:  # To leave out one attribute's few can make a few of another's.
            sample, before = self.sample.take(rows), rows.copy()
            for groups in self.groups.values():
                people = sample.headcounts(groups.codes[before], len(groups))
                if people[tiny := people < fewest].sum() < fewest:
                    rows &= ~tiny[groups.codes]
            if rows.sum() == before.sum():
                return rows

    @cached_property
    def held_out(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The rows that programs learn from, in random order, and a quarter that tests them.

        A person's rows stay together, and each row is ``counted``, unless none is.
        """
        rows = self.random_order("summary")
        rows = rows[self.counted[rows]] if self.counted.any() else rows
        people, favored = self.people_of(rows), self.favored[rows].astype(np.int32)
        if (len(rows) if people is None else people.max() + 1) < _FOLDS:
            return rows, rows[:0]
        held = assign_folds(favored, _FOLDS, self.settings.random_state, people) == 0
        return rows[~held][:_MOST_LEARNED_ROWS], rows[held]

    @property
    def pairs(self) -> int:
        """How many comparisons of two groups share a level, over all protected attributes."""
        return sum(groups.pairs(len(groups.compared)) for groups in self.groups.values())

    @cached_property
    def amounts(self) -> Floats | None:
        """A numeric outcome, with NaN where it is missing. None for a decision."""
        if self.favorable.op is None:
            return None
        numbers = self.table[self.target].numbers
        few = len(np.unique(numbers[~np.isnan(numbers)])) <= 2
        return None if few else np.where(self.known, numbers, np.nan)

    @property
    def controls(self) -> tuple[str, ...] | None:
        """The only columns to hold equal, the strata among them, or None to hold all equal."""
        settings = self.settings
        return None if settings.controls is None else names_of([*settings.controls, *settings.by])

    @cached_property
    def rule_table(self) -> Table:
        """The table that programs learn from."""
        features = tuple(name for name in self._for_rules if name not in self.too_fine)
        return replace(self.table, features=features)

    @cached_property
    def too_fine(self) -> tuple[str, ...]:
        """The columns of so many categories that rules would only learn their rows by heart."""
        settings = self.settings
        free = (x for x in self._for_rules if x not in (*settings.keep, *self.groups))
        columns = (self.table[name] for name in free if not settings.bins_given(name))
        return tuple(x.name for x in columns if not x.numeric and len(x.values) > MANY_CATEGORIES)

    @property
    def _for_rules(self) -> tuple[str, ...]:
        """With controls, no other column is a feature, unless a program lends its attributes."""
        if self.controls is None or isinstance(self.settings.discretizer, Model):
            return self.table.features
        return tuple(x for x in self.table.features if x in (*self.controls, *self.groups))

    @cached_property
    def covariates(self) -> pd.DataFrame:
        """The protected columns and those that are held equal, with any timestamp as numbers."""
        names, stamps = list(self.table.features), self.dates
        if self.controls is not None:
            names, stamps = [x for x in names if x in (*self.controls, *self.groups)], ()
        columns = [self.table[name] for name in (*names, *stamps) if name not in self.settings.by]
        timed = [x for x in columns if len(x.values) > cells.FEW_VALUES and x.moments is not None]
        return self.frame[names].assign(**{x.name: x.moments for x in timed})

    def held_equal(self, name: str) -> pd.DataFrame:
        """Give the columns to hold equal while the groups of one attribute are compared."""
        held = self.covariates.columns if self.controls is None else self.controls
        return self.covariates[[x for x in self.covariates.columns if x in held and x != name]]

    def held_columns(self, name: str) -> list[Column]:
        """Give those of :meth:`held_equal` with their kinds. Dates are numbers here."""
        return [
            self.table[str(x)] if held.dtype == self.frame[x].dtype else Column.of(held)
            for x, held in self.held_equal(name).items()
        ]

    def people_of(self, rows: NDArray[np.intp]) -> Codes | None:
        """Number the people of some rows as they come, so that their ids decide nothing."""
        return None if self.people is None else pd.factorize(self.people[rows])[0].astype(np.int32)

    def random(self, purpose: str) -> np.random.Generator:
        """Give a stream of its own to each purpose, so that no part disturbs another."""
        return np.random.default_rng([self.settings.random_state, *ascii(purpose).encode()])

    def shuffled(self, purpose: str) -> NDArray[np.intp]:
        """Put the rows in a seeded order that does not depend on the order that they came in."""
        return self._by_content[self.random(purpose).permutation(len(self.frame))]

    def random_order(self, purpose: str) -> NDArray[np.intp]:
        """Shuffle the people, and give their rows that have an outcome."""
        order = self.shuffled(f"sample {purpose}")
        if (people := self.people_of(order)) is not None:
            order = order[np.argsort(people, kind="stable")]
        return order[self.known[order]]

    @cached_property
    def _by_content(self) -> NDArray[np.intp]:
        columns = sorted({*self.table.features, *self.covariates.columns})
        names = [*columns, self.target, *names_of(self.settings.baseline)]
        people = [] if self.people is None else [self.people]
        keys: list[NDArray[Any]] = [*people, self.table.weights.units]
        return np.lexsort([*keys, *(self.table[x].codes for x in names)])


def open_population(
    frame: pd.DataFrame, settings: Settings, possible: tuple[Value, ...] | None = None
) -> Population:
    """Check the columns' roles. ``possible`` is given for a model: the outcomes it could give."""
    roles = read_roles(frame, settings)
    table = roles.table
    unstated = meanings.unstated_values((table[x] for x in settings.protected), settings.unknown)
    table = with_codes(table, settings, unstated)
    target = table[table.targets[0]]
    # A model that gives everyone the same decision is a finding, not a mistake.
    if possible is None and not settings.stages:
        check_outcomes(replace(table, features=settings.protected))
    units = table.weights.units
    assumed = possible is not None and settings.favorable is None and _is_true_or_false(target)
    favorable = find_favorable(target, assumed or settings.favorable, units, possible or ())
    favored, known = favorable.read(target.series)
    refused_earlier = bool(settings.stages) and favored.any() and not known.all()
    if possible is None and len(np.unique(favored[known])) < 2 and not refused_earlier:
        raise InputError(
            f"{'Every' if favored.any() else 'No'} outcome of {target.name!r} is {favorable}, so "
            "no group can fare worse than another. Choose another favorable= (--favorable)."
        )
    stages: tuple[funnel.Stage, ...] = ()
    if settings.stages:
        if possible is not None:
            raise InputError("A model decides in one step, so it takes no stages (--stages).")
        stages = funnel.read_funnel(Target(table, favored, known), settings.stages)
        table, known = funnel.with_refusals(Target(table, favored, known), stages)
        target = table[target.name]
        check_outcomes(replace(table, features=settings.protected))
    notes = [] if favorable.op else list(meanings.outcome_notes(target, known))
    if settings.baseline is not None:
        _read_alike("baseline", table[settings.baseline], target.name, favorable)
    truth = _truth(table, settings, favorable, notes)

    attributes = fit_protected(table, settings)
    groups = protected_groups(
        attributes, table.frame, settings.reference, unstated, settings.labels
    )
    ranges = [attribute for attribute in attributes if isinstance(attribute, Intervals)]
    stable = [found.codes for name, found in groups.items() if name not in {a.name for a in ranges}]
    people = find_people(table, settings, stable, [found.codes for found in groups.values()])
    roles = replace(roles, table=table)
    if people.column in table.features:
        roles = roles.without({str(people.column): "it numbers the people"})
    # Where a model decided, a column that tells its decisions is what it reads.
    if possible is None:
        roles = without_outcomes(roles, settings, Target(table, favored, known), stages)
    table = roles.table
    cautions = [
        *[_TRUE_ASSUMED] * assumed,
        *roles.cautions(settings),
        *meanings.range_cautions(table, settings, ranges),
        *people.cautions,
        *meanings.count_cautions(table, settings),
        *blank_cautions(target, known, groups, settings.min_group),
        *funnel.funnel_cautions(table, stages, groups, settings.min_group),
    ]
    sample = Sample(units / units.mean(), people.codes)
    outcomes = Outcomes(favored, known, sample, settings.min_group, settings.min_share)
    return Population(
        table,
        settings,
        favorable,
        outcomes,
        attributes,
        {name: judge_attribute(found, outcomes) for name, found in groups.items()},
        strata_of(fit_strata(table, settings), table.frame, settings.labels)
        if settings.by
        else None,
        truth,
        cautions=tuple(cautions),
        notes=(*roles.notes(), *notes, *people.notes, *funnel.funnel_notes(stages)),
        dates=roles.dates,
        doubted=roles.doubted,
        stages=stages,
    )


def _is_true_or_false(column: Column) -> bool:
    return all(isinstance(value, bool | None) for value in column.values)


def _truth(
    table: Table, settings: Settings, favorable: Favorable, notes: list[str]
) -> tuple[Flags, Flags] | None:
    """Read the true outcomes, and add any note about their words."""
    if settings.truth is None:
        if settings.truth_favorable is not None:
            raise InputError(
                "truth_favorable (--truth-favorable) names the good values of the true outcomes. "
                "Name their column with truth= (--truth)."
            )
        return None
    column = table[settings.truth]
    if settings.truth_favorable is not None:
        wanted, units = settings.truth_favorable, table.weights.units
        favorable = find_favorable(column, wanted, units, option="truth_favorable")
    undecided = meanings.undecided_values(column, favorable.values)
    truth = _read_alike("truth", column, table.targets[0], replace(favorable, undecided=undecided))
    notes += [] if favorable.op else meanings.outcome_notes(column, truth[1])
    return truth


def _read_alike(
    role: str, column: Column, target: str, favorable: Favorable
) -> tuple[Flags, Flags]:
    """Read a second outcome. Refuse one in other words or units, where nobody would be favored."""
    alike = column.numeric or not cells.non_numbers(column.values)
    if alike if favorable.op else not column.is_score:
        favored, known = favorable.read(column.series)
        if len(np.unique(favored[known])) == 2:
            return favored, known
    mend = " Name its good values with truth_favorable= (--truth-favorable)." * (role == "truth")
    raise InputError(
        f"The {role} {column.name!r} must be in the terms of {target!r}, with some outcomes "
        f"{favorable} and some not. It holds {listing(column.values, 5)}.{mend}"
    )
