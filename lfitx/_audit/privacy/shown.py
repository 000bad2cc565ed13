"""Choose the groups, intersections and parts of strata whose outcomes a report shows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from lfitx._audit.evidence import Evidence
from lfitx._audit.inquiry import Inquiry, shared
from lfitx._audit.privacy.sums import PublishedSums
from lfitx._audit.report import Scope
from lfitx._core.cells import Codes, Flags
from lfitx._core.states import find_states
from lfitx._population.groups import Group, Groups
from lfitx._population.judging import judge
from lfitx._population.population import Population

Tested = TypeVar("Tested", bound=Any)


class GroupCell(NamedTuple):
    """A group, over the whole table or in the stratum at some position."""

    scope: Scope
    group: Group
    stratum: int | None = None


@dataclass(frozen=True)
class Shown:
    """The figures are of the rows that are counted. ``hidden`` cells have people, but get none.

    The ``sums`` so far are over parts of the table. ``parts`` gives each counted row's, or else -1.
    """

    hidden: frozenset[GroupCell]
    sums: PublishedSums
    parts: Codes

    def admits(self, rows: Flags) -> bool:
        """Publish one more sum if it is safe. One that cuts through a part is not judged here."""
        own = np.unique(self.parts[rows & (self.parts >= 0)])
        return not rows[np.isin(self.parts, own)].all() or self.sums.publish(own.tolist())

    def shows(self, about: str | Scope, *groups: Group, stratum: int | None = None) -> bool:
        """Tell whether all these groups of an attribute or an intersection may be shown."""
        scope = (about,) if isinstance(about, str) else about
        return not any(GroupCell(scope, group, stratum) in self.hidden for group in groups)


@shared
def shown_rates(inquiry: Inquiry) -> Shown:
    """Choose whose rates are shown."""
    return _choose(inquiry.population, inquiry.population.comparisons)


@shared
def shown_amounts(inquiry: Inquiry) -> Shown:
    """Choose whose amounts are shown. Intersections have none."""
    return _choose(inquiry.population, list(inquiry.population.groups.values()))


@shared
def counted_only(inquiry: Inquiry) -> Inquiry | None:
    """Give the inquiry without the outcomes of the rows that are not counted, if there are any."""
    population, rows = inquiry.population, inquiry.population.counted
    if (kept := rows | ~population.known).all():
        return None
    flags = ("pool", "decided", "passed", "skipped", "out")
    stages = (replace(x, **{k: getattr(x, k) & kept for k in flags}) for x in population.stages)
    outcomes = replace(population.outcomes, known=rows, favored=population.favored & rows)
    groups = {
        name: replace(own, decided=judge(own, outcomes).decided)
        for name, own in population.groups.items()
    }
    fewer = replace(population, outcomes=outcomes, stages=tuple(stages), groups=groups)
    return replace(inquiry, population=fewer, done={})


def recount(inquiry: Inquiry) -> Inquiry | None:
    """Give that inquiry if other groups hold those rows, and so would tell their outcomes."""
    return counted_only(inquiry) if len(inquiry.population.groups) > 1 else None


def with_verdicts(
    new: Iterable[Tested], whole: Iterable[Tested], verdicts: Sequence[str] = ("confirmed",)
) -> Iterator[Tested]:
    """Give the lines of the counted rows, each with the verdicts on everyone."""
    own = {x.group: {key: getattr(x, key) for key in verdicts} for x in whole}
    return (replace(x, **own[x.group]) for x in new if x.group in own)


def agreeing(
    lines: Iterable[Tested], whole: Iterable[Tested], evidence: Callable[[Tested], Evidence]
) -> tuple[Tested, ...]:
    """The verdict rests on everyone, and no line may stand beside it that disagrees."""
    tests = set(map(evidence, whole))
    return tuple(x for x in lines if evidence(x) in tests)


def shown_effects(inquiry: Inquiry) -> Shown:
    """Give the one of those two that gaps and effects are measured in."""
    return (shown_rates if inquiry.population.amounts is None else shown_amounts)(inquiry)


class _Rank(IntEnum):
    """The kinds of sum, from the most wanted."""

    JUDGED_GROUP = auto()
    OTHER_GROUP = auto()
    JUDGED_INTERSECTION = auto()
    STRATUM = auto()
    GROUP_IN_STRATUM = auto()
    OTHER_INTERSECTION = auto()


class _Sum(NamedTuple):
    """A sum on offer. The lowest ``rank`` goes first, and then the one of the most rows."""

    rank: _Rank
    rows: int
    parts: list[int]
    cell: GroupCell | None


def _choose(population: Population, every: Sequence[Groups]) -> Shown:
    """Offer the sums from the most wanted, so that it is the small ones that give way."""
    strata, fewest, rows = population.strata, population.settings.hide_below, population.counted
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
        judged = _Rank.JUDGED_GROUP if single else _Rank.JUDGED_INTERSECTION
        other = _Rank.OTHER_GROUP if single else _Rank.OTHER_INTERSECTION
        for code, size, own in split(groups.codes):
            cell = GroupCell(groups.names, groups.labels[code])
            offers.append(_Sum(judged if groups.judged[code] else other, size, own, cell))
        if single and strata is not None:
            for code, size, own in split(places * np.int64(len(groups)) + groups.codes):
                cell = GroupCell(
                    groups.names, groups.labels[code % len(groups)], code // len(groups)
                )
                offers.append(_Sum(_Rank.GROUP_IN_STRATUM, size, own, cell))
    # No table lists a stratum's own total, but a rule, a term of a regression or the shares of
    # its quarters can tell it. Even where it is no safe sum, its groups may not leave just a few.
    totals = {} if strata is None else {at: own for at, _, own in split(places)}
    offers += [_Sum(_Rank.STRATUM, int(sizes[own].sum()), own, None) for own in totals.values()]

    sums, hidden = PublishedSums(people, fewest), set()
    sums.publish(sizes.nonzero()[0].tolist())  # The rules and the summary can tell the total.
    unshown: dict[tuple[Scope, int | None], set[int]] = {}
    for _, _, own, about in sorted(offers, key=lambda x: (x.rank, -x.rows)):
        rest: set[int] = set()
        if about and about.stratum is not None:
            rest = unshown.get((about.scope, about.stratum), set(totals[about.stratum])) - set(own)
        if not (rest and sums.are_few(rest)) and sums.publish(own):
            if about:
                unshown[about.scope, about.stratum] = rest
        elif about:
            hidden.add(about)
    return Shown(frozenset(hidden), sums, np.where(rows, parts.of_row, -1))
