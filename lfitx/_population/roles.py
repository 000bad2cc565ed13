"""Give each column its role, alike in every job. What the user named is never doubted."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from lfitx._core import cells
from lfitx._core.checks import names_of
from lfitx._core.errors import InputError, flags, listing
from lfitx._core.model import Model
from lfitx._core.names import matches
from lfitx._core.table import Column, Table
from lfitx._learn import personal, screening
from lfitx._learn.roles import ID_REASON, PERSONAL_REASON, screened
from lfitx._population import headers
from lfitx._population.binning import fine_bins
from lfitx._population.funnel import Stage, stage_outcomes
from lfitx._population.headers import says
from lfitx._population.later import Target, find_later_outcomes
from lfitx._population.settings import Settings
from lfitx._stats.association import strength

_DATES = "dates"
_RESTATES = 0.7
_WORDS_IN_A_TEXT = 4
_MOST_LISTED = 100


@dataclass(frozen=True)
class Roles:
    """The table, whose ``ids`` name all that was left out unasked, and the ``reasons`` for that.

    ``dates`` are no features, as rules cannot cut them, but they can be held equal as numbers.
    ``doubted`` names the features that may be outcomes.
    """

    table: Table
    reasons: dict[str, str] = field(default_factory=dict)
    dates: tuple[str, ...] = ()
    doubted: tuple[str, ...] = ()

    def without(self, reasons: Mapping[str, str]) -> Self:
        """Leave out more columns, each for a reason."""
        table, every = self.table, self.reasons | dict(reasons)
        features = tuple(name for name in table.features if name not in reasons)
        ids = tuple(name for name in table.frame.columns if name in every)
        dates = tuple(name for name in self.dates if name not in reasons)
        table = replace(table, features=features, ids=ids)
        return replace(self, table=table, reasons=every, dates=dates)

    def notes(self) -> Iterator[str]:
        """Say what was left out and why, and last of all how to overrule that."""
        by_reason = defaultdict(list)
        for name in self.table.ids:
            by_reason[self.reasons[name]].append(name)
        for left, (reason, names) in enumerate(by_reason.items(), 1 - len(by_reason)):
            if len(names) > 1 and reason.startswith("it "):
                reason = "each " + reason.removeprefix("it ")
            overrule = "" if left else " To use a column anyway, name it in keep= (--keep)."
            yield f"Left out {listing(names, _MOST_LISTED)}: {reason}.{overrule}"

    def cautions(self, settings: Settings) -> Iterator[str]:
        """Say what only the user can settle about the columns."""
        table = self.table
        if names := self.doubted:
            yield (
                f"The outcome {table.targets[0]!r} goes very closely with {listing(names, 4)}. "
                "If that is another score or decision, or follows from one, holding it equal can "
                "hide a real effect or create a false one: "
                f"leave it out with ignore= ({flags('--ignore', names)}). If it is a fair reason "
                f"for the outcome, confirm that with keep= ({flags('--keep', names)})."
            )
        for name in (*table.targets, *settings.protected):
            yield from screening.spelling_doubts(table[name])
        held = table.features if settings.controls is None else settings.controls
        for name in (name for name in held if name not in (*settings.keep, *settings.by)):
            yield from screening.numeral_doubts(table[name])


def read_roles(frame: pd.DataFrame, settings: Settings) -> Roles:
    """Set aside what the columns' names and cells show to be ids, names, dates and free text."""
    settings.check_roles()
    # Keeping text too would let one stray word turn a column of ages into dozens of groups.
    measures = [*settings.protected, *settings.columns("controls")]
    numbers = [name for name in measures if cells.is_numeric(cells.column(frame, name))]
    unused = ("ignore", "baseline", "truth", "person", "stages", "components")

    def reason(column: Column) -> str | None:
        if column.name not in measures:
            return _unfit(column)
        if column.name in settings.protected or not _is_dated(column):
            _refuse_id(column, settings)
        return None

    table, reasons = screened(
        frame,
        settings.target,
        weight=settings.weight,
        ignore=[name for option in unused for name in settings.columns(option)],
        keep=(*settings.keep, *settings.by, *_binned(settings, frame), *numbers),
        unfit=reason,
    )
    dates = tuple(name for name in reasons if reasons[name] == _DATES)
    return Roles(table, {k: v for k, v in reasons.items() if k not in dates}, dates).without({})


