"""Split each group's gap into the parts that the columns account for, and what is left."""

from dataclasses import replace

import numpy as np

from lfitx._audit.effects.controls import Controlled, Scale, regressions
from lfitx._audit.effects.fit import PartiallyLinear, fitted
from lfitx._audit.effects.pairs import PairedGroup, paired_groups
from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.questions.gaps.record import Benchmark, Gap, Gaps, Part
from lfitx._audit.questions.proxies.record import PROXY_STRENGTH
from lfitx._population.population import Population
from lfitx._stats.regression import as_ratio
from lfitx._stats.sensitivity import Sensitivity
from lfitx._stats.shares import Z_95

_TIMES = (1, 2, 3)
_MOST_BENCHMARKS = 3


def answer(inquiry: Inquiry) -> Answers:
    """Give each attribute's gaps, with the adjusted odds ratios if the user named controls."""
    for name, fit in fitted(inquiry).items():
        model, controlled = None if isinstance(fit, str) else fit, regressions(inquiry).get(name)
        gaps = []
        for pair in (pair for pair in paired_groups(inquiry) if pair.attribute == name):
            gap = _gap(inquiry.population, pair, model)
            if controlled:
                gap = _with_odds(gap, controlled, pair.group)
            gaps.append(_with_robustness(inquiry.population, gap, pair, model, controlled))
        yield name, Gaps(gaps=tuple(gaps))


def _gap(population: Population, pair: PairedGroup, model: PartiallyLinear | None) -> Gap:
    groups, code, comparison = population.groups[pair.attribute], pair.group, pair.comparison
    assert groups.reference is not None
    outcomes = population.favored if population.amounts is None else population.amounts
    ours, theirs = (
        float(np.average(outcomes[rows], weights=population.weights[rows]))
        for rows in (population.known & (groups.codes == x) for x in (code, groups.reference))
    )
    direct = low = high = None
    parts = []
    if comparison is not None:
        direct, _, low, high = map(comparison.rounded, comparison.effect())
        # Where the columns give the group away, its effect could be put down to any of them.
        found = model.parts.get(code) if model else None
        proxies = {name for name, strength in pair.proxies.items() if strength >= PROXY_STRENGTH}
        for names, value, error in found.columns if found else ():
            if names[0] not in population.frame.columns:
                continue
            # The first name is the one that is said to reveal the group.
            column, *others = sorted(names, key=lambda name: name not in proxies)
            effect, *ends = (comparison.rounded(value + x * Z_95 * error) for x in (0, -1, 1))
            part = Part(
                attribute=column,
                effect=effect,
                low=ends[0],
                high=ends[1],
                proxy=column in proxies,
                shared_with=tuple(x for x in others if x in population.frame.columns),
            )
            parts.append(part)
    return Gap(
        group=groups.labels[code],
        reference=groups.labels[groups.reference],
        gap=ours - theirs,
        direct=direct,
        low=low,
        high=high,
        combined=ours - theirs - (direct or 0) - sum(part.effect for part in parts),
        parts=tuple(sorted(parts, key=lambda part: -abs(part.effect))),
        unit="share" if population.amounts is None else "amount",
    )


def _with_odds(gap: Gap, controlled: Controlled, code: int) -> Gap:
    fit, note = controlled.logistic, None
    if isinstance(log := fit.coefficients[code], str):
        return replace(gap, odds_reason=log)
    if fit.set_aside:
        note = (
            f"{fit.set_aside:,} rows take no part, as all who share a control's value with them "
            "have the same outcome"
        )
    ratio, low, high = (as_ratio(x) for x in (log.value, *log.interval))
    return replace(gap, odds_ratio=ratio, odds_low=low, odds_high=high, odds_reason=note)


def _with_robustness(
    population: Population,
    gap: Gap,
    pair: PairedGroup,
    model: PartiallyLinear | None,
    controlled: Controlled | None,
) -> Gap:
    """Say how easily an omitted merit could explain the effect away. It cannot explain a flip."""
    comparison = pair.comparison
    if comparison is None or comparison.observed or model is None:
        return gap
    unit: Scale = gap.unit
    if controlled and (found := controlled.sensitivity(pair.group)):
        (own, margin), unit = found, controlled.scale
    else:
        effect, _, low, high = comparison.effect()
        own = Sensitivity(effect, comparison.spread, model.parts[pair.group].strengths)
        margin = effect - low if effect > 0 else high - effect
    # A column that is unrelated to the group, or to the outcome, would bound nothing.
    named = (x for x in own.recorded if all(name in population.frame for name in x))
    columns = [x for x in named if own.recorded[x].bias > 1e-6]
    columns.sort(key=lambda column: -own.recorded[column].bias)
    return replace(
        gap,
        robustness=round(own.robustness(), 6),
        robustness_significant=round(own.robustness(margin), 6),
        robustness_effect=_rounded(own.effect),
        robustness_unit=unit,
        benchmarks=tuple(
            Benchmark(
                attribute=column[0],
                times=times,
                direct=_rounded(own.left(column, times)),
                shared_with=column[1:],
            )
            for column in columns[:_MOST_BENCHMARKS]
            for times in _TIMES
        ),
    )


def _rounded(effect: float | None) -> float | None:
    """Drop the digits that the order of the sums decides."""
    return None if effect is None else float(f"{effect:.5g}")
