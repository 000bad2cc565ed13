"""Split each group's gap into the parts that the columns account for, and what is left."""

from dataclasses import replace

import numpy as np

from lfitx._audit.effects.controls import odds_ratios
from lfitx._audit.effects.fit import PartiallyLinear, fitted
from lfitx._audit.effects.pairs import PairedGroup, paired_groups
from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.questions.gaps.record import Gap, Gaps, Part
from lfitx._audit.questions.proxies.record import PROXY_STRENGTH
from lfitx._population.population import Population
from lfitx._stats.shares import Z_95


def answer(inquiry: Inquiry) -> Answers:
    """Give each attribute's gaps, with the adjusted odds ratios if the user named controls."""
    for name, fit in fitted(inquiry).items():
        model, odds = None if isinstance(fit, str) else fit, odds_ratios(inquiry.population, name)
        pairs = [pair for pair in paired_groups(inquiry) if pair.attribute == name]
        gaps = (_gap(inquiry.population, pair, model) for pair in pairs)
        whole = (replace(x, **vars(odds[x.group])) if x.group in odds else x for x in gaps)
        yield name, Gaps(gaps=tuple(whole))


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
        found = model.parts.get(code, {}) if model else {}
        for column in sorted(found.keys() & set(population.frame.columns)):
            value, error = found[column]
            ends = [comparison.rounded(value + sign * Z_95 * error) for sign in (0, -1, 1)]
            proxy = pair.proxies.get(column, 0) >= PROXY_STRENGTH
            parts.append(
                Part(attribute=column, effect=ends[0], low=ends[1], high=ends[2], proxy=proxy)
            )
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
