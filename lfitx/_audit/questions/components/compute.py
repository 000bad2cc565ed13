"""Give the share of each group that gets a part of pay, and the gaps among those who do."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.shown import shown_rates
from lfitx._audit.questions.amounts.compute import group_amounts
from lfitx._audit.questions.components.record import ComponentGap, Components, StratumComponents
from lfitx._core import cells
from lfitx._core.errors import InputError, listing
from lfitx._population.groups import Groups
from lfitx._population.population import Population

_Shows = Callable[..., bool]


def check(inquiry: Inquiry) -> None:
    """Refuse a component that is no amount."""
    for name in inquiry.population.settings.components:
        if words := cells.non_numbers(inquiry.population.table[name].values):
            raise InputError(
                f"The component {name!r} must be an amount of pay, with 0 or an empty cell for "
                f"those who get none. It holds {listing(words, 3)}."
            )


def answer(inquiry: Inquiry) -> Answers:
    """Give each attribute's components, overall and in each stratum."""
    population = inquiry.population
    if not (components := population.settings.components):
        return
    # The share who get a part is a rate, and is shown of the same people as the outcome's.
    shown, strata = shown_rates(inquiry), population.strata
    (rows,) = (population.counted | ~population.known).nonzero()
    for name, groups in population.groups.items():
        shows = partial(shown.shows, name)
        whole = [x for each in components for x in _gaps(population, groups, each, rows, shows)]
        tables = []
        if strata is not None:
            parts = [_by_stratum(population, groups, each, rows, shows) for each in components]
            for label, own in zip(strata.labels, zip(*parts, strict=True), strict=True):
                if gaps := tuple(line for lines in own for line in lines):
                    tables.append(StratumComponents(stratum=label, gaps=gaps))
        yield name, Components(components=tuple(whole), components_by_stratum=tuple(tables))


def _gaps(
    population: Population, groups: Groups, name: str, rows: NDArray[np.intp], shows: _Shows
) -> Iterator[ComponentGap]:
    if groups.reference is None:
        return
    amounts, sample = population.table[name].numbers[rows], population.sample.take(rows)
    groups, fewest, gets = groups.take(rows), population.settings.hide_below, amounts > 0
    paid = group_amounts(groups, np.where(gets, amounts, np.nan), sample, fewest)
    figures, reference = {x.group: x for x in paid}, groups.labels[groups.reference or 0]
    shares = sample.shares(gets, groups.codes, len(groups))
    people, theirs = sample.headcounts(groups.codes, len(groups)), figures.get(reference)
    for code, (label, share) in enumerate(zip(groups.labels, shares, strict=True)):
        if share is None or people[code] < fewest or not shows(label):
            continue
        ours = None if label == reference or groups.unknown[code] else figures.get(label)
        yield ComponentGap(
            component=name,
            group=label,
            reference=reference,
            rows=int(groups.count()[code]),
            receiving=int(groups.count(gets)[code]),
            share_receiving=share.value,
            mean_gap=ours.mean / theirs.mean - 1 if ours and theirs else None,
            median_gap=ours.median / theirs.median - 1 if ours and theirs else None,
        )


def _by_stratum(
    population: Population, groups: Groups, name: str, rows: NDArray[np.intp], shows: _Shows
) -> list[list[ComponentGap]]:
    """Give each stratum's lines. No gap of a few people may follow from the rest and the whole."""
    strata = population.strata
    assert strata is not None
    order = rows[np.argsort(strata.codes[rows], kind="stable")]
    members = enumerate(np.split(order, strata.take(rows).count().cumsum()[:-1]))
    found = [
        list(_gaps(population, groups, name, own, partial(shows, stratum=at)))
        for at, own in members
    ]
    gets, fewest = population.table[name].numbers > 0, population.settings.hide_below
    for code in groups.tested:
        shown = sorted(
            (line.receiving, at, place)
            for at, lines in enumerate(found)
            for place, line in enumerate(lines)
            if line.group == groups.labels[code] and line.mean_gap is not None
        )
        rest = gets & ~np.isin(strata.codes, [at for _, at, _ in shown])
        left = population.sample.take(rest).headcounts(groups.codes[rest], len(groups))
        if shown and any(0 < left[x] < fewest for x in (code, groups.reference)):
            _, at, place = shown[0]
            found[at][place] = replace(found[at][place], mean_gap=None, median_gap=None)
    return found
