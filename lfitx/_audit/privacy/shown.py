"""Choose the groups, intersections and parts of strata whose outcomes a report shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from lfitx._audit.inquiry import Inquiry, shared
from lfitx._audit.privacy.sums import PublishedSums
from lfitx._audit.report import Scope
from lfitx._core.cells import Flags
from lfitx._core.states import find_states
from lfitx._population.groups import Group, Groups
from lfitx._population.population import Population


class GroupCell(NamedTuple):
    """A group, over the whole table or in the stratum at some position."""

    scope: Scope
    group: Group
    stratum: int | None = None


@dataclass(frozen=True)
class Shown:
    """The figures are those of ``rows``. The ``hidden`` cells have people, but get no figure."""

    rows: Flags
    hidden: frozenset[GroupCell]

    def shows(self, about: str | Scope, *groups: Group, stratum: int | None = None) -> bool:
        """Tell whether all these groups of an attribute or an intersection may be shown."""
        scope = (about,) if isinstance(about, str) else about
        return not any(GroupCell(scope, group, stratum) in self.hidden for group in groups)


@shared
def shown_rates(inquiry: Inquiry) -> Shown:
    """Choose whose rates are shown. Gates read those of the groups, so no large one gives way."""
    population = inquiry.population
    return _choose(population, population.known, population.comparisons, keep_groups=True)


@shared
def shown_amounts(inquiry: Inquiry) -> Shown:
    """Choose whose amounts are shown. The people of a tiny group count in nobody's mean.

    Their sum would be what one attribute's groups add up to, less what another's do.
    """
    population = inquiry.population
    every, rows = list(population.groups.values()), population.known.copy()
    while (few := rows & _in_tiny_groups(population, every, rows)).any():
        rows &= ~few
    return _choose(population, rows, every, keep_groups=False)


def shown_effects(inquiry: Inquiry) -> Shown:
    """Give the one of those two that gaps and effects are measured in."""
    return (shown_rates if inquiry.population.amounts is None else shown_amounts)(inquiry)


def _in_tiny_groups(population: Population, every: Sequence[Groups], rows: Flags) -> Flags:
    sample, fewest = population.sample.take(rows), population.settings.hide_below
    sizes = (sample.headcounts(x.codes[rows], len(x))[x.codes] for x in every)
    return np.any([own < fewest for own in sizes], axis=0)


class _Sum(NamedTuple):
    """A sum on offer. The lowest ``rank`` goes first, and then the one of the most rows."""

    rank: int
    rows: int
    parts: list[int]
    cell: GroupCell | None
    judged: bool = False


def _choose(
    population: Population, rows: Flags, every: Sequence[Groups], *, keep_groups: bool
) -> Shown:
    """Offer the sums from the most wanted, so that it is the small ones that give way."""
    strata, fewest = population.strata, population.settings.hide_below
    places = np.zeros(len(rows), dtype=np.int32) if strata is None else strata.codes
    parts = find_states(np.column_stack([places, *(x.codes for x in population.groups.values())]))
    persons = np.arange(len(rows)) if population.people is None else population.people
    members = pd.DataFrame({"part": parts.of_row, "person": persons})[rows].drop_duplicates()
    people: list[set[int]] = [set() for _ in range(len(parts))]
    for part, person in members.groupby("part").head(fewest).to_numpy().tolist():
        people[part].add(person)

    # One row stands for each part in which anybody has an outcome.
    (known,) = population.known.nonzero()
    used, firsts = np.unique(parts.of_row[known], return_index=True)
    sizes, one = np.bincount(parts.of_row[rows], minlength=len(parts)), known[firsts]

    def split(codes: np.ndarray) -> Iterator[tuple[int, int, list[int]]]:
        for code, at in pd.Series(used).groupby(codes[one]).indices.items():
            own = used[at][sizes[used[at]] > 0]
            yield int(code), int(sizes[own].sum()), own.tolist()  # type: ignore[call-overload]

    offers = []
    for groups in every:
        single = len(groups.names) == 1
        for code, size, own in split(groups.codes):
            judged = single or bool(groups.judged[code])
            cell = GroupCell(groups.names, groups.labels[code])
            offers.append(_Sum(0 if judged else 3, size, own, cell, judged))
        if single and strata is not None:
            for code, size, own in split(places * np.int64(len(groups)) + groups.codes):
                cell = GroupCell(
                    groups.names, groups.labels[code % len(groups)], code // len(groups)
                )
                offers.append(_Sum(2, size, own, cell))
    # No table lists a stratum's own total, but a rule or a term of a regression can tell it.
    offers += [_Sum(1, size, own, None) for _, size, own in split(places) if strata is not None]

    sums, hidden = PublishedSums(people, fewest), set()
    for offer in sorted(offers, key=lambda x: (x.rank, -x.rows)):
        if not sums.publish(offer.parts, anyway=keep_groups and offer.judged) and offer.cell:
            hidden.add(offer.cell)
    return Shown(rows, frozenset(hidden))
