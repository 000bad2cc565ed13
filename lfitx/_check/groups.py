"""Compare the groups' rates of exceptions, by the audit's own test of a raw gap."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from lfitx._check.directions import Direction, Overrides
from lfitx._check.matching import Matches
from lfitx._core.cells import Flags, Value
from lfitx._population.groups import Groups
from lfitx._population.judging import shares
from lfitx._population.population import Population
from lfitx._stats.raw_gaps import FOUR_FIFTHS, beyond_chance, compare_rates, least_p_value
from lfitx._stats.shares import LEVEL, Rate, is_below

Verdict = Literal["found", "small", "not found", "untested"]


@dataclass(frozen=True)
class ExceptionRate:
    """One kind of exception in one group. See :class:`PolicyCheck` for the fields."""

    attribute: str
    group: Value
    direction: Direction | None
    required: str
    rows: int
    exceptions: int
    rate: float | None
    reference: Value
    z: float | None = None
    p_value: float | None = None
    adverse_ratio: float | None = None
    verdict: Verdict | None = None


_Pair = tuple[Rate, Rate] | None
"""The group's and the reference's rate of the good case, if both have one."""


def exception_rates(
    population: Population, matches: Matches, kinds: Sequence[Overrides]
) -> tuple[ExceptionRate, ...]:
    """Give each group's rates. All the comparisons share one level of significance.

    A row counts if it has an outcome and the policy does not contradict itself there.
    """
    positions = population.frame.index.to_numpy()
    found: list[tuple[ExceptionRate, _Pair]] = []
    for groups in population.groups.values():
        for kind in kinds:
            possible = matches.flags(kind.possible & ~matches.contradicted)[positions]
            made = matches.flags(kind.made)[positions]
            found += _rates(population, groups, kind, possible & population.known, made)
    tests = {at: compare_rates(*pair) for at, (_, pair) in enumerate(found) if pair}
    p_values = [test.p_value for test in tests.values()]
    confirmed = dict(
        zip(tests, beyond_chance(p_values, LEVEL, len(tests), len(tests)), strict=True)
    )
    lines = []
    for at, (line, pair) in enumerate(found):
        if pair is not None:
            verdict = _verdict(*pair, confirmed[at], LEVEL / len(tests))
            line = replace(line, **tests[at]._asdict(), verdict=verdict)
        lines.append(line)
    return tuple(lines)


def _rates(
    population: Population, groups: Groups, kind: Overrides, possible: Flags, made: Flags
) -> Iterator[tuple[ExceptionRate, _Pair]]:
    # The largest group is chosen without a look at the exceptions, so choosing costs no power.
    largest = int(np.where(groups.unknown, -1, groups.count()).argmax())
    reference = groups.reference if groups.named and groups.reference is not None else largest
    good = made if kind.direction == "in favor" else ~made
    rates = shares(groups, good, possible, population.sample)
    counts = zip(
        groups.count(possible).tolist(), groups.count(possible & made).tolist(), strict=True
    )
    for code, (rows, exceptions) in enumerate(counts):
        ours, theirs = rates[code], rates[reference]
        compared = code != reference and not groups.unknown[code]
        line = ExceptionRate(
            attribute=groups.names[0],
            group=groups.labels[code],
            direction=kind.direction,
            required=kind.required,
            rows=rows,
            exceptions=exceptions,
            rate=exceptions / rows if rows else None,
            reference=groups.labels[reference],
            verdict="untested" if compared else None,
        )
        yield line, (ours, theirs) if compared and ours and theirs else None


def _verdict(ours: Rate, theirs: Rate, confirmed: bool, level: float) -> Verdict:
    if not confirmed:
        return "not found" if least_p_value(ours, theirs) <= level else "untested"
    low, high = sorted((ours.value, theirs.value))
    large = is_below(min(low / high, (1 - high) / (1 - low)), FOUR_FIFTHS)
    return "found" if large else "small"
