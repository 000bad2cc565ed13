"""Set decisions against true outcomes: each group's error rates, precision and calibration."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.rounding import Crowd
from lfitx._audit.questions.errors.record import BandRate, ErrorGap, ErrorRate, Errors, GroupErrors
from lfitx._core.cells import Codes, Flags, Floats
from lfitx._core.condition import number_text, value_text
from lfitx._population.groups import Groups
from lfitx._population.judging import shares
from lfitx._population.population import Population
from lfitx._stats.pooling import fourfolds
from lfitx._stats.shares import Rate, difference, exact_p_value

_TESTED = ("false_negative_rate", "false_positive_rate", "precision")
_SHOWN_BANDS = 10
_PEOPLE_PER_BAND = 20


def answer(inquiry: Inquiry) -> Answers:
    """Give each comparison's lines and its widest gaps, whose p-values share one level.

    Half of the level goes to the protected attributes alone, if intersections are tested too.
    """
    population = inquiry.population
    if population.truth is None:
        return
    deserved, known = population.truth
    every = population.comparisons
    found = [_errors(population, groups, deserved, known & population.known) for groups in every]
    crossed = [len(groups.names) > 1 for groups in every]
    tests = np.bincount(crossed, [len(gaps) for _, gaps in found])
    factors = (tests * np.count_nonzero(tests))[np.array(crossed, dtype=int)].tolist()
    for groups, (lines, gaps), factor in zip(every, found, factors, strict=True):
        corrected = tuple(replace(gap, p_value=min(gap.p_value * factor, 1.0)) for gap in gaps)
        yield groups.names, Errors(errors=lines, error_gaps=corrected)


def _errors(
    population: Population, groups: Groups, deserved: Flags, known: Flags
) -> tuple[tuple[GroupErrors, ...], tuple[ErrorGap, ...]]:
    wrong = population.favored != deserved
    measures = {
        "error_rate": (wrong, known),
        "false_negative_rate": (wrong, known & deserved),
        "false_positive_rate": (wrong, known & ~deserved),
        "precision": (deserved, known & population.favored),
    }
    rates = {name: shares(groups, *rows, population.sample) for name, rows in measures.items()}
    counts = {name: groups.count(among).tolist() for name, (_, among) in measures.items()}
    bands = [
        (text, shares(groups, deserved, rows, population.sample), groups.count(rows).tolist())
        for text, rows in _shown_bands(population, known)
    ]
    lines = (
        GroupErrors(
            group=label,
            **{name: _line(rates[name][code], counts[name][code]) for name in measures},
            calibration=tuple(
                BandRate(band=text, **vars(_line(found[code], rows[code])))
                for text, found, rows in bands
            ),
        )
        for code, label in enumerate(groups.labels)
    )
    gaps = [gap for name in _TESTED for gap in _widest(groups, name, rates[name])]
    return tuple(lines), (*gaps, *_calibration(population, groups, deserved, known))


def _line(rate: Rate | None, rows: int) -> ErrorRate:
    return ErrorRate(
        rows=rows, rate=rate.value if rate else None, interval=rate.interval if rate else None
    )


def _widest(groups: Groups, measure: str, rates: list[Rate | None]) -> Iterator[ErrorGap]:
    """Test the two groups whose rates are most clearly apart, allowing for all the other pairs."""
    judged = {code: rate for code, rate in enumerate(rates) if rate and groups.judged[code]}
    if len(judged) < 2:
        return
    values, sizes = np.array([(rate.value, rate.size) for rate in judged.values()]).T
    # On the arcsine scale a rate's variance depends on its size alone.
    angles = np.arcsin(np.sqrt(values))
    apart = np.subtract.outer(angles, angles) / np.sqrt(np.add.outer(1 / sizes, 1 / sizes))
    np.fill_diagonal(apart, -np.inf)
    high, low = (list(judged)[at] for at in np.unravel_index(apart.argmax(), apart.shape))
    gap, pairs = difference(judged[high], judged[low]), len(judged) * (len(judged) - 1) // 2
    yield ErrorGap(
        measure=measure,
        group=groups.labels[high],
        reference=groups.labels[low],
        gap=gap.value,
        low=gap.low,
        high=gap.high,
        p_value=exact_p_value(judged[high], judged[low]) * pairs,
    )


def _calibration(
    population: Population, groups: Groups, deserved: Flags, known: Flags
) -> list[ErrorGap]:
    """Find the group whose truth differs most clearly from the reference's, at equal scores."""
    bands, found = population.table[population.target].codes, []
    if population.amounts is not None and population.table[population.target].is_score:
        # Within a wide band one group's scores are still higher, which would pass for a fault.
        people = (
            known.sum() if population.people is None else len(np.unique(population.people[known]))
        )
        bands = _bands(
            population.amounts, known, max(int(people) // _PEOPLE_PER_BAND, _SHOWN_BANDS)
        )
    for code in groups.compared:
        assert groups.reference is not None
        rows = known & np.isin(groups.codes, [code, groups.reference])
        member = groups.codes[rows] == code
        tables = fourfolds(member, deserved[rows], bands[rows], population.sample.take(rows))
        if (gap := tables.gap()) and (p_value := tables.p_value()) is not None:
            line = ErrorGap(
                measure="calibration",
                group=groups.labels[code],
                reference=groups.labels[groups.reference],
                gap=gap.value,
                low=gap.low,
                high=gap.high,
                p_value=p_value * groups.pairs(len(groups.compared)),
            )
            found.append(line)
    return sorted(found, key=lambda line: line.p_value)[:1]


def _shown_bands(population: Population, known: Flags) -> Iterator[tuple[str, Flags]]:
    """Give the rows of each decision or, for a score, of each tenth of the scores."""
    column, fewest = population.table[population.target], population.settings.hide_below
    bands = _bands(column.numbers, known, _SHOWN_BANDS) if column.is_score else column.codes
    people = population.sample.take(known).headcounts(bands[known], 1)
    crowd = Crowd(population, column.numbers, known) if column.is_score else None
    for band in np.flatnonzero(people >= max(fewest, 1)):
        rows = known & (bands == band)
        if crowd is None:
            yield value_text(column.values[band]), rows
            continue
        ends = column.numbers[rows].min(), column.numbers[rows].max()
        low, high = (number_text(float(f"{crowd.rounded(x):.6g}")) for x in ends)
        # Even when rounded, the lowest and the highest of all would be somebody's own.
        if fewest and low != high and band in (bands[known].min(), bands[known].max()):
            yield f"up to {high}" if band == bands[known].min() else f"{low} or more", rows
        else:
            yield " to ".join(dict.fromkeys((low, high))), rows


def _bands(scores: Floats, known: Flags, count: int) -> Codes:
    """Cut scores into bands of about equal size. Equal scores share a band."""
    ranked = np.sort(scores[known])
    return (np.searchsorted(ranked, scores) * count // max(len(ranked), 1)).astype(np.int32)
