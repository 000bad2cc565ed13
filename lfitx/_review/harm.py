"""Read from an audit's conclusions which groups fare worse with all else equal, and where."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lfitx._audit.effects.comparison import GroupComparison
from lfitx._audit.effects.pairs import PairedGroup, paired_groups
from lfitx._audit.inquiry import Inquiry
from lfitx._audit.naming import body_text
from lfitx._audit.questions.direct.record import DirectEffect
from lfitx._audit.questions.gaps.record import Gaps
from lfitx._audit.questions.where.record import BiasRules
from lfitx._core.attributes import Categories
from lfitx._core.cells import Codes, Flags, Floats
from lfitx._core.condition import Condition
from lfitx._core.table import Column
from lfitx._population.headers import PAY, says
from lfitx._population.population import Population


@dataclass(frozen=True)
class Harm:
    """One ``group`` of an attribute that fares worse than another, its ``reference``.

    The bias ``rules`` split the table into parts: one for each rule, and a last one for the rows
    that meet none. ``parts`` gives each row's. ``losses`` says how much worse the group fares in
    each part, and is 0 where the audit did not confirm that it does.
    """

    attribute: str
    group: int
    reference: int
    comparison: GroupComparison
    rules: tuple[str, ...]
    parts: Codes
    losses: Floats


def find_harms(inquiry: Inquiry) -> list[Harm]:
    """Give each group that the audit's conclusions say is worse off."""
    return [harm for pair in paired_groups(inquiry) for harm in _harms(inquiry, pair)]


def better(population: Population) -> int:
    """Give 1 where more of the outcome is better, and -1 for an amount such as a price."""
    return -1 if population.amounts is not None and population.favorable.lower_is_better else 1


def is_pass_mark(population: Population) -> bool:
    """Tell whether the user's threshold turns a score into a decision. Pay stays an amount."""
    given = population.amounts is not None and not population.favorable.median
    return given and not says(population.target, PAY)


def _harms(inquiry: Inquiry, pair: PairedGroup) -> Iterator[Harm]:
    population, report, name = inquiry.population, inquiry.report, pair.attribute
    groups = population.groups[name]
    if pair.comparison is None or groups.reference is None:
        return
    label, found = groups.labels[pair.group], report.get(BiasRules, name)
    rules = tuple(x for x in found.where if x.group == label) if found else ()
    if rules and report.verdict("where", name, label) == "found":
        rest = rules[0].elsewhere, rules[0].elsewhere_low, rules[0].elsewhere_high
        effects = [*(_confirmed(x.effect, x.low, x.high) for x in rules), _confirmed(*rest)]
    elif report.verdict("direct", name, label) == "found":
        rules, effects = (), [_overall(inquiry, pair)]
    else:
        return
    parts = np.full(len(population.frame), len(rules), dtype=np.int32)
    for number, rule in reversed(list(enumerate(rules))):
        parts[np.all([meets(population.table[x.attribute], x) for x in rule.body], axis=0)] = number
    texts = tuple(body_text(report, rule.body) for rule in rules)
    gains = better(population) * np.array(effects)
    sides = [(pair.group, groups.reference, -gains)]
    # Among several groups, that one does better than the reference is no harm to the reference.
    if len(groups.compared) == 1:
        sides.append((groups.reference, pair.group, gains))
    for group, reference, losses in sides:
        if losses.max() > 0:
            yield Harm(name, group, reference, pair.comparison, texts, parts, losses.clip(0))


def _confirmed(effect: float | None, low: float | None, high: float | None) -> float:
    return 0.0 if effect is None or low is None or high is None or low <= 0 <= high else effect


def _overall(inquiry: Inquiry, pair: PairedGroup) -> float:
    """Give the effect in all rows, if its interval or the audit's test says which way it goes."""
    population, report = inquiry.population, inquiry.report
    label = population.groups[pair.attribute].labels[pair.group]
    gap = next(x for x in report.of(Gaps, pair.attribute).gaps if x.group == label)
    direct, effect = report.of(DirectEffect, pair.attribute).direct, gap.direct or 0.0
    named = direct.favored if better(population) * effect > 0 else direct.disfavored
    return effect if label in named and not direct.within else _confirmed(effect, gap.low, gap.high)


def meets(column: Column, condition: Condition) -> Flags:
    """Flag the rows that meet one of a bias rule's conditions."""
    if condition.op != "in":
        return np.isin(column.codes, Categories(column.name, column.values).accepted(condition))
    low = -np.inf if condition.low is None else condition.low
    high = np.inf if condition.high is None else condition.high
    return (low < column.numbers) & (column.numbers <= high)
