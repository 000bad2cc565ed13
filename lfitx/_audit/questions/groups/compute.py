"""Do outcomes differ? Each group's favorable rate and impact ratio, with 95% intervals."""

from dataclasses import replace

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.questions.groups.raw_gaps import tested
from lfitx._audit.questions.groups.record import GroupRate, Membership, Rates
from lfitx._population.groups import Groups
from lfitx._population.judging import Outcomes
from lfitx._population.labels import labelled
from lfitx._population.population import Population
from lfitx._stats.raw_gaps import FOUR_FIFTHS
from lfitx._stats.shares import Estimate, equal_rates_p_value, is_below, ratio


def answer(inquiry: Inquiry) -> Answers:
    """Give the rates of each attribute and intersection."""
    population = inquiry.population
    for groups in population.comparisons:
        rates = outcome_rates(groups, population.outcomes)
        if len(groups.names) == 1:
            rates = replace(rates, memberships=tuple(_memberships(population, groups.names[0])))
        yield groups.names, tested(inquiry.report, groups.names, rates)


def outcome_rates(groups: Groups, outcomes: Outcomes) -> Rates:
    """Compare each of some judged groups with their reference."""
    rates = outcomes.rates(groups)
    best = None if groups.best is None else rates[groups.best]
    undefined = None
    if best is None:
        undefined = f"no group has the {outcomes.min_group} people that a reference needs"
        large = zip(groups.not_judged, groups.decided, strict=True)
        if any(x == "under min_share" and n >= outcomes.min_group for x, n in large):
            undefined = "no group has the share of the rows that a reference needs"
    elif best.value == 0:
        undefined = "the reference group has no favorable outcome"
    stated = outcomes.known & ~groups.unknown[groups.codes]
    weights = outcomes.sample.weights[stated]
    overall = float(weights @ outcomes.favored[stated] / weights.sum()) if len(weights) else 0.0
    counts = (
        groups.count(rows).tolist() for rows in (slice(None), outcomes.known, outcomes.favored)
    )

    lines = []
    for code, (rate, size, decided, favored) in enumerate(zip(rates, *counts, strict=True)):
        reason, found = groups.not_judged[code], None
        if reason == "unknown":
            why = undefined or "the group is not stated"
        elif rate and best and not undefined:
            why, found = None, Estimate(1.0, 1.0, 1.0) if rate is best else ratio(rate, best)
        else:
            why = undefined or "no row of the group has an outcome"
        judged = None if reason else found
        line = GroupRate(
            group=groups.labels[code],
            rows=size,
            favorable_rows=favored,
            rows_without_outcome=size - decided,
            favorable_rate=rate.value if rate else None,
            rate_interval=rate.interval if rate else None,
            impact_ratio=found.value if found else None,
            ratio_interval=found.interval if found else None,
            undefined=why,
            is_reference=code == groups.best,
            flagged=is_below(judged.value, FOUR_FIFTHS) if judged else None,
            interval_below=judged.high < FOUR_FIFTHS if judged else None,
            shortfall=decided * (overall - rate.value) if rate and reason != "unknown" else None,
            not_judged=reason,
        )
        lines.append(line)
    counted = [rate for rate, judged in zip(rates, groups.judged, strict=True) if rate and judged]
    return Rates(groups=tuple(lines), equal_rates_p_value=equal_rates_p_value(counted))


def _memberships(population: Population, name: str) -> list[Membership]:
    attribute = next(attribute for attribute in population.attributes if attribute.name == name)
    labels, places = labelled(attribute, population.settings.labels)
    return [
        Membership(group=labels[place], condition=attribute.condition(code))
        for code, place in enumerate(places.tolist())
        if labels[place] in population.groups[name].labels
    ]
