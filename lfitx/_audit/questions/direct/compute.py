"""Does the attribute matter when all else is equal? A score test with a multiplier bootstrap."""

from calendar import isleap
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta

import numpy as np

from lfitx._audit.effects.comparison import against_rest
from lfitx._audit.effects.fit import GIVEN_AWAY, PartiallyLinear, fitted
from lfitx._audit.effects.flips import Flips, flip_tests
from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.questions.direct.record import Direct, DirectEffect, Effect
from lfitx._core.condition import Condition
from lfitx._core.text import printable
from lfitx._population.population import Population
from lfitx._stats.shares import LEVEL, Z_95


def answer(inquiry: Inquiry) -> Answers:
    """Give each attribute's verdict and, for a model, its flips."""
    flipped = flip_tests(inquiry)
    for name, direct in direct_effects(inquiry.population, fitted(inquiry)).items():
        flips = flipped[name].flips if flipped else None
        yield name, DirectEffect(direct=_settled(direct, flips) if flips else direct, flips=flips)


def direct_effects(
    population: Population, fitted: dict[str, PartiallyLinear | str]
) -> dict[str, Direct]:
    """Give each attribute's verdict, after Holm's correction across those that were tested."""
    found = {name: _test(population, name, model) for name, model in fitted.items()}
    tested = {name: x.p_value for name, x in found.items() if x.p_value is not None}
    for name, p_value in zip(tested, holm(list(tested.values())), strict=True):
        found[name] = replace(found[name], p_value=p_value)
        if p_value > LEVEL:
            found[name] = replace(
                found[name],
                verdict="none found",
                favored=(),
                disfavored=(),
                within=None,
                measure=None,
            )
    return found


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct p-values for their number."""
    # statsmodels' function collects garbage, which takes longer than the tests themselves.
    order = np.argsort(p_values, kind="stable")
    steps = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(steps, 1)[np.argsort(order)].round(12).tolist()


def _test(population: Population, name: str, model: PartiallyLinear | str) -> Direct:
    if isinstance(model, str):
        return Direct(
            verdict="not enough data", basis="randomization test", p_value=None, reason=model
        )
    test, measures = model.test, model.residuals.measures
    null = test.resamples(population.settings.redraws, population.random(f"redraws {name}"))
    largest = np.abs(test.z).max(axis=2)  # By measure and line.
    ratings = np.column_stack([test.rating(z, line) for line, z in enumerate(largest.T)])
    p_values = test.p_values(ratings, null).round(6)

    # Say it as plainly as the data allow: of all rows before a slice, and of the rate or the mean
    # before a tail. These must pass whatever Holm's correction turns out to be.
    enough = max(p_values.min(), LEVEL / len(population.groups))
    lines = slice(0, 1) if p_values[:, 0].min() <= max(enough, LEVEL) else slice(None)
    plain = [m for m in {0, measures.main} if p_values[m, lines].min() <= enough]
    measure = min(plain, default=int(ratings[:, lines].min(axis=1).argmin()))
    line = int(ratings[measure, lines].argmin())

    everyone = population.groups[name].labels
    labels, z = [everyone[code] for code in model.groups], test.z[measure, line]
    (testable,) = test.testable[0].nonzero()
    return Direct(
        verdict="direct",
        basis="randomization test",
        p_value=float(p_values.min()),
        uncorrected_p_value=float(p_values.min()),
        redraws=len(null),
        rows=len(model.rows),
        weighted=model.weighted,
        favored=tuple(labels[i] for i in np.argsort(-z) if z[i] > min(Z_95, 0.999 * z.max()) >= 0),
        disfavored=tuple(
            labels[i] for i in np.argsort(z) if z[i] < max(-Z_95, 0.999 * z.min()) <= 0
        ),
        within=_slice_text(population, model.slices[line - 1]) if line else None,
        measure=measures.names[measure],
        effects=tuple(_effect(model, place, labels[place]) for place in testable),
        untested=tuple(x for code, x in enumerate(everyone) if code not in model.groups[testable]),
    )


def _slice_text(population: Population, condition: Condition) -> str:
    """Write a condition on dates or times by the column's own values, and not as numbers."""
    name, low, high = condition.attribute, condition.low, condition.high
    if condition.op != "in" or name not in population.frame:
        return str(condition)
    column = population.table[name]
    if (moments := column.moments) is None or (low is None and high is None):
        return str(condition)

    def first_after(cut: float) -> str:
        row = np.where(moments > cut, moments, np.inf).argmin()
        if column.time_kind != "dates":
            return str(column.values[column.codes[row]])
        year = int(moments[row])
        return str(
            date(year, 1, 1) + timedelta((moments[row] - year) * (365 + isleap(year)) + 1e-6)
        )

    words = ("on or after", "before") if column.time_kind == "dates" else ("at least", "under")
    ends = zip(words, (low, high), strict=True)
    sides = " and ".join(f"{word} {first_after(cut)}" for word, cut in ends if cut is not None)
    return printable(f"{name} {sides}")


def _effect(model: PartiallyLinear, place: int, label: str) -> Effect:
    comparison = against_rest(model.residuals, model.rows, place)
    value, _, low, high = map(comparison.rounded, comparison.effect())
    overlap = comparison.rounded(min(model.test.overlap[0, place], 1))
    return Effect(group=label, effect=value, interval=(low, high), overlap=overlap)


def _settled(direct: Direct, flips: Flips) -> Direct:
    """Let the flips decide the verdict where they can: they observe what the test infers."""
    # A model may read the group from a copy, such as an indicator column, and then never flips.
    unclear = flips.changed_outcomes or direct.reason == GIVEN_AWAY
    if not flips.repeatable or (unclear and not flips.changed_rows):
        return direct
    rates = {x.group: x.rate_if_all for x in flips.groups if x.rate_if_all is not None}
    low, high = min(rates.values()), max(rates.values())
    return replace(
        direct,
        verdict="direct" if flips.changed_rows else "none found",
        basis="flip test",
        favored=tuple(group for group, rate in rates.items() if low < rate == high),
        disfavored=tuple(group for group, rate in rates.items() if low == rate < high),
        within=None,
        measure=None,
    )
