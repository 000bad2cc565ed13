"""The flip test: ask the model again, with nothing changed but the protected value."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._audit.effects.comparison import GroupComparison
from lfitx._audit.inquiry import Inquiry, shared
from lfitx._core import cells, frames
from lfitx._core.cells import Floats
from lfitx._core.progress import track
from lfitx._core.records import record
from lfitx._population.decider import Decider
from lfitx._population.groups import Group
from lfitx._population.population import Population


@record
class GroupFlips:
    group: Group
    gained: int
    lost: int
    rate_if_all: float | None


@record
class Flips:
    """``repeatable`` is false for a model that answers at random."""

    changed_rows: int
    changed_share: float
    changed_outcomes: int
    groups: tuple[GroupFlips, ...]
    repeatable: bool


@dataclass(frozen=True)
class Flipped:
    """``answers`` has, by a group's code, each row's outcome if it were of that group."""

    flips: Flips
    answers: dict[int, Floats]


@shared
def flip_tests(inquiry: Inquiry) -> dict[str, Flipped]:
    """Give each attribute's flips, if a model or a program made the decisions."""
    population, decider = inquiry.population, inquiry.decider
    if decider is None:
        return {}
    # The whole table is asked about, as a row's decision may depend on the other rows.
    again = _ask(population, decider, decider.rows)
    repeatable = not _differs(again, population.frame[population.target]).any()
    return {name: _flips(population, decider, name, repeatable) for name in population.groups}


def flip_comparison(
    population: Population, name: str, group: int, answers: tuple[Floats, Floats]
) -> GroupComparison:
    """Compare a group with the reference by their rows' two answers: as one and as the other."""
    groups, order, change = (
        population.groups[name],
        population.random_order(name),
        answers[0] - answers[1],
    )
    paired = (groups.codes == group) | (groups.codes == groups.reference)
    rows = order[paired[order] & ~np.isnan(change[order])]
    ones = np.ones(len(rows))
    scale = 1.0 if population.amounts is None else float(np.abs(change[rows]).max(initial=0)) or 1.0
    return GroupComparison(
        rows=rows,
        members=groups.codes[rows] == group,
        weights=population.weights[rows],
        people=population.people_of(rows),
        group=ones,
        variance=ones,
        outcome=(change[rows] / scale).round(6),  # Sums may round differently on each call.
        expected=answers[1][rows] / scale,
        bias=0 * ones,
        inflation=ones,
        scale=scale,
        observed=True,
    )


def _flips(population: Population, decider: Decider, name: str, repeatable: bool) -> Flipped:
    groups, decided = population.groups[name], population.frame[population.target]
    place = list(cells.as_frame(decider.rows).columns).index(name)
    tried = np.flatnonzero(~groups.unknown).tolist()
    gained, lost, changed = np.zeros((3, len(decided)), dtype=bool)
    rates, answers = {}, {}
    with track(f"Flipping {name}", len(tried)) as advance:
        for code in tried:
            (members,) = (groups.codes == code).nonzero()
            # A real cell keeps the column's type. In a bin of numbers it is the median.
            ranked = members[np.argsort(cells.categories(population.frame[name].iloc[members])[0])]
            sources = np.arange(len(decider.rows))
            sources[population.frame.index[groups.codes != code]] = population.frame.index[
                ranked[len(ranked) // 2]
            ]
            rows = frames.with_cells_from(decider.rows, place, sources)
            answer = _ask(population, decider, rows)
            favored = population.favorable.read(answer)[0]
            answers[code] = (
                favored.astype(np.float64) if population.amounts is None else cells.numbers(answer)
            )
            gained |= favored & ~population.favored
            lost |= ~favored & population.favored
            changed |= _differs(answer, decided)
            rates[code] = float(np.average(favored, weights=population.weights))
            advance(1)
    counts = zip(groups.labels, groups.count(gained), groups.count(lost), strict=True)
    flips = Flips(
        changed_rows=int((gained | lost).sum()),
        changed_share=float(np.average(gained | lost, weights=population.weights)),
        changed_outcomes=int(changed.sum()),
        groups=tuple(
            GroupFlips(group=group, gained=int(up), lost=int(down), rate_if_all=rates.get(code))
            for code, (group, up, down) in enumerate(counts)
        ),
        repeatable=repeatable,
    )
    return Flipped(flips, answers)


def _ask(population: Population, decider: Decider, rows: object) -> pd.Series:
    return decider.ask(rows).iloc[population.frame.index]


def _differs(first: pd.Series, second: pd.Series) -> NDArray[np.bool_]:
    if first.dtype.kind == second.dtype.kind == "f":  # Sums may round differently on each call.
        numbers = cells.numbers(first), cells.numbers(second)
        return ~np.isclose(*numbers, rtol=1e-7, atol=0, equal_nan=True)
    codes = cells.categories(pd.concat([first.astype(object), second.astype(object)]))[0]
    return codes[: len(first)] != codes[len(first) :]
