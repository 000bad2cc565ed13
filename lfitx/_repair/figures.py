"""A program's figures on the test rows, with 95% intervals."""

from dataclasses import astuple
from itertools import permutations
from math import comb

import numpy as np
from numpy.typing import NDArray

from lfitx._core.cells import Floats
from lfitx._repair.population import GOALS, MEASURES, RepairRows
from lfitx._repair.report import GroupShare, HeldOutFigures
from lfitx._stats.shares import LEVEL, Estimate, Rate, quotient, ratio, wilson

_DRAWS = 2_000


def mcc(totals: Floats, selected: Floats) -> Floats:
    """Give Matthews' correlation from the weights of bad and good rows, in all and selected."""
    (bad, good), (wrong, right) = totals.T, selected.T
    chosen = wrong + right
    spread = np.maximum(bad * good * chosen * (bad + good - chosen), 0)
    return quotient(right * bad - wrong * good, np.sqrt(spread))


def held_out_figures(selected: NDArray[np.bool_], rows: RepairRows, rules: int) -> HeldOutFigures:
    """Measure the decisions that give the flagged rows the good outcome."""
    judged = dict(zip(GOALS[rows.goal], rows.judged, strict=True))
    lines, compared = [], []
    for measure in dict.fromkeys(["selection", *judged]):
        among = np.array(MEASURES[measure], dtype=bool)[rows.favored.astype(int)]
        codes, size = rows.group_codes[among], len(rows.groups)
        rates = rows.sample.take(among).shares(selected[among], codes, size)
        flags = judged.get(measure, np.zeros(size, dtype=bool)).tolist()
        counts = np.bincount(codes, minlength=size).tolist()
        for group, count, flag, rate in zip(rows.groups, counts, flags, rates, strict=True):
            shown = rate and Estimate(rate.value, *rate.interval)
            lines.append(
                GroupShare(measure=measure, group=group, rows=count, judged=flag, rate=shown)
            )
        compared.append([rate for rate, flag in zip(rates, flags, strict=True) if rate and flag])
    (right,) = rows.sample.shares(selected == rows.favored, np.zeros_like(rows.cells), 1)
    assert right is not None
    return HeldOutFigures(
        rules=rules,
        ratio=_lowest_ratio(compared),
        mcc=_correlation(rows, selected, right.size),
        accuracy=Estimate(right.value, *right.interval),
        groups=tuple(lines),
    )


def _lowest_ratio(measures: list[list[Rate]]) -> Estimate:
    """Compare every pair of groups. The pairs share the 5%, since the worst of many looks bad."""
    level = LEVEL / max(sum(comb(len(rates), 2) for rates in measures), 1)
    pairs = [
        ratio(top, bottom) if bottom.value else Estimate(1.0, 0.0 if not top.value else 1.0, 1.0)
        for rates in measures
        for top, bottom in permutations([wilson(r.value, r.size, level) for r in rates], 2)
    ]
    return Estimate(*np.min([(1.0, 1.0, 1.0), *map(astuple, pairs)], axis=0).tolist())


def _correlation(rows: RepairRows, selected: NDArray[np.bool_], size: float) -> Estimate:
    """Redraw the four counts of right and wrong answers for the interval."""
    table = np.bincount(2 * selected + rows.favored, rows.weights, 4).reshape(2, 2).astype(float)
    shares = table.ravel() / table.sum()
    draws = np.random.default_rng(0).multinomial(round(size), shares, _DRAWS).reshape(-1, 2, 2)
    redrawn = mcc(draws.sum(axis=1).astype(float), draws[:, 1].astype(float))
    low, high = np.quantile(redrawn, [LEVEL / 2, 1 - LEVEL / 2]).tolist()
    return Estimate(float(mcc(table.sum(axis=0), table[1])), low, high)
