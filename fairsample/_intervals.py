"""Scores on the final split, with 95% intervals that reflect the number of its rows."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import betaincinv

from fairsample._ratios import Floats, Integers
from fairsample._scores import Parity, by_group, divide, selection_rates

_INTERVAL_DRAWS = 20_000
_TAIL = 0.025
_SIDES = ("privileged", "unprivileged", "missing")


def with_intervals(favored: Integers, totals: Integers, parity: Parity) -> dict[str, Any]:
    """Score one model. Each score has a ``_low`` and a ``_high``.

    The intervals are Jeffreys intervals: quantiles of each score over plausible versions of the
    table of counts. Unlike a bootstrap, they keep a width when a count is zero. They are drawn,
    since no library has them in closed form for MCC.
    """
    table = np.stack([favored, totals - favored])
    # A group's rate pools two cells, so a quarter in each makes Jeffreys' prior of one half.
    plausible = np.random.RandomState(0).standard_gamma(
        table + 0.25 * (totals > 0), size=(_INTERVAL_DRAWS, *table.shape)
    )
    spread = _shown(plausible[:, 0], plausible.sum(axis=1), parity)
    ends = {name: tuple(np.quantile(draws, [_TAIL, 1 - _TAIL])) for name, draws in spread.items()}
    values = _shown(favored, totals, parity)
    if parity.has_direction:
        low, high = ends["di"]
        ends["ratio"] = min(low, 1 / high), min(high, 1 / low if low > 1 else 1)
    else:
        ends["di"] = ends["ratio"] = ratio_interval(favored, totals, parity)
        low, high = _least_difference(favored, totals, parity, lambda rates: rates)
        ends["gap"] = -high, -low
        other = replace(parity, counts_favorable=not parity.counts_favorable)
        values["other_ratio"] = other.measure(favored, totals)["ratio"]
        ends["other_ratio"] = ratio_interval(favored, totals, other)
    scores: dict[str, Any] = {}
    for name, value in values.items():
        scores[name] = float(value)
        scores[f"{name}_low"] = float(np.minimum(ends[name][0], value)) + 0.0
        scores[f"{name}_high"] = float(np.maximum(ends[name][1], value))
    if parity.pooled:
        scores.update(zip((f"{s}_rows" for s in _SIDES), by_group(totals).tolist(), strict=True))
    scores["reason"] = str(parity.why_undefined(values["mcc"], values["di"]))
    return scores


def ratio_interval(favored: Integers, totals: Integers, parity: Parity) -> tuple[float, float]:
    """Give the interval of the lowest rate over the highest."""
    low, high = _least_difference(favored, totals, parity, np.log)
    return float(np.exp(low)), float(np.exp(high))


def rate_interval(counted: Any, rows: Any, tail: float = _TAIL) -> tuple[Floats, Floats]:
    """Give Jeffreys' interval of each rate."""
    rate, shapes = divide(counted, rows), (counted + 0.5, rows - counted + 0.5)
    low, high = betaincinv(*shapes, tail), betaincinv(*shapes, 1 - tail)
    return np.minimum(low, rate), np.maximum(high, rate)


def _shown(favored: Any, totals: Any, parity: Parity) -> dict[str, Floats]:
    scores = parity.measure(favored, totals)
    del scores["mcc_loss"], scores["di_loss"]
    if parity.pooled:
        rates = selection_rates(favored if parity.counts_favorable else totals - favored, totals)
        scores |= {f"{side}_rate": rates[..., at] for at, side in enumerate(_SIDES)}
    return scores


def _least_difference(
    favored: Integers, totals: Integers, parity: Parity, scale: Callable[[Floats], Floats]
) -> tuple[float, float]:
    """Bound the least difference between two groups' scaled rates, which is at most 0.

    The lowest of many rates lies below the highest by chance alone, so quantiles of that
    difference would accuse a fair model. Each pair instead gets an interval from those of its two
    rates (the MOVER method), and the upper bounds share one tail among all pairs (Bonferroni).
    """
    sizes = parity.compared.sum(axis=1)
    pairs = max(1, int((sizes * (sizes - 1)).sum()))
    low = high = 0.0
    for *fraction, compared in zip(
        *parity.fractions(favored, totals), parity.compared, strict=True
    ):
        counted, rows = (part[compared] for part in fraction)
        shapes = counted + 0.5, rows - counted + 0.5
        middle, lower, upper, lowest, highest = (
            scale(betaincinv(*shapes, level))
            for level in (0.5, _TAIL, 1 - _TAIL, _TAIL / pairs, 1 - _TAIL / pairs)
        )
        for one in range(len(rows)):
            others = np.arange(len(rows)) != one
            difference = middle[one] - middle
            below = difference - np.hypot(middle[one] - lower[one], upper - middle)
            above = difference + np.hypot(highest[one] - middle[one], middle - lowest)
            low, high = below[others].min(initial=low), above[others].min(initial=high)
    return low, high
