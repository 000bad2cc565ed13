"""The directions that a repair must keep: those that the user names, and those that are clear.

To close a gap, a search would otherwise take points for a merit, such as a higher test score.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import chdtri

from lfitx._core.attributes import Attribute
from lfitx._core.cells import Codes, Floats
from lfitx._core.checks import check_choice
from lfitx._core.matcher import Matcher
from lfitx._core.names import find_column
from lfitx._learn.monotone import check_monotone
from lfitx._repair.population import RepairRows
from lfitx._stats.shares import quotient

_CLEAR_Z, _OPPOSED_Z = 3.0, 2.0
_BINS = 10
_MISFIT_SHARE, _MISFIT_LEVEL = 0.05, 0.01
_RIDGE = 1e-6


def named_directions(monotone: Mapping[Any, str] | None, columns: Any) -> dict[str, str]:
    """Check the ``monotone`` option, and spell its names as the table does."""
    if not isinstance(monotone, Mapping):
        check_monotone({} if monotone is None else monotone)
        return {}
    for name, way in monotone.items():
        check_choice(f"The direction of {name!r}", way, ("up", "down", "any"))
    return {find_column(name, columns): way for name, way in monotone.items()}


def clear_directions(rows: RepairRows, matcher: Matcher) -> dict[str, str]:
    """Find the ordered columns with which the chance of the good outcome clearly rises or falls.

    A monotone program keeps its direction with all else equal, so a regression on all the columns
    speaks first. Where it cannot tell columns apart, each one's own trend counts.
    """
    features, weights = matcher.schema.features, rows.weights
    codes = matcher.states.codes[matcher.states.of_row].T
    outcome = rows.favored - np.average(rows.favored, weights=weights)
    size = weights.sum() ** 2 / rows.sample.squares(weights)[0]
    weights = weights * size / weights.sum()
    design = np.array(
        [_score(f, x, outcome, weights) for f, x in zip(features, codes, strict=True)]
    )
    gram, sums = design * weights @ design.T, design * weights @ outcome
    inverse = np.linalg.inv(gram + _RIDGE * size * np.eye(len(gram)))
    slopes = inverse @ sums
    residual = outcome - slopes @ design
    errors = np.sqrt(np.diag(inverse) * np.average(residual**2, weights=weights))
    partial = quotient(slopes, errors)
    marginal = quotient(sums, np.sqrt(np.diag(gram) * np.average(outcome**2, weights=weights)))
    found = {}
    for at, feature in enumerate(features):
        z = partial[at] if abs(partial[at]) >= _CLEAR_Z else marginal[at]
        sign = np.sign(z)
        if feature.ranked is None or abs(z) < _CLEAR_Z or sign * partial[at] < -_OPPOSED_Z:
            continue
        known = codes[at] < len(feature.ranked)
        views = (residual + slopes[at] * design[at], outcome)
        if any(_rises(codes[at][known], sign * y[known], weights[known]) for y in views):
            found[feature.name] = "up" if sign > 0 else "down"
    return found


def _score(feature: Attribute, codes: Codes, outcome: Floats, weights: Floats) -> Floats:
    """Give a column as one centred number: its rank, or without an order its values' outcomes."""
    totals = np.bincount(codes, weights, feature.size)
    if feature.ranked is None:
        return quotient(np.bincount(codes, weights * outcome, feature.size), totals + 1)[codes]
    known = totals[: len(feature.ranked)]
    ranks = (known.cumsum() - known / 2) / (known.sum() or 1) - 0.5
    return np.append(ranks, 0)[codes]


def _rises(codes: Codes, values: Floats, weights: Floats) -> bool:
    """Tell whether the tenths' means fit a rising curve, but for chance or a small remainder."""
    totals = np.bincount(codes, weights)
    tenths = ((totals.cumsum() - totals / 2) * _BINS / totals.sum()).astype(int)[codes]
    bins = np.unique_inverse(tenths)[1]
    sizes = np.bincount(bins, weights)
    means = np.bincount(bins, weights * values) / sizes
    fitted = isotonic_regression(means, weights=sizes).x
    misfit = sizes @ (means - fitted) ** 2
    trend = sizes @ (fitted - np.average(means, weights=sizes)) ** 2
    noise = np.average((values - means[bins]) ** 2, weights=weights)
    chance = noise * chdtri(max(len(sizes) // 2, 1), _MISFIT_LEVEL)
    return bool(misfit < trend and misfit <= max(_MISFIT_SHARE * trend, chance))
