"""Test every group's rate: against the best-treated group's, and against the reference's."""

import math
from dataclasses import replace
from typing import Any

from lfitx._audit.questions.groups.record import Rates, RawGap
from lfitx._audit.report import Report, Scope
from lfitx._population.groups import UNTESTED, Group
from lfitx._population.judging import reference_among
from lfitx._stats.raw_gaps import beyond_chance, compare_rates, least_p_value
from lfitx._stats.shares import LEVEL, Rate, difference, ratio, stored_rate

_ALWAYS_DECIDABLE = 30


def gap_level(report: Report, scope: Scope) -> float:
    """Give the share of the 5% level that goes to one attribute's rates, and again to its amounts.

    Where there are intersections, they share half of it.
    """
    count = len(report.protected)
    crossed = math.comb(count, 2) + (count > 2)
    if len(scope) > 1:
        return LEVEL / 2 / max(crossed, 1)
    return LEVEL / (1 + bool(crossed)) / count / (1 + (report.favorable.op is not None))


def names_reference(report: Report, scope: Scope) -> bool:
    """Tell whether the user chose the reference of each of some attributes."""
    given = report.run.settings.get("reference")
    return all(name in given for name in scope) if isinstance(given, dict) else given is not None


def tested(report: Report, scope: Scope, found: Rates, tables: int = 1) -> Rates:  # noqa: PT028
    """Add the tests to some rates. They need no rows, so a stored report can have them too.

    So many ``tables`` of rates share the level.
    """
    lines = {x.group: x for x in found.groups if x.not_judged not in UNTESTED}
    rates = {
        k: r for k, x in lines.items() if (r := stored_rate(x.favorable_rate, x.rate_interval))
    }
    judged = {group: rate for group, rate in rates.items() if lines[group].not_judged is None}
    references = [group for group in rates if lines[group].is_reference]
    count, named = len(rates), bool(references) and names_reference(report, scope)
    if not named and (len(scope) == 1 or not references):
        references = list(dict.fromkeys([*references, reference_among(judged or rates)]))
    pairs = [
        (x, y) for at, y in enumerate(references) for x in rates if x not in references[: at + 1]
    ]
    # To choose a reference by its rate is to try every pair that holds a group which could be one.
    possible = math.comb(count, 2) - math.comb(count - len(judged or rates), 2)
    possible, left = (
        (count - 1, count - 2) if named else (possible, math.comb(max(count - 1, 0), 2))
    )
    level = gap_level(report, scope) / tables
    tests = {pair: compare_rates(*map(rates.__getitem__, pair)) for pair in pairs}
    sure = beyond_chance([x.p_value for x in tests.values()], level, possible, min(left, possible))

    def gap(pair: tuple[Group, Group], confirmed: bool) -> RawGap:
        test = tests[pair]
        if confirmed and test.z > 0:
            pair, test = (pair[1], pair[0]), compare_rates(rates[pair[1]], rates[pair[0]])
        ours, theirs = rates[pair[0]], rates[pair[1]]
        decidable = confirmed or min(ours.size, theirs.size) >= _ALWAYS_DECIDABLE
        return RawGap(
            group=pair[0],
            reference=pair[1],
            **gap_figures(ours, theirs),
            **test._asdict(),
            confirmed=confirmed,
            decidable=decidable or least_p_value(ours, theirs) <= level / max(possible, 1),
        )

    own = {
        group: test._asdict() for (group, other), test in tests.items() if other == references[0]
    }
    groups = tuple(replace(line, **own.get(line.group, {})) for line in found.groups)
    return replace(found, groups=groups, raw_gaps=tuple(map(gap, pairs, sure)))


def gap_figures(ours: Rate, theirs: Rate) -> dict[str, Any]:
    """Give the fields of a ``RawGap`` that say how large it is."""
    apart, times = difference(ours, theirs), ratio(ours, theirs) if theirs.value else None
    return {
        "rate": ours.value,
        "reference_rate": theirs.value,
        "gap": apart.value,
        "low": apart.low,
        "high": apart.high,
        "ratio": times.value if times else None,
        "ratio_interval": times.interval if times else None,
    }