def without_outcomes(
    roles: Roles, settings: Settings, target: Target, stages: Sequence[Stage]
) -> Roles:
    """Leave out the other outcomes, and the columns that only restate a protected attribute."""
    table = roles.table
    named = {*settings.keep, *settings.protected, *settings.by, *settings.columns("controls")}
    named |= set(_binned(settings, table.frame))
    free = [name for name in (*table.features, *roles.dates) if name not in named]
    restated = {name: x for name in free if (x := _restatement(table, name, settings.protected))}
    restated = stage_outcomes(table, stages, free, settings.protected) | restated
    later = find_later_outcomes(target, (x for x in free if x not in restated), settings.protected)
    # With controls, no other column is held equal, so none can taint a verdict.
    doubted = later.doubted if settings.controls is None else ()
    return replace(roles.without(restated | later.reasons), doubted=doubted)


def _binned(settings: Settings, frame: pd.DataFrame) -> list[str]:
    """Name the columns that the user said how to cut."""
    if isinstance(settings.discretizer, Model):
        return list(settings.discretizer.schema.columns)
    options = (settings.discretizer, settings.bins)
    typed = [name for each in options if isinstance(each, Mapping) for name in names_of(each)]
    return [found[0] if found else name for name, found in matches(typed, frame.columns).items()]


def _unfit(column: Column) -> str | None:
    if personal.is_personal(column):
        return PERSONAL_REASON
    if _is_dated(column):
        return _DATES
    if _is_free_text(column):
        return "it is free text"
    return ID_REASON if screening.is_id(column) else None


def _is_dated(column: Column) -> bool:
    many = not column.numeric and len(column.values) > cells.FEW_VALUES
    return many and column.moments is not None


def _is_free_text(column: Column) -> bool:
    """Tell sentences, which people type anew each time, from the long names of jobs or charges."""
    if column.numeric or len(column.values) <= cells.FEW_VALUES:
        return False
    if says(column.name, headers.REMARKS):
        return True
    texts = [value for value in column.values if isinstance(value, str)]
    filled = int((column.codes < len(texts)).sum())
    if says(column.name, headers.JOB) or 3 * len(texts) <= filled:
        return False
    return sum(len(text.split()) for text in texts) >= _WORDS_IN_A_TEXT * len(texts)


def _refuse_id(column: Column, settings: Settings) -> None:
    if not screening.is_id(column):
        return
    if column.name in settings.protected:
        raise InputError(
            f"The protected attribute {column.name!r} looks like an id, not like groups."
        )
    raise InputError(
        f"The control {column.name!r} has a value of its own in nearly every row, as an id has. "
        "Leave it out, or name it in keep= (--keep) too."
    )


def _restatement(table: Table, name: str, protected: tuple[str, ...]) -> str | None:
    """Say which attribute a column gives again, as Mr and Ms do sex. Nobody would be comparable."""
    column = table[name]
    if personal.holds_honorifics(column):
        return "Mr and Ms are part of a name, and give a person's sex away"
    for attribute in protected:
        if any(says(name, words) and says(attribute, words) for words in headers.ATTRIBUTES):
            codes = fine_bins(column)[1], fine_bins(table[attribute], 4)[1]
            ones = np.ones(len(table.frame))
            if max(strength(*codes, ones), strength(*codes[::-1], ones)) >= _RESTATES:
                return f"it restates {attribute!r}"
    return None
