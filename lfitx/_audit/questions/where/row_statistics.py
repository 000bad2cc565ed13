"""Turn a comparison into the whole numbers that the search for a bias rule adds up."""

from dataclasses import replace

import numpy as np
from scipy.optimize import brentq

from lfitx._audit.effects.comparison import GroupComparison
from lfitx._audit.effects.score_test import FEWEST_COMPARABLE
from lfitx._audit.questions.where.vocabulary import Conditions
from lfitx._core.cells import Codes, Floats
from lfitx._engines.bias import BiasTask
from lfitx._stats.samples import by_importance, by_person, firsts

LEAST_SHARE = 0.005  # In a large table, a sliver would show the nuisance models' local errors.
_RESAMPLED_ROWS = 4_000
_MOST_SHIFT = 8.0  # In log odds.
_STEPS = 8  # A typical residual is this many units, and a typical weight twice as many.


def search_task(
    comparison: GroupComparison, conditions: Conditions, fewest_rows: int, amount: bool
) -> BiasTask | None:
    """Give the task, or None if no rule could be found in these rows."""
    weights, group = comparison.weights, comparison.group
    left = _unexplained(comparison, amount)
    residual, weight = weights * group * left, weights * group**2
    nominal = weights**2 * comparison.variance * (left**2 + comparison.noise**2)
    if comparison.observed:
        nominal = weights**2 * np.average(left**2, weights=weights)
    typical = np.sqrt(np.mean(residual**2))
    if not can_split(comparison) or typical < 1e-7:
        return None
    # A person's rows move together, which spreads every sum by about the same factor.
    tied = max((by_person(residual, comparison.people) ** 2).sum() / (residual**2).sum(), 1)
    step, unit = typical / _STEPS, weight.mean() / (2 * _STEPS)
    squares = (np.ceil(tied * x / step**2) for x in (residual**2, nominal))
    statistics = np.column_stack([_whole(residual / step), *squares, _whole(weight / unit)])
    values = conditions.values[comparison.rows]
    least_weight = int(np.ceil(_least_weight(comparison) / unit))
    overall = round(float(weights @ (group * comparison.outcome)) / step)
    return BiasTask(
        conditions.vocabulary, values, statistics, fewest_rows, least_weight, overall, step
    )


def can_split(comparison: GroupComparison) -> bool:
    """Tell whether there are enough comparable people for a rule and for the rest."""
    return bool(comparison.weights @ comparison.group**2 >= 2 * _least_weight(comparison))


def _least_weight(comparison: GroupComparison) -> float:
    weights = comparison.weights
    each = weights.sum() / len(firsts(comparison.people, len(weights)))
    return float(max(FEWEST_COMPARABLE * each, LEAST_SHARE * (weights @ comparison.group**2)))


def resampled_task(task: BiasTask, comparison: GroupComparison) -> tuple[BiasTask, Codes]:
    """Give the task that resamples search, and the person behind each of its rows.

    How high chance can score depends on the columns, and hardly on the number of rows. So a large
    table is thinned. The rows that weigh most in the sums stay, and each light row that is left
    stands for several. Resamples have no rare outcomes to be unlucky with, so they do without the
    models' variance.
    """
    sizes = np.bincount(comparison.members, minlength=2)
    # Beside a small group, most rows of the other carry little weight.
    most = min(max(2 * sizes.min(), _RESAMPLED_ROWS // 2), _RESAMPLED_ROWS)
    shares = task.statistics[:, [1, 3]] / task.statistics[:, [1, 3]].sum(axis=0)
    rows, each = by_importance(shares.sum(axis=1), most)
    factors = each[:, None] ** np.array([0.5, 1, 1, 1]) * np.array([1, 1, 0, 1])
    statistics = task.statistics[rows] * factors
    people = np.arange(len(rows)) if comparison.people is None else comparison.people[rows]
    thin = replace(task, values=task.values[rows], statistics=statistics, fewest_rows=0)
    return thin, np.unique(people, return_inverse=True)[1].astype(np.int32)


def _unexplained(comparison: GroupComparison, amount: bool) -> Floats:
    """Give what is left of the outcome if the group fares alike everywhere.

    That can mean the same difference everywhere, or the same ratio: of odds, or of amounts. A
    ratio makes a larger difference in some rows than in others, so the better fit is taken.
    """
    weights, group, outcome = comparison.weights, comparison.group, comparison.outcome
    shapes, total = [np.ones(len(group))], float(weights @ (group * outcome))
    if amount and (comparison.expected > 0).mean() > 0.95:
        shapes.append(np.maximum(comparison.expected, 0))
    elif not amount and not comparison.observed:
        shapes.append(_same_odds(comparison, total))
    fits = [
        outcome - group * shape * total / spread
        for shape in shapes
        if (spread := weights @ (group**2 * shape)) > 0
    ]
    return min(fits, key=lambda left: weights @ left**2, default=outcome)


def _same_odds(comparison: GroupComparison, total: float) -> Floats:
    """Give the size of the effect in each row, under the one odds ratio that fits ``total``."""
    rate = np.clip(comparison.expected, 1e-4, 1 - 1e-4)
    member = np.clip(comparison.members - comparison.group, 0, 1)
    weights = comparison.weights * comparison.group**2

    def effects(shift: float) -> Floats:
        # The reference's odds are those at which the two groups' mixture has the expected rate.
        ratio = np.exp(shift)
        square, linear = ratio * (1 - rate), 1 - member + member * ratio - rate * (1 + ratio)
        odds = (np.sqrt(linear**2 + 4 * square * rate) - linear) / (2 * square)
        return 1 / (1 + odds) - 1 / (1 + ratio * odds)

    def misfit(shift: float) -> float:
        return float(weights @ effects(shift) - total)

    far = _MOST_SHIFT * np.sign(total)
    fits = misfit(0) * misfit(far) < 0
    return np.abs(effects(brentq(misfit, 0, far, xtol=1e-3) if fits else far))


def _whole(numbers: Floats) -> Floats:
    """Round so that the errors cancel, even among many numbers that are all near zero."""
    return np.diff(np.rint(np.cumsum(numbers)), prepend=0)
