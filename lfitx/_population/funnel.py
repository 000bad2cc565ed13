"""Read the decisions that come before the target: who reached each stage, and who passed it.

A stage's words need not be the target's. Which of them mean a pass shows in who goes on.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lfitx._core.cells import Flags, Value
from lfitx._core.condition import value_text
from lfitx._core.errors import InputError, listing
from lfitx._core.table import FEW_NUMBERS, Column, Table
from lfitx._population.cautions import blank_cautions
from lfitx._population.groups import Groups
from lfitx._population.later import Target, find_later_outcomes
from lfitx._population.meanings import means_nothing, undecided_values

# A value is a pass if its people go on at least this often, as a share of the best value's rate.
_PASSING = 0.25
_MOST_WAIVED = 0.1


@dataclass(frozen=True)
class Stage:
    """One decision. Its ``pool`` reached it, and some of those were ``decided`` and ``passed``.

    ``skipped`` flags those who have no decision here and yet went on, and ``out`` those who were
    refused here or earlier.
    """

    name: str
    passing: tuple[Value, ...]
    pool: Flags
    decided: Flags
    passed: Flags
    skipped: Flags
    out: Flags


def read_funnel(target: Target, names: Sequence[str]) -> tuple[Stage, ...]:
    """Give the named stages in order, and then the target as the last."""
    table, onward, later = target.table, target.favored, target.known
    if target.column.is_score:
        raise InputError(
            f"Stages lead to a decision, but {target.column.name!r} is a score. Make a column that "
            "says who passed, and name that as the target."
        )
    read = [
        (target.column.name, _held(target.column, onward), target.known, onward, onward & False)
    ]
    for name in reversed(names):
        column = table[name]
        passing, passed, decided = _read_stage(column, onward, read[0][0])
        blank = np.array([*map(means_nothing, column.values)])[column.codes]
        skipped = (onward & ~passed) | (blank & later)
        read.insert(0, (name, passing, decided & ~skipped, passed, skipped))
        onward, later = onward | passed, later | decided
    stages, pool, out = [], np.ones(len(onward), dtype=bool), np.zeros(len(onward), dtype=bool)
    for name, passing, decided, passed, skipped in read:
        if not (decided & ~passed).any() and (pool & ~decided & ~target.favored).any():
            raise InputError(
                f"The stage {name!r} holds no refusal, only {listing(passing)} and empty cells, "
                "which could be missing decisions. Write a word such as 'no' for each refusal."
            )
        out = out | (pool & decided & ~passed)
        stages.append(Stage(name, passing, pool, pool & decided, passed, pool & skipped, out))
        pool = pool & (passed | skipped)
    return tuple(stages)


def _read_stage(
    column: Column, onward: Flags, after: str
) -> tuple[tuple[Value, ...], Flags, Flags]:
    """Give the values that are a pass, the rows that passed, and those that have a decision."""
    name, values = column.name, column.values
    if column.is_score or len(values) > 2 * FEW_NUMBERS:
        raise InputError(
            f"The stage {name!r} must say who passed, but it holds {len(values):,} values, such as "
            f"{listing(values, 3)}. Make a column of 'yes' and 'no' from it."
        )
    stated = np.array([not means_nothing(value) for value in values])
    rates = stated * np.bincount(column.codes, onward) / np.bincount(column.codes)
    good = (rates > 0) & (rates >= _PASSING * rates.max())
    passed = good[column.codes]
    passing = _held(column, passed)
    stated &= [value not in undecided_values(column, passing) for value in values]
    refused = (stated & ~good)[column.codes]
    unsorted = good.sum() > 1 and not refused.any()
    if not good.any() or unsorted or (refused & onward).sum() > _MOST_WAIVED * onward.sum():
        raise InputError(
            f"{name!r} is no stage before {after!r}: who passes later does not depend on passing "
            f"it. It holds {listing(values, 5)}. Name the stages in the order in which people go "
            "through them, with the last decision as the target."
        )
    return passing, passed, passed | refused


def _held(column: Column, rows: Flags) -> tuple[Value, ...]:
    return tuple(column.values[code] for code in np.unique(column.codes[rows]))


def with_refusals(target: Target, stages: Sequence[Stage]) -> tuple[Table, Flags]:
    """Write a refusal where the target is empty after one, and flag the rows with an outcome."""
    column, gaps = target.column, stages[-1].out & ~target.known
    if not gaps.any():
        return target.table, target.known
    if (refused := target.known & ~target.favored).any():
        refusal = np.bincount(column.codes[refused]).argmax()
        sources = np.where(gaps, (column.codes == refusal).argmax(), np.arange(len(gaps)))
        outcomes = column.series.array.take(sources)
    else:  # The last stage took everyone, so the table has no word for a refusal.
        good = column.values[column.codes[target.favored.argmax()]]
        word = type(good)(not good) if isinstance(good, int | float) else f"not {good}"
        outcomes = column.series.astype(object).mask(gaps, word).array
    return target.table.with_column(column.name, outcomes), target.known | gaps


def stage_outcomes(
    table: Table, stages: Sequence[Stage], names: Sequence[str], protected: Sequence[str]
) -> dict[str, str]:
    """Give, with the reason, each of some columns that only tells who passed an earlier stage."""
    found: dict[str, str] = {}
    for stage in (each for each in stages[:-1] if each.out.any()):
        own = Target(replace(table, targets=(stage.name,)), stage.passed, stage.passed | stage.out)
        reasons = find_later_outcomes(own, names, protected).reasons
        found = dict.fromkeys(reasons, f"it follows from the stage {stage.name!r}") | found
    return found


def funnel_notes(stages: Sequence[Stage]) -> Iterator[str]:
    """Say how the stages were read."""
    if not stages:
        return
    passes = (f"{x.name} = {' or '.join(map(value_text, x.passing))}" for x in stages[:-1])
    yield (
        f"A stage counts as passed where {', and where '.join(passes)}. Whoever was refused at one "
        f"counts as refused in {stages[-1].name!r} too, and no stage is held equal."
    )
    for stage in stages:
        if skipped := int(stage.skipped.sum()):
            yield (
                f"{skipped:,} of the rows went on without passing {stage.name!r}. They count in no "
                "rate at that stage."
            )


def funnel_cautions(
    table: Table, stages: Sequence[Stage], attributes: Mapping[str, Groups], min_group: int
) -> Iterator[str]:
    """Warn where those who reached an earlier stage lack its decision unevenly by group."""
    for stage in stages[:-1]:
        (rows,) = stage.pool.nonzero()
        groups = {name: each.take(rows) for name, each in attributes.items()}
        column = Column(table[stage.name].series.iloc[rows], table[stage.name].numeric)
        for text in blank_cautions(column, stage.decided[rows], groups, min_group):
            yield f"At the stage {stage.name!r}, {text[0].lower()}{text[1:]}"
